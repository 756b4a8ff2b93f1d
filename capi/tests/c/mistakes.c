// Bad handles, pointers and numbers are errors, and any thread may call.

#include "check.h"
#include <pthread.h>

#define BAD(...) FAILS(BadHandle, words, __VA_ARGS__)
#define INVALID(words, ...) FAILS(InvalidArgument, words, __VA_ARGS__)

// Every function that takes a handle, with all else in order.
static void checkRefused(uint64_t generation, const char *words) {
    gfLoaderId loader = {generation};
    gfLevelId level = {generation}, newLevel;
    gfWorldId world = {generation}, newWorld;
    gfBodyId body = {world, 0}, newBody;
    gfCharacterId character = {world, 0}, newCharacter;
    gfWorldDef worldDef = gfDefaultWorldDef();
    gfBodyDef bodyDef = gfDefaultBodyDef();
    gfCharacterDef characterDef = gfDefaultCharacterDef();
    gfEdit edit = gfMakeBlast(0, 0, 1, 1);
    gfVec2 one = {1, 1};
    uint8_t bytes[16 * 16] = {WOOD};
    size_t count;
#define OUT(type) (&(type){0})
#define LIST(type) OUT(const type *), &count

    BAD(gfDestroyLoader(loader));
    BAD(gfLoader_AddFile(loader, "a", bytes, 1));
    BAD(gfLoader_Load(loader, "a", &newLevel));
    BAD(gfDestroyLevel(level));
    BAD(gfLevel_GetWarnings(level, OUT(const char *)));
    BAD(gfLevel_GetHash(level, OUT(uint64_t)));
    BAD(gfLevel_Save(level, "a"));
    BAD(gfLevel_Encode(level, LIST(uint8_t)));
    BAD(gfCreateWorld(&worldDef, level, &newWorld));
    BAD(gfDestroyWorld(world));
    BAD(gfWorld_Step(world, 1));
    BAD(gfWorld_Wait(world));
    BAD(gfWorld_GetState(world, OUT(gfWorldState)));
    BAD(gfWorld_Watch(world, NULL, 0));
    BAD(gfWorld_Snapshot(world, &newLevel));
    BAD(gfWorld_Restore(world, level));
    BAD(gfWorld_FindMaterial(world, "sand", bytes + 1));
    BAD(gfWorld_GetMaterialName(world, 0, OUT(const char *)));
    BAD(gfWorld_GetMaterialInfo(world, 0, OUT(gfMaterialInfo)));
    BAD(gfWorld_Apply(world, &edit));
    BAD(gfWorld_Stamp(world, (gfCellRect){0, 0, 1, 1}, bytes, 1, NULL, 0));
    BAD(gfWorld_TakeReports(world, LIST(gfReport)));
    BAD(gfWorld_GetCell(world, 0, 0, OUT(gfCell)));
    BAD(gfWorld_CastRay(world, one, one, SOLID, OUT(gfHit)));
    BAD(gfWorld_CastBox(world, one, one, one, SOLID, OUT(gfHit)));
    BAD(gfWorld_GetAmounts(world, ALL, SOLID, LIST(gfAmount)));
    BAD(gfWorld_TakeChangedRects(world, LIST(gfCellRect)));
    BAD(gfWorld_ReadPixels(world, (gfCellRect){0, 0, 1, 1}, bytes, 4));
    BAD(gfWorld_UpdateOutlines(world, LIST(gfCellPos)));
    BAD(gfWorld_GetChain(world, (gfCellPos){0, 0}, 0, LIST(gfVec2)));
    BAD(gfWorld_GetTriangles(world, (gfCellPos){0, 0}, LIST(gfVec2)));
    BAD(gfWorld_GetWalls(world, LIST(gfCellRect)));
    BAD(gfWorld_CreateBody(world, &bodyDef, bytes, sizeof bytes, NULL, 0, &newBody));
    BAD(gfWorld_GetBodies(world, LIST(gfBodyId)));
    BAD(gfDestroyBody(body));
    BAD(gfBody_Fix(body));
    BAD(gfBody_GetChain(body, 0, LIST(gfVec2)));
    BAD(gfBody_GetTriangles(body, LIST(gfVec2)));
    BAD(gfBody_GetState(body, OUT(gfBodyState)));
    BAD(gfBody_SetMotion(body, gfDrive_Free, one, 0));
    BAD(gfBody_SetPose(body, one, 0));
    BAD(gfBody_ApplyImpulse(body, one, one));
    BAD(gfWorld_CreateCharacter(world, &characterDef, one, &newCharacter));
    BAD(gfWorld_GetCharacters(world, LIST(gfCharacterId)));
    BAD(gfDestroyCharacter(character));
    BAD(gfCharacter_SetControls(character, (gfControls){0}));
    BAD(gfCharacter_SetDef(character, &characterDef));
    BAD(gfCharacter_SetPosition(character, one));
    BAD(gfCharacter_SetVelocity(character, one));
    BAD(gfCharacter_GetState(character, OUT(gfCharacterState)));
    BAD(gfCharacter_GetContacts(character, LIST(gfContact)));
    BAD(gfWorld_TakeCellEvents(world, LIST(gfCellEvent)));
    BAD(gfWorld_TakeBlastEvents(world, LIST(gfBlastEvent)));
    BAD(gfWorld_TakeBodyEvents(world, LIST(gfBodyEvent)));
    BAD(gfWorld_Host(world));
    BAD(gfWorld_Join(world));
    BAD(gfWorld_Receive(world, 0, bytes, 1));
    BAD(gfWorld_Send(world, 0, bytes, 1));
    BAD(gfWorld_NextPacket(world, OUT(uint64_t), LIST(uint8_t)));
    BAD(gfWorld_NextNetEvent(world, OUT(gfNetEvent), LIST(uint8_t)));
    BAD(gfWorld_CreatePlayerCharacter(world, 0, &characterDef, one, &newCharacter));
    BAD(gfWorld_RemovePlayer(world, 0));
    CHECK(!newLevel.generation && !newWorld.generation && !newBody.world.generation && count == 0);
}

TEST(null_and_stale_handles_are_errors) {
    gfWorldId gone = floored(gfBackend_Cpu);
    OK(gfDestroyWorld(gone));
    gfWorldId later = floored(gfBackend_Cpu);
    checkRefused(0, "is null");
    checkRefused(gone.generation, "destroyed");
    FAILS(BadHandle, "no level", gfDestroyLevel((gfLevelId){later.generation}));
    OK(gfDestroyWorld(later));
}

TEST(bad_pointers_and_texts_are_errors) {
    gfWorldId world = floored(gfBackend_Cpu);
    gfLevelId level;
    gfMaterialId material;
    const gfCellRect *rects;
    size_t count;
    uint8_t pixels[15];
    INVALID("null", gfCreateLevel(NULL, &level));
    INVALID("null", gfCreateLoader(NULL));
    INVALID("null", gfLoadLevel(NULL, &level));
    INVALID("UTF-8", gfLoadLevel("\xff.toml", &level));
    FAILS(File, "missing.toml", gfLoadLevel("missing.toml", &level));
    INVALID("snad", gfWorld_FindMaterial(world, "snad", &material));
    INVALID("null", gfWorld_Apply(world, NULL));
    INVALID("null", gfWorld_Watch(world, NULL, 1));
    INVALID("cannot hold", gfWorld_Watch(world, &ALL, SIZE_MAX));
    INVALID("null", gfWorld_ReadPixels(world, ALL, NULL, 100000));
    INVALID("16 bytes", gfWorld_ReadPixels(world, (gfCellRect){0, 0, 2, 2}, pixels, sizeof pixels));
    INVALID("bytes", gfWorld_ReadPixels(world, (gfCellRect){0, 0, INT32_MAX, INT32_MAX}, pixels, sizeof pixels));
    OK(gfWorld_ReadPixels(world, (gfCellRect){INT32_MAX, INT32_MAX, 3, 1}, pixels, sizeof pixels));
    INVALID("4 materials", gfWorld_Stamp(world, (gfCellRect){0, 0, 2, 2}, pixels, 3, NULL, 0));

    // A call that cannot give its result takes nothing.
    INVALID("null", gfWorld_TakeChangedRects(world, NULL, &count));
    INVALID("null", gfWorld_TakeChangedRects(world, &rects, NULL));
    OK(gfWorld_TakeChangedRects(world, &rects, &count));
    OK(gfDestroyWorld(world));
    CHECK(count == 1 && rects->width == WIDTH);
}

// Gives a variable another value for one call.
#define WITH(variable, value, words, ...)     \
    do {                                      \
        __typeof__(variable) good = variable; \
        variable = value;                     \
        INVALID(words, __VA_ARGS__);          \
        variable = good;                      \
    } while (0)

TEST(bad_numbers_are_errors_and_change_nothing) {
    gfWorldId world = floored(gfBackend_Cpu), newWorld;
    gfBodyId crate = addCrate(world, 4, 4, 10, 10), newBody;
    gfCharacterDef characterDef = gfDefaultCharacterDef();
    gfCharacterId hero;
    OK(gfWorld_CreateCharacter(world, &characterDef, (gfVec2){50, 50}, &hero));
    uint64_t hash = hashOf(world);
    gfVec2 nowhere = {NAN, 0}, one = {1, 1};

    gfLevelDef levelDef = gfDefaultLevelDef();
    gfLevelId level;
    INVALID("gfDefaultLevelDef", gfCreateLevel(&(gfLevelDef){.width = 8, .height = 8}, &level));
    WITH(levelDef.width, -1, "-1", gfCreateLevel(&levelDef, &level));
    WITH(levelDef.height, 1000000, "1000000", gfCreateLevel(&levelDef, &level));
    WITH(levelDef.gravity, NAN, "NaN", gfCreateLevel(&levelDef, &level));
    WITH(levelDef.pack, 3, "gfPack", gfCreateLevel(&levelDef, &level));
    OK(gfCreateLevel(&levelDef, &level));
    gfWorldDef worldDef = gfDefaultWorldDef();
    WITH(worldDef.backend, -1, "gfBackend", gfCreateWorld(&worldDef, level, &newWorld));
    INVALID("another size", gfWorld_Restore(world, level));
    OK(gfDestroyLevel(level));
    INVALID("-1", gfWorld_Step(world, -1));

    gfEdit edit = gfMakePaint(gfMakeCircle(30, 30, 5), SAND);
    WITH(edit.cookie, 0, "gfMakePaint", gfWorld_Apply(world, &edit));
    WITH(edit.kind, 99, "gfEditKind", gfWorld_Apply(world, &edit));
    WITH(edit.kind, gfEditKind_Stain, "colour", gfWorld_Apply(world, &edit));
    WITH(edit.shape.kind, 3, "gfShapeKind", gfWorld_Apply(world, &edit));
    WITH(edit.shape.radius, -5, "radius", gfWorld_Apply(world, &edit));
    WITH(edit.material, 200, "200", gfWorld_Apply(world, &edit));
    WITH(edit.power, 256, "256", gfWorld_Apply(world, &edit));
    WITH(edit.share, NAN, "NaN", gfWorld_Apply(world, &edit));
    WITH(edit.velocity, nowhere, "NaN", gfWorld_Apply(world, &edit));
    WITH(edit.replacing.kinds, 64, "gfKind", gfWorld_Apply(world, &edit));
    edit = gfMakeHeat(edit.shape, NAN);
    INVALID("NaN", gfWorld_Apply(world, &edit));
    INVALID("NaN", gfWorld_CastRay(world, nowhere, one, ANYTHING, OUT(gfHit)));
    INVALID("200", gfWorld_CastRay(world, one, one, (gfFilter){.material = 200}, OUT(gfHit)));

    gfBodyDef bodyDef = gfDefaultBodyDef();
    gfMaterialId cells[16 * 16] = {WOOD};
    WITH(bodyDef.spin, INFINITY, "finite", gfWorld_CreateBody(world, &bodyDef, cells, 256, NULL, 0, &newBody));
    WITH(cells[0], WATER, "static", gfWorld_CreateBody(world, &bodyDef, cells, 256, NULL, 0, &newBody));
    WITH(cells[0], AIR, "cells", gfWorld_CreateBody(world, &bodyDef, cells, 256, NULL, 0, &newBody));
    WITH(cells[0], 200, "200", gfWorld_CreateBody(world, &bodyDef, cells, 256, NULL, 0, &newBody));
    INVALID("gfDrive", gfBody_SetMotion(crate, 3, one, 0));
    INVALID("NaN", gfBody_SetPose(crate, one, NAN));
    INVALID("NaN", gfBody_ApplyImpulse(crate, one, nowhere));

    WITH(characterDef.speed, NAN, "NaN", gfCharacter_SetDef(hero, &characterDef));
    INVALID("NaN", gfCharacter_SetControls(hero, (gfControls){.walk = NAN}));
    INVALID("NaN", gfCharacter_SetPosition(hero, nowhere));
    INVALID("NaN", gfCharacter_SetVelocity(hero, nowhere));
    CHECK(hashOf(world) == hash);
    OK(gfDestroyWorld(world));
}

enum { STEPS = 20 };

static void *stepAndFail(void *world) {
    CHECK(!strcmp(gfGetLastError(), ""));
    for (int i = 0; i < STEPS; i++) OK(gfWorld_Step(*(gfWorldId *)world, 1));
    INVALID("-2", gfWorld_Step(*(gfWorldId *)world, -2));
    return NULL;
}

TEST(threads_share_a_world_but_not_their_errors) {
    gfWorldId world = floored(gfBackend_Cpu);
    apply(world, gfMakePaint(gfMakeCircle(60, 20, 5), SAND));
    INVALID("-1", gfWorld_Step(world, -1));
    pthread_t threads[3];
    for (int i = 0; i < 3; i++) CHECK(!pthread_create(threads + i, NULL, stepAndFail, &world));
    for (int i = 0; i < 3; i++) CHECK(!pthread_join(threads[i], NULL));
    CHECK(stateOf(world).tick == 3 * STEPS && strstr(gfGetLastError(), "-1"));
    OK(gfDestroyWorld(world));
}

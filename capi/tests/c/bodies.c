// Bodies and characters.

#include "check.h"

static gfBodyState bodyState(gfBodyId body) {
    gfBodyState state;
    OK(gfBody_GetState(body, &state));
    return state;
}

static gfCharacterState characterState(gfCharacterId character) {
    gfCharacterState state;
    OK(gfCharacter_GetState(character, &state));
    return state;
}

// Takes the events, and gives the last of a kind, which must be there.
static gfBodyEvent takeEvent(gfWorldId world, gfBodyEventKind kind) {
    const gfBodyEvent *events;
    size_t count;
    OK(gfWorld_TakeBodyEvents(world, &events, &count));
    while (count && events[count - 1].kind != kind) count--;
    CHECK(count > 0);
    return events[count - 1];
}

TEST(a_body_lands_breaks_and_goes) {
    gfWorldId world = floored(gfBackend_Cpu);
    gfBodyId plank = addCrate(world, 30, 6, 40, 44);
    CHECK(bodyState(plank).cellCount == 180 && cellAt(world, 41, 45).body.number == plank.number);
    OK(gfWorld_Step(world, 40));
    NEAR(bodyState(plank).center.y, FLOOR - 3, 1);
    gfBodyEvent impact = takeEvent(world, gfBodyEventKind_Impact);
    CHECK(impact.body.number == plank.number && impact.speed > 2 && !impact.other.world.generation);

    apply(world, gfMakeCarve(gfMakeRect(58, FLOOR - 10, 3, 10), 255));
    OK(gfWorld_Step(world, 4));
    gfBodyId piece = takeEvent(world, gfBodyEventKind_Split).other;
    const gfBodyId *bodies;
    size_t count;
    OK(gfWorld_GetBodies(world, &bodies, &count));
    CHECK(count == 2 && bodyState(piece).cellCount < bodyState(plank).cellCount);

    OK(gfBody_Fix(plank));
    OK(gfDestroyBody(piece));
    FAILS(BadHandle, "no body", gfDestroyBody(piece));
    OK(gfWorld_Step(world, 1));
    takeEvent(world, gfBodyEventKind_Gone);
    gfCell fixed = cellAt(world, 45, FLOOR - 3);
    CHECK(fixed.material == WOOD && !fixed.body.world.generation && cellAt(world, 66, FLOOR - 3).material == AIR);
    OK(gfDestroyWorld(world));
}

TEST(a_body_is_driven_placed_and_struck) {
    gfWorldId world = floored(gfBackend_Cpu);
    gfBodyId crate = addCrate(world, 10, 10, 20, 20);
    gfBodyState state = bodyState(crate);
    NEAR(state.mass, 60, 0.1);
    OK(gfBody_ApplyImpulse(crate, (gfVec2){30, 0}, (gfVec2){25, 20}));
    NEAR(bodyState(crate).velocity.x, 0.5, 0.01);
    NEAR(bodyState(crate).spin, 5 * 30 / (60 * 200 / 12.0), 0.01);

    OK(gfBody_SetMotion(crate, gfDrive_Kinematic, (gfVec2){1, 0}, 0));
    OK(gfWorld_Step(world, 10));
    state = bodyState(crate);
    CHECK(state.drive == gfDrive_Kinematic);
    NEAR(state.position.x, 30, 0.1);
    NEAR(state.position.y, 20, 0.1);

    OK(gfBody_SetMotion(crate, gfDrive_Kinematic, (gfVec2){0, 0}, 0));
    OK(gfWorld_Step(world, 10));
    CHECK(stateOf(world).settled);
    OK(gfBody_SetPose(crate, (gfVec2){70, 30}, 0.5f));
    OK(gfWorld_Step(world, 1));
    NEAR(bodyState(crate).position.x, 70, 0.1);
    NEAR(bodyState(crate).angle, 0.5, 0.01);

    // A pose as far off as may be only loses the body.
    OK(gfBody_SetMotion(crate, gfDrive_Free, (gfVec2){1e30, 1e30}, 1e30f));
    OK(gfBody_SetPose(crate, (gfVec2){1e9, 1e9}, 1e30f));
    OK(gfWorld_Step(world, 2));
    FAILS(BadHandle, "no body", gfBody_GetState(crate, &state));
    OK(gfDestroyWorld(world));
}

TEST(terrain_that_is_cut_loose_falls) {
    gfLevelDef def = gfDefaultLevelDef();
    def.width = def.height = 48;
    def.collapse = true;
    gfLevelId level;
    OK(gfCreateLevel(&def, &level));
    gfWorldId world = started(level, gfBackend_Cpu);
    apply(world, gfMakePaint(gfMakeRect(0, 10, 30, 4), STONE));
    OK(gfWorld_Step(world, 1));
    apply(world, gfMakeCarve(gfMakeRect(5, 0, 5, 20), 255));
    const gfCellPos *chunks;
    const gfBodyId *bodies;
    size_t count;
    OK(gfWorld_UpdateOutlines(world, &chunks, &count));
    OK(gfWorld_Step(world, 10));
    OK(gfWorld_GetBodies(world, &bodies, &count));
    CHECK(count == 1 && bodyState(*bodies).cellCount == 80 && bodyState(*bodies).position.y > 13);
    OK(gfWorld_UpdateOutlines(world, &chunks, &count));
    CHECK(count == 1);
    OK(gfDestroyWorld(world));
}

TEST(a_character_walks_into_a_pond) {
    gfWorldId world = floored(gfBackend_Cpu);
    apply(world, gfMakePaint(gfMakeRect(40, FLOOR, 40, 14), WATER));
    gfCharacterDef def = gfDefaultCharacterDef();
    gfCharacterId hero, other;
    OK(gfWorld_CreateCharacter(world, &def, (gfVec2){20, FLOOR - 8}, &hero));
    OK(gfWorld_Step(world, 10));
    CHECK(characterState(hero).ground == STONE && characterState(hero).position.y == FLOOR - 7);
    def.height = 8;
    OK(gfCharacter_SetDef(hero, &def));
    CHECK(characterState(hero).bounds.y == FLOOR - 8);

    OK(gfCharacter_SetControls(hero, (gfControls){.walk = 1, .down = true}));
    OK(gfWorld_Step(world, 50));
    const gfContact *contacts;
    const gfBodyId *bodies;
    size_t count;
    OK(gfCharacter_GetContacts(hero, &contacts, &count));
    CHECK(count > 0 && contacts[count - 1].material == WATER && characterState(hero).submerged > 0.5f);
    OK(gfWorld_GetBodies(world, &bodies, &count));
    CHECK(count == 0);

    OK(gfCharacter_SetPosition(hero, (gfVec2){100, 40}));
    OK(gfCharacter_SetVelocity(hero, (gfVec2){0, -3}));
    OK(gfWorld_Step(world, 3));
    CHECK(characterState(hero).position.y < 34 && characterState(hero).ground == AIR);

    OK(gfDestroyCharacter(hero));
    OK(gfWorld_CreateCharacter(world, &def, (gfVec2){20, 20}, &other));
    FAILS(BadHandle, "no character", gfDestroyCharacter(hero));
    const gfCharacterId *all;
    OK(gfWorld_GetCharacters(world, &all, &count));
    CHECK(count == 1 && all->number == other.number);
    for (int i = 1; i < 256; i++) OK(gfWorld_CreateCharacter(world, &def, (gfVec2){20, 20}, &other));
    FAILS(InvalidArgument, "256", gfWorld_CreateCharacter(world, &def, (gfVec2){20, 20}, &other));
    OK(gfDestroyWorld(world));
}

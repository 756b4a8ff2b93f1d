// Scenes, packs and saves.

#include "check.h"

TEST(a_level_has_what_its_definition_says) {
    gfLevelDef def = gfDefaultLevelDef();
    def.width = 40;
    def.height = 30;
    def.gravity = 0.25f;
    def.pack = gfPack_Nature;
    gfLevelId level;
    OK(gfCreateLevel(&def, &level));
    gfWorldId world = started(level, gfBackend_Cpu);
    OK(gfWorld_Step(world, 3));
    gfWorldState state = stateOf(world);
    CHECK(state.bounds.width == 40 && state.bounds.height == 30 && state.gravity == 0.25f);
    CHECK(state.materialCount > 100 && state.tick == 3 && state.shownTick == 3 && state.settled && !state.onGpu);

    gfMaterialId lava;
    gfMaterialInfo info;
    const char *name;
    OK(gfWorld_FindMaterial(world, "lava", &lava));
    OK(gfWorld_GetMaterialName(world, lava, &name));
    OK(gfWorld_GetMaterialInfo(world, lava, &info));
    CHECK(!strcmp(name, "lava") && info.kind == gfKind_Liquid && info.color.r > info.color.b);
    OK(gfDestroyWorld(world));
}

TEST(a_scene_includes_a_pack_from_memory) {
    const char *pack = "[materials.gold]\ncolor = '#ffd700'\nsymbol = 'G'\nhardness = 90";
    const char *scene = "include = ['../packs/ores.toml']\nmap = 'GG.'";
    gfLoaderId loader;
    gfLevelId level;
    OK(gfCreateLoader(&loader));
    OK(gfLoader_AddFile(loader, "levels/mine.toml", (const uint8_t *)scene, strlen(scene)));
    FAILS(File, "ores.toml", gfLoader_Load(loader, "levels/mine.toml", &level));
    OK(gfLoader_AddFile(loader, "packs/ores.toml", (const uint8_t *)pack, strlen(pack)));
    OK(gfLoader_Load(loader, "levels/mine.toml", &level));
    const char *warnings;
    OK(gfLevel_GetWarnings(level, &warnings));
    CHECK(!strcmp(warnings, ""));

    gfWorldId world = started(level, gfBackend_Cpu);
    gfMaterialId gold;
    gfMaterialInfo info;
    OK(gfWorld_FindMaterial(world, "gold", &gold));
    OK(gfWorld_GetMaterialInfo(world, gold, &info));
    CHECK(countOf(world, gold) == 2 && info.hardness == 90 && info.color.g == 0xd7 && !info.flammable);

    scene = "width = 8\nheight = 8\n[[paint]]\nmaterial = 'snad'";
    OK(gfLoader_AddFile(loader, "typo.toml", (const uint8_t *)scene, strlen(scene)));
    FAILS(File, "typo.toml:4:", gfLoader_Load(loader, "typo.toml", &level));
    OK(gfDestroyLoader(loader));
    OK(gfDestroyWorld(world));
}

TEST(a_save_loads_with_a_body_that_has_just_lost_every_cell) {
    gfWorldId world = floored(gfBackend_Cpu);
    addCrate(world, 6, 6, 20, 20);
    OK(gfWorld_Step(world, 1));
    apply(world, gfMakeCarve(gfMakeRect(0, 0, 50, 50), 255));
    gfLevelId saved;
    OK(gfWorld_Snapshot(world, &saved));
    gfWorldId loaded = started(saved, gfBackend_Cpu);
    OK(gfWorld_Step(loaded, 3));
    const gfBodyId *bodies;
    size_t count;
    OK(gfWorld_GetBodies(loaded, &bodies, &count));
    CHECK(count == 0);
    OK(gfDestroyWorld(loaded));
    OK(gfDestroyWorld(world));
}

TEST(a_save_carries_on_from_a_file_from_bytes_and_in_place) {
    gfWorldId world = floored(gfBackend_Cpu);
    apply(world, gfMakePaint(gfMakeCircle(40, 30, 8), WATER));
    gfBodyId crate = addCrate(world, 10, 10, 90, 5);
    OK(gfWorld_Step(world, 10));

    gfLevelId saved, fromFile, fromBytes;
    gfLoaderId loader;
    const uint8_t *bytes;
    size_t size;
    OK(gfWorld_Snapshot(world, &saved));
    OK(gfLevel_Save(saved, "sm\xc3\xa5.grain"));
    FAILS(File, "no-such-folder", gfLevel_Save(saved, "no-such-folder/slot.grain"));
    OK(gfLoadLevel("sm\xc3\xa5.grain", &fromFile));
    OK(gfLevel_Encode(saved, &bytes, &size));
    OK(gfCreateLoader(&loader));
    OK(gfLoader_AddFile(loader, "slot.grain", bytes, size));
    OK(gfLoader_AddFile(loader, "cut.grain", bytes, size / 2));
    FAILS(File, "cut.grain", gfLoader_Load(loader, "cut.grain", &fromBytes));
    OK(gfLoader_Load(loader, "slot.grain", &fromBytes));
    OK(gfDestroyLoader(loader));

    uint64_t before = hashOf(world);
    OK(gfWorld_Step(world, 15));
    CHECK(hashOf(world) != before);
    OK(gfWorld_Restore(world, saved));
    OK(gfDestroyLevel(saved));

    gfWorldId all[] = {world, started(fromFile, gfBackend_Cpu), started(fromBytes, gfBackend_Cpu)};
    for (int i = 0; i < 3; i++) {
        CHECK(hashOf(all[i]) == before && stateOf(all[i]).tick == 10);
        gfBodyState state;
        OK(gfBody_GetState((gfBodyId){all[i], crate.number}, &state));
        NEAR(state.velocity.y, 10 * 0.125, 0.2);
        OK(gfWorld_Step(all[i], 15));
        CHECK(hashOf(all[i]) == hashOf(world));
    }
    for (int i = 0; i < 3; i++) OK(gfDestroyWorld(all[i]));
}

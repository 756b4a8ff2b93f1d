// Edits, queries and the events of cells.

#include "check.h"

TEST(shapes_and_stamps_write_their_cells) {
    gfWorldId world = floored(gfBackend_Cpu);
    apply(world, gfMakePaint(gfMakeCircle(10, 10, 2), WOOD));
    CHECK(countOf(world, WOOD) == 13);
    apply(world, gfMakePaint(gfMakeLine(20, 5, 29, 5, 0), OIL));
    CHECK(countOf(world, OIL) == 10 && cellAt(world, 29, 5).material == OIL);

    gfEdit scatter = gfMakePaint(gfMakeRect(0, FLOOR - 10, 100, 20), SAND);
    scatter.replacing.kinds = gfKind_Air;
    scatter.share = 0.5;
    apply(world, scatter);
    NEAR((double)countOf(world, SAND), 500, 80);
    CHECK(countOf(world, STONE) == WIDTH * (HEIGHT - FLOOR));

    gfMaterialId cells[] = {WOOD, AIR, GAS, AIR, AIR, STONE};
    gfRgba colors[6] = {{1, 2, 3, 255}};
    uint8_t pixel[4];
    OK(gfWorld_Stamp(world, (gfCellRect){50, 20, 3, 2}, cells, 6, colors, 6));
    CHECK(cellAt(world, 52, 20).material == GAS && cellAt(world, 52, 21).material == STONE);
    OK(gfWorld_ReadPixels(world, (gfCellRect){50, 20, 1, 1}, pixel, 4));
    CHECK(!memcmp(pixel, colors, 4));
    apply(world, gfMakeStain(gfMakeRect(50, 20, 1, 1), (gfRgba){9, 8, 7, 255}));
    OK(gfWorld_ReadPixels(world, (gfCellRect){50, 20, 1, 1}, pixel, 4));
    CHECK(pixel[0] == 9 && cellAt(world, 50, 20).material == WOOD);
    OK(gfDestroyWorld(world));
}

TEST(tagged_edits_report_what_they_moved) {
    gfWorldId world = ofScene("map = '''\n....\nWW##\n'''\n[materials.stone]\nhardness = 200");
    gfEdit edits[] = {gfMakeCarve(gfMakeRect(0, 0, 4, 2), 100), gfMakeGive(gfMakeRect(0, 0, 4, 2), SAND, 3),
                      gfMakeTake(gfMakeRect(0, 0, 2, 2), 1)};
    for (int i = 0; i < 3; i++) {
        edits[i].tag = 70 + (uint64_t)i;
        apply(world, edits[i]);
    }
    OK(gfWorld_Step(world, 1));
    const gfReport *reports;
    size_t count;
    OK(gfWorld_TakeReports(world, &reports, &count));
    CHECK(count == 3 && countOf(world, STONE) == 2 && countOf(world, SAND) == 2);
    CHECK(reports[0].tag == 70 && !reports[0].written && reports[0].amount.material == WOOD);
    CHECK(reports[1].tag == 71 && reports[1].written && reports[1].amount.cells == 3);
    CHECK(reports[2].tag == 72 && !reports[2].written && reports[2].amount.mass == 1);
    OK(gfWorld_TakeReports(world, &reports, &count));
    CHECK(count == 0);
    OK(gfDestroyWorld(world));
}

TEST(cells_are_heated_and_thrown) {
    gfWorldId world = floored(gfBackend_Cpu);
    gfEdit hot = gfMakePaint(gfMakeRect(5, 5, 1, 1), STONE);
    hot.useTemperature = true;
    hot.temperature = 500;
    apply(world, hot);
    apply(world, gfMakeHeat(hot.shape, 200));
    NEAR(cellAt(world, 5, 5).temperature, 700, 1);

    gfEdit hose = gfMakePaint(gfMakeRect(20, 20, 1, 1), WATER);
    hose.velocity = (gfVec2){4, 0};
    apply(world, hose);
    CHECK(cellAt(world, 20, 20).flying && cellAt(world, 20, 20).mass == 1);
    apply(world, gfMakePaint(gfMakeRect(60, FLOOR - 1, 1, 1), SAND));
    apply(world, gfMakePush(gfMakeRect(60, FLOOR - 1, 1, 1), (gfVec2){0, -4}));
    OK(gfWorld_Step(world, 5));

    const gfAmount *amounts;
    size_t count;
    gfFilter loose = {.kinds = gfKind_Sand | gfKind_Liquid};
    OK(gfWorld_GetAmounts(world, (gfCellRect){30, 0, 50, FLOOR - 10}, loose, &amounts, &count));
    CHECK(count == 2 && amounts[0].material == SAND && amounts[1].material == WATER);
    OK(gfDestroyWorld(world));
}

TEST(casts_stop_at_what_passes_the_filter) {
    gfWorldId world = floored(gfBackend_Cpu);
    apply(world, gfMakePaint(gfMakeRect(0, FLOOR - 5, WIDTH, 5), WATER));
    gfHit hit;
    OK(gfWorld_CastRay(world, (gfVec2){10.5, 20}, (gfVec2){10.5, 90}, SOLID, &hit));
    CHECK(hit.found && hit.material == STONE && hit.cell.x == 10 && hit.cell.y == FLOOR);
    CHECK(hit.distance == 60 && hit.normal.y == -1 && !hit.body.world.generation);
    OK(gfWorld_CastBox(world, (gfVec2){10, 20}, (gfVec2){4, 6}, (gfVec2){0, 70}, (gfFilter){.material = WATER}, &hit));
    CHECK(hit.found && hit.point.y == FLOOR - 5 - 6);
    OK(gfWorld_CastRay(world, (gfVec2){10, 20}, (gfVec2){100, 20}, SOLID, &hit));
    CHECK(!hit.found);
    CHECK(cellAt(world, INT32_MIN, INT32_MAX).material == AIR);
    OK(gfDestroyWorld(world));
}

TEST(fires_and_blasts_are_events) {
    gfWorldId world = floored(gfBackend_Cpu);
    gfCellRect regions[] = {{0, 0, 10, 10}, {60, 60, 30, 30}};
    OK(gfWorld_Watch(world, regions, 2));
    apply(world, gfMakePaint(gfMakeRect(70, FLOOR - 2, 4, 2), OIL));
    apply(world, gfMakePaint(gfMakeRect(70, FLOOR - 3, 4, 1), FIRE));
    apply(world, gfMakeBlast(20, FLOOR, 6, 250));
    CHECK(cellAt(world, 20, FLOOR + 3).material != STONE);
    OK(gfWorld_Step(world, 10));

    const gfBlastEvent *blasts;
    const gfCellEvent *events;
    size_t count;
    OK(gfWorld_TakeBlastEvents(world, &blasts, &count));
    CHECK(count == 1 && blasts->center.x == 20 && blasts->radius == 6 && blasts->power == 250 && !blasts->material);
    OK(gfWorld_TakeCellEvents(world, &events, &count));
    double burnt[3] = {0};
    for (size_t i = 0; i < count; i++)
        if (events[i].kind == gfCellEventKind_Burnt && events[i].material == OIL) burnt[events[i].region + 1] += events[i].mass;
    CHECK(burnt[0] > 0 && burnt[1] == 0 && burnt[2] == burnt[0]);
    OK(gfDestroyWorld(world));
}

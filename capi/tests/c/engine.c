// What an engine is given: pixels and outlines.

#include "check.h"

TEST(changed_rectangles_keep_a_picture_current) {
    static uint8_t picture[HEIGHT][WIDTH][4];
    gfWorldId world = floored(gfBackend_Cpu);
    CHECK(redraw(world, picture) == WIDTH * HEIGHT);
    CHECK(picture[0][0][3] == 0 && picture[FLOOR][0][3] == 255);
    CHECK(redraw(world, picture) == 0);
    gfLevelId start;
    OK(gfWorld_Snapshot(world, &start));

    apply(world, gfMakePaint(gfMakeCircle(20, 55, 6), WATER));
    CHECK(redraw(world, picture) < WIDTH * HEIGHT / 2);
    CHECK(picture[55][20][2] > picture[55][20][0] && picture[55][20][3] < 255);
    apply(world, gfMakeHeat(gfMakeCircle(110, FLOOR + 8, 5), 900));
    apply(world, gfMakeBlast(70, FLOOR, 8, 255));
    addCrate(world, 8, 8, 58, 50);
    for (int tick = 0; tick < 40; tick++) {
        OK(gfWorld_Step(world, 1));
        CHECK(redraw(world, picture) > 0);
    }
    CHECK(picture[FLOOR + 8][110][0] > 2 * picture[FLOOR + 8][110][2]);
    OK(gfWorld_Restore(world, start));
    CHECK(redraw(world, picture) == WIDTH * HEIGHT);

    // A narrow hole in a liquid is filled, even from across a chunk's border.
    apply(world, gfMakePaint(gfMakeRect(58, 10, 4, 1), WATER));
    redraw(world, picture);
    apply(world, gfMakePaint(gfMakeRect(64, 10, 1, 1), WATER));
    apply(world, gfMakePaint(gfMakeRect(69, 10, 1, 1), WATER));
    redraw(world, picture);
    CHECK(picture[10][62][3] > 0 && picture[10][66][3] == 0);

    uint8_t corner[2][4];
    OK(gfWorld_ReadPixels(world, (gfCellRect){-1, HEIGHT - 1, 2, 1}, corner[0], sizeof corner));
    CHECK(corner[0][3] == 0 && corner[1][3] == 255);
    OK(gfDestroyLevel(start));
    OK(gfDestroyWorld(world));
}

static double areaOf(const gfVec2 *points, size_t count) {
    double area = 0;
    for (const gfVec2 *at = points; at < points + count; at += 3)
        area += ((at[1].x - at[0].x) * (at[2].y - at[0].y) - (at[2].x - at[0].x) * (at[1].y - at[0].y)) / 2;
    return area;
}

TEST(outlines_follow_the_terrain) {
    gfWorldId world = floored(gfBackend_Cpu);
    const gfCellPos *chunks;
    const gfVec2 *points;
    size_t count;
    OK(gfWorld_UpdateOutlines(world, &chunks, &count));
    CHECK(count == 2 && chunks[0].x == 0 && chunks[0].y == 1 && chunks[1].x == 1);
    OK(gfWorld_GetTriangles(world, chunks[0], &points, &count));
    NEAR(areaOf(points, count), 64 * (HEIGHT - FLOOR), 40);

    // With a body, the world's own physics takes the dirty chunks first.
    gfBodyId crate = addCrate(world, 10, 6, 100, 20);
    apply(world, gfMakePaint(gfMakeRect(10, 10, 8, 8), STONE));
    OK(gfWorld_Step(world, 2));
    OK(gfWorld_UpdateOutlines(world, &chunks, &count));
    CHECK(count == 1 && chunks->x == 0 && chunks->y == 0);
    OK(gfWorld_GetChain(world, *chunks, 0, &points, &count));
    CHECK(count >= 5 && points[0].x == points[count - 1].x && points[0].y == points[count - 1].y);
    OK(gfWorld_GetChain(world, *chunks, 1, &points, &count));
    CHECK(count == 0);

    // And the physics still learns of a ledge that the outlines saw first.
    apply(world, gfMakePaint(gfMakeRect(90, 40, 30, 8), STONE));
    OK(gfWorld_UpdateOutlines(world, &chunks, &count));
    CHECK(count == 1 && chunks->x == 1);
    OK(gfWorld_Step(world, 40));
    gfBodyState state;
    OK(gfBody_GetState(crate, &state));
    NEAR(state.position.y, 34, 1);

    OK(gfBody_GetTriangles(crate, &points, &count));
    NEAR(areaOf(points, count), 60, 8);
    OK(gfBody_GetChain(crate, 0, &points, &count));
    CHECK(count >= 5 && points->x <= 10);
    const gfCellRect *walls;
    OK(gfWorld_GetWalls(world, &walls, &count));
    CHECK(count == 4);
    OK(gfDestroyWorld(world));
}

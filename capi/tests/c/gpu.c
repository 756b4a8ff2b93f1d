// A world on a device of its own.

#include "check.h"

static double burnt(gfWorldId world) {
    const gfCellEvent *events;
    size_t count;
    double mass = 0;
    OK(gfWorld_TakeCellEvents(world, &events, &count));
    for (size_t i = 0; i < count; i++) mass += events[i].kind == gfCellEventKind_Burnt ? events[i].mass : 0;
    return mass;
}

TEST(gpu_world_has_the_hash_pixels_and_events_of_the_cpu) {
    static uint8_t pictures[2][HEIGHT][WIDTH][4];
    gfWorldId cpu = floored(gfBackend_Cpu), gpu = floored(gfBackend_Gpu), both[] = {cpu, gpu};
    CHECK(stateOf(gpu).onGpu);
    for (int i = 0; i < 2; i++) {
        apply(both[i], gfMakePaint(gfMakeCircle(20, 40, 10), WATER));
        apply(both[i], gfMakePaint(gfMakeRect(100, FLOOR - 4, 10, 4), OIL));
        apply(both[i], gfMakePaint(gfMakeRect(100, FLOOR - 5, 10, 1), FIRE));
        addCrate(both[i], 8, 8, 60, 40);
        for (int tick = 0; tick < 40; tick++) {
            OK(gfWorld_Step(both[i], 1));
            // Forces on a body arrive late unless each tick is waited for.
            OK(gfWorld_Wait(both[i]));
            redraw(both[i], pictures[i]);
        }
    }
    CHECK(hashOf(cpu) == hashOf(gpu) && !memcmp(pictures[0], pictures[1], sizeof *pictures));
    double mass = burnt(cpu);
    CHECK(mass > 0 && mass == burnt(gpu));

    for (int tick = 0; tick < 40; tick++) {
        OK(gfWorld_Step(gpu, 1));
        CHECK(stateOf(gpu).tick - stateOf(gpu).shownTick <= 9);
        redraw(gpu, pictures[1]);
    }
    OK(gfWorld_Watch(gpu, NULL, 0));
    OK(gfWorld_Step(gpu, 1));
    OK(gfWorld_Wait(gpu));
    CHECK(countOf(gpu, WATER) == 0 && !cellAt(gpu, 5, FLOOR - 1).known && cellAt(gpu, 5, FLOOR).material == STONE);
    OK(gfDestroyWorld(cpu));
    OK(gfDestroyWorld(gpu));
}

// Whichever backend it finds, that runs.
TEST(gpu_or_cpu_is_chosen) {
    gfWorldId world = floored(gfBackend_Auto);
    apply(world, gfMakePaint(gfMakeRect(5, FLOOR - 3, 1, 1), SAND));
    OK(gfWorld_Step(world, 20));
    OK(gfWorld_Wait(world));
    CHECK(cellAt(world, 5, FLOOR - 1).material == SAND);
    OK(gfDestroyWorld(world));
}

// hash FILE TICKS cpu|gpu SAVE: runs a file as `grainfall run` does, prints the hash, and saves the end.
// It is C++, to show that the header serves that too.

#include <cinttypes>
#include <cstdio>
#include <grainfall.h>
#include <string>

int main(int argc, char **argv) {
    if (argc != 5) return 2;
    gfWorldDef def = gfDefaultWorldDef();
    def.backend = std::string(argv[3]) == "gpu" ? gfBackend_Gpu : gfBackend_Cpu;
    gfLevelId start{}, end{};
    gfWorldId world{};
    uint64_t hash = 0;
    bool failed = gfLoadLevel(argv[1], &start) || gfCreateWorld(&def, start, &world);
    for (int tick = std::stoi(argv[2]); tick > 0 && !failed; tick--)
        failed = gfWorld_Step(world, 1) || gfWorld_Wait(world);
    if (failed || gfWorld_Snapshot(world, &end) || gfLevel_GetHash(end, &hash) || gfLevel_Save(end, argv[4])) {
        std::fprintf(stderr, "%s\n", gfGetLastError());
        return 1;
    }
    std::printf("%016" PRIx64 "\n", hash);
    return gfDestroyWorld(world) || gfDestroyLevel(start) || gfDestroyLevel(end);
}

// Runs the tests that need no GPU, or with the argument `gpu` those that do. It writes in the current folder.

#include "check.h"

static struct {
    const char *name;
    void (*run)(void);
} tests[100];
static size_t testCount;

void addTest(const char *name, void (*run)(void)) {
    CHECK(testCount < sizeof tests / sizeof *tests);
    tests[testCount].name = name;
    tests[testCount++].run = run;
}

void fail(const char *file, int line, const char *claim) {
    fprintf(stderr, "%s:%d: failed: %s\nthe last error was: %s\n", file, line, claim, gfGetLastError());
    exit(1);
}

int main(int argc, char **argv) {
    bool gpu = argc > 1 && !strcmp(argv[1], "gpu");
    int ran = 0;
    for (size_t i = 0; i < testCount; i++) {
        if (gpu != !strncmp(tests[i].name, "gpu_", 4)) continue;
        printf("test %s\n", tests[i].name);
        fflush(stdout);
        tests[i].run();
        ran++;
    }
    printf("%d tests passed\n", ran);
    return ran == 0;
}

// What the tests share.

#include <grainfall.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void addTest(const char *name, void (*run)(void));
_Noreturn void fail(const char *file, int line, const char *claim);

#define TEST(name)                                                                       \
    static void name(void);                                                              \
    __attribute__((constructor)) static void add_##name(void) { addTest(#name, name); } \
    static void name(void)

#define CHECK(...) ((__VA_ARGS__) ? (void)0 : fail(__FILE__, __LINE__, #__VA_ARGS__))
#define OK(...) CHECK((__VA_ARGS__) == gfStatus_Ok)
// The call gives this status, and a message with these words in it.
#define FAILS(status, words, ...) CHECK((__VA_ARGS__) == gfStatus_##status && strstr(gfGetLastError(), words))
#define NEAR(value, wanted, by) CHECK(fabs((value) - (wanted)) <= (by))

// The standard materials.
enum { AIR, STONE, WOOD, SAND, WATER, OIL, GAS, FIRE };
// The size of `floored`, and the top row of its floor.
enum { WIDTH = 128, HEIGHT = 96, FLOOR = 80 };

static const gfFilter ANYTHING = {gfKind_Any, 0}, SOLID = {gfKind_Static, 0};
static const gfCellRect ALL = {0, 0, WIDTH, HEIGHT};

// Each has events. `started` destroys the level.
gfWorldId started(gfLevelId level, gfBackend backend);
gfWorldId floored(gfBackend backend);
gfWorldId ofScene(const char *text);

void apply(gfWorldId world, gfEdit edit);
gfBodyId addCrate(gfWorldId world, int width, int height, double x, double y);
gfWorldState stateOf(gfWorldId world);
gfCell cellAt(gfWorldId world, int x, int y);
uint64_t countOf(gfWorldId world, gfMaterialId material);
uint64_t hashOf(gfWorldId world);
// Updates a picture of `ALL` by the changed rectangles, checks it against a whole new one, and returns their area.
int redraw(gfWorldId world, uint8_t picture[HEIGHT][WIDTH][4]);

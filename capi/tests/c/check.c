#include "check.h"

gfWorldId started(gfLevelId level, gfBackend backend) {
    gfWorldDef def = gfDefaultWorldDef();
    def.backend = backend;
    def.enableEvents = true;
    gfWorldId world;
    OK(gfCreateWorld(&def, level, &world));
    OK(gfDestroyLevel(level));
    return world;
}

gfWorldId floored(gfBackend backend) {
    gfLevelDef def = gfDefaultLevelDef();
    def.width = WIDTH;
    def.height = HEIGHT;
    gfLevelId level;
    OK(gfCreateLevel(&def, &level));
    gfWorldId world = started(level, backend);
    apply(world, gfMakePaint(gfMakeRect(0, FLOOR, WIDTH, HEIGHT - FLOOR), STONE));
    return world;
}

gfWorldId ofScene(const char *text) {
    gfLoaderId loader;
    gfLevelId level;
    OK(gfCreateLoader(&loader));
    OK(gfLoader_AddFile(loader, "scene.toml", (const uint8_t *)text, strlen(text)));
    OK(gfLoader_Load(loader, "scene.toml", &level));
    OK(gfDestroyLoader(loader));
    return started(level, gfBackend_Cpu);
}

void apply(gfWorldId world, gfEdit edit) { OK(gfWorld_Apply(world, &edit)); }

gfBodyId addCrate(gfWorldId world, int width, int height, double x, double y) {
    gfBodyDef def = gfDefaultBodyDef();
    def.width = width;
    def.height = height;
    def.position = (gfVec2){x, y};
    size_t count = (size_t)(width * height);
    gfMaterialId *cells = memset(malloc(count), WOOD, count);
    gfBodyId body;
    OK(gfWorld_CreateBody(world, &def, cells, count, NULL, 0, &body));
    free(cells);
    return body;
}

gfWorldState stateOf(gfWorldId world) {
    gfWorldState state;
    OK(gfWorld_GetState(world, &state));
    return state;
}

gfCell cellAt(gfWorldId world, int x, int y) {
    gfCell cell;
    OK(gfWorld_GetCell(world, x, y, &cell));
    return cell;
}

uint64_t countOf(gfWorldId world, gfMaterialId material) {
    const gfAmount *amounts;
    size_t count;
    OK(gfWorld_GetAmounts(world, stateOf(world).bounds, (gfFilter){.material = material}, &amounts, &count));
    CHECK(count == 0 || (count == 1 && amounts->material == material));
    return count ? amounts->cells : 0;
}

uint64_t hashOf(gfWorldId world) {
    gfLevelId level;
    uint64_t hash;
    OK(gfWorld_Snapshot(world, &level));
    OK(gfLevel_GetHash(level, &hash));
    OK(gfDestroyLevel(level));
    return hash;
}

int redraw(gfWorldId world, uint8_t picture[HEIGHT][WIDTH][4]) {
    static uint8_t part[HEIGHT * WIDTH * 4];
    const gfCellRect *rects;
    size_t count;
    int area = 0;
    OK(gfWorld_TakeChangedRects(world, &rects, &count));
    for (size_t i = 0; i < count; i++) {
        gfCellRect rect = rects[i];
        size_t row = (size_t)rect.width * 4;
        OK(gfWorld_ReadPixels(world, rect, part, row * (size_t)rect.height));
        for (int y = 0; y < rect.height; y++) memcpy(picture[rect.y + y][rect.x], part + (size_t)y * row, row);
        area += rect.width * rect.height;
    }
    OK(gfWorld_ReadPixels(world, ALL, part, sizeof part));
    CHECK(!memcmp(part, picture, sizeof part));
    return area;
}

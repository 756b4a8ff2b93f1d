// A small game. A and D walk, W or Space jumps, S dives, and Escape quits.
// The left button pours, the right digs and the middle blasts. 1 to 5 choose what to pour, and C drops a crate.
//
//   cc sandbox.c $(pkg-config --cflags --libs grainfall sdl2) -o sandbox
//   ./sandbox [FRAMES SCREENSHOT.bmp]

#include <SDL.h>
#include <grainfall.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WIDTH = 400, HEIGHT = 225, ZOOM = 3 };

static void check(gfStatus status) {
    if (status == gfStatus_Ok) return;
    fprintf(stderr, "grainfall: %s\n", gfGetLastError());
    exit(1);
}

static void apply(gfWorldId world, gfEdit edit) { check(gfWorld_Apply(world, &edit)); }

static gfMaterialId material(gfWorldId world, const char *name) {
    gfMaterialId found;
    check(gfWorld_FindMaterial(world, name, &found));
    return found;
}

static void dropCrate(gfWorldId world, int x, int y) {
    gfMaterialId cells[16 * 16];
    memset(cells, material(world, "wood"), sizeof cells);
    gfBodyDef def = gfDefaultBodyDef();
    def.width = def.height = 16;
    def.position = (gfVec2){x - 8, y - 8};
    def.spin = 0.03f;
    gfBodyId crate;
    // The world may be full of bodies, which is no reason to quit.
    if (gfWorld_CreateBody(world, &def, cells, sizeof cells, NULL, 0, &crate)) puts(gfGetLastError());
}

static gfWorldId makeWorld(void) {
    gfLevelDef levelDef = gfDefaultLevelDef();
    levelDef.width = WIDTH;
    levelDef.height = HEIGHT;
    levelDef.pack = gfPack_Nature;
    gfWorldDef worldDef = gfDefaultWorldDef();
    gfLevelId level;
    gfWorldId world;
    check(gfCreateLevel(&levelDef, &level));
    check(gfCreateWorld(&worldDef, level, &world));
    check(gfDestroyLevel(level));

    apply(world, gfMakePaint(gfMakeCircle(95, 210, 70), material(world, "sand")));
    apply(world, gfMakePaint(gfMakeRect(0, 160, WIDTH, 65), material(world, "stone")));
    apply(world, gfMakePaint(gfMakeLine(205, 160, 295, 160, 42), 0));
    gfEdit lake = gfMakePaint(gfMakeRect(150, 166, 200, 40), material(world, "water"));
    lake.replacing.kinds = gfKind_Air;
    apply(world, lake);
    apply(world, gfMakePaint(gfMakeLine(WIDTH, 130, 300, 110, 3), material(world, "wood")));
    dropCrate(world, 240, 60);
    return world;
}

static void useMouse(gfWorldId world, Uint32 buttons, int x, int y, const char *poured) {
    if (buttons & SDL_BUTTON_LMASK) {
        gfEdit pour = gfMakePaint(gfMakeCircle(x, y, 5), material(world, poured));
        pour.replacing.kinds = gfKind_Air;
        pour.share = 0.3;
        apply(world, pour);
    }
    if (buttons & SDL_BUTTON_RMASK) apply(world, gfMakeCarve(gfMakeCircle(x, y, 7), 255));
}

// Sends the texture only what has changed.
static void upload(gfWorldId world, SDL_Texture *texture) {
    static uint8_t pixels[WIDTH * HEIGHT * 4];
    const gfCellRect *rects;
    size_t count;
    check(gfWorld_TakeChangedRects(world, &rects, &count));
    for (size_t i = 0; i < count; i++) {
        gfCellRect rect = rects[i];
        check(gfWorld_ReadPixels(world, rect, pixels, sizeof pixels));
        SDL_UpdateTexture(texture, &(SDL_Rect){rect.x, rect.y, rect.width, rect.height}, pixels, rect.width * 4);
    }
}

static bool screenshot(SDL_Renderer *renderer, const char *path) {
    SDL_Surface *shot = SDL_CreateRGBSurfaceWithFormat(0, WIDTH * ZOOM, HEIGHT * ZOOM, 24, SDL_PIXELFORMAT_RGB24);
    bool saved = shot && !SDL_RenderReadPixels(renderer, NULL, shot->format->format, shot->pixels, shot->pitch) &&
                 !SDL_SaveBMP(shot, path);
    SDL_FreeSurface(shot);
    return saved;
}

int main(int argc, char **argv) {
    SDL_Window *window;
    SDL_Renderer *renderer;
    if (SDL_Init(SDL_INIT_VIDEO) || SDL_CreateWindowAndRenderer(WIDTH * ZOOM, HEIGHT * ZOOM, 0, &window, &renderer)) {
        fprintf(stderr, "SDL: %s\n", SDL_GetError());
        return 1;
    }
    SDL_RenderSetScale(renderer, ZOOM, ZOOM);
    SDL_Texture *cells = SDL_CreateTexture(renderer, SDL_PIXELFORMAT_RGBA32, SDL_TEXTUREACCESS_STREAMING, WIDTH, HEIGHT);
    SDL_SetTextureBlendMode(cells, SDL_BLENDMODE_BLEND);

    gfWorldId world = makeWorld();
    gfCharacterDef heroDef = gfDefaultCharacterDef();
    gfCharacterId hero;
    gfCharacterState state = {0};
    check(gfWorld_CreateCharacter(world, &heroDef, (gfVec2){20, 140}, &hero));

    const char *choices[] = {"sand", "water", "oil", "fire", "lava"}, *poured = choices[0];
    bool playing = true, failed = false;
    for (int frame = 1; playing; frame++) {
        Uint32 began = SDL_GetTicks();
        int x, y;
        Uint32 buttons = SDL_GetMouseState(&x, &y);
        for (SDL_Event event; SDL_PollEvent(&event);) {
            SDL_Keycode key = event.type == SDL_KEYDOWN && !event.key.repeat ? event.key.keysym.sym : SDLK_UNKNOWN;
            if (event.type == SDL_QUIT || key == SDLK_ESCAPE) playing = false;
            if (key >= SDLK_1 && key <= SDLK_5) poured = choices[key - SDLK_1];
            if (key == SDLK_c) dropCrate(world, x / ZOOM, y / ZOOM);
            if (event.type == SDL_MOUSEBUTTONDOWN && event.button.button == SDL_BUTTON_MIDDLE)
                apply(world, gfMakeBlast(event.button.x / ZOOM, event.button.y / ZOOM, 18, 255));
        }
        useMouse(world, buttons, x / ZOOM, y / ZOOM, poured);
        const Uint8 *held = SDL_GetKeyboardState(NULL);
        check(gfCharacter_SetControls(hero, (gfControls){.walk = held[SDL_SCANCODE_D] - held[SDL_SCANCODE_A],
                                                         .up = held[SDL_SCANCODE_W] || held[SDL_SCANCODE_SPACE],
                                                         .down = held[SDL_SCANCODE_S],
                                                         .dig = state.buried > 0.3f}));
        check(gfWorld_Step(world, 1));
        check(gfCharacter_GetState(hero, &state));

        upload(world, cells);
        SDL_SetWindowTitle(window, poured);
        SDL_SetRenderDrawColor(renderer, 24, 28, 44, 255);
        SDL_RenderClear(renderer);
        SDL_RenderCopy(renderer, cells, NULL, NULL);
        SDL_SetRenderDrawColor(renderer, 240, 96, 128, 255);
        gfCellRect box = state.bounds;
        SDL_RenderFillRect(renderer, &(SDL_Rect){box.x, box.y, box.width, box.height});
        if (argc == 3 && frame >= atoi(argv[1])) {
            playing = false;
            failed = !screenshot(renderer, argv[2]);
        }
        SDL_RenderPresent(renderer);
        Uint32 spent = SDL_GetTicks() - began;
        if (spent < 16) SDL_Delay(16 - spent);
    }
    if (failed) fprintf(stderr, "SDL: %s\n", SDL_GetError());
    check(gfDestroyWorld(world));
    SDL_Quit();
    return failed;
}

// grainfall: falling-sand worlds, for C and C++. MIT OR Apache-2.0.
// This file is generated from capi/src/api by `capi/test --generate`.
//
// Units. Lengths are in cells, with x to the right and y downward. Time is in ticks. Angles are in radians,
// clockwise on screen.
//
// Errors. A function that can fail returns a gfStatus, and its results come last. If it fails, they are zeroed.
//
// Handles. Pass them by value. A zeroed handle is null. One that is null, or whose object is gone, gives
// gfStatus_BadHandle.
//
// Definitions. Start from a function such as gfDefaultWorldDef, and then change what you need.
//
// Memory. A text that you give is UTF-8 and ends in a zero. A list that you give is as long as its count, and may be
// null if that is 0. Neither is kept after the call. A list or a text that you get belongs to the library, and lasts
// until the same thread calls the same function again, or ends.
//
// Threads. Any thread may call any function. Calls on one world, level or loader take turns.

#ifndef GRAINFALL_H
#define GRAINFALL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// ---------------------------------------------------------------------------------------------------------------------
// Errors
// ---------------------------------------------------------------------------------------------------------------------

/// How a call went. `gfGetLastError` says more about a failure.
typedef enum {
    gfStatus_Ok,
    /// A pointer is null, a number is out of range, or a text is not UTF-8.
    gfStatus_InvalidArgument,
    /// A handle is null, or its object is gone.
    gfStatus_BadHandle,
    /// The world cannot do that as it is, such as an edit on a client.
    gfStatus_WrongState,
    /// A file cannot be read or written, or has a mistake.
    gfStatus_File,
    /// There is no GPU that can run the world.
    gfStatus_NoDevice,
    /// The GPU has failed. Make a new world from a snapshot.
    gfStatus_DeviceLost,
    /// A packet is damaged or out of turn, a message is too large, or there is no such player.
    gfStatus_Network,
    /// A client cannot join, since it has other materials or another version, or the host is full.
    gfStatus_Refused,
    /// A bug in grainfall. The object that met it can only be destroyed.
    gfStatus_Internal,
} gfStatus;

/// The message of this thread's last failure. It lasts until the thread's next failure, and is never null.
const char *gfGetLastError(void);

// ---------------------------------------------------------------------------------------------------------------------
// Handles and plain values
// ---------------------------------------------------------------------------------------------------------------------

/// Files in memory, from which levels can be loaded.
typedef struct {
    uint64_t generation;
} gfLoaderId;

/// A world's whole state, standing still: a scene, a save or a snapshot.
typedef struct {
    uint64_t generation;
} gfLevelId;

/// A running world, with its bodies and characters.
typedef struct {
    uint64_t generation;
} gfWorldId;

/// A rigid body made of cells.
typedef struct {
    gfWorldId world;
    /// It is the same after a save is loaded, and on a client.
    uint64_t number;
} gfBodyId;

/// An upright box that walks, jumps, swims and digs.
typedef struct {
    gfWorldId world;
    /// It is the same on a client. A player's character has that player's number.
    uint64_t number;
} gfCharacterId;

/// A material's number in its world. 0 is air.
typedef uint8_t gfMaterialId;

/// A point, a size or a velocity. Cell (0, 0) spans 0 to 1 on both axes.
typedef struct {
    double x;
    double y;
} gfVec2;

/// A column and a row.
typedef struct {
    int32_t x;
    int32_t y;
} gfCellPos;

/// A rectangle of cells, from its top left one.
typedef struct {
    int32_t x;
    int32_t y;
    int32_t width;
    int32_t height;
} gfCellRect;

/// A colour in sRGB. Where a colour is optional, an `a` of 0 means none.
typedef struct {
    uint8_t r;
    uint8_t g;
    uint8_t b;
    uint8_t a;
} gfRgba;

// ---------------------------------------------------------------------------------------------------------------------
// Levels: scenes, packs and saves
// ---------------------------------------------------------------------------------------------------------------------

/// The materials that are built in. For others, load a scene that defines or includes them.
typedef enum {
    /// Air, stone, wood, sand, water, oil, gas and fire.
    gfPack_Standard,
    /// The same under the plain rules, which are the fastest.
    gfPack_Classic,
    /// Over a hundred, with heat.
    gfPack_Nature,
} gfPack;

/// A level of air.
typedef struct {
    /// In cells.
    int32_t width;
    int32_t height;
    gfPack pack;
    /// It drives scattered edits, reactions and decay.
    uint64_t seed;
    /// In cells a tick squared, from 1/64 to 1/2.
    float gravity;
    /// Whether terrain that is cut loose becomes a body.
    bool collapse;
    /// Leave this as it is.
    uint32_t cookie;
} gfLevelDef;

/// 512 by 320 cells, with the standard materials and a gravity of 1/8.
gfLevelDef gfDefaultLevelDef(void);

/// Makes a level of air.
gfStatus gfCreateLevel(const gfLevelDef *def, gfLevelId *level);

/// Reads a scene (.toml), a picture (.png) or a save (.grain).
gfStatus gfLoadLevel(const char *path, gfLevelId *level);

/// Worlds that were made from the level carry on.
gfStatus gfDestroyLevel(gfLevelId level);

/// What its file had that is allowed but probably not meant. It is usually empty.
gfStatus gfLevel_GetWarnings(gfLevelId level, const char **warnings);

/// The hash of its cells, as `grainfall run` reports it.
gfStatus gfLevel_GetHash(gfLevelId level, uint64_t *hash);

/// Writes a save. Any old file is replaced in one step, or not at all. To load it, its name must end in .grain.
gfStatus gfLevel_Save(gfLevelId level, const char *path);

/// The bytes of a save, for a game that stores them itself. A loader reads them under a name that ends in .grain.
gfStatus gfLevel_Encode(gfLevelId level, const uint8_t **bytes, size_t *size);

/// Makes a loader with no files, for assets that are in an archive or in the program.
gfStatus gfCreateLoader(gfLoaderId *loader);

/// Levels that it has loaded stay.
gfStatus gfDestroyLoader(gfLoaderId loader);

/// Copies some bytes to stand for the file at a path: a level, or a pack or a picture that a scene names.
gfStatus gfLoader_AddFile(gfLoaderId loader, const char *path, const uint8_t *bytes, size_t size);

/// As `gfLoadLevel`, but it looks among the added files before it looks on disk.
gfStatus gfLoader_Load(gfLoaderId loader, const char *path, gfLevelId *level);

// ---------------------------------------------------------------------------------------------------------------------
// Worlds
// ---------------------------------------------------------------------------------------------------------------------

/// Where a world runs. The cells come out the same.
typedef enum {
    /// On all of the CPU's cores.
    gfBackend_Cpu,
    /// On a device that the world opens for itself, even a software one.
    gfBackend_Gpu,
    /// On a graphics card if there is one that can hold the world, and otherwise on the CPU.
    gfBackend_Auto,
} gfBackend;

/// How to run a world.
typedef struct {
    gfBackend backend;
    /// Whether it counts what happens, for `gfWorld_TakeCellEvents`.
    bool enableEvents;
    /// Leave this as it is.
    uint32_t cookie;
} gfWorldDef;

/// A world's size and progress.
typedef struct {
    gfCellRect bounds;
    /// The ticks that have been stepped, with any before a save.
    uint64_t tick;
    /// The tick that queries and pixels show. On the GPU it is a little behind.
    uint64_t shownTick;
    /// Its materials are numbered from 0 to one less than this.
    int32_t materialCount;
    /// In cells a tick squared.
    float gravity;
    bool onGpu;
    /// Whether its cells and bodies are at rest, with no edit still to come.
    bool settled;
} gfWorldState;

/// On the CPU, with no events.
gfWorldDef gfDefaultWorldDef(void);

/// Starts a world from a copy of a level. On the GPU this compiles shaders, so do it while loading.
gfStatus gfCreateWorld(const gfWorldDef *def, gfLevelId level, gfWorldId *world);

/// Its bodies and characters go with it.
gfStatus gfDestroyWorld(gfWorldId world);

/// Runs some ticks of the bodies, the characters and the cells. A game usually runs 60 a second.
/// It waits for a GPU only if that is over 8 ticks behind.
gfStatus gfWorld_Step(gfWorldId world, int32_t ticks);

/// Waits until queries, pixels and events show every step and edit so far. On the CPU they always do.
gfStatus gfWorld_Wait(gfWorldId world);

/// Its size, its tick and where it runs.
gfStatus gfWorld_GetState(gfWorldId world, gfWorldState *state);

/// Names up to 64 regions that get events of their own, in place of any before.
///
/// A GPU world sends back every cell until you call this. From then on its queries and pixels have sand, liquid, gas
/// and fire only in these regions and around characters. A new region takes a few ticks to fill in.
gfStatus gfWorld_Watch(gfWorldId world, const gfCellRect *regions, size_t count);

/// Copies the world into a new level, to save, hash or restore. It waits for a GPU. Characters are no part of it.
gfStatus gfWorld_Snapshot(gfWorldId world, gfLevelId *level);

/// Goes back to a level of the same size and materials. Characters stay where they are.
gfStatus gfWorld_Restore(gfWorldId world, gfLevelId level);

// ---------------------------------------------------------------------------------------------------------------------
// Materials
// ---------------------------------------------------------------------------------------------------------------------

/// How a material moves.
typedef enum {
    gfKind_Air = 1,
    /// It stays, as stone does.
    gfKind_Static = 2,
    gfKind_Sand = 4,
    gfKind_Liquid = 8,
    gfKind_Gas = 16,
    gfKind_Fire = 32,
    /// All of the above.
    gfKind_Any = 63,
} gfKind;

/// What a material is like.
typedef struct {
    gfKind kind;
    gfRgba color;
    /// The power that it takes to carve or blast it.
    int32_t hardness;
    bool flammable;
} gfMaterialInfo;

/// Any values of `gfKind`, joined with `|`.
typedef uint32_t gfKinds;

/// The cells that a query sees or an edit replaces: those of some kinds, and those of one more material.
typedef struct {
    gfKinds kinds;
    /// 0 for none. Air is chosen by its kind.
    gfMaterialId material;
} gfFilter;

/// A quantity of one material.
typedef struct {
    gfMaterialId material;
    uint64_t cells;
    /// A full cell has 1.
    double mass;
} gfAmount;

/// The material with a name, such as "sand". It is an error if there is none.
gfStatus gfWorld_FindMaterial(gfWorldId world, const char *name, gfMaterialId *material);

/// The reverse of `gfWorld_FindMaterial`.
gfStatus gfWorld_GetMaterialName(gfWorldId world, gfMaterialId material, const char **name);

/// A material's kind, colour and hardness.
gfStatus gfWorld_GetMaterialInfo(gfWorldId world, gfMaterialId material, gfMaterialInfo *info);

// ---------------------------------------------------------------------------------------------------------------------
// Edits
// ---------------------------------------------------------------------------------------------------------------------

/// The fields of a shape that count.
typedef enum {
    /// `area`.
    gfShapeKind_Rect,
    /// `center` and `radius`.
    gfShapeKind_Circle,
    /// `center`, `end` and `radius`.
    gfShapeKind_Line,
} gfShapeKind;

/// What an edit does. Each has a function that makes it.
typedef enum {
    gfEditKind_Paint,
    gfEditKind_Carve,
    gfEditKind_Blast,
    gfEditKind_Push,
    gfEditKind_Heat,
    gfEditKind_Stain,
    gfEditKind_Take,
    gfEditKind_Give,
} gfEditKind;

/// The cells that an edit covers. What lies outside the world is left out.
typedef struct {
    gfShapeKind kind;
    gfCellRect area;
    gfCellPos center;
    gfCellPos end;
    int32_t radius;
} gfShape;

/// A change to a world. Start from a function such as `gfMakePaint`, and then set any other fields.
typedef struct {
    gfEditKind kind;
    gfShape shape;
    /// What a paint or a gift writes.
    gfMaterialId material;
    /// The greatest hardness that it overcomes. The default, 255, overcomes all.
    int32_t power;
    /// The kelvins of heat, or the mass to take or give.
    double amount;
    /// That of a push. Unless it is zero, a paint of sand or liquid writes only air, and starts its cells in flight.
    gfVec2 velocity;
    /// What it may change. By default, anything.
    gfFilter replacing;
    /// The share of the cells that it reaches, at random, from 0 to the default of 1.
    double share;
    /// Give a different one to each edit with a `share` that overlaps another in the same tick.
    uint32_t salt;
    /// A colour of their own for the cells that it writes.
    gfRgba color;
    /// Whether those cells start at `temperature`, in Celsius, instead of their material's.
    bool useTemperature;
    double temperature;
    /// Unless it is 0, `gfWorld_TakeReports` says under this number what the edit removed and wrote.
    uint64_t tag;
    /// Leave this as it is.
    uint32_t cookie;
} gfEdit;

/// What an edit with a tag did to one material.
typedef struct {
    uint64_t tag;
    /// Whether the edit wrote this amount, as opposed to removing it.
    bool written;
    gfAmount amount;
} gfReport;

/// A rectangle, from its top left cell.
gfShape gfMakeRect(int32_t x, int32_t y, int32_t width, int32_t height);

/// The cells within a radius of one.
gfShape gfMakeCircle(int32_t x, int32_t y, int32_t radius);

/// The cells within a radius of a segment. It has no diagonal gaps, even at radius 0.
gfShape gfMakeLine(int32_t x0, int32_t y0, int32_t x1, int32_t y1, int32_t radius);

/// Writes a material, or air.
gfEdit gfMakePaint(gfShape shape, gfMaterialId material);

/// Digs what is no harder than `power`.
gfEdit gfMakeCarve(gfShape shape, int32_t power);

/// Breaks what is no harder than `power`, and throws what is loose, in a radius of up to 256. It lights nothing.
gfEdit gfMakeBlast(int32_t x, int32_t y, int32_t radius, int32_t power);

/// Throws sand and liquid, at up to 12 cells a tick along each axis.
gfEdit gfMakePush(gfShape shape, gfVec2 velocity);

/// Warms cells, or cools them if the number is negative.
gfEdit gfMakeHeat(gfShape shape, double kelvins);

/// Colours the cells that are there.
gfEdit gfMakeStain(gfShape shape, gfRgba color);

/// Removes at most some mass, from the top down, in a shape of up to 128 cells a side.
gfEdit gfMakeTake(gfShape shape, double mass);

/// The reverse of a take: writes at most some mass into air, from the bottom up.
gfEdit gfMakeGive(gfShape shape, gfMaterialId material, double mass);

/// Makes an edit, before the next tick. Queries and pixels show it at once, though on the GPU some wait for a step.
gfStatus gfWorld_Apply(gfWorldId world, const gfEdit *edit);

/// Writes a material for each cell of a rectangle, row by row. Air writes nothing.
/// There must be a colour for each too, or none at all.
gfStatus gfWorld_Stamp(gfWorldId world,
                       gfCellRect rect,
                       const gfMaterialId *materials,
                       size_t materialCount,
                       const gfRgba *colors,
                       size_t colorCount);

/// What edits with a tag have done since the last call, in order. An edit that changed nothing has no report.
/// One arrives with the step after its edit, or on the GPU a few steps later.
gfStatus gfWorld_TakeReports(gfWorldId world, const gfReport **reports, size_t *count);

// ---------------------------------------------------------------------------------------------------------------------
// Queries
// ---------------------------------------------------------------------------------------------------------------------

/// What is in one place. Outside the world it is air.
typedef struct {
    gfMaterialId material;
    /// A full cell has 1.
    float mass;
    /// In Celsius.
    double temperature;
    /// The body that it is part of, or null.
    gfBodyId body;
    /// Whether it is in flight, and only passing through.
    bool flying;
    /// False where a GPU world is not watched. There the temperature is 0, and what is loose reads as air.
    bool known;
} gfCell;

/// Where a ray or a moving box first meets a cell.
typedef struct {
    /// If this is false, the rest is zero.
    bool found;
    gfCellPos cell;
    gfMaterialId material;
    /// The body that the cell is part of, or null.
    gfBodyId body;
    /// Where the ray, or the box's top left corner, stops.
    gfVec2 point;
    /// Of the cell's side. It is zero if the cast began inside the cell.
    gfVec2 normal;
    double distance;
} gfHit;

/// The cell in a column and a row.
gfStatus gfWorld_GetCell(gfWorldId world, int32_t x, int32_t y, gfCell *cell);

/// The first cell on the way from one point to another. A ray never slips through a diagonal wall.
gfStatus gfWorld_CastRay(gfWorldId world, gfVec2 from, gfVec2 to, gfFilter filter, gfHit *hit);

/// The first cell that stops an upright box, given by its top left corner. It slides along what it only touches.
gfStatus gfWorld_CastBox(gfWorldId world, gfVec2 corner, gfVec2 size, gfVec2 motion, gfFilter filter, gfHit *hit);

/// How much of each material is in a rectangle, in order of number. Air, and what is not there, is left out.
gfStatus gfWorld_GetAmounts(gfWorldId world, gfCellRect rect, gfFilter filter, const gfAmount **amounts, size_t *count);

// ---------------------------------------------------------------------------------------------------------------------
// Pixels
// ---------------------------------------------------------------------------------------------------------------------

/// The rectangles whose pixels may have changed since the last call.
/// The first call gives the whole world, and so does the first after a restore or after a client has loaded.
gfStatus gfWorld_TakeChangedRects(gfWorldId world, const gfCellRect **rects, size_t *count);

/// Draws a rectangle, with a pixel for each cell, row by row from the top and with no gap between rows.
/// A pixel is four bytes: red, green and blue in sRGB, and an alpha that is not premultiplied. Air has alpha 0.
gfStatus gfWorld_ReadPixels(gfWorldId world, gfCellRect rect, uint8_t *rgba, size_t size);

// ---------------------------------------------------------------------------------------------------------------------
// Outlines for colliders
// ---------------------------------------------------------------------------------------------------------------------

/// Outlines the terrain, and gives the column and row of each square chunk whose outline has changed since the
/// last call. The first call gives all that have one. Replace those chunks' colliders.
gfStatus gfWorld_UpdateOutlines(gfWorldId world, const gfCellPos **chunks, size_t *count);

/// One surface of a chunk, as of `gfWorld_UpdateOutlines`. Count `index` up from 0 until there are no points.
///
/// A segment (dx, dy) has the outward normal (dy, -dx). A loop ends with its first point again, and any other chain
/// ends exactly where another starts.
gfStatus gfWorld_GetChain(gfWorldId world, gfCellPos chunk, int32_t index, const gfVec2 **points, size_t *count);

/// Three points for each of the triangles that fill a chunk's terrain, as of `gfWorld_UpdateOutlines`.
gfStatus gfWorld_GetTriangles(gfWorldId world, gfCellPos chunk, const gfVec2 **points, size_t *count);

/// A thick rectangle outside each closed edge of the world.
gfStatus gfWorld_GetWalls(gfWorldId world, const gfCellRect **rects, size_t *count);

/// As `gfWorld_GetChain`, counted from the body's top left corner before it is turned. Each chain is a loop.
gfStatus gfBody_GetChain(gfBodyId body, int32_t index, const gfVec2 **points, size_t *count);

/// As `gfWorld_GetTriangles`, counted from the body's top left corner before it is turned.
gfStatus gfBody_GetTriangles(gfBodyId body, const gfVec2 **points, size_t *count);

// ---------------------------------------------------------------------------------------------------------------------
// Bodies
// ---------------------------------------------------------------------------------------------------------------------

/// What moves a body.
typedef enum {
    /// Gravity, and whatever it meets.
    gfDrive_Free,
    /// The same, but it can only turn about its centre of mass.
    gfDrive_Pinned,
    /// It keeps its velocity and spin, whatever it meets.
    gfDrive_Kinematic,
} gfDrive;

/// How a body starts.
typedef struct {
    /// Of its box of cells, up to 512 each.
    int32_t width;
    int32_t height;
    /// Of that box's top left corner.
    gfVec2 position;
    /// About that corner.
    float angle;
    gfDrive drive;
    gfVec2 velocity;
    float spin;
    /// Leave this as it is.
    uint32_t cookie;
} gfBodyDef;

/// Where a body is, and how it moves. A client knows only `position` and `angle`.
typedef struct {
    /// Of the top left corner of its box.
    gfVec2 position;
    /// About that corner.
    float angle;
    /// Its centre of mass, in the world.
    gfVec2 center;
    gfDrive drive;
    /// That of its centre of mass.
    gfVec2 velocity;
    float spin;
    /// A cell of water has 1.
    float mass;
    int32_t cellCount;
} gfBodyState;

/// A free body at rest, of 16 by 16 cells.
gfBodyDef gfDefaultBodyDef(void);

/// Adds a body that floats, burns and breaks. Its cells are as for `gfWorld_Stamp`, and are static materials or air.
gfStatus gfWorld_CreateBody(gfWorldId world,
                            const gfBodyDef *def,
                            const gfMaterialId *materials,
                            size_t materialCount,
                            const gfRgba *colors,
                            size_t colorCount,
                            gfBodyId *body);

/// Takes a body away, with its cells.
gfStatus gfDestroyBody(gfBodyId body);

/// Takes a body away, and leaves its cells as terrain.
gfStatus gfBody_Fix(gfBodyId body);

/// Every body: yours, a level's, and the pieces that have broken off bodies or terrain.
gfStatus gfWorld_GetBodies(gfWorldId world, const gfBodyId **bodies, size_t *count);

/// A body's place, motion and mass.
gfStatus gfBody_GetState(gfBodyId body, gfBodyState *state);

/// Sets how a body moves, at up to 10 cells and half a radian a tick.
gfStatus gfBody_SetMotion(gfBodyId body, gfDrive drive, gfVec2 velocity, float spin);

/// Moves a body, as of the next step. Move a kinematic one in each tick to have it follow an object of your engine.
gfStatus gfBody_SetPose(gfBodyId body, gfVec2 position, float angle);

/// Adds momentum at a point of the world, where a cell of water has mass 1. A kinematic body takes none.
gfStatus gfBody_ApplyImpulse(gfBodyId body, gfVec2 impulse, gfVec2 point);

// ---------------------------------------------------------------------------------------------------------------------
// Characters
// ---------------------------------------------------------------------------------------------------------------------

/// What a character is like.
typedef struct {
    /// From 2 to 24 cells.
    int32_t width;
    /// From 2 to 64 cells.
    int32_t height;
    /// How fast it walks, up to 4.
    float speed;
    /// Up to 100 cells.
    float jumpHeight;
    /// The highest step that it walks up, up to 16 cells.
    int32_t stepHeight;
    /// The steepest slope that it walks up, as rise over run, up to 4.
    float maxSlope;
    /// From 0.1 to 10. Below 1 it floats in water.
    float density;
    /// Up to 4.
    float swimSpeed;
    /// Through sand, up to 1.
    float digSpeed;
    /// How hard it pushes bodies, in its own weights, up to 100.
    float strength;
    /// Leave this as it is.
    uint32_t cookie;
} gfCharacterDef;

/// What a player is holding down.
typedef struct {
    /// From -1, for left at full speed, to 1.
    float walk;
    /// Jumps, swims up, climbs out at a bank, or digs up.
    bool up;
    /// Dives, or digs down.
    bool down;
    /// Works its way through sand, in the direction of the other controls.
    bool dig;
} gfControls;

/// Where a character is, and what it met in its last tick.
typedef struct {
    /// Of its centre.
    gfVec2 position;
    gfVec2 velocity;
    /// The cells that it takes up.
    gfCellRect bounds;
    /// What it stands on, or air if it does not stand.
    gfMaterialId ground;
    /// What fills most of its top row. It can breathe if that is air.
    gfMaterialId head;
    /// The body that it stands on, or null.
    gfBodyId riding;
    /// The speed at which it has just landed, or 0.
    float landed;
    /// The share of it that is in liquid.
    float submerged;
    /// The share of it that is in sand or solid cells. From a half up it can only dig.
    float buried;
    /// How near it was to a blast: 1 at the centre, and 0 out of reach.
    float blasted;
    /// Whether it stood still because its surroundings have yet to come from the GPU.
    bool waiting;
} gfCharacterState;

/// One material in a character's box or beside it.
typedef struct {
    gfMaterialId material;
    int32_t cells;
    /// The temperatures of those cells, in Celsius.
    double coldest;
    double hottest;
} gfContact;

/// 6 by 14 cells, and light enough to float.
gfCharacterDef gfDefaultCharacterDef(void);

/// Adds a character with its centre at a position. A world has up to 256.
gfStatus gfWorld_CreateCharacter(gfWorldId world, const gfCharacterDef *def, gfVec2 position, gfCharacterId *character);

/// Takes a character out of its world.
gfStatus gfDestroyCharacter(gfCharacterId character);

/// Every character, in order of number.
gfStatus gfWorld_GetCharacters(gfWorldId world, const gfCharacterId **characters, size_t *count);

/// Steers a character, until the next call. A client can steer only its own.
gfStatus gfCharacter_SetControls(gfCharacterId character, gfControls controls);

/// Changes what a character is like, as for a crouch. Its feet stay where they are.
gfStatus gfCharacter_SetDef(gfCharacterId character, const gfCharacterDef *def);

/// Puts a character's centre somewhere else.
gfStatus gfCharacter_SetPosition(gfCharacterId character, gfVec2 position);

/// Throws a character, at up to 10 cells a tick along each axis.
gfStatus gfCharacter_SetVelocity(gfCharacterId character, gfVec2 velocity);

/// A character's place, footing and surroundings.
gfStatus gfCharacter_GetState(gfCharacterId character, gfCharacterState *state);

/// Each material but air that a character touches, for the harm of acid, fire and cold.
gfStatus gfCharacter_GetContacts(gfCharacterId character, const gfContact **contacts, size_t *count);

// ---------------------------------------------------------------------------------------------------------------------
// Events
// ---------------------------------------------------------------------------------------------------------------------

/// What happened to some cells.
typedef enum {
    gfCellEventKind_Reacted,
    gfCellEventKind_Burnt,
    /// They lay still until they became something else.
    gfCellEventKind_Settled,
    /// In flight, they hit something at 2 cells a tick or more.
    gfCellEventKind_Landed,
    /// They left by an open edge.
    gfCellEventKind_Left,
    /// They melted or boiled.
    gfCellEventKind_Heated,
    /// They froze or condensed.
    gfCellEventKind_Cooled,
} gfCellEventKind;

/// What happened to a body.
typedef enum {
    /// It hit terrain, a wall or `other` at a cell a tick or more.
    gfBodyEventKind_Impact,
    /// It was damaged, and has a new outline and mass.
    gfBodyEventKind_Reshaped,
    /// The new body `other` has broken off it.
    gfBodyEventKind_Split,
    /// It is no more, and its handle is stale.
    gfBodyEventKind_Gone,
} gfBodyEventKind;

/// All of one kind that happened to one material, in one region and one tick.
typedef struct {
    gfCellEventKind kind;
    /// What the cells were before.
    gfMaterialId material;
    /// A full cell has 1.
    double mass;
    /// The box around those cells.
    gfCellRect area;
    /// An index into the regions of `gfWorld_Watch`, or -1 for the whole world, which counts the regions too.
    int32_t region;
    uint64_t tick;
} gfCellEvent;

/// A blast of an edit, or of a material that explodes.
typedef struct {
    gfCellPos center;
    int32_t radius;
    int32_t power;
    /// What exploded, or air for an edit.
    gfMaterialId material;
    uint64_t tick;
} gfBlastEvent;

/// One thing that happened to a body.
typedef struct {
    gfBodyEventKind kind;
    gfBodyId body;
    /// It is null if there is no other body.
    gfBodyId other;
    /// Where an impact was, and at how many cells a tick.
    gfVec2 point;
    float speed;
} gfBodyEvent;

/// What has happened to cells since the last call, in a world with `enableEvents`. The last 65,536 are kept.
gfStatus gfWorld_TakeCellEvents(gfWorldId world, const gfCellEvent **events, size_t *count);

/// The blasts since the last call. The last 4,096 are kept.
gfStatus gfWorld_TakeBlastEvents(gfWorldId world, const gfBlastEvent **events, size_t *count);

/// What has happened to bodies since the last call. The last 4,096 are kept. A client has none.
gfStatus gfWorld_TakeBodyEvents(gfWorldId world, const gfBodyEvent **events, size_t *count);

// ---------------------------------------------------------------------------------------------------------------------
// Multiplayer
// ---------------------------------------------------------------------------------------------------------------------

/// What the other end has done.
typedef enum {
    /// No event is waiting.
    gfNetEventKind_None,
    /// On a host: a player has joined. Give it a character if it needs one.
    gfNetEventKind_Joined,
    /// On a client: the world has been replaced with the host's, and may have another size.
    gfNetEventKind_Loaded,
    /// The bytes are what the other end gave to `gfWorld_Send`. They may be anything, so check them.
    gfNetEventKind_Message,
    /// A client's world is no longer the host's. The host sends it again by itself.
    gfNetEventKind_Diverged,
} gfNetEventKind;

/// One thing that the other end has done.
typedef struct {
    gfNetEventKind kind;
    /// On a host, the player that it came from. On a client, the client's own number.
    uint64_t player;
} gfNetEvent;

/// Has a world take clients. Edit and step it as before.
///
/// The library opens no socket. Carry the packets on any reliable, ordered channel that keeps them apart.
/// A player is your number for a connection, and is below 2 to the power of 63.
gfStatus gfWorld_Host(gfWorldId world);

/// Has a world ask to join a host, whose state then replaces its own. It needs the materials that the host started
/// with, but may have any size. Step it as often as the host does. It can be read and steered, but not edited.
gfStatus gfWorld_Join(gfWorldId world);

/// Takes in a packet. A client ignores `player`.
/// After `gfStatus_Network` or `gfStatus_Refused`, send the packets that are waiting and drop that connection.
gfStatus gfWorld_Receive(gfWorldId world, uint64_t player, const uint8_t *bytes, size_t size);

/// The next packet to send, of up to 16 KiB. After each step, call it until there are no bytes.
/// On a host `player` says where the packet goes.
gfStatus gfWorld_NextPacket(gfWorldId world, uint64_t *player, const uint8_t **bytes, size_t *size);

/// Sends up to 8 KiB of your own, such as a wish to dig or a score. A client ignores `player`.
gfStatus gfWorld_Send(gfWorldId world, uint64_t player, const uint8_t *bytes, size_t size);

/// The next event, with its bytes if it is a message. In each tick, call it until the kind is `gfNetEventKind_None`.
gfStatus gfWorld_NextNetEvent(gfWorldId world, gfNetEvent *netEvent, const uint8_t **bytes, size_t *size);

/// On a host, adds the character that a player steers.
gfStatus gfWorld_CreatePlayerCharacter(gfWorldId world,
                                       uint64_t player,
                                       const gfCharacterDef *def,
                                       gfVec2 position,
                                       gfCharacterId *character);

/// On a host, forgets a player whose connection has ended, with its character and what was waiting to be sent to it.
gfStatus gfWorld_RemovePlayer(gfWorldId world, uint64_t player);

#ifdef __cplusplus
}
#endif

#endif

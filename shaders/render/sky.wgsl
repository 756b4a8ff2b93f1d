// Daylight. Rays come from the world's top edge in three directions, one through each zone, and `cast_daylight`
// follows those that cross the panels in use, however far above the view they start.

#import render/panels

// The rows at which two things first happen along a ray. Each is stored as NEVER less the row, so that a cleared
// buffer means never, and the threads that share a ray can keep the first by a maximum.
struct Ray {
    // It meets an opaque cell.
    blocked: atomic<u32>,
    // It has gone through a static wall, beyond which loose cells are in a room.
    walled: atomic<u32>,
}

@group(2) @binding(1) var<storage, read_write> rays: array<Ray>;

const NEVER = 1 << 24;
// How many samples in a row make a wall.
const WALL = 4;
// In cells: how deep the cut face of the ground shows by day, and how far below the horizon daylight ends.
const FACE_DEPTH = 320;
const DUSK_DEPTH = 192.0;

// A ray of `slant` -1, 0 or 1 moves that many zones sideways in two rows of them. This is how far it has at a row.
fn ray_shift(slant: i32, zone_y: i32) -> i32 {
    return (2 + slant * (2 * zone_y + 1)) >> 2u;
}

// The column of zones in which the leftmost ray in use starts.
fn first_ray(slant: i32) -> i32 {
    let first = (first_in_view() - PANEL_REACH) * PANEL_ZONES;
    let end = (last_in_view() + PANEL_REACH + 1) * PANEL_ZONES;
    return first.x - max(ray_shift(slant, first.y), ray_shift(slant, end.y));
}

fn ray_index(slant: i32, number: i32) -> i32 {
    return 3 * number + slant + 1;
}

// The two rows of the ray through a zone.
fn ray_through(zone: vec2<i32>, slant: i32) -> vec2<i32> {
    return rows_of(ray_index(slant, zone.x - ray_shift(slant, zone.y) - first_ray(slant)));
}

// A wall deeper than any face is of no account, and whether it is found depends on the order of the threads.
fn rows_of(ray: i32) -> vec2<i32> {
    let blocked = NEVER - i32(atomicLoad(&rays[ray].blocked));
    return vec2(blocked, min(NEVER - i32(atomicLoad(&rays[ray].walled)), blocked + FACE_DEPTH));
}

// Whether the top edge is open to the sky at a column. That of a window may be under the ground, so without a
// horizon it counts only where it is clear for longer than a cave is wide.
fn is_under_sky(x: i32) -> bool {
    var open = frame.horizon >= 0;
    for (var i = -8; i <= 8 && (frame.flags & (WINDOW | HORIZON)) == WINDOW; i++) {
        open &= !is_opaque(grainfall_material(vec2(x + 8 * i, 0)));
    }
    return open;
}

// A thread takes RAY_PIECE samples of one ray. The workgroup's y is the slant, and its z the piece.
@compute @workgroup_size(64)
fn cast_daylight(@builtin(global_invocation_id) id: vec3<u32>) {
    let slant = i32(id.y) - 1;
    let ray = ray_index(slant, i32(id.x));
    let start = ((first_ray(slant) + i32(id.x)) * ZONE + ZONE / 2) * frame.step;
    let last = vec2<i32>(grainfall_size()) - 1;
    let piece = i32(id.z) * RAY_PIECE;
    var found = vec2(select(NEVER, -NEVER, piece == 0 && !is_under_sky(clamp(start, 0, last.x))));
    // What other pieces have found so far only saves work.
    let end = min(min((piece + RAY_PIECE) * frame.step, last.y + 1), rows_of(ray).y);
    var wall = 0;
    // It starts early, so as to know of a wall that the last piece began.
    for (var y = max(piece - WALL, 0) * frame.step; y < min(end, found.x + FACE_DEPTH) && found.y == NEVER; y += frame.step) {
        let at = vec2(clamp(start + slant * (y >> 1u), 0, last.x), y);
        let flags = looks[grainfall_material(at)].z;
        let fixed = (flags & FIXED) != 0u;
        // Daylight passes what flies, and bodies, or each would trail a shadow down to the floor. This tests for both in one load.
        let strip = grainfall_own_strip(at, 0u);
        let passing = grainfall_own_bit(strip, grainfall_own_FROM_LEFT, at) & (u32(fixed) | grainfall_own_bit(strip, grainfall_own_FROM_RIGHT, at));
        let opaque = ((flags & OPAQUE) != 0u) & (passing == 0u);
        wall = select(0, wall + 1, opaque & fixed);
        found = min(found, select(vec2(NEVER), vec2(y), vec2(opaque, wall >= WALL)));
    }
    atomicMax(&rays[ray].blocked, u32(NEVER - found.x));
    atomicMax(&rays[ray].walled, u32(NEVER - found.y));
}

struct Daylight {
    // 1 if a ray gets here.
    direct: f32,
    // What shows of the face of the ground here, if it is loose and if it is static.
    face: vec2<f32>,
}

fn daylight_at(zone: vec2<i32>) -> Daylight {
    let y = (zone.y * ZONE + ZONE / 2) * frame.step;
    var best = vec3(0.0);
    for (var slant = -1; slant <= 1; slant++) {
        let rows = ray_through(zone, slant);
        let face = 1.0 - smoothstep(0.0, f32(FACE_DEPTH), f32(y - rows.x));
        best = max(best, vec3(f32(y < rows.x), face * f32(y < rows.y), face));
    }
    best *= 1.0 - smoothstep(0.0, DUSK_DEPTH, f32(y - frame.horizon));
    return Daylight(best.x, best.yz);
}

// What `daylight_at` can tell of the rays that cross a panel. Each of its PANEL threads takes a share.
fn daylight_fingerprint(panel: vec2<i32>, thread: i32) -> u32 {
    let first = panel * PANEL_ZONES;
    let top = panel.y * PANEL * frame.step;
    let bottom = top + PANEL * frame.step;
    var h = 0u;
    // Half as many again cross it as its top row, since they slant.
    for (var i = thread; i < 3 * (PANEL_ZONES + PANEL_ZONES / 2); i += PANEL) {
        let slant = i % 3 - 1;
        let across = i / 3;
        let low = across >= PANEL_ZONES;
        let zone = select(vec2(across, 0), vec2(across - PANEL_ZONES + select(0, PANEL_ZONES / 2, slant < 0), PANEL_ZONES - 1), low);
        let rows = ray_through(first + zone, slant);
        h += hash(clamp(rows, vec2(top - FACE_DEPTH, top), vec2(bottom)), u32(i));
    }
    return h;
}

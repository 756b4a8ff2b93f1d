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

// A thread takes RAY_PIECE rows of texels of one ray. The workgroup's y is the slant, and its z the piece.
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
    // It looks at every other row. A wall is two static samples running, so a piece starts one early.
    var after_fixed = false;
    for (var y = max(piece - 2, 0) * frame.step; y < min(end, found.x + FACE_DEPTH) && found.y == NEVER; y += 2 * frame.step) {
        let at = vec2(clamp(start + slant * (y >> 1u), 0, last.x), y);
        let flags = looks[grainfall_material(at)].z;
        let fixed = (flags & FIXED) != 0u;
        // Daylight passes bodies, or a boat or a wheel would be dark within. This is `grainfall_in_body`, with fewer loads.
        let in_body = fixed & (grainfall_own_bit(grainfall_own_strip(at, 0u), grainfall_own_FROM_LEFT, at) != 0u);
        let opaque = ((flags & OPAQUE) != 0u) & !in_body;
        found = min(found, select(vec2(NEVER), vec2(y), vec2(opaque, opaque & fixed & after_fixed)));
        after_fixed = opaque & fixed;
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
        let face = 1.0 - smoothstep(0.2 * f32(FACE_DEPTH), f32(FACE_DEPTH), f32(y - rows.x));
        best = max(best, vec3(f32(y < rows.x), face * f32(y < rows.y), face));
    }
    best *= 1.0 - smoothstep(0.0, DUSK_DEPTH, f32(y - frame.horizon));
    return Daylight(best.x, best.yz);
}

// What `daylight_at` can tell of one of the 32 rays that cross a panel. Eight of each slant cross its top row, and four more
// of each that is not upright cross its bottom row.
fn daylight_fingerprint(panel: vec2<i32>, number: i32) -> u32 {
    let low = number >= 3 * PANEL_ZONES;
    let across = number % PANEL_ZONES;
    let slant = select(number / PANEL_ZONES - 1, select(-1, 1, across < PANEL_ZONES / 2), low);
    let rows = ray_through(panel * PANEL_ZONES + vec2(across, select(0, PANEL_ZONES - 1, low)), slant);
    let top = panel.y * PANEL * frame.step;
    return hash(clamp(rows, vec2(top - FACE_DEPTH, top), vec2(top + PANEL * frame.step)), u32(number));
}

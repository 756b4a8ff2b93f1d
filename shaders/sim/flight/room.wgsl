// Where there is room to fly, as a bit for each cell. All is zero outside the world, and outside the
// tiles that are aloft.

#import layout/mod
// With a margin of a tile all round.
#buffer rooms: array<Room>

struct Room {
    // Air, gas and fire.
    free: u32,
    // Not static.
    loose: u32,
    // Liquid with inertia.
    wet: u32,
}

fn room_index(x: i32, y: i32) -> u32 {
    return u32(y + i32(TILE)) * (sizes.tiles_across + 2u) + u32(x + i32(TILE)) / TILE;
}

fn is_free(at: vec2<i32>) -> bool {
    return has(rooms[room_index(at.x, at.y)].free, u32(at.x) & 31u);
}

fn is_walled(at: vec2<i32>) -> bool {
    return !has(rooms[room_index(at.x, at.y)].loose, u32(at.x) & 31u);
}

// The 32 cells from (x, y) on, for any x.
fn room_from(x: i32, y: i32) -> Room {
    let a = rooms[room_index(x, y)];
    let b = rooms[room_index(x, y) + 1u];
    let shift = vec3(u32(x) & 31u);
    let words = (vec3(a.free, a.loose, a.wet) >> shift) | ((vec3(b.free, b.loose, b.wet) << vec3(1u)) << (vec3(31u) - shift));
    return Room(words.x, words.y, words.z);
}

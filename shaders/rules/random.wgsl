// Chance as a hash of seed, tick and position. Positions are the plane's, so that what happens in a window
// does not depend on where its edges are.

#import layout/mod

fn scramble(value: u32) -> u32 {
    var h = (value ^ (value >> 16u)) * 0x7feb352du;
    h = (h ^ (h >> 15u)) * 0x846ca68bu;
    return h ^ (h >> 16u);
}

fn hash_pair(key: u32, pair: vec2<i32>) -> u32 {
    return scramble(scramble(key ^ u32(pair.y)) + u32(pair.x));
}

fn hash(key: u32, x: i32, y: i32) -> u32 {
    return hash_pair(key, in_plane(x, y));
}

fn roll(key: u32, x: i32, y: i32, threshold: u32) -> bool {
    return (hash(key, x, y) >> 8u) < threshold;
}

// Whether something with a chance of `part` in `whole`, both in steps of mass, happens at a position.
fn roll_share(key: u32, x: i32, y: i32, part: u32, whole: u32) -> bool {
    return (hash(key, x, y) >> 16u) * whole < (part << 16u);
}

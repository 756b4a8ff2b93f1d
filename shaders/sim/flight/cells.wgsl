// What the rules of taking off ask of a block row.

#import engine/cells

// The cells that hold air. x is a multiple of 16, and may be a strip outside the world.
fn air_in(x: i32, y: i32) -> u32 {
    return inside(x, y) & empty(load(x, max(y, -1)));
}

// The cells at rest that have inertia.
fn lively(x: i32, y: i32) -> u32 {
    return is_inertia(load(x, max(y, -1)));
}

// Those of some `cells` that are over a long drop.
fn hanging(x: i32, y: i32, cells: u32) -> u32 {
    var left = cells;
    for (var below = 1; below <= DROP && left != 0u; below++) {
        left &= air_in(x, y + below);
    }
    return left;
}

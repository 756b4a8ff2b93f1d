// Which cells of the world bodies have been stamped into, and what each shows.

#import layout/mod
#import sim/bodies/constants
// An owner for each cell, which means nothing unless it is stamped. Then the stamped cells of each block row.
#buffer owners: array<u32>

fn stamped_index(at: vec2<i32>) -> u32 {
    return sizes.width * sizes.height + u32(at.y) * (sizes.tiles_across - 1u) + u32(at.x) / TILE;
}

// Of the unshifted block row that holds a cell. None are outside the world.
fn stamped(at: vec2<i32>) -> u32 {
    if !in_world(at) {
        return 0u;
    }
    return owners[stamped_index(at)];
}

fn is_stamped(at: vec2<i32>) -> bool {
    return has(stamped(at), u32(at.x) % TILE);
}

fn owner_at(at: vec2<i32>) -> u32 {
    return owners[cell_index(at.x, at.y)];
}

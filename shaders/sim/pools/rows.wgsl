// What each row of a listed tile contributes to the pools.

#import sim/pools/mod
#buffer pool_rows: array<Row>

// Where there are no members, the rest is stale.
struct Row {
    // The cells that belong to a pool.
    members: u32,
    // The first cell of each run of one material.
    starts: u32,
    // Members with a member of the same pool behind them.
    links: u32,
    // Members with another material behind them: the ends of columns.
    tops: u32,
    // Tops that can rise, and those of them that have a lid to lift.
    free: u32,
    lidded: u32,
    // The materials of the first and last cell, a byte each.
    ends: u32,
    // Members that lie on another material, until `pool_join` keeps only those that top a stair.
    stairs: Sides,
}

struct Sides {
    left: u32,
    right: u32,
}

fn row_index(x: i32, y: i32) -> u32 {
    return u32(y) * sizes.tiles_across + u32(x) / TILE;
}

fn members_at(x: i32, y: i32) -> u32 {
    return pool_rows[row_index(x, y)].members;
}

// The node of the run that holds a member.
fn run_of(starts: u32, x: i32, y: i32) -> u32 {
    return node_at(x - i32(countLeadingZeros(starts << (31u - u32(x) % TILE))), y);
}

fn run_at(at: vec2<i32>) -> u32 {
    return run_of(pool_rows[row_index(at.x, at.y)].starts, at.x, at.y);
}

// The cells from the first of some starts up to the second.
fn first_run(starts: u32) -> u32 {
    let rest = starts & (starts - 1u);
    return (rest & (0u - rest)) - (starts & (0u - starts));
}

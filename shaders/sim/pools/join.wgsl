// Joins each run to those behind it and to the one that it continues from the tile on its left, and
// finds the stairs.

#import engine/blocks
#import sim/pools/lids
#import sim/pools/links
#import sim/pools/records
#import sim/pools/stairs
#buffer pool_records: array<atomic<u32>>

@compute @workgroup_size(ITEMS_PER_GROUP, THREADS_PER_TILE)
fn pool_join(@builtin(global_invocation_id) id: vec3<u32>) {
    let tile = listed(id.x);
    if tile == NO_ITEM {
        return;
    }
    let own = share(tile, id.y);
    let x = own.x;
    var with_brinks = 0u;
    var rows = 0u;
    for (var y = own.top; y < own.bottom; y++) {
        rows |= u32(members_at(x, y) != 0u) << u32(y - own.top);
    }
    for (; rows != 0u; rows &= rows - 1u) {
        let y = own.top + i32(firstTrailingBit(rows));
        link_row(x, y);
        with_brinks |= u32(any_side(brinks(x, y))) << (u32(y) % TILE);
    }
    // A loop of its own, since lavapipe runs the rare cases in a loop's body at every turn.
    for (; with_brinks != 0u; with_brinks &= with_brinks - 1u) {
        find_stairs(x, corner(tile).y + i32(firstTrailingBit(with_brinks)));
    }
    if !CLASSIC && id.y == 0u {
        join_lid(x, own.top);
    }
}

fn join_tiles(a: vec2<i32>, b: vec2<i32>) {
    join(tile_node(tile_at(a.x, a.y)), tile_node(tile_at(b.x, b.y)));
}

// The cells of a row's bed that may top a stair. What lies in the next tile is left to `is_stair`.
fn brinks(x: i32, y: i32) -> Sides {
    let members = members_at(x, y);
    let lower = members_at(x, clamp(ahead(y), 0, i32(sizes.height) - 1));
    let bed = pool_rows[row_index(x, y)].stairs.left & when(u32(ahead(y)) < sizes.height);
    return Sides(bed & ~(members << 1u) & ((lower << 1u) | 1u), bed & ~(members >> 1u) & ((lower >> 1u) | 0x80000000u));
}

// Narrows a row's bed to its stairs, and puts their tiles in one lake. No other thread reads that
// field in this pass.
fn find_stairs(x: i32, y: i32) {
    var found = Sides();
    var waiting = brinks(x, y);
    while any_side(waiting) {
        let stair = take_stair(&waiting, x, y);
        if is_stair(stair) {
            join_tiles(stair.upper, stair.lower);
            found.left |= u32(stair.lower.x < stair.upper.x) << u32(stair.upper.x - x);
            found.right |= u32(stair.lower.x > stair.upper.x) << u32(stair.upper.x - x);
        }
    }
    pool_rows[row_index(x, y)].stairs = found;
    if any_side(found) {
        atomicOr(&pool_records[tile_word(tile_at(x, y), STAIR_ROWS)], 1u << (u32(y) % TILE));
    }
}

fn is_stair(stair: Stair) -> bool {
    if u32(stair.lower.x) >= sizes.width {
        return false;
    }
    let own = id_of(stair.upper.x, stair.upper.y);
    let between = vec2(stair.lower.x, stair.upper.y);
    let in_between = id_of(between.x, between.y);
    return id_of(stair.lower.x, stair.lower.y) == own && is_member(stair.lower) && (in_between == 0u || (in_between == own && !is_member(between)));
}

fn is_member(at: vec2<i32>) -> bool {
    return has(members_at(at.x, at.y), u32(at.x) % TILE);
}

fn is_deep(number: u32) -> bool {
    return atomicLoad(&pool_records[tile_word(number, DEEP)]) == params.serial + 1u;
}

// Puts a tile in one lake with the tile behind it if a lid may cross between them.
fn join_lid(x: i32, top: i32) {
    let y = top + select(0, i32(TILE) - 1, rising());
    if u32(behind(y)) >= sizes.height {
        return;
    }
    let here = load(x, y);
    if ((is_floats(here) | is_tracked(here)) & this_way(here) & floating(load(x, behind(y)))) != 0u {
        join_tiles(vec2(x, y), vec2(x, behind(y)));
    }
}

// Finds the lids that pools can lift. The twin of `src/cpu/pools/lids.rs`.

fn this_way(c: Cells) -> u32 {
    return is_rises(c) ^ when(!rising());
}

// The cells of a row that could be part of a lid in this round.
fn floating(c: Cells) -> u32 {
    return is_floats(c) & this_way(c);
}

// Those of a row's `tops`, all with something floating behind them, whose lid is still and has enough
// air beyond it: a cell for the column itself, and one for each tracked layer.
fn liftable(x: i32, start: i32, here: Cells, tops: u32) -> u32 {
    var y = start;
    var last = here;
    let own = traits(last, x, y).rank;
    var lid = tops;
    var gap = 0u;
    // `owed[n]` has the columns that need more than `n` further cells of air.
    var owed = vec3(0u);
    var found = 0u;
    for (var step = 0u; step < MAX_LID && (lid | gap) != 0u; step++) {
        y = behind(y);
        let cells = load(x, y);
        let row = traits(cells, x, y);
        let air = row.air & (lid | gap);
        found |= air & ~owed.x;
        gap = air & owed.x;

        lid &= floating(cells) & select(heavier(own, row.rank), heavier(row.rank, own), rising()) & ~acted(cells);
        let layer = lid & is_tracked(cells) & ~alike(cells, last);
        lid &= ~(layer & owed.z);
        owed = (vec3(layer) & vec3(ALL, owed.xy)) | (owed & vec3(~air)) | vec3(owed.yz, 0u);
        last = cells;
    }
    return found;
}

// Puts a tile in one lake with the tile behind it if a lid may cross between them.
fn join_lid(x: i32, top: i32) {
    let y = top + select(0, i32(TILE) - 1, rising());
    if u32(behind(y)) >= HEIGHT {
        return;
    }
    let here = load(x, y);
    if ((is_floats(here) | is_tracked(here)) & this_way(here) & floating(load(x, behind(y)))) != 0u {
        let pair = tiles_of(vec2(x, y), vec2(x, behind(y)));
        join(pair.x, pair.y);
    }
}

// Finds the lids that pools can lift.

#import sim/pools/mod
#import rules/traits

fn this_way(c: Cells) -> u32 {
    return is_rises(c) ^ when(!rising());
}

// The cells of a row that could be part of a lid in this round.
fn floating(c: Cells) -> u32 {
    return is_floats(c) & this_way(c);
}

// Those of a row's `tops`, all with something floating behind them, whose lid is still and has enough
// air beyond it. The twin explains the masks.
fn liftable(x: i32, start: i32, here: Cells, tops: u32) -> u32 {
    var y = start;
    var last = here;
    let own = traits(last, x, y).rank;
    var lid = tops;
    var gap = 0u;
    // As an array, it would have the name of `PackedPayload` in HLSL.
    var owed = vec3(0u);
    var found = 0u;
    for (var step = 0u; step < MAX_LID && (lid | gap) != 0u; step++) {
        y = behind(y);
        let cells = load(x, y);
        let row = traits(cells, x, y);
        let air = row.air & (lid | gap);
        found |= air & ~owed[0];
        gap = air & owed[0];

        lid &= floating(cells) & select(heavier(own, row.rank), heavier(row.rank, own), rising()) & ~cells.acted;
        let layer = lid & row.tracked & ~alike(cells, last);
        lid &= ~(layer & owed[2]);
        owed = vec3(
            layer | (owed[0] & ~air) | owed[1],
            (layer & owed[0]) | (owed[1] & ~air) | owed[2],
            (layer & owed[1]) | (owed[2] & ~air),
        );
        last = cells;
    }
    return found;
}

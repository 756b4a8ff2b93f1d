// The rule of vertical movement. `gpu_fall_by_blocks` and `gpu_fall_by_rows` apply it.
//
// A sweep moves what falls from the bottom of a block up, or what is `rising` from the top down. At each
// `step` it looks at one row, and at the row ahead of it.

#import engine/moves
#import rules/traits

// The cells that trade places with those ahead of them.
fn trades(here: Cells, here_is: Traits, ahead: Cells, ahead_is: Traits, step: u32, rising: bool) -> u32 {
    let this_sweep = select(
        unstable(here_is, ahead_is) & ~(here_is.air | here_is.rises),
        unstable(ahead_is, here_is) & (ahead_is.air | ahead_is.rises),
        rising,
    );
    // Anything but air moves once a tick.
    let free = ~here.acted & (ahead_is.air | ~ahead.acted);
    // Two materials trade places only once the sweep has seen that they are not a falling run.
    return this_sweep & free & (ahead_is.air | when(step >= TILE / 2u));
}

// Marks as displaced those of the cells that came from `ahead` that have gone against their way.
fn moved_back(row: Cells, cells: u32, ahead_is: Traits, rising: bool) -> Cells {
    let against = cells & ahead_is.mobile & (ahead_is.rises ^ when(!rising));
    return Cells(row.low, row.high, row.from_left | against, row.from_right | against, row.acted, row.carries);
}

// Vertical movement, a thread to each block of 32×32.

#import passes/blocks
#import passes/moves
#import rules/traits

@compute @workgroup_size(ITEMS_PER_GROUP)
fn fall(@builtin(global_invocation_id) id: vec3<u32>) {
    let tile = listed(id.x);
    if tile == NO_ITEM {
        return;
    }
    let at = corner(tile);
    if sweep(at.x, at.y, false) && params.rise != 0u {
        sweep(at.x, at.y, true);
    }
}

// Moves what falls, from the bottom up, or what is `rising`, from the top down.
// Returns whether the block holds anything that rises.
fn sweep(x: i32, top: i32, rising: bool) -> bool {
    let back = select(-1, 1, rising);
    var ahead_y = select(top + i32(TILE) - 1, top, rising);
    var ahead = load(x, ahead_y);
    var ahead_changed = false;
    var risers = is_rises(ahead);
    for (var step = 1u; step < TILE; step++) {
        let y = ahead_y + back;
        var here = load(x, y);
        let here_is = traits(here, x, y);
        let ahead_is = traits(ahead, x, ahead_y);
        risers |= here_is.rises;

        let this_sweep = select(
            unstable(here_is, ahead_is) & ~(here_is.air | here_is.rises),
            unstable(ahead_is, here_is) & (ahead_is.air | ahead_is.rises),
            rising,
        );
        // Anything but air moves once a tick.
        let free = (here_is.air | ~here.acted) & (ahead_is.air | ~ahead.acted);
        // Two materials trade places only once the sweep has seen that they are not a falling run.
        let certain = ahead_is.air | when(step >= TILE / 2u);
        let swap = this_sweep & free & certain;

        exchange(&here, &ahead, x, y, ahead_y, swap);
        let against = swap & ahead_is.mobile & (ahead_is.rises ^ when(!rising));
        here.from_left |= against;
        here.from_right |= against;
        if swap != 0u || ahead_changed {
            store(x, ahead_y, ahead);
        }
        ahead = here;
        ahead_y = y;
        ahead_changed = swap != 0u;
    }
    if ahead_changed {
        store(x, ahead_y, ahead);
    }
    return risers != 0u;
}

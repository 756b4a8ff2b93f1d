// `fall` with a thread to each block of 32×32, which is the least work in all.

#import engine/blocks
#import sim/movement/fall

@compute @workgroup_size(ITEMS_PER_GROUP)
fn fall(@builtin(global_invocation_id) id: vec3<u32>) {
    let tile = listed(id.x);
    if tile == NO_ITEM {
        return;
    }
    let at = corner(tile);
    for (var way = 0u; way <= params.rise; way++) {
        if !sweep(at.x, at.y, way != 0u) {
            break;
        }
    }
}

// Returns whether the block holds anything that rises.
fn sweep(x: i32, top: i32, rising: bool) -> bool {
    let back = select(-1, 1, rising);
    var ahead_y = select(top + i32(TILE) - 1, top, rising);
    var ahead = load(x, ahead_y);
    var ahead_is = traits(ahead, x, ahead_y);
    var ahead_changed = false;
    var risers = ahead_is.rises;
    for (var step = 1u; step < TILE; step++) {
        let y = ahead_y + back;
        var here = load(x, y);
        let here_is = traits(here, x, y);
        risers |= here_is.rises;
        let swap = trades(here, here_is, ahead, ahead_is, step, rising);
        exchange(&here, &ahead, x, y, ahead_y, swap);
        if swap != 0u || ahead_changed {
            store(x, ahead_y, ahead);
        }
        ahead = moved_back(here, swap, ahead_is, rising);
        ahead_is = blend_traits(swap, ahead_is, here_is);
        ahead_y = y;
        ahead_changed = swap != 0u;
    }
    if ahead_changed {
        store(x, ahead_y, ahead);
    }
    return risers != 0u;
}

// It leaves out those that falling has no use for.
fn blend_traits(mask: u32, yes: Traits, no: Traits) -> Traits {
    let sets = pick4(mask, vec4(yes.loose, yes.mobile, yes.fluid, yes.rises), vec4(no.loose, no.mobile, no.fluid, no.rises));
    let rank = Rank(pick4(mask, yes.rank.low, no.rank.low), pick4(mask, yes.rank.high, no.rank.high));
    return Traits(pick(mask, yes.air, no.air), sets[0], sets[1], sets[2], sets[3], rank, 0u, 0u, 0u);
}

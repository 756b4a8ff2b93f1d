// Carries news of a drop to the end of a long shelf within one tick. No cell changes in this pass, and
// a row's lookouts belong to one thread.

#import storage/flags
#import storage/lookouts
#import engine/blocks

@compute @workgroup_size(ITEMS_PER_GROUP)
fn relay(@builtin(global_invocation_id) id: vec3<u32>) {
    let y = listed(id.x);
    if y == NO_ITEM {
        return;
    }
    let calls = answer(sizes.row_calls + 2u * y);
    for (var side = 0u; side < 2u; side++) {
        carry(i32(y), calls, side == 0u);
    }
}

// Updates the bits that look the other way, from the first call on the way until the news runs out.
fn carry(y: i32, calls: Calls, rightward: bool) {
    let step = select(-i32(STRIP), i32(STRIP), rightward);
    let bits = select(~LEFT_BITS, LEFT_BITS, rightward);
    var x = select(calls.last, calls.first, rightward);
    let last_call = select(calls.first, calls.last, rightward);
    var seen = lookouts[lookout_index(x, y)];
    var news = 0u;
    while select(x > 0, x < i32(sizes.width), rightward) && (news != 0u || (last_call - x) * step >= 0) {
        let block = x + step - i32(STRIP);
        let here = traits(load(block, y), block, y);
        let view = look_in_every_channel(traits(load(block, y - 1), block, y - 1), here, traits(load(block, y + 1), block, y + 1));
        if (news & ~view.clear) != 0u && (here.fluid & select(0xffff0000u, 0xffffu, rightward)) != 0u {
            stir(min(x, x + step), y);
        }
        x += step;
        let old = lookouts[lookout_index(x, y)];
        seen = pick(bits, view.drops | (view.clear & seen), old);
        lookouts[lookout_index(x, y)] = seen;
        news = (news & view.clear) | (seen ^ old);
    }
}

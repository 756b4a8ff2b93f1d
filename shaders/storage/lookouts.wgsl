// What a block row shows the lookout in its middle.

#import rules/traits
#buffer lookouts: array<u32>

// Both words are laid out like a lookout: a left bit tells of the left strip, and a right bit of the right.
struct View {
    // The strip has a drop before anything that blocks.
    drops: u32,
    // The strip is all shelf, so the answer lies beyond it.
    clear: u32,
}

fn look_in_every_channel(up: Traits, here: Traits, down: Traits) -> View {
    var view = look(look(View(), 0u, here.air, down.air), 1u, here.air, up.air);
    for (var channel = 2u; !CLASSIC && channel < sizes.channels; channel++) {
        // The flags of a material in the channel, with its rank in the upper half.
        let kind = sizes.channel_kinds[channel / 4u][channel % 4u];
        let ahead = select(open_to(kind, kind >> 16u, down), open_to(kind, kind >> 16u, up), (kind & RISES) != 0u);
        view = look(view, channel, open_to(kind, kind >> 16u, here), ahead);
    }
    return view;
}

// Adds one channel's bits to a view.
fn look(view: View, channel: u32, open: u32, open_ahead: u32) -> View {
    let drops = open & open_ahead;
    let stops = drops | ~open;
    let seen = sees_drop_left(open, drops, 0xffffu, 0u) | (sees_drop_right(open, drops, 0xffff0000u, 0u) << 1u);
    let clear = u32((stops & 0xffffu) == 0u) | (u32(stops <= 0xffffu) << 1u);
    return View(view.drops | (seen << (2u * channel)), view.clear | (clear << (2u * channel)));
}

// 1 if the first of the cells `among` that is not a shelf, counting up from bit 0, is a drop.
// If all are shelves, the answer lies `beyond`.
fn sees_drop_right(open: u32, drops: u32, among: u32, beyond: u32) -> u32 {
    let stops = (drops | ~open) & among;
    return select(u32((stops & (0u - stops) & drops) != 0u), beyond & 1u, stops == 0u);
}

// The same, counting down from bit 31.
fn sees_drop_left(open: u32, drops: u32, among: u32, beyond: u32) -> u32 {
    return select(u32((drops & among) > (~open & among)), beyond & 1u, ((drops | ~open) & among) == 0u);
}

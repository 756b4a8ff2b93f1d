// The heat that goes with the mass which a pool moves in a round, for a pass that defines `carried` to read a word
// of `pool_heat`. The twin explains why none is made or lost.

#import sim/pools/trade

// The content that is given, in two words; what the takers' shares add up to; and the heir's key.
const GIVEN = 0u;
const EXTRAS = 2u;
const HEIR = 3u;

fn heir_key(top: Top, amount: u32) -> u32 {
    return owner_key(top, top.mass + amount);
}

// The biased rise of what is given, and the content that this leaves over. It divides two words by one, and the
// rise has at most 20 bits.
fn mean_given(top: Top) -> vec2<u32> {
    let total = field(top, SHARED);
    let low = carried(top.carried + GIVEN);
    var mean = vec2(0u, (carried(top.carried + GIVEN + 1u) << 12u) | (low >> 20u));
    for (var bit = 20u; bit > 0u; bit--) {
        mean = 2u * mean + vec2(0u, u32(has(low, bit - 1u)));
        mean += select(vec2(0u), vec2(1u, 0u - total), mean.y >= total);
    }
    return mean;
}

// A taker's share of what the mean leaves `over`.
fn extra(top: Top, over: u32, amount: u32) -> u32 {
    return scale(amount, over, field(top, SHARED), 0u);
}

// The content that a taker gets.
fn heat_taken(top: Top, amount: u32) -> i32 {
    let mean = mean_given(top);
    let inherited = (mean.y - carried(top.carried + EXTRAS)) & when(carried(top.carried + HEIR) == heir_key(top, amount));
    return i32((mean.x - RISE_BIAS) * amount + extra(top, mean.y, amount) + inherited);
}

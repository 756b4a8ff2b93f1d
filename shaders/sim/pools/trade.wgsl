// What a top gives or takes. The twin explains why what is given equals what is taken.

#import sim/pools/tops
#import rules/random

struct Bid {
    side: u32,
    amount: u32,
    // How far it is from the mean.
    gap: u32,
}

fn field(top: Top, offset: u32) -> u32 {
    return recorded(top.record + offset);
}

// `counted` is the record's COUNT.
fn bid(top: Top, counted: u32) -> Bid {
    let count = counted & ~(UNEVEN | CROWDED);
    if count == 0u || count > MAX_SURFACE {
        return Bid();
    }
    let rows = field(top, ROWS);
    let mean = (rows / count) * FULL + ((rows % count) * FULL + field(top, MASS)) / count;
    let mass = top.mass;
    if top.level > mean && (top.surface || top.level >= field(top, HIGHEST)) {
        return Bid(GIVE, min(top.level - mean, mass), top.level - mean);
    }
    if top.level <= mean && top.surface {
        let gap = mean + 1u - top.level;
        let room = select(FULL - mass, FULL, top.free);
        return Bid(TAKE, min(min(gap, room), rise(gap, mean + 1u - ~field(top, LOWEST))), gap - 1u);
    }
    return Bid();
}

// The most that a column `gap` below the mean takes in a round.
fn rise(gap: u32, deepest: u32) -> u32 {
    let share = (gap - 1u) / ((deepest + 63u) / 64u) + 1u;
    return max(share * share, LEAST_RISE);
}

fn owner_key(top: Top, amount: u32) -> u32 {
    return (firstLeadingBit(amount) << 28u) | cell_index(top.x, top.y);
}

// A top's part in a round.
struct Trade {
    side: u32,
    // Its bid, scaled down if its side has the greater total; 0 if its pool does not move.
    amount: u32,
    scaled: bool,
    // Whether it is the one that makes up for the scaled side's shortfall, and how far it can.
    is_owner: bool,
    slack: u32,
    // The total of the side that is not scaled.
    lesser: u32,
}

fn trade(top: Top) -> Trade {
    let counted = field(top, COUNT);
    if (counted & (UNEVEN | CROWDED)) != UNEVEN {
        return Trade();
    }
    let wanted = bid(top, counted);
    let given = field(top, TOTAL + GIVE);
    let taken = field(top, TOTAL + TAKE);
    let lesser = min(given, taken);
    if wanted.amount == 0u || lesser == 0u {
        return Trade();
    }
    let whole_side = select(TAKE, GIVE, given <= taken);
    let owner = field(top, OWNER + whole_side);
    let slack = 1u << (owner >> 28u);
    if wanted.side == whole_side {
        return Trade(wanted.side, wanted.amount, false, owner == owner_key(top, wanted.amount), slack, lesser);
    }
    let greater = max(given, taken);
    let dither = hash(params.shuffle ^ LEVEL, top.x, top.y) % greater;
    return Trade(wanted.side, scale(wanted.amount, lesser - min(slack / 2u, SHARE_MARGIN), greater, dither), true, false, slack, lesser);
}

// Once the scaled bids are summed: the mass that a top gives or takes.
fn moved(top: Top, part: Trade) -> u32 {
    // This wraps to more than any slack if too much was shared.
    let shortfall = part.lesser - field(top, SHARED);
    return (part.amount - select(0u, shortfall, part.is_owner)) & when(shortfall <= part.slack);
}

// (amount × numerator + dither) / denominator, without a 64-bit product.
fn scale(amount: u32, numerator: u32, denominator: u32, dither: u32) -> u32 {
    var quotient = 0u;
    var rest = 0u;
    for (var bit = MASS_BITS; bit > 0u; bit--) {
        rest = 2u * rest + (numerator & when(has(amount, bit - 1u)));
        let times = u32(rest >= denominator) + u32(rest >= 2u * denominator);
        quotient = 2u * quotient + times;
        rest -= times * denominator;
    }
    return quotient + u32(rest + dither >= denominator);
}

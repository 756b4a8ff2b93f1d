// Moves the ends of each pool's columns toward its mean level. The twin of `src/cpu/pools/level.rs`,
// which explains why what is given equals what is taken.

const GIVE = 0u;
const TAKE = 1u;
const UNEVEN = 0x80000000u;
const CROWDED = 0x40000000u;

// The end of a column.
struct Top {
    x: i32,
    y: i32,
    // Where its pool's record starts.
    record: u32,
    sidecar: u32,
    // Steps of mass from the world's floor.
    level: u32,
    free: bool,
    lidded: bool,
    // Whether it could hold more.
    surface: bool,
}

struct Bid {
    side: u32,
    amount: u32,
    // How far it is from the mean.
    gap: u32,
}

fn field(top: Top, offset: u32) -> u32 {
    return atomicLoad(&pools[top.record + offset]);
}

// Runs one of the four stages on the tops in some of a tile's rows.
fn visit(id: vec3<u32>, stage: u32) {
    let tile = listed(SURFACE_LIST, SURFACE_COUNT, id.x);
    if tile == NO_TILE {
        return;
    }
    let x = corner(tile).x;
    var rows = 0u;
    for (var row = id.y; row < TILE; row += 4u) {
        let y = corner(tile).y + i32(row);
        rows |= u32((row_mask(MEMBERS, x, y) & row_mask(TOPS, x, y)) != 0u) << row;
    }
    for (; rows != 0u; rows &= rows - 1u) {
        let y = corner(tile).y + i32(firstTrailingBit(rows));
        let starts = row_mask(STARTS, x, y);
        let free = row_mask(FREE, x, y);
        let lidded = row_mask(LIDDED, x, y);
        for (var tops = row_mask(TOPS, x, y); tops != 0u; tops &= tops - 1u) {
            let bit = firstTrailingBit(tops);
            var seat = atomicLoad(&parents[run_of(starts, x + i32(bit), y)]);
            if seat < ROOT {
                seat = atomicLoad(&parents[priority(seat)]);
            }
            if (seat & SEATED) == 0u {
                continue;
            }
            seat &= NODE_MASK;
            let record = tile_word(seat / SEATS, TILE_NOTES + (seat % SEATS) * RECORD_WORDS);
            let word = sidecars[cell_index(x + i32(bit), y)];
            let level = height(y) * FULL + mass_of(word);
            let top = Top(x + i32(bit), y, record, word, level, has(free, bit), has(lidded, bit), has(free, bit) || mass_of(word) < FULL);
            if stage == 0u {
                measure(top);
            } else if stage == 1u {
                place_bid(top);
            } else {
                trade(top, stage == 3u);
            }
        }
    }
}

fn height(y: i32) -> u32 {
    return select(HEIGHT - 1u - u32(y), u32(y), rising());
}

fn measure(top: Top) {
    if top.surface {
        atomicAdd(&pools[top.record + COUNT], 1u);
        atomicAdd(&pools[top.record + ROWS], height(top.y));
        atomicAdd(&pools[top.record + MASS], mass_of(top.sidecar));
        atomicMax(&pools[top.record + HIGHEST], top.level);
        atomicMax(&pools[top.record + LOWEST], ~top.level);
    }
}

fn bid(top: Top) -> Bid {
    let count = field(top, COUNT) & ~(UNEVEN | CROWDED);
    if count == 0u || count > MAX_SURFACE {
        return Bid();
    }
    let rows = field(top, ROWS);
    let mean = (rows / count) * FULL + ((rows % count) * FULL + field(top, MASS)) / count;
    let mass = mass_of(top.sidecar);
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

fn place_bid(top: Top) {
    let wanted = bid(top);
    if wanted.amount == 0u {
        return;
    }
    let total = atomicAdd(&pools[top.record + TOTAL + wanted.side], wanted.amount) + wanted.amount;
    atomicMax(&pools[top.record + OWNER + wanted.side], owner_key(top, wanted.amount));
    let news = (UNEVEN & when(wanted.gap > DEAD_BAND)) | (CROWDED & when(total > MAX_TOTAL));
    if news != 0u {
        atomicOr(&pools[top.record + COUNT], news);
    }
}

// Works out what a top moves; and either adds that up or, once it is `final`, moves it.
fn trade(top: Top, is_final: bool) {
    let wanted = bid(top);
    let totals = vec2(field(top, TOTAL + GIVE), field(top, TOTAL + TAKE));
    let lesser = min(totals.x, totals.y);
    if wanted.amount == 0u || lesser == 0u || (field(top, COUNT) & (UNEVEN | CROWDED)) != UNEVEN {
        return;
    }
    let whole_side = select(TAKE, GIVE, totals.x <= totals.y);
    let owner = field(top, OWNER + whole_side);
    let slack = 1u << (owner >> 28u);
    let is_owner = wanted.side == whole_side && owner == owner_key(top, wanted.amount);
    var amount = wanted.amount;
    if wanted.side != whole_side {
        let greater = max(totals.x, totals.y);
        let dither = hash(tick.shuffle ^ LEVEL, top.x, top.y) % greater;
        amount = scale(amount, lesser - min(slack / 2u, SHARE_MARGIN), greater, dither);
    }
    if !is_final {
        if wanted.side != whole_side {
            atomicAdd(&pools[top.record + SHARED], amount);
        } else if is_owner {
            stir(top.x, top.y);
        }
        return;
    }
    // This wraps to more than any slack if too much was shared.
    let shortfall = lesser - field(top, SHARED);
    amount -= select(0u, shortfall, is_owner);
    if shortfall <= slack && amount != 0u {
        transfer(top, wanted.side, amount);
    }
}

// (amount × numerator + dither) / denominator, without a 64-bit product.
fn scale(amount: u32, numerator: u32, denominator: u32, dither: u32) -> u32 {
    var quotient = 0u;
    var rest = 0u;
    for (var bit = TIMER_SHIFT; bit > 0u; bit--) {
        rest = 2u * rest + (numerator & when(has(amount, bit - 1u)));
        let times = u32(rest >= denominator) + u32(rest >= 2u * denominator);
        quotient = 2u * quotient + times;
        rest -= times * denominator;
    }
    return quotient + u32(rest + dither >= denominator);
}

fn transfer(top: Top, side: u32, amount: u32) {
    let old = read(top.x, top.y);
    let mass = mass_of(top.sidecar);
    let timer = timer_of(top.sidecar);
    let total = select(mass - amount, mass + amount, side == TAKE);
    let grows = side == TAKE && total > FULL;
    var kept = Loose(old.id, old.source, sidecar(timer, select(total, FULL, grows)));
    if total == 0u {
        kept = Loose();
    }
    let spilt = Loose(old.id, 0u, sidecar(timer, total - FULL));
    if grows && top.lidded {
        kept.sidecar = spilt.sidecar | LIFTS;
        call(COLUMN_CALLS + 2u * u32(top.x), top.y);
    } else if grows {
        put(top.x, behind(top.y), Loose(), spilt);
    }
    put(top.x, top.y, old, kept);
}

@compute @workgroup_size(TILES_PER_GROUP, 4u)
fn pool_measure(@builtin(global_invocation_id) id: vec3<u32>) {
    visit(id, 0u);
}

@compute @workgroup_size(TILES_PER_GROUP, 4u)
fn pool_bid(@builtin(global_invocation_id) id: vec3<u32>) {
    visit(id, 1u);
}

@compute @workgroup_size(TILES_PER_GROUP, 4u)
fn pool_share(@builtin(global_invocation_id) id: vec3<u32>) {
    visit(id, 2u);
}

@compute @workgroup_size(TILES_PER_GROUP, 4u)
fn pool_level(@builtin(global_invocation_id) id: vec3<u32>) {
    visit(id, 3u);
}

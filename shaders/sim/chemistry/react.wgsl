// Reactions, in blocks of 32×2.

#import engine/blocks
#import engine/transform
#import rules/outcomes
#buffer handover: array<u32>

// The first cells of some pairs: side by side in either row, and one above the other.
struct Pairs {
    upper: u32,
    lower: u32,
    across: u32,
}

// A cell of the block. Its row is 0 or 1.
struct Spot {
    row: u32,
    bit: u32,
}

// A thread has at least a block.
const THREADS = min(THREADS_PER_TILE, TILE / 2u);

@compute @workgroup_size(ITEMS_PER_GROUP, THREADS)
fn react(@builtin(global_invocation_id) id: vec3<u32>) {
    let tile = listed(id.x);
    if tile == NO_ITEM {
        return;
    }
    let rows = share_among(THREADS, tile, id.y);
    let x = rows.x;
    for (var y = rows.top; y < rows.bottom; y += 2) {
        let upper = load(x, y);
        let lower = load(x, y + 1);
        let above = look_up(upper, REACTIVE);
        let below = look_up(lower, REACTIVE);
        let across = may_react(above, below, alike(upper, lower)) & inside(x, y) & inside(x, y + 1);
        react_pairs(upper, lower, x, y, Pairs(side_pairs(upper, above, x, y), side_pairs(lower, below, x, y + 1), across));
    }
}

fn left_cells() -> u32 {
    return select(LEFT_CELLS_UNSHIFTED, LEFT_CELLS_SHIFTED, params.shift_x != 0u);
}

const REACTIVE = vec4(IN_REACTS_FIRST, IN_REACTS_SECOND, IN_REACTS_ALONE, 0u);

fn side_pairs(c: Cells, sets: vec4<u32>, x: i32, y: i32) -> u32 {
    let same = alike(c, to_the_right(c));
    return may_react(sets, sets >> vec4(1u), same) & left_cells() & inside(x, y) & (inside(x, y) >> 1u);
}

// A quick test that every reacting pair passes, given the cells that are in each REACTIVE set.
fn may_react(a: vec4<u32>, b: vec4<u32>, same: u32) -> u32 {
    return ((a.x & b.y) | (a.y & b.x)) & (~same | a.z);
}

// The cells of a block row that reacted in the first phase.
fn taken_before(x: i32, y: i32) -> u32 {
    return (handover[handover_index(x - i32(STRIP), y)] >> STRIP) | (handover[handover_index(x + i32(STRIP), y)] << STRIP);
}

// Removes the pair whose turn it is. Of two pairs that want the same cell the first wins, so by the
// `coin` no direction is always first.
fn next_pair(waiting: ptr<function, Pairs>, coin: u32) -> array<Spot, 2> {
    let left = *waiting;
    // A cell with both its side pairs in this phase has none in the other, so here they go first.
    let early = left.across & when(has(coin, 0u)) & ~(left_cells() & (left_cells() << 1u));
    let across = early != 0u || (left.upper | left.lower) == 0u;
    let in_lower = !across && left.upper == 0u;
    let due = select(select(left.upper, left.lower, in_lower), select(left.across, early, early != 0u), across);
    let bit = first_one(due, !has(coin, 1u));
    *waiting = Pairs(left.upper ^ (u32(!across && !in_lower) << bit), left.lower ^ (u32(in_lower) << bit), left.across ^ (u32(across) << bit));
    return array(Spot(u32(in_lower), bit), Spot(u32(in_lower || across), bit + u32(!across)));
}

const NO_REACTION = ALL;

// The products of the first of a pair's reactions whose conditions and chance hold. The second cell is to the right of
// the one `at` a place, or if `across` is 1 below it. Of two cells of one material either may be the reaction's first,
// and `turn` says which is preferred.
fn choose(ids: vec2<u32>, heats: vec2<u32>, at: vec2<i32>, across: u32, turn: bool) -> u32 {
    var outcome = outcomes[first_outcome(ids.x, ids.y)];
    for (var salt = REACT << across; outcome.chance != 0u; salt += NEXT_ROLL) {
        var facts = select(BESIDE, BELOW, across != 0u);
        if !CLASSIC && (outcome.needs & NEAR_EITHER) != 0u {
            let first = cell_index(at.x, at.y);
            let second = first + select(1u, sizes.width, across != 0u);
            facts |= nearby_of(load_sidecar(first)) | (nearby_of(load_sidecar(second)) << 8u);
        }
        if !CLASSIC && (outcome.needs & (FIRST_SUITS | SECOND_SUITS)) != 0u {
            facts |= FIRST_SUITS & when(suits(outcome, temperature_of(ids.x, heats.x)));
            facts |= SECOND_SUITS & when(suits(outcome, temperature_of(ids.y, heats.y)));
        }
        let fits = (outcome.needs & ~facts) == 0u;
        let fits_turned = ids.x == ids.y && (outcome.needs & ~turned(facts)) == 0u;
        if fits || fits_turned {
            // It stays awake for as long as it could react.
            stir(at.x, at.y);
            if roll(params.key ^ salt, at.x, at.y, outcome.chance) {
                let products = outcome.products;
                return select(products, swap_low_bytes(products), fits_turned && (turn || !fits));
            }
        }
        if outcome.next == 0u {
            break;
        }
        outcome = outcomes[outcome.next];
    }
    return NO_REACTION;
}

fn react_pairs(upper_before: Cells, lower_before: Cells, x: i32, y: i32, pairs: Pairs) {
    var upper = upper_before;
    var lower = lower_before;
    var taken_upper = 0u;
    var taken_lower = 0u;
    if params.phase != 0u && (pairs.upper | pairs.lower | pairs.across) != 0u {
        taken_upper = taken_before(x, y);
        taken_lower = taken_before(x, y + 1);
    }
    let coin = hash(params.key ^ ORDER, x, y);
    var changed = false;
    var waiting = pairs;
    while (waiting.upper | waiting.lower | waiting.across) != 0u {
        let pair = next_pair(&waiting, coin);
        let a = pair[0];
        let b = pair[1];
        let first = pick_up(either(a.row == 0u, upper, lower), x, y + i32(a.row), a.bit);
        let second = pick_up(either(b.row == 0u, upper, lower), x, y + i32(b.row), b.bit);
        if has(select(taken_lower, taken_upper, a.row == 0u), a.bit) || has(select(taken_lower, taken_upper, b.row == 0u), b.bit) {
            continue;
        }
        let products = choose(vec2(first.id, second.id), vec2(first.payload[HEAT], second.payload[HEAT]), vec2(x + i32(a.bit), y + i32(a.row)), b.row - a.row, has(coin, 2u));
        if products == NO_REACTION {
            continue;
        }
        let first_mass = min(mass_of(first.payload), FULL);
        let second_mass = min(mass_of(second.payload), FULL);
        for (var which = 0u; which < 2u; which++) {
            let row = select(b.row, a.row, which == 0u);
            let bit = select(b.bit, a.bit, which == 0u);
            var cells = either(row == 0u, upper, lower);
            // As much of each reacts as there is of the lesser, on average.
            let mass = select(second_mass, first_mass, which == 0u);
            if CLASSIC || roll_share(params.key ^ SHARE, x + i32(bit), y + i32(row), min(first_mass, second_mass), mass) {
                note_cell(REACTED, cells, x, y + i32(row), bit);
                transform(&cells, x, y + i32(row), bit, ((products >> (8u * which)) & 0xffu) | (products & KEEPS_COLOR));
                if !CLASSIC && heat_given(products) != 0 && id_at(cells, bit) != 0u {
                    let at = vec2(x + i32(bit), y + i32(row));
                    reheat(at.x, at.y, warmed(id_at(cells, bit), load_heat(at.x, at.y), heat_given(products)));
                }
            }
            upper = either(row == 0u, cells, upper);
            lower = either(row == 0u, lower, cells);
            taken_upper |= (1u - row) << bit;
            taken_lower |= row << bit;
        }
        changed = true;
    }
    if changed {
        store(x, y, upper);
        store(x, y + 1, lower);
    }
    if params.phase == 0u {
        handover[handover_index(x, y)] = taken_upper;
        handover[handover_index(x, y + 1)] = taken_lower;
    }
}

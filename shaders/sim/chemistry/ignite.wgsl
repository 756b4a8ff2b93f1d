// Finds the cells that fire lights, and as what, and hands them over to `burn`. It also hands over the fire that
// a slow fuel keeps alight. It changes no cell, so fire sees its neighbours as they were before the pass.

#import layout/write_payload
#import engine/blocks
#import engine/cells
#import storage/grain
#import rules/mod
#buffer handover: array<u32>

// Fire, quick fuel and slow fuel in a block row, and beside each of its cells.
struct Tinder {
    fire: u32,
    fire_left: u32,
    fire_right: u32,
    fuel: u32,
    fuel_left: u32,
    fuel_two_left: u32,
    fuel_right: u32,
    slow: u32,
    slow_beside: u32,
}

fn tinder(x: i32, y: i32) -> Tinder {
    let west = load(x - i32(STRIP), y);
    let east = load(x + i32(STRIP), y);
    let kinds = vec4(IN_FIRE, IN_QUICK_FUEL, IN_SLOW_FUEL, 0u);
    let left = look_up(west, kinds);
    let right = look_up(east, kinds);
    // Fire that a reaction has just made acts from the next tick.
    let fire = vec2(left.x & ~west.acted, right.x & ~east.acted);
    let fuel = vec2(left.y, right.y);
    let slow = vec2(left.z, right.z);
    return Tinder(
        window(fire, 16u), window(fire, 15u), window(fire, 17u),
        window(fuel, 16u), window(fuel, 15u), window(fuel, 14u), window(fuel, 17u),
        window(slow, 16u), window(slow, 15u) | window(slow, 17u),
    );
}

// Whether a cell of slow fuel that is beside fire catches in this tick.
fn catches(cell: vec2<i32>, chance: u32) -> bool {
    let draw = hash(params.key ^ IGNITE, cell.x, cell.y) >> 8u;
    // Knots of 4×2 cells resist by different amounts, which makes the burning face ragged.
    let knot = hash_pair(IGNITE, in_plane(cell.x, cell.y) >> vec2(2u, 1u)) & 3u;
    var caught = draw < (chance >> (SMOTHERED_HALVINGS + knot));
    for (var i = 0; i < 9 && draw < chance && !caught; i++) {
        let at = cell + vec2(i % 3, i / 3) - 1;
        let id = id_of(at.x, at.y);
        let is_gas = (entries[id].flags & (FLUID | FLIES)) == FLUID;
        caught = (id == 0u || is_gas) && all(vec2<u32>(at) < vec2(sizes.width, sizes.height));
    }
    return caught;
}

// The 32 of 64 cells that begin at `start`.
fn window(words: vec2<u32>, start: u32) -> u32 {
    return (words[0] >> start) | (words[1] << (32u - start));
}

@compute @workgroup_size(ITEMS_PER_GROUP, THREADS_PER_TILE)
fn ignite(@builtin(global_invocation_id) id: vec3<u32>) {
    let tile = listed(id.x);
    if tile == NO_ITEM {
        return;
    }
    let rows = share(tile, id.y);
    let x = rows.x;
    var two_up = Tinder();
    var up = Tinder();
    var here = Tinder();
    // The first three turns only fill those, so that `tinder` is compiled once.
    for (var y = rows.top - 3; y < rows.bottom; y++) {
        let down = tinder(x, y + 1);
        // A fire lights the first quick fuel in the order top, left, right, bottom, and tries every slow one.
        let from_below = down.fire;
        let from_right = here.fire_right & (here.slow | ~up.fuel_right);
        let from_left = here.fire_left & (here.slow | ~(up.fuel_left | here.fuel_two_left));
        let from_above = up.fire & (here.slow | ~(two_up.fuel | up.fuel_left | up.fuel_right));
        var lit = (here.fuel | here.slow) & (from_below | from_right | from_left | from_above) & when(y >= rows.top);
        for (var left = lit; left != 0u; left &= left - 1u) {
            let bit = firstTrailingBit(left);
            let cell = vec2(x + i32(bit), y);
            let entry = entries[id_of(cell.x, y)];
            if has(here.slow, bit) && !catches(cell, entry.ignite_chance) {
                lit ^= 1u << bit;
                continue;
            }
            var fire = cell + select(vec2(0, -1), vec2(-1, 0), has(from_left, bit));
            fire = select(fire, cell + vec2(1, 0), has(from_right, bit));
            fire = select(fire, cell + vec2(0, 1), has(from_below, bit));
            let at = cell_index(cell.x, y);
            store_sidecar(at, with_pending(load_sidecar(at), select(entry.burns_as, id_of(fire.x, fire.y), entry.burns_as == SAME_FIRE)));
        }
        if y >= rows.top {
            handover[handover_index(x, y)] = lit | (here.fire & (up.slow | here.slow_beside | down.slow));
        }
        two_up = up;
        up = here;
        here = down;
    }
}

// Finds the cells that fire lights, and as what, and hands them over to `burn`. It changes no cell, so
// fire sees its neighbours as they were before the pass.

#import layout/write_payload
#import engine/blocks
#import engine/cells
#import storage/grain
#import rules/mod
#buffer handover: array<u32>

// Fire and fuel in a block row, and beside each of its cells.
struct Tinder {
    fire: u32,
    fire_left: u32,
    fire_right: u32,
    fuel: u32,
    fuel_left: u32,
    fuel_two_left: u32,
    fuel_right: u32,
}

fn tinder(x: i32, y: i32) -> Tinder {
    let west = load(x - i32(STRIP), y);
    let east = load(x + i32(STRIP), y);
    // Fire that a reaction has just made acts from the next tick.
    let fire = vec2(is_fire(west) & ~west.acted, is_fire(east) & ~east.acted);
    let fuel = vec2(is_flammable(west), is_flammable(east));
    return Tinder(window(fire, 16u), window(fire, 15u), window(fire, 17u), window(fuel, 16u), window(fuel, 15u), window(fuel, 14u), window(fuel, 17u));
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
        // A fire lights the first fuel in the order top, left, right, bottom.
        let from_below = down.fire;
        let from_right = here.fire_right & ~up.fuel_right;
        let from_left = here.fire_left & ~up.fuel_left & ~here.fuel_two_left;
        let from_above = up.fire & ~two_up.fuel & ~up.fuel_left & ~up.fuel_right;
        var lit = here.fuel & (from_below | from_right | from_left | from_above) & when(y >= rows.top);
        if y >= rows.top {
            handover[handover_index(x, y)] = lit;
        }
        for (; lit != 0u; lit &= lit - 1u) {
            let bit = firstTrailingBit(lit);
            let cell = vec2(x + i32(bit), y);
            var fire = cell + select(vec2(0, -1), vec2(-1, 0), has(from_left, bit));
            fire = select(fire, cell + vec2(1, 0), has(from_right, bit));
            fire = select(fire, cell + vec2(0, 1), has(from_below, bit));
            let named = entries[id_of(cell.x, y)].burns_as;
            let at = cell_index(cell.x, y);
            store_sidecar(at, with_pending(load_sidecar(at), select(named, id_of(fire.x, fire.y), named == SAME_FIRE)));
        }
        two_up = up;
        up = here;
        here = down;
    }
}

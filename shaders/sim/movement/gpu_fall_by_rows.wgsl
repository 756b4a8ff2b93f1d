// `fall` with a thread to each row, so that no load waits for another.
//
// A step of a sweep finds ahead of it either the cell that was there, or air that the last step left, or
// a cell that has acted and stays. So each row can work out both cases that move, and only the choice
// between them has to go through the block in order.

#import engine/blocks
#import sim/movement/fall

struct Offer {
    // The cells that trade with what was ahead of them, and those of them for which that is air.
    first: u32,
    into_air: u32,
    // The cells that would follow into a hole.
    follows: u32,
    carries: u32,
}

// For each block, by step.
var<workgroup> offers: array<array<Offer, TILE>, ITEMS_PER_GROUP>;

@compute @workgroup_size(TILE, ITEMS_PER_GROUP)
fn fall(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_id) local: vec3<u32>) {
    // The whole workgroup leaves, or else a thread with no tile must still come to the barriers.
    if listed(group.x * ITEMS_PER_GROUP) == NO_ITEM {
        return;
    }
    let tile = listed(group.x * ITEMS_PER_GROUP + local.y);
    for (var way = 0u; way <= params.rise; way++) {
        sweep(tile, local.y, local.x, way != 0u);
        storageBarrier();
        workgroupBarrier();
    }
}

// The thread has the row of one `step`, and then the column of the same number.
fn sweep(tile: u32, block: u32, step: u32, rising: bool) {
    let at = corner(select(tile, 0u, tile == NO_ITEM));
    let x = at.x;
    let back = select(-1, 1, rising);
    let first_y = select(at.y + i32(TILE) - 1, at.y, rising);
    let y = first_y + back * i32(step);
    let ahead_y = y - back * i32(step > 0u);
    // A thread with no tile loads a row above the world, which no other stores.
    let rows = select(vec3(y, ahead_y, y + back * i32(step < TILE - 1u)), vec3(-1), tile == NO_ITEM);
    let here = load(x, rows.x);
    let ahead = load(x, rows.y);
    let behind = load(x, rows.z);
    let ahead_is = traits(ahead, x, ahead_y);
    let first = trades(here, traits(here, x, y), ahead, ahead_is, step, rising) & when(tile != NO_ITEM && step > 0u);
    offers[block][step] = Offer(first, first & ahead_is.air, select(is_falls(here), is_climbs(here), rising) & ~here.acted, here.carries);
    // No row is stored until its neighbours have loaded it.
    storageBarrier();
    workgroupBarrier();

    // The cells that trade at a step, and those of them that leave a hole.
    var moves = vec2(0u);
    var own = vec2(0u);
    var next = 0u;
    // A bit for each step.
    var column = 0u;
    var carriers = 0u;
    for (var i = 0u; i < TILE; i++) {
        let offer = offers[block][i];
        moves = (vec2(offer.first, offer.into_air) & vec2(~moves.x)) | vec2(offer.follows & moves.y);
        own = select(own, moves, i == step);
        next = select(next, moves.x, i == step + 1u);
        column |= ((moves.x >> step) & 1u) << i;
        carriers |= ((offer.carries >> step) & 1u) << i;
    }
    if (own.x | next) != 0u {
        var row = blend(next, behind, blend(own.y, Cells(), blend(own.x, moved_back(ahead, ALL, ahead_is, rising), here)));
        row.acted |= own.x | next;
        store(x, y, row);
    }

    // A cell that carries nothing has a sidecar of zero, so most trades need no swap.
    let cell_x = x + i32(step);
    for (var left = column & (carriers | ((carriers & ~column) << 1u)); left != 0u; left &= left - 1u) {
        let cell_y = first_y + back * i32(firstTrailingBit(left));
        swap_sidecars(cell_index(cell_x, cell_y), cell_index(cell_x, cell_y - back));
    }
    if stores_dense() {
        for (var left = column; left != 0u; left &= left - 1u) {
            let cell_y = first_y + back * i32(firstTrailingBit(left));
            swap_dense(cell_index(cell_x, cell_y), cell_index(cell_x, cell_y - back));
        }
    }
}

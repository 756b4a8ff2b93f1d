// The ways to move cells in block rows that this thread owns. A cell goes with all that it carries.

#import engine/cells
#import storage/grain
#import layout/write_payload

fn store(x: i32, y: i32, c: Cells) {
    let at = strip_index(x, y);
    let low = regroup(c.low.xz, c.low.yw);
    let rest = regroup(vec2(c.from_left, c.acted), vec2(c.from_right, c.carries));
    strips[at] = vec4(low.xz, rest.xz);
    strips[at + VECS_PER_STRIP] = vec4(low.yw, rest.yw);
    if WIDE {
        let high = regroup(c.high.xz, c.high.yw);
        strips[at + 1u] = vec4(high.xz, 0u, 0u);
        strips[at + 3u] = vec4(high.yw, 0u, 0u);
    }
}

fn set_sidecar(c: ptr<function, Cells>, x: i32, y: i32, bit: u32, payload: Payload) {
    if carries_sidecar(payload) || has((*c).carries, bit) {
        store_sidecar(cell_index(x + i32(bit), y), payload);
    }
    (*c).carries = pick(1u << bit, when(carries_sidecar(payload)), (*c).carries);
}

// Overwrites a cell, which has then acted.
fn put_down(c: ptr<function, Cells>, x: i32, y: i32, bit: u32, grain: Grain) {
    let ids = full_of(grain.id);
    let row = Cells(ids.low, ids.high, when(grain.heading == RIGHT), when(grain.heading == LEFT), ALL, (*c).carries);
    *c = blend(1u << bit, row, *c);
    set_sidecar(c, x, y, bit, grain.payload);
    store_dense(cell_index(x + i32(bit), y), grain.payload);
}

// Swaps the `swap` cells of two rows, as if each were picked up and put down in the other.
fn exchange(a: ptr<function, Cells>, b: ptr<function, Cells>, x: i32, a_y: i32, b_y: i32, swap: u32) {
    let rows = vec2(cell_index(x, a_y), cell_index(x, b_y));
    for (var carried = swap & ((*a).carries | (*b).carries); carried != 0u; carried &= carried - 1u) {
        swap_sidecars(rows.x + firstTrailingBit(carried), rows.y + firstTrailingBit(carried));
    }
    if stores_dense() {
        for (var left = swap; left != 0u; left &= left - 1u) {
            swap_dense(rows.x + firstTrailingBit(left), rows.y + firstTrailingBit(left));
        }
    }
    let held = *a;
    *a = blend(swap, *b, held);
    *b = blend(swap, held, *b);
    (*a).acted |= swap;
    (*b).acted |= swap;
}

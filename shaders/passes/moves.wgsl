// The ways to move cells in block rows that this thread owns. A cell goes with all that it carries.

#import passes/cells
#import bitmap/grain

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

fn set_sidecar(c: ptr<function, Cells>, x: i32, y: i32, bit: u32, value: Sidecar) {
    if value != Sidecar() || has((*c).carries, bit) {
        sidecars[cell_index(x + i32(bit), y)] = value;
    }
    (*c).carries = pick(1u << bit, when(value != Sidecar()), (*c).carries);
}

fn set_color(x: i32, y: i32, color: u32) {
    if COLORED {
        colors[cell_index(x, y)] = color;
    }
}

// Overwrites a cell, which has then acted.
fn put_down(c: ptr<function, Cells>, x: i32, y: i32, bit: u32, grain: Grain) {
    let ids = full_of(grain.id);
    let row = Cells(ids.low, ids.high, when(grain.heading == RIGHT), when(grain.heading == LEFT), ALL, (*c).carries);
    *c = blend(1u << bit, row, *c);
    set_sidecar(c, x, y, bit, grain.sidecar);
    set_color(x + i32(bit), y, grain.color);
}

// Swaps the `swap` cells of two rows, as if each were picked up and put down in the other.
fn exchange(a: ptr<function, Cells>, b: ptr<function, Cells>, x: i32, a_y: i32, b_y: i32, swap: u32) {
    for (var carried = swap & ((*a).carries | (*b).carries); carried != 0u; carried &= carried - 1u) {
        let column = x + i32(firstTrailingBit(carried));
        let held = sidecars[cell_index(column, a_y)];
        sidecars[cell_index(column, a_y)] = sidecars[cell_index(column, b_y)];
        sidecars[cell_index(column, b_y)] = held;
    }
    if COLORED {
        // Most moves are into air, whose colour no one reads.
        let into_a = swap & empty(*a);
        let into_air = into_a | (swap & empty(*b));
        let rows = vec2(cell_index(x, a_y), cell_index(x, b_y));
        for (var left = into_air; left != 0u; left &= left - 1u) {
            let bit = firstTrailingBit(left);
            let way = select(rows, rows.yx, has(into_a, bit)) + bit;
            colors[way.y] = colors[way.x];
        }
        for (var left = swap & ~into_air; left != 0u; left &= left - 1u) {
            let both = rows + firstTrailingBit(left);
            let held = colors[both.x];
            colors[both.x] = colors[both.y];
            colors[both.y] = held;
        }
    }
    let held = *a;
    *a = blend(swap, *b, held);
    *b = blend(swap, held, *b);
    (*a).acted |= swap;
    (*b).acted |= swap;
}

// Counts how long grains have lain still, and settles them.

#import engine/blocks
#import engine/transform

@compute @workgroup_size(ITEMS_PER_GROUP, THREADS_PER_TILE)
fn settle(@builtin(global_invocation_id) id: vec3<u32>) {
    let tile = listed(id.x);
    if tile == NO_ITEM {
        return;
    }
    let rows = share(tile, id.y);
    var grains = 0u;
    for (var y = rows.top; y < rows.bottom; y++) {
        grains |= settle_row(rows.x, y);
    }
    if grains != 0u {
        stir(rows.x, rows.top);
    }
}

// Returns the grains that can settle.
fn settle_row(x: i32, y: i32) -> u32 {
    var cells = load(x, y);
    let grains = is_settles(cells);
    for (var waiting = grains; waiting != 0u; waiting &= waiting - 1u) {
        let bit = firstTrailingBit(waiting);
        let entry = entries[id_at(cells, bit)];
        let sidecar = sidecar_of(cells, x, y, bit);
        let still = select(timer_of(sidecar) + 1u, 0u, has(cells.acted, bit));
        if still < entry.life {
            set_sidecar(&cells, x, y, bit, with_timer(sidecar, still));
        } else {
            note_cell(SETTLED, cells, x, y, bit);
            transform(&cells, x, y, bit, entry.becomes);
        }
    }
    if grains != 0u {
        store(x, y, cells);
    }
    return grains;
}

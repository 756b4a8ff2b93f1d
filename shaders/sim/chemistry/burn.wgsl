// Changes the cells that `ignite` found to be lit, and ages fire and whatever has a lifetime.

#import engine/blocks
#import engine/transform
#buffer handover: array<u32>

@compute @workgroup_size(ITEMS_PER_GROUP, THREADS_PER_TILE)
fn burn(@builtin(global_invocation_id) id: vec3<u32>) {
    let tile = listed(id.x);
    if tile == NO_ITEM {
        return;
    }
    let rows = share(tile, id.y);
    let x = rows.x;
    var stirring = false;
    for (var y = rows.top; y < rows.bottom; y++) {
        var cells = load(x, y);
        let handed = handover[handover_index(x, y)] * params.ignite;
        let kinds = look_up(cells, vec4(IN_FIRE, IN_AGES, 0u, 0u));
        // Fire that a slow fuel feeds does not age, and may light that fuel in any tick.
        let fed = handed & kinds.x;
        let lit = handed & ~fed;
        let lit_or_ageing = lit | (kinds.y & ~cells.acted & ~fed);
        stirring = stirring || fed != 0u;
        for (var waiting = lit_or_ageing; waiting != 0u; waiting &= waiting - 1u) {
            let bit = firstTrailingBit(waiting);
            let entry = entries[id_at(cells, bit)];
            let old = load_sidecar(cell_index(x + i32(bit), y));
            let young = timer_of(old) + 1u < entry.life;
            if has(lit, bit) || young {
                store_sidecar(cell_index(x + i32(bit), y), select(with_timer(old, timer_of(old) + 1u), with_pending(old, 0u), has(lit, bit)));
                cells.carries |= (1u << bit) & ~lit;
            }
            if has(lit, bit) {
                light_fuse(x + i32(bit), y, id_at(cells, bit), pending_of(old));
                note_cell(BURNT, cells, x, y, bit);
            }
            if has(lit, bit) || (!young && roll(params.key ^ DECAY, x + i32(bit), y, entry.decay_chance)) {
                transform(&cells, x, y, bit, select(entry.becomes, pending_of(old), has(lit, bit)));
            }
            stirring = stirring || has(lit, bit) || young || entry.decay_chance != 0u;
        }
        if lit_or_ageing != 0u {
            store(x, y, cells);
        }
    }
    if stirring {
        stir(x, rows.top);
    }
}

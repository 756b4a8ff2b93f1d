// Stores the cells' new heat. It lights those that are hot enough, and changes the phase of those that have passed
// their latent heat.

#import engine/blocks
#import engine/transform
#import sim/heat/rows
#buffer heat_rows: array<u32>

@compute @workgroup_size(ITEMS_PER_GROUP, THREADS_PER_TILE)
fn heat_change(@builtin(global_invocation_id) id: vec3<u32>) {
    let tile = listed(id.x);
    if tile == NO_ITEM {
        return;
    }
    let rows = share(tile, id.y);
    for (var y = rows.top; y < rows.bottom; y++) {
        let updated = heat_rows[mask_index(rows.x, y, UPDATED_CELLS)];
        if updated != 0u {
            change_row(rows.x, y, updated);
        }
    }
}

fn change_row(x: i32, y: i32, updated: u32) {
    var cells = load(x, y);
    var changing = 0u;
    for (var left = updated; left != 0u; left &= left - 1u) {
        let bit = firstTrailingBit(left);
        let heat = heat_rows[new_heat_index(x + i32(bit), y)];
        store_heat(x + i32(bit), y, heat);
        changing |= u32((due(id_at(cells, bit), heat).product & 0xffu) != id_at(cells, bit)) << bit;
    }
    flag_chunks(sizes.visual, x, y, updated);
    stir(x, y);
    for (var left = changing; left != 0u; left &= left - 1u) {
        let bit = firstTrailingBit(left);
        let old = id_at(cells, bit);
        let heat = load_heat(x + i32(bit), y);
        let change = due(old, heat);
        if change.kind == BURNT {
            light_fuse(x + i32(bit), y, old, change.product);
        }
        note_cell(change.kind, cells, x, y, bit);
        transform(&cells, x, y, bit, change.product);
        let made = id_at(cells, bit);
        if change.kind != BURNT && made != 0u && (thermals[made].flags & STARTS_FRESH) == 0u {
            store_heat(x + i32(bit), y, heat_at(made, thermals[old].own + rise_of(heat) + change.latent));
        }
    }
    if changing != 0u {
        store(x, y, cells);
    }
}

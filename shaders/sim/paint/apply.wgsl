// Applies strokes: a workgroup to each tile, and a thread to each of its rows, which takes the
// tile's strokes in order. `src/sim/paint/gpu.rs` packs them.

#import storage/colors
#import storage/flags
#import sim/paint/gpu_temper
#import engine/gpu/removed
#import engine/moves

@compute @workgroup_size(TILE)
fn edit(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) row: u32) {
    let job = params.first_job + 3u * group.x;
    let x = tile_corner(edits[job]).x;
    let y = tile_corner(edits[job]).y + i32(row);
    var cells = load(x, y);
    var changed = 0u;
    var changed_static = 0u;
    var stained = 0u;
    var wake = false;
    var paints_static = false;
    for (var stroke = edits[job + 1u]; stroke < edits[job + 2u]; stroke += 2u) {
        let brush = edits[stroke];
        let mode = edits[brush + BRUSH_MODE];
        let material = edits[brush + BRUSH_MATERIAL];
        let report = edits[brush + BRUSH_REPORT];
        wake = wake || mode == MODE_WAKE;
        paints_static = paints_static || is(entries[material], STATIC) || mode == MODE_STAIN || mode == MODE_HEAT;
        for (var mask = edits[edits[stroke + 1u] + row] & when(mode != MODE_WAKE); mask != 0u; mask &= mask - 1u) {
            let bit = firstTrailingBit(mask);
            let old = pick_up(cells, x, y, bit);
            if !reaches(brush, old.id, x + i32(bit), y) {
                continue;
            }
            let id = select(material, old.id, (mode == MODE_SET_MASS || mode == MODE_STAIN || mode == MODE_HEAT) && old.id != 0u);
            let mass = select(FULL, edits[brush + BRUSH_MASS], is(entries[id], TRACKED));
            if id != old.id {
                count_change(report, old.id, 1u, mass_of(old.payload), 0u);
                count_change(report, id, 1u, 0u, mass);
                put_down(&cells, x, y, bit, dyed(Grain(id, 0u, with_mass(Payload(), mass)), x + i32(bit), y));
                changed |= 1u << bit;
                changed_static |= u32(is(entries[id], STATIC) || is(entries[old.id], STATIC)) << bit;
            } else if sets_mass(mode) && mass != mass_of(old.payload) {
                count_change(report, id, 0u, mass_of(old.payload), mass);
                set_sidecar(&cells, x, y, bit, with_mass(old.payload, mass));
                changed |= 1u << bit;
            }
            temper(brush, id, x + i32(bit), y);
            if stores(COLOR) {
                let own = edits[brush + BRUSH_COLORS];
                let color = edits[select(own + row * TILE + bit, brush + BRUSH_COLOR, own == ALL)];
                let at = word_index(COLOR, cell_index(x + i32(bit), y));
                if id != 0u && color != 0u && color != payloads[at] {
                    payloads[at] = color;
                    stained |= 1u << bit;
                }
            }
        }
    }
    // A stain wakes nothing, so that a colour cannot even disturb a body.
    flag_chunks(sizes.visual, x, y, stained);
    if changed != 0u {
        cells.acted = 0u;
        store(x, y, cells);
        flag_chunks(sizes.visual, x, y, changed);
        rebuild(x, y, changed_static);
    }
    if changed != 0u || (wake && row == 0u) {
        stir(x, y);
    }
    // The mirror has guessed at the outcome, and must be put right even if nothing changed here.
    if row == 0u {
        flag_tile(sizes.unread, x, y);
        if paints_static {
            flag_tile(sizes.unread_static, x, y);
        }
    }
}

// Applies strokes to what the flyers' records hold, once the grid has had them.

#import sim/flight/flyers
#import sim/paint/gpu_edits
#import sim/flight/gpu_ledger
#import engine/gpu/removed
#import engine/cells

@compute @workgroup_size(THREADS_PER_GROUP)
fn edit_flyers(@builtin(global_invocation_id) id: vec3<u32>) {
    var flyer = flyer_in(id.x);
    let at = place_of(flyer);
    let tile = (u32(at.x) / TILE) | ((u32(at.y) / TILE) << 16u);
    // The jobs are in the order of their tiles.
    var job = 0u;
    for (var step = 1u << firstLeadingBit(params.jobs); step != 0u; step /= 2u) {
        let next = min(job + step, params.jobs - 1u);
        job = select(job, next, edits[params.first_job + 3u * next] <= tile);
    }
    job = params.first_job + 3u * job;
    if is_gone(flyer) || edits[job] != tile {
        return;
    }
    if flagged(flyer, SHOWN) && !has(displaced(load(at.x, at.y)), u32(at.x) % STRIP) {
        // The cell that it showed is overwritten. What that covered needs a place.
        set_flag(&flyer, SHOWN, false);
        set_flag(&flyer, SPENT, true);
    }
    for (var stroke = edits[job + 1u]; stroke < edits[job + 2u]; stroke += 2u) {
        let brush = edits[stroke];
        let mode = edits[brush + BRUSH_MODE];
        let old = load_of(flyer);
        let mass = mass_of(old.payload);
        let under = has(edits[edits[stroke + 1u] + u32(at.y) % TILE], u32(at.x) % TILE);
        if old.id == 0u || !(mode == MODE_PAINT || sets_mass(mode)) || !under || !reaches(brush, old.id, at.x, at.y) {
            continue;
        }
        if mode != MODE_SET_MASS && edits[brush + BRUSH_MATERIAL] != old.id {
            count_change(edits[brush + BRUSH_REPORT], old.id, 1u, mass, 0u);
            hold(&flyer, Grain());
        } else if mode != MODE_PAINT && is(entries[old.id], TRACKED) {
            count_change(edits[brush + BRUSH_REPORT], old.id, 0u, mass, edits[brush + BRUSH_MASS]);
            flyer.payload = pack_payload(with_mass(old.payload, edits[brush + BRUSH_MASS]));
        }
    }
    flyers[id.x].bytes = flyer.bytes;
    flyers[id.x].payload = flyer.payload;
    if is_gone(flyer) {
        free_slot(id.x);
    }
}

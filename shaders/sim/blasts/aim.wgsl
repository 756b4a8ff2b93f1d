// Works out what an edit throws: a workgroup to each tile, and a thread to each of its rows. It changes
// no cell, so a blast sees the world as it was.

#import sim/blasts/blast
#import storage/flags
#import sim/paint/gpu_edits
#import sim/flight/gpu_counts
#import engine/gpu/removed

@compute @workgroup_size(TILE)
fn aim(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) row: u32) {
    let job = params.first_job + 3u * group.x;
    let start = tile_corner(edits[job]) + vec2(0, i32(row));
    // An edit that throws has one stroke in a tile.
    let stroke = edits[job + 1u];
    let brush = edits[stroke];
    let center = vec2(i32(edits[brush + BRUSH_CENTER]), i32(edits[brush + BRUSH_CENTER + 1u]));
    let blast = Blast(center, i32(edits[brush + BRUSH_RADIUS]), edits[brush + BRUSH_POWER]);
    let blasts = edits[brush + BRUSH_THROW] == 0u;
    let open = open_side(blast);
    let cells = load(start.x, start.y);
    var struck = false;
    var leaving = 0u;
    for (var mask = edits[edits[stroke + 1u] + row]; mask != 0u; mask &= mask - 1u) {
        let bit = firstTrailingBit(mask);
        let at = start + vec2(i32(bit), 0);
        let old = id_at(cells, bit);
        let id = select(edits[brush + BRUSH_MATERIAL], old, edits[brush + BRUSH_MODE] == MODE_FORCE);
        if !reaches(brush, old, at.x, at.y) || !is(entries[id], FLIES | (STATIC & when(blasts))) {
            continue;
        }
        var mark = edits[brush + BRUSH_THROW];
        if blasts {
            shove_body(blast, at, edits[brush + BRUSH_KEY]);
            mark = blast_throw(blast, open, at, edits[brush + BRUSH_KEY], 1u) & when(exposed(blast, at, false));
        }
        if mark != 0u {
            marks[cell_index(at.x, at.y)] = mark;
            struck = true;
            let grain = Grain(id, FLYING & when(has(displaced(cells), bit)), Payload());
            if is(entries[id], STATIC) {
                count_change(edits[brush + BRUSH_REPORT], id, 1u, FULL, 0u);
            }
            leaving += u32(can_leave(shattered(CAUSE_EDIT, grain, mark, at)));
        }
    }
    count_row(start, struck, leaving);
    // The mirror has guessed at the outcome, and must be put right even if nothing changes here.
    if row == 0u && blasts {
        flag_tile(sizes.unread_static, start.x, start.y);
    }
}

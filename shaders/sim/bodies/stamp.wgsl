// Stamps the bodies near some tiles into them afresh. A place goes to terrain, then to any loose cell that
// could not be moved, and then to the body with the lowest index. A workgroup takes a tile, and a thread one
// of its rows.

#import sim/bodies/atlas
#import sim/bodies/owners
#import storage/flags
#import sim/paint/gpu_edits
#import engine/moves

@compute @workgroup_size(TILE)
fn stamp(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) row: u32) {
    let job = params.first_job + 3u * group.x;
    let start = tile_corner(edits[job]) + vec2(0, i32(row));
    if !in_world(start) {
        return;
    }
    let old = load(start.x, start.y);
    let was = stamped(start);
    for (var carried = was & old.carries; carried != 0u; carried &= carried - 1u) {
        store_sidecar(cell_index(start.x + i32(firstTrailingBit(carried)), start.y), Payload());
    }
    var cells = blend(was, Cells(), old);
    var fixed = 0u;
    var reheated = false;
    for (var member = edits[job + 1u]; member < edits[job + 2u]; member++) {
        let number = edits[member] & NUMBER_MASK;
        let body = bodies[number];
        let fixing = (edits[member] & FIXING) != 0u;
        let free = empty(cells) & inside(start.x, start.y) & when((body.flags & WADER) == 0u);
        for (var left = free & near(body, start, 0); left != 0u; left &= left - 1u) {
            let bit = firstTrailingBit(left);
            let cell = shown_at(body, start + vec2(i32(bit), 0));
            let word = word_at(number, body, cell);
            if word != 0u {
                var grain = Grain(word & 255u, IN_BODY & when(!fixing), entry_at(atlas_index(number, cell)));
                grain.payload[SIDECAR] = word & ~255u;
                if stores(HEAT) {
                    reheated = reheated || grain.payload[HEAT] != load_heat(start.x + i32(bit), start.y);
                }
                put_down(&cells, start.x, start.y, bit, grain);
                owners[cell_index(start.x + i32(bit), start.y)] = new_owner(number, cell);
                fixed |= u32(fixing) << bit;
            }
        }
    }
    if (was | cells.acted) == 0u {
        return;
    }
    owners[stamped_index(start)] = cells.acted & ~fixed;
    if stores_dense() {
        // A pattern can move under cells that keep their material.
        flag_chunks(sizes.visual, start.x, start.y, was | cells.acted);
        flag_tile(sizes.unread, start.x, start.y);
        flag_tile(sizes.unread_static, start.x, start.y);
    }
    cells.acted = 0u;
    store(start.x, start.y, cells);
    let changed = ~alike(old, cells) | (old.from_left ^ cells.from_left);
    rebuild(start.x, start.y, fixed);
    flag_chunks(sizes.visual, start.x, start.y, changed);
    if changed != 0u || reheated {
        stir(start.x, start.y);
        // The mirror has bodies everywhere, though no collider needs rebuilding for them.
        flag_tile(sizes.unread_static, start.x, start.y);
    }
}

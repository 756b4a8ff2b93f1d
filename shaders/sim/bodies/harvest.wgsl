// Writes back to the bodies what rules and edits have done to their cells in the grid. Each of a body's
// cells has one cell of the world that speaks for it, so no two threads touch the same one.

#import layout/write_atlas
#import sim/bodies/owners
#import sim/bodies/tallies
#import engine/cells

fn harvest_row(start: vec2<i32>) {
    let shown = stamped(start);
    if shown == 0u {
        return;
    }
    let cells = load(start.x, start.y);
    let lost = shown & ~in_bodies(cells);
    let changed = lost | (shown & (cells.acted | cells.carries));
    for (var left = select(changed, shown, stores_dense()); left != 0u; left &= left - 1u) {
        let bit = firstTrailingBit(left);
        let now = pick_up(cells, start.x, start.y, bit);
        var entry = now.payload;
        entry[SIDECAR] |= now.id;
        write_back(start + vec2(i32(bit), 0), entry & Payload(when(!has(lost, bit))), has(changed, bit));
    }
    owners[stamped_index(start)] = shown & ~lost;
}

// Unless the cell has `changed`, only its dense words can differ.
fn write_back(at: vec2<i32>, now: Payload, changed: bool) {
    let number = number_of(owner_at(at));
    let cell = cell_of(owner_at(at));
    let body = bodies[number];
    if any(home_of(body, cell) != at) {
        return;
    }
    var dense = entry_at(atlas_index(number, cell));
    let old = dense[SIDECAR] & 255u;
    dense[SIDECAR] = now[SIDECAR];
    let differs = any(dense != now);
    if !(changed || differs) {
        return;
    }
    let id = now[SIDECAR] & 255u;
    let words = pick(1u << SIDECAR, when(changed), when(differs || id != old));
    // One that is not shown shares the fate of the cell that is shown in its place, if they are alike.
    for (var i = 0u; i < 4u; i++) {
        let other = cell + vec2(vec4(-1, 1, 0, 0)[i], vec4(0, 0, -1, 1)[i]);
        if holds(body, other) && all(shown_at(body, place_in_world(body, other)) == cell) && all(home_of(body, other) == NO_HOME) {
            if (atlas[atlas_index(number, other)] & 255u) == old {
                set_entry(atlas_index(number, other), now, words);
            }
        }
    }
    set_entry(atlas_index(number, cell), now, words);
    if id != old {
        atomicOr(&tallies[number * TALLY_WORDS + DAMAGE_TALLY], DAMAGED);
    }
}

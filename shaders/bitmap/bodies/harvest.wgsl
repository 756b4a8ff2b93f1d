// Writes back to the bodies what rules and edits have done to their cells in the grid. Each of a body's
// cells has one cell of the world that speaks for it, so no two threads touch the same one.

#import bitmap/bodies/atlas
#import bitmap/bodies/owners
#import bitmap/bodies/tallies
#import passes/cells

fn harvest_row(start: vec2<i32>) {
    let shown = stamped(start);
    if shown == 0u {
        return;
    }
    let cells = load(start.x, start.y);
    let lost = shown & ~in_bodies(cells);
    let changed = lost | (shown & (cells.acted | cells.carries));
    for (var left = select(changed, shown, COLORED); left != 0u; left &= left - 1u) {
        let bit = firstTrailingBit(left);
        let now = pick_up(cells, start.x, start.y, bit);
        write_back(start + vec2(i32(bit), 0), vec2(now.sidecar | now.id, now.color) & vec2(when(!has(lost, bit))), has(changed, bit));
    }
    owners[stamped_index(start)] = shown & ~lost;
}

// `now` is a cell's word and its colour, and `parts` says which of them to write.
fn write(at: u32, now: vec2<u32>, parts: vec2<bool>) {
    if parts.x {
        atlas[at] = now.x;
    }
    if COLORED && parts.y {
        atlas[at + TO_COLOR] = now.y;
    }
}

// Unless the cell has `changed`, only its colour can differ.
fn write_back(at: vec2<i32>, now: vec2<u32>, changed: bool) {
    let number = number_of(owner_at(at));
    let cell = cell_of(owner_at(at));
    let body = bodies[number];
    if any(home_of(body, cell) != at) {
        return;
    }
    let recolored = color_in(number, cell) != now.y;
    if !(changed || recolored) {
        return;
    }
    let old = atlas[atlas_index(number, cell)] & 255u;
    let parts = vec2(changed, recolored || (now.x & 255u) != old);
    // One that is not shown shares the fate of the cell that is shown in its place, if they are alike.
    for (var i = 0u; i < 4u; i++) {
        let other = cell + vec2(vec4(-1, 1, 0, 0)[i], vec4(0, 0, -1, 1)[i]);
        if holds(body, other) && all(shown_at(body, place_in_world(body, other)) == cell) && all(home_of(body, other) == NO_HOME) {
            if (atlas[atlas_index(number, other)] & 255u) == old {
                write(atlas_index(number, other), now, parts);
            }
        }
    }
    write(atlas_index(number, cell), now, parts);
    if (now.x & 255u) != old {
        atomicOr(&tallies[number * TALLY_WORDS + DAMAGE_TALLY], DAMAGED);
    }
}

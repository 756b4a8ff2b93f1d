// Throws the cells with inertia that unrest has reached, and those that are over a long drop. A thread
// takes a block row.

#import sim/flight/throw
#import sim/flight/gpu_counts
#import engine/blocks
#import sim/flight/cells
#import sim/flight/stencil

@compute @workgroup_size(ITEMS_PER_GROUP, TILE / ALOFT_DEPTH)
fn rouse(@builtin(global_invocation_id) id: vec3<u32>) {
    let tile = listed(id.x);
    if tile == NO_ITEM {
        return;
    }
    let start = tile_corner(tile) + vec2(0, i32(id.y));
    let cells = load(start.x, start.y);
    let kinds = look_up(cells, vec4(IN_INERTIA, IN_FLUID, 0u, 0u));
    let first = node_index((start + vec2(0, 2)) / NODE);
    // The cells that have enough unrest at one of the four nodes around them.
    var close = 0u;
    for (var node = 0; node < 10 && kinds.x != 0u; node++) {
        let at = first + u32(node);
        let most = max(level_of(at) & 255, level_of(at + sizes.nodes_across) & 255);
        close |= bits_below(NODE * node + 2) & ~bits_below(NODE * node - 5) & when(most >= TAKES_OFF);
    }
    var leaving = hanging(start.x, start.y, kinds.x);
    for (var left = leaving | (close & kinds.x); left != 0u; left &= left - 1u) {
        let bit = firstTrailingBit(left);
        let unrest = unrest_at(stencil_at((start + vec2(i32(bit), 0)) * ONE + ONE / 2), has(kinds.y, bit));
        leaving |= u32(unrest >= TAKES_OFF) << bit;
        // Unfaded, cells that land and take off again could pass it round for ever.
        let lifted = new_throw(vec2(0), u32(unrest - WET_FADE));
        // As fast as it would have fallen in the grid, and onward if it came over a brink.
        let onward = i32(has(cells.from_left, bit)) - i32(has(cells.from_right, bit));
        let dropped = new_throw(vec2(onward * ONE / 2, ONE), 0u);
        marks[cell_index(start.x + i32(bit), start.y)] = select(dropped, lifted, unrest >= TAKES_OFF) & when(has(leaving, bit));
    }
    count_row(start, leaving != 0u, countOneBits(leaving));
}

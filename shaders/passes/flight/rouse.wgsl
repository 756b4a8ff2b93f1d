// Throws the cells with inertia that unrest has reached, and those that are over a long drop. A thread
// takes a block row.

#import bitmap/throw
#import gpu/counts
#import passes/blocks
#import passes/flight/cells
#import passes/flight/nodes

@compute @workgroup_size(ITEMS_PER_GROUP, TILE / ALOFT_DEPTH)
fn rouse(@builtin(global_invocation_id) id: vec3<u32>) {
    let tile = listed(id.x);
    if tile == NO_ITEM {
        return;
    }
    let start = tile_corner(tile) + vec2(0, i32(id.y));
    let cells = load(start.x, start.y);
    let first = node_index(node_of_cell(start));
    var shaken = 0u;
    for (var node = 0u; node < 8u && is_inertia(cells) != 0u; node++) {
        shaken |= (15u << (4u * node)) & when(nodes[first + node].levels[0].y >= TAKES_OFF);
    }
    let leaving = (shaken & is_inertia(cells)) | hanging(start.x, start.y, is_inertia(cells));
    for (var left = leaving; left != 0u; left &= left - 1u) {
        let bit = firstTrailingBit(left);
        // Unfaded, cells that land and take off again could pass it round for ever.
        let lifted = new_throw(vec2(0), u32(nodes[first + bit / 4u].levels[0].y - WET_FADE));
        // As fast as it would have fallen in the grid, and onward if it came over a brink.
        let onward = i32(has(cells.from_left, bit)) - i32(has(cells.from_right, bit));
        let dropped = new_throw(vec2(onward * ONE / 2, ONE), 0u);
        marks[cell_index(start.x + i32(bit), start.y)] = select(dropped, lifted, has(shaken, bit));
    }
    count_row(start, leaving != 0u, countOneBits(leaving));
}

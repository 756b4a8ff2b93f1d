// Turns the plugs back into air that has acted, and leaves the rooms and the nodes zero. A thread takes a
// block row and two nodes.

#import sim/flight/gpu_ledger
#import engine/blocks
#import sim/flight/nodes
#import sim/flight/room
#import engine/moves

@compute @workgroup_size(ITEMS_PER_GROUP, TILE / ALOFT_DEPTH)
fn unplug(@builtin(global_invocation_id) id: vec3<u32>) {
    let tile = listed(id.x);
    if tile == NO_ITEM {
        return;
    }
    let start = tile_corner(tile) + vec2(0, i32(id.y));
    let cells = load(start.x, start.y);
    let plugs = cells.from_right & alike(cells, full_of(PLUG)) & when(PLUG != 0u);
    if plugs != 0u {
        store(start.x, start.y, blend(plugs, Cells(vec4(0u), vec4(0u), 0u, 0u, ALL, 0u), cells));
    }
    rooms[room_index(start.x, start.y)] = Room();
    if id.y == 0u {
        atomicStore(&ledger[sizes.busy + (tile >> 16u) * sizes.tile_pitch + (tile & 0xffffu) / 32u], 0u);
    }
    for (var node = 2u * id.y; node < 2u * id.y + 2u; node++) {
        let at = node_index(node_of_tile(tile, node));
        nodes[at] = Node();
        for (var i = 0u; i < 4u; i++) {
            atomicStore(&sums[at].faces[i], 0);
        }
        atomicStore(&sums[at].volume, 0);
        atomicStore(&sums[at].count, 0);
        atomicStore(&sums[at].liquid, 0);
        atomicStore(&sums[at].heft, 0);
        atomicStore(&sums[at].pressure, 0);
        atomicStore(&sums[at].unrest, 0);
    }
}

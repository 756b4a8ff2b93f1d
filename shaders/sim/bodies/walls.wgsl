// Adds to each node's equation the flow that moving bodies force across its blocked faces.

#import sim/bodies/owners
#import engine/blocks
#import sim/flight/nodes
#import sim/flight/room

@compute @workgroup_size(NODE_THREADS)
fn walls(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) thread: u32) {
    let tile = listed(item_of(group, thread));
    if tile == NO_ITEM {
        return;
    }
    let node = node_of_tile(tile, thread);
    let eases = bytes_of(nodes[node_index(node)].eases);
    var equation = nodes[node_index(node)].equation;
    if (equation & 255) == 0 || all(eases != vec4(0)) {
        return;
    }
    for (var face = 0u; face < 4u; face++) {
        let way = vec2(vec4(-1, 1, 0, 0)[face], vec4(0, 0, -1, 1)[face]);
        for (var away = 0; away <= NODE && eases[face] == 0; away++) {
            let at = NODE * node - 2 + way * away;
            // A body behind terrain forces nothing.
            if is_walled(at) {
                if is_stamped(at) {
                    equation -= 256 * dot(way, velocity_at(bodies[number_of(owner_at(at))], at));
                }
                break;
            }
        }
    }
    nodes[node_index(node)].equation = equation;
}

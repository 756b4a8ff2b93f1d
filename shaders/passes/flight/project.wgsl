// Works out what the pressure adds to the velocity across each face.

#import passes/blocks
#import passes/flight/nodes

@compute @workgroup_size(NODE_THREADS)
fn project(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) thread: u32) {
    let tile = listed(item_of(group, thread));
    if tile == NO_ITEM {
        return;
    }
    let node = node_of_tile(tile, thread);
    let at = node_index(node);
    let pushes = vec2(push_across(at, 0u, 1u, sizes.nodes_across), push_across(at, 1u, sizes.nodes_across, 1u));
    nodes[at].push = pushes;
}

// `along` and `across` are the steps to the next node, along the axis and across it.
fn push_across(at: u32, axis: u32, along: u32, across: u32) -> i32 {
    let faces = vec3(at, at - across, at + across);
    var pushed = vec3(0);
    var open = vec3(0);
    for (var i = 0u; i < 3u; i++) {
        let ease = bytes_of(nodes[faces[i]].site)[axis];
        let fall = nodes[max(faces[i], along) - along].levels[0].x - nodes[faces[i]].levels[0].x;
        pushed[i] = clamp(scale_down(ease * fall, 5u), -TOP_SPEED, TOP_SPEED);
        open[i] = sign(ease);
    }
    if open.x != 0 {
        return pushed.x;
    }
    if nodes[at].levels[0].x + nodes[at - along].levels[0].x > 0 {
        return -nodes[at].velocity[axis];
    }
    // It lies along a wall, where the flyers go as those beside them do.
    return (pushed.y + pushed.z) / max(open.y + open.z, 1);
}

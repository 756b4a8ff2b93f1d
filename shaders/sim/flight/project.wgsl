// Works out what the pressure adds to the velocity across each face.

#import engine/blocks
#import sim/flight/nodes

@compute @workgroup_size(NODE_THREADS)
fn project(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) thread: u32) {
    let tile = listed(item_of(group, thread));
    if tile == NO_ITEM {
        return;
    }
    let node = node_of_tile(tile, thread);
    let at = node_index(node);
    var x = nodes[at].flow.x;
    var y = nodes[at].flow.y;
    let push = vec2(push_across(at, 0u, 1u, sizes.nodes_across, &x), push_across(at, 1u, sizes.nodes_across, 1u, &y));
    nodes[at].flow = (capped(vec2(x, y) + push) << vec2(16u)) | (push & vec2(0xffff));
}

fn pressure_of(at: u32) -> i32 {
    return level_of(at) >> PRESSURE_SHIFT;
}

// `along` and `across` are the steps to the next node, along the axis and across it.
fn push_across(at: u32, axis: u32, along: u32, across: u32, velocity: ptr<function, i32>) -> i32 {
    let faces = vec3(at, at - across, at + across);
    var pushed = vec3(0);
    var open = vec3(0);
    for (var i = 0u; i < 3u; i++) {
        let ease = bytes_of(nodes[faces[i]].site)[axis];
        let fall = pressure_of(max(faces[i], along) - along) - pressure_of(faces[i]);
        pushed = vec3(pushed.yz, clamp(scale_down(ease * fall, 5u), -TOP_SPEED, TOP_SPEED));
        open = vec3(open.yz, sign(ease));
    }
    if open.x != 0 {
        return pushed.x;
    }
    if pressure_of(at) + pressure_of(at - along) > 0 {
        // A thin wall between two crowds has the velocities of both, and must pass on neither.
        if bytes_of(nodes[at].tolls)[2u * axis] == 0 && min(nodes[at].site, nodes[at - along].site) >> 16u != 0u {
            *velocity = 0;
            return 0;
        }
        return -*velocity;
    }
    // It lies along a wall, where the flyers go as those beside them do.
    return (pushed.y + pushed.z) / max(open.y + open.z, 1);
}

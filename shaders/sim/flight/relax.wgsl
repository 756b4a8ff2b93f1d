// One round of the solve for pressure, in which unrest and support also spread by a node.
//
// It is Jacobi's method with momentum, so it treats both sides alike, and news crosses the grid as a damped
// wave. A pressure is never negative, so nothing sticks to a wall.

#import engine/blocks
#import sim/flight/nodes

@compute @workgroup_size(NODE_THREADS)
fn relax(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) thread: u32) {
    let tile = listed(item_of(group, thread));
    if tile == NO_ITEM {
        return;
    }
    let node = node_of_tile(tile, thread);
    let at = node_index(node);
    let now = params.phase & 1u;
    let here = nodes[at].levels[now];
    let left = nodes[at - 1u].levels[now];
    let right = nodes[at + 1u].levels[now];
    let above = nodes[at - sizes.nodes_across].levels[now];
    let below = nodes[at + sizes.nodes_across].levels[now];
    let outflow = dot(bytes_of(nodes[at].eases), here.x - vec4(left.x, right.x, above.x, below.x));
    let offered = (vec4(left.y, right.y, above.y, below.y) & vec4(255)) - bytes_of(nodes[at].tolls);
    let unrest = max(max(here.y & 255, max(offered.x, offered.y)), max(offered.z, offered.w));

    let equation = nodes[at].equation;
    let step = scale_down(((equation >> 8u) - scale_down(outflow, 5u)) * (equation & 255), 8u);
    // The other level still holds the round before this one.
    let speed = select(here.x - nodes[at].levels[1u - now].x, 0, params.phase == 0u);
    let pressure = clamp(here.x + step + scale_down(speed * MOMENTUM, 6u), 0, MAX_PRESSURE);
    let support = (here.y | left.y | right.y | above.y | below.y) & SUPPORTED;
    nodes[at].levels[1u - now] = select(vec2(pressure, support | unrest), vec2(0, unrest), equation == 0);
}

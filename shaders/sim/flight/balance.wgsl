// Sets up each node's equation: as much must flow out of a full node as flows in.

#import engine/blocks
#import sim/flight/nodes

@compute @workgroup_size(NODE_THREADS)
fn balance(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) thread: u32) {
    let tile = listed(item_of(group, thread));
    if tile == NO_ITEM {
        return;
    }
    let node = node_of_tile(tile, thread);
    let at = node_index(node);
    let here = bytes_of(nodes[at].site);
    let eases = vec4(here.x, bytes_of(nodes[at + 1u].site).x, here.y, bytes_of(nodes[at + sizes.nodes_across].site).y);
    let fill = i32(nodes[at].site >> 16u);
    let total = dot(eases, vec4(1));
    let inward = nodes[at].flow;
    let outward = vec4(-inward.x, nodes[at + 1u].flow.x, -inward.y, nodes[at + sizes.nodes_across].flow.y);
    // A crowded node spreads a little, and one with room to spare may fill some of it.
    let crowd = clamp(fill - 264, 0, 256);
    let spare = max(248 - fill, 0) * 2 + max(192 - fill, 0) * 8;
    let shortfall = crowd - spare - dot(outward, sign(eases));
    nodes[at].eases = word_of(eases);
    nodes[at].levels[0].x |= select(0, SUPPORTED, fill != 0 && any(eases == vec4(0)));
    // Nothing presses back from beyond an open edge, so the nodes next to one have no pressure.
    let vents = is_out(NODE * node - 2 - NODE) || is_out(NODE * node - 2 + NODE);
    nodes[at].equation = select(shortfall * 256 + 256 * 32 / max(total, 64), 0, fill < DENSE || total == 0 || vents);
}

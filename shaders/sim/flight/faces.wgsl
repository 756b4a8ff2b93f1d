// Turns each node's sums into velocities, and finds what lies between it and its neighbours.

#import engine/blocks
#import sim/flight/nodes
#import sim/flight/room

@compute @workgroup_size(NODE_THREADS)
fn faces(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) thread: u32) {
    let tile = listed(item_of(group, thread));
    if tile == NO_ITEM {
        return;
    }
    let node = node_of_tile(tile, thread);
    let at = node_index(node);
    let centre = NODE * node - 2;
    // Nine cells along its row and along its column, with the node in the middle.
    var free = vec2(0u);
    var loose = vec2(0u);
    var rows: array<u32, 9>;
    var wet = 0u;
    var dry = 0u;
    for (var place = 0u; place < 9u; place++) {
        let row = room_from(centre.x - 4, centre.y - 4 + i32(place));
        rows[place] = row.free;
        free |= vec2(row.free & when(place == 4u), ((row.free >> 4u) & 1u) << place);
        loose |= vec2(row.loose & when(place == 4u), ((row.loose >> 4u) & 1u) << place);
        // The top and bottom rows of the cells that it stands for.
        let own = 0x3cu & when(place == 2u || place == 5u);
        wet |= row.wet & own;
        dry |= row.loose & ~row.free & own;
    }

    let momentum = vec2(atomicLoad(&sums[at].faces[0]), atomicLoad(&sums[at].faces[2]));
    let weight = vec2(atomicLoad(&sums[at].faces[1]), atomicLoad(&sums[at].faces[3]));
    nodes[at].flow = capped(momentum / max(weight, vec2(1)));
    let count = atomicLoad(&sums[at].count);
    let counts = count + vec2(atomicLoad(&sums[at - 1u].count), atomicLoad(&sums[at - sizes.nodes_across].count));
    let hefts = atomicLoad(&sums[at].heft) + vec2(atomicLoad(&sums[at - 1u].heft), atomicLoad(&sums[at - sizes.nodes_across].heft));
    let ease = select(32 * i32(WATER_HEFT) * counts / max(hefts, vec2(1)), vec2(32), counts == vec2(0));
    // Only a clear line between two centres is a way through, so no thin wall lets pressure by.
    let eases = select(vec2(0), ease, (free & vec2(31u)) == vec2(31u));

    var above = rows[4];
    var below = rows[4];
    // How much of the space that it gathers from is free and in its sight, out of 256.
    var room = 4u * weigh(rows[4]);
    for (var away = 1u; away < 4u; away++) {
        above &= rows[4u - away];
        below &= rows[4u + away];
        room += (4u - away) * (weigh(above) + weigh(below));
    }
    let fill = min(min(atomicLoad(&sums[at].volume), 1 << 20u) * 16 / max(i32(room), 64), 1023);
    nodes[at].site = word_of(vec4(eases, 0, 0)) | (u32(fill) << 16u);

    var tolls = vec4(AIR_TOLL);
    tolls = select(tolls, vec4(DRY_TOLL, DRY_TOLL, AIR_TOLL, 1), dry != 0u || count >= 4);
    tolls = select(tolls, vec4(WET_TOLL, WET_TOLL, SINKING_TOLL, 0), wet != 0u || atomicLoad(&sums[at].liquid) >= 4);
    let lines = (loose.xxyy >> vec4(0u, 4u, 0u, 4u)) & vec4(31u);
    nodes[at].tolls = ~word_of(select(vec4(255), tolls, lines == vec4(31u)));
    let pressure = clamp(atomicLoad(&sums[at].pressure) / max(count, 1), 0, MAX_PRESSURE);
    nodes[at].levels[0].x = (pressure << PRESSURE_SHIFT) | atomicLoad(&sums[at].unrest);
}

// The free cells of a row that its middle one can see, each counted more the nearer it is.
fn weigh(row: u32) -> u32 {
    let left = ~row & 0x1eu;
    let right = ~row & 0xf0u;
    let seen = ~(left | (left >> 1u) | (left >> 2u) | (left >> 3u) | right | (right << 1u) | (right << 2u) | (right << 3u));
    return dot(countOneBits(vec4(seen) & vec4(0x10u, 0x38u, 0x7cu, 0xfeu)), vec4(1u));
}

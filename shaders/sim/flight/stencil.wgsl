// Which of the four nodes around a place it shares anything with. The twin says why.

#import sim/flight/nodes
#import sim/flight/room

struct Stencil {
    // A bit for each of the four nodes that is in reach, in row-major order.
    corners: u32,
    // The place among the nodes' centres, moved onto those in reach.
    centre: vec2<i32>,
    // The places among their left faces, and among their top faces.
    across: vec2<i32>,
    down: vec2<i32>,
}

fn stencil_at(at: vec2<i32>) -> Stencil {
    let place = among_nodes(at);
    let found = reach(at >> vec2(CELL_BITS), NODE * (place >> vec2(6u)) - 2);
    let closest = u32(dot((place >> vec2(5u)) & vec2(1), vec2(1, 2)));
    var anchor = closest;
    for (var other = 3; other >= 0; other--) {
        anchor = select(anchor, closest ^ u32(other), has(found, closest ^ u32(other)));
    }
    let sideways = has(found, anchor ^ 1u);
    let hidden = vec2(!sideways, !has(found, anchor ^ 2u) || (sideways && !has(found, anchor ^ 3u)));
    let node = 64 * ((place >> vec2(6u)) + vec2(i32(anchor & 1u), i32(anchor >> 1u)));
    let centre = select(place, node, hidden);
    let faces = select(place + 32, clamp(place + 32, node, node + 64), hidden);
    return Stencil(found, centre, vec2(faces.x, centre.y), vec2(centre.x, faces.y));
}

// The corners of the 5×5 cells from `first` on that a `cell` can reach within them, past no static one.
fn reach(cell: vec2<i32>, first: vec2<i32>) -> u32 {
    // Six bits to a row, so that no row runs into the next.
    var loose = 0u;
    for (var down = 0; down < 5; down++) {
        loose |= (room_from(first.x, first.y + down).loose & 31u) << u32(6 * down);
    }
    let open = countOneBits(loose) == 25u;
    var seen = loose & select(1u << u32(dot(cell - first, vec2(1, 6))), ALL, open);
    for (var before = seen & when(open); seen != before;) {
        before = seen;
        seen = (seen | (seen << 1u) | (seen >> 1u) | (seen << 6u) | (seen >> 6u)) & loose;
    }
    return (seen & 1u) | ((seen >> 3u) & 2u) | ((seen >> 22u) & 4u) | ((seen >> 25u) & 8u);
}

// The nodes to either side of a place in the nearest row.
fn beside(place: vec2<i32>) -> vec2<u32> {
    return node_index((place + vec2(0, 32)) >> vec2(6u)) + vec2(0u, u32((place.x & 63) != 0));
}

// What unrest pays on the way between a place and each of those.
fn tolls_beside(place: vec2<i32>, liquid: bool) -> vec2<i32> {
    return (select(DRY_TOLL, WET_TOLL, liquid) * vec2(place.x & 63, 64 - (place.x & 63))) >> vec2(6u);
}

// The unrest that reaches a place.
fn unrest_at(stencil: Stencil, liquid: bool) -> i32 {
    let at = beside(stencil.centre);
    let unrest = (vec2(level_of(at.x), level_of(at.y)) & vec2(255)) - tolls_beside(stencil.centre, liquid);
    return select(max(unrest.x, unrest.y), 0, stencil.corners == 0u);
}

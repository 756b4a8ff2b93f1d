// Some rounds of the solve for pressure, in each of which unrest and support also spread by a node.
//
// It is Jacobi's method with momentum, so it treats both sides alike, and news crosses the grid as a damped
// wave. A pressure is never negative, so nothing sticks to a wall.
//
// A tile's threads also solve a rim of its neighbours' nodes, which is right for one node less in each round. So
// they need nothing from other workgroups until the next dispatch. A thread has four nodes in a row.

#import engine/blocks
#import sim/flight/nodes

const RIM = i32(PHASES_AT_ONCE) - 1;
const ROWS = 8u + 2u * u32(RIM);
const ACROSS = (ROWS + 3u) / 4u;
const THREADS = 4u * ROWS * ACROSS;

// Rounds take turns, so that one barrier is enough for each.
var<workgroup> rows: array<array<vec4<i32>, THREADS>, 2>;

struct Equations {
    equation: vec4<i32>,
    eases: vec4<u32>,
    tolls: vec4<u32>,
}

@compute @workgroup_size(THREADS)
fn relax(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) thread: u32) {
    // The whole workgroup leaves, or else a thread with no tile must still come to the barriers.
    if listed(item_of(group, 0u)) == NO_ITEM {
        return;
    }
    let tile = listed(item_of(group, 0u) + thread / (ROWS * ACROSS));
    let offset = vec2<i32>(vec2(thread % ACROSS * 4u, thread / ACROSS % ROWS)) - RIM;
    let first = tile_corner(select(tile, 0u, tile == NO_ITEM)) / NODE + offset;
    let now = (params.phase / PHASES_AT_ONCE) & 1u;
    let at = four_from(first);
    let equations = Equations(
        vec4(nodes[at.x].equation, nodes[at.y].equation, nodes[at.z].equation, nodes[at.w].equation),
        vec4(nodes[at.x].eases, nodes[at.y].eases, nodes[at.z].eases, nodes[at.w].eases),
        vec4(nodes[at.x].tolls, nodes[at.y].tolls, nodes[at.z].tolls, nodes[at.w].tolls),
    );
    var before = levels_at(at, now);
    let earlier = vec4(nodes[at.x].levels[now].y, nodes[at.y].levels[now].y, nodes[at.z].levels[now].y, nodes[at.w].levels[now].y);
    let ends = vec2(nodes[four_from(first - vec2(1, 0)).x].levels[now].x, nodes[at.w + 1u].levels[now].x);
    let above = levels_at(four_from(first - vec2(0, 1)), now);
    let below = levels_at(four_from(first + vec2(0, 1)), now);
    var level = relaxed(equations, before, select(earlier, before, params.phase == 0u), ends, above, below);
    for (var turn = 1u; turn < PHASES_AT_ONCE; turn++) {
        rows[turn & 1u][thread] = level;
        workgroupBarrier();
        // What a thread at the edge reads here is wrong, and so is its part of the rim.
        let others = clamp(i32(thread) + vec4(-1, 1, -i32(ACROSS), i32(ACROSS)), vec4(0), vec4(i32(THREADS) - 1));
        let beside = vec2(rows[turn & 1u][others.x].w, rows[turn & 1u][others.y].x);
        let next = relaxed(equations, level, before, beside, rows[turn & 1u][others.z], rows[turn & 1u][others.w]);
        before = level;
        level = next;
    }
    let own = vec4<u32>(offset.x + vec4(0, 1, 2, 3)) < vec4(8u * u32(u32(offset.y) < 8u && tile != NO_ITEM));
    for (var i = 0u; i < 4u; i++) {
        if own[i] {
            nodes[at[i]].levels[1u - now] = vec2(level[i], before[i]);
        }
    }
}

// Places outside the grid give its spare nodes, which are zero.
fn four_from(node: vec2<i32>) -> vec4<u32> {
    let row = clamp(node.y, -1, i32(sizes.tiles_down * 8u));
    return vec4<u32>(max(i32(node_index(vec2(0, row))) + node.x + vec4(0, 1, 2, 3), vec4(0)));
}

fn levels_at(at: vec4<u32>, now: u32) -> vec4<i32> {
    return vec4(nodes[at.x].levels[now].x, nodes[at.y].levels[now].x, nodes[at.z].levels[now].x, nodes[at.w].levels[now].x);
}

fn scale_four_down(values: vec4<i32>, bits: u32) -> vec4<i32> {
    return (values + (1 << (bits - 1u)) + (values >> vec4(31u))) >> vec4(bits);
}

// What one way adds to the outflow of four nodes.
fn flows_out(e: Equations, way: u32, here: vec4<i32>, other: vec4<i32>) -> vec4<i32> {
    let ease = vec4<i32>((e.eases >> vec4(8u * way)) & vec4(255u));
    return ease * ((here >> vec4(PRESSURE_SHIFT)) - (other >> vec4(PRESSURE_SHIFT)));
}

// The unrest that comes in by one way.
fn comes_in(e: Equations, way: u32, other: vec4<i32>) -> vec4<i32> {
    return (other & vec4(255)) - vec4<i32>((~e.tolls >> vec4(8u * way)) & vec4(255u));
}

// One round. `ends` are the levels to the left and the right of the four.
fn relaxed(e: Equations, here: vec4<i32>, before: vec4<i32>, ends: vec2<i32>, above: vec4<i32>, below: vec4<i32>) -> vec4<i32> {
    let left = vec4(ends.x, here.xyz);
    let right = vec4(here.yzw, ends.y);
    let outflow = flows_out(e, 0u, here, left) + flows_out(e, 1u, here, right) + flows_out(e, 2u, here, above) + flows_out(e, 3u, here, below);
    let offered = max(max(comes_in(e, 0u, left), comes_in(e, 1u, right)), max(comes_in(e, 2u, above), comes_in(e, 3u, below)));
    let unrest = max(here & vec4(255), offered);

    let old = here >> vec4(PRESSURE_SHIFT);
    let step = scale_four_down(((e.equation >> vec4(8u)) - scale_four_down(outflow, 5u)) * (e.equation & vec4(255)), 8u);
    let speed = scale_four_down((old - (before >> vec4(PRESSURE_SHIFT))) * MOMENTUM, 6u);
    let pressure = clamp(old + step + speed, vec4(0), vec4(MAX_PRESSURE));
    let support = (here | left | right | above | below) & vec4(SUPPORTED);
    return select((pressure << vec4(PRESSURE_SHIFT)) | support, vec4(0), e.equation == vec4(0)) | unrest;
}

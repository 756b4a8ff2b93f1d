// Vertical movement, in blocks of 32×32.
//
// The twin sweeps a block row by row, which would keep one thread of a GPU busy for most of a tick.
// But all that a row learns from those before it is a `Wake`. So here eight threads take four rows
// each: they work out what their rows would make of any wake, chain those answers, and then all move
// their cells at once. A *step* counts rows from the one that a sweep starts at.

#import passes/blocks
#import passes/moves
#import rules/traits

const_assert TILE == 4u * THREADS_PER_TILE;

// What has just been swapped back into a row, by column. Air can go on, and anything else blocks.
struct Wake {
    air: u32,
    blocked: u32,
}

// The cells of a row that would move ahead: if that row is as it was, and if air has come into it.
struct Edge {
    direct: u32,
    into_air: u32,
    air_ahead: u32,
}

// What a thread's rows make of each kind of wake.
struct Answers {
    to_none: Wake,
    to_air: Wake,
    to_blocked: Wake,
}

// A block, and the way that it is swept: from the bottom up for what falls, and down for what rises.
struct Sweep {
    listed: bool,
    x: i32,
    top: i32,
    rising: bool,
}

// By tile of the workgroup, last. Each is written before a barrier, and read after it.
var<workgroup> answers: array<array<Answers, ITEMS_PER_GROUP>, THREADS_PER_TILE>;
// For each step, the cells that swapped with those ahead and have sidecars to swap; and those steps.
var<workgroup> carried: array<array<u32, ITEMS_PER_GROUP>, TILE>;
var<workgroup> carried_steps: array<atomic<u32>, ITEMS_PER_GROUP>;

@compute @workgroup_size(ITEMS_PER_GROUP, THREADS_PER_TILE)
fn fall(@builtin(global_invocation_id) id: vec3<u32>, @builtin(local_invocation_id) local: vec3<u32>) {
    // A thread with no tile cannot return, since all must reach the barriers. Its rows are air.
    let tile = listed(id.x);
    for (var rising = 0u; ; rising++) {
        sweep(Sweep(tile != NO_ITEM, corner(tile).x, corner(tile).y, rising != 0u), local.x, local.y);
        if rising == params.rise {
            break;
        }
        storageBarrier();
        workgroupBarrier();
    }
}

fn sweep(s: Sweep, slot: u32, thread: u32) {
    // Its own rows are `a` to `d`.
    let first = 4u * thread;
    let ahead = row_at(s, first - 1u);
    let a = row_at(s, first);
    let b = row_at(s, first + 1u);
    let c = row_at(s, first + 2u);
    let d = row_at(s, first + 3u);
    let behind = row_at(s, first + 4u);
    let edges = array(edge(s, first, a, ahead), edge(s, first + 1u, b, a), edge(s, first + 2u, c, b), edge(s, first + 3u, d, c));
    let last_edge = edge(s, first + 4u, behind, d);
    answers[thread][slot] = Answers(cross_all(Wake(), edges), cross_all(Wake(ALL, 0u), edges), cross_all(Wake(0u, ALL), edges));
    if thread == 0u {
        atomicStore(&carried_steps[slot], 0u);
    }
    // No row is stored until its neighbours' threads have loaded it.
    storageBarrier();
    workgroupBarrier();

    var wake = Wake();
    for (var earlier = 0u; earlier < thread; earlier++) {
        let answer = answers[earlier][slot];
        wake = Wake(
            pick(wake.air, answer.to_air.air, pick(wake.blocked, answer.to_blocked.air, answer.to_none.air)),
            pick(wake.air, answer.to_air.blocked, pick(wake.blocked, answer.to_blocked.blocked, answer.to_none.blocked)),
        );
    }
    let in_a = cross_one(wake, edges[0]);
    let in_b = cross_one(in_a, edges[1]);
    let in_c = cross_one(in_b, edges[2]);
    let in_d = cross_one(in_c, edges[3]);
    let steps = rewrite(s, slot, first, ahead, a, b, in_a, in_b)
        | rewrite(s, slot, first + 1u, a, b, c, in_b, in_c)
        | rewrite(s, slot, first + 2u, b, c, d, in_c, in_d)
        | rewrite(s, slot, first + 3u, c, d, behind, in_d, cross_one(in_d, last_edge));
    if steps != 0u {
        atomicOr(&carried_steps[slot], steps);
    }
    workgroupBarrier();

    // A falling run's sidecars must move in order, so the threads now share the block by columns.
    for (var left = atomicLoad(&carried_steps[slot]); left != 0u; left &= left - 1u) {
        let step = firstTrailingBit(left);
        swap_sidecars(s.x, y_at(s, step), y_at(s, step - 1u), carried[step][slot] & (0xfu << first));
    }
}

fn y_at(s: Sweep, step: u32) -> i32 {
    return s.top + i32(select(TILE - 1u - step, step, s.rising));
}

// Air, outside the block.
fn row_at(s: Sweep, step: u32) -> Cells {
    if s.listed && step < TILE {
        return load(s.x, y_at(s, step));
    }
    return Cells();
}

// The cells that this sweep moves, where they are the wrong way up.
fn moves(s: Sweep, here: Traits, ahead: Traits) -> u32 {
    return select(unstable(here, ahead) & ~(here.air | here.rises), unstable(ahead, here) & (ahead.air | ahead.rises), s.rising);
}

fn edge(s: Sweep, step: u32, here: Cells, ahead: Cells) -> Edge {
    let here_is = traits(here, s.x, y_at(s, step));
    let ahead_is = traits(ahead, s.x, y_at(s, step - 1u));
    // Anything but air moves once a tick. Two materials trade places only once the sweep has seen that
    // they are not a falling run.
    let free = ~here.acted & when(step != 0u);
    let yields = ahead_is.air | (~ahead.acted & when(step >= TILE / 2u));
    let air = traits(Cells(), s.x, y_at(s, step));
    return Edge(free & yields & moves(s, here_is, ahead_is), free & moves(s, here_is, air), ahead_is.air);
}

// The wake in a row, given the one in the row ahead.
fn cross_one(wake: Wake, e: Edge) -> Wake {
    let swaps = e.direct & ~(wake.air | wake.blocked);
    return Wake((wake.air & e.into_air) | (swaps & e.air_ahead), swaps & ~e.air_ahead);
}

fn cross_all(wake: Wake, edges: array<Edge, 4>) -> Wake {
    return cross_one(cross_one(cross_one(cross_one(wake, edges[0]), edges[1]), edges[2]), edges[3]);
}

// Stores a row as the sweep leaves it, given its own wake and that of the row behind. Returns its
// step's bit if it has sidecars to swap.
fn rewrite(s: Sweep, slot: u32, step: u32, ahead: Cells, own: Cells, behind: Cells, wake: Wake, next: Wake) -> u32 {
    let gone = wake.air | wake.blocked;
    let come = next.air | next.blocked;
    if (gone | come) != 0u {
        var pushed = ahead;
        let against = is_mobile(ahead) & (is_rises(ahead) ^ when(!s.rising));
        pushed.from_left |= against;
        pushed.from_right |= against;
        var row = blend(come, behind, blend(wake.blocked, pushed, blend(wake.air, Cells(), own)));
        row.acted |= gone | come;
        store(s.x, y_at(s, step), row);
    }
    let with_sidecars = (gone & own.carries) | (wake.blocked & ahead.carries);
    carried[step][slot] = with_sidecars;
    return u32(with_sidecars != 0u) << step;
}

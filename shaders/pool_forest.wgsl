// The union-find behind pools. The twin of `src/cpu/pools/forest.rs`.
//
// A node is a run of cells within a tile's row, at the index of its first cell, or else a tile.
// Tiles that a pool crosses are joined into a lake, which wakes as one. A root holds ROOT and the
// least key in its set, which is the same whatever the order of threads.
//
// Any other node holds its parent's `priority`, always less than its own. If that were the index, a
// tall pool could become one chain, too long for the loops that a driver allows.

const ROOT = 1u << 31u;

@group(0) @binding(5) var<storage, read_write> parents: array<atomic<u32>>;

// Liquids level on even ticks and gases on odd ones, and each has its own lakes.
fn rising() -> bool {
    return (tick.number & 1u) != 0u;
}

fn tile_node(number: u32) -> u32 {
    return WIDTH * HEIGHT + u32(rising()) * TILES + number;
}

// A node's priority, and the reverse. It scatters neighbours, which keeps trees shallow.
fn priority(node: u32) -> u32 {
    return reverseBits(node) >> countLeadingZeros(NODE_MASK);
}

// The tile that stands for a tile's lake. One that was never labelled is a lake of its own.
fn lake_of(number: u32) -> u32 {
    let word = atomicLoad(&parents[tile_node(number)]);
    return select(priority(word) - tile_node(0u), number, word == 0u || word >= ROOT);
}

struct Root {
    node: u32,
    word: u32,
}

fn find(start: u32) -> Root {
    var at = Root(start, atomicLoad(&parents[start]));
    while at.word < priority(at.node) {
        let parent = Root(priority(at.word), atomicLoad(&parents[priority(at.word)]));
        // Shorten the path. Any ancestor is as good a parent.
        if parent.word < at.word {
            atomicMin(&parents[at.node], parent.word);
        }
        at = parent;
    }
    return at;
}

// Points a node straight at its root.
fn flatten(node: u32) -> Root {
    let root = find(node);
    if root.node != node {
        atomicMin(&parents[node], priority(root.node));
    }
    return root;
}

fn join(first: u32, second: u32) {
    var pair = vec2(first, second);
    // The least word of the roots that this has put under others, which their new root must get.
    var owed = ALL;
    loop {
        let a = find(pair.x);
        let b = find(pair.y);
        let joined = a.node == b.node;
        if joined && owed >= a.word {
            return;
        }
        let a_stays = priority(a.node) < priority(b.node);
        let stays = select(b.node, a.node, a_stays);
        let old = atomicMin(&parents[select(a.node, b.node, a_stays)], select(priority(stays), owed, joined));
        // Unless `old` is a root's word, another thread has given that root a parent; go on from there.
        let was_root = old >= priority(select(a.node, b.node, a_stays));
        owed = min(owed, select(ALL, old, was_root));
        if was_root && (joined || owed >= select(b.word, a.word, a_stays)) {
            return;
        }
        pair = vec2(select(priority(old), stays, was_root), stays);
    }
}

// The union-find behind pools.
//
// A node is a run of cells within a tile's row, at the index of its first cell, or else a tile.
// Tiles that a pool crosses are joined into a lake, which wakes as one. A root holds ROOT and the
// least key in its set, which is the same whatever the order of threads.
//
// Any other node holds its parent's `priority`, always less than its own. If that were the index, a
// tall pool could become one chain, too long for the loops that a driver allows.

#import sim/pools/mod
#buffer parents: array<atomic<u32>>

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

// The tile that stands for a tile's lake.
fn find_lake(number: u32) -> u32 {
    return find(tile_node(number)).node - tile_node(0u);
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
    var one = first;
    var other = second;
    // The least word of the roots that this has put under others, which their new root must get.
    var owed = ALL;
    loop {
        let a = find(one);
        let b = find(other);
        let joined = a.node == b.node;
        if joined && owed >= a.word {
            return;
        }
        let a_stays = priority(a.node) < priority(b.node);
        let stays = select(b.node, a.node, a_stays);
        let goes = select(a.node, b.node, a_stays);
        let old = atomicMin(&parents[goes], select(priority(stays), owed, joined));
        // Unless `old` is a root's word, another thread has given that root a parent; go on from there.
        let was_root = old >= priority(goes);
        owed = min(owed, select(ALL, old, was_root));
        if was_root && (joined || owed >= select(b.word, a.word, a_stays)) {
            return;
        }
        one = select(priority(old), stays, was_root);
        other = stays;
    }
}

// The union-find behind pools. The twin of `src/cpu/pools/forest.rs`.
//
// A node is a run of cells within a tile's row, at the index of its first cell, or else a tile.
// Tiles that a pool crosses are joined into a lake, which wakes as one. A node holds its parent's
// key, and the least key becomes the root whatever the order of threads.

@group(0) @binding(5) var<storage, read_write> parents: array<atomic<u32>>;

// Liquids level on even ticks and gases on odd ones, and each has its own lakes.
fn rising() -> bool {
    return (tick.number & 1u) != 0u;
}

fn tile_node(number: u32) -> u32 {
    return WIDTH * HEIGHT + u32(rising()) * TILES + number;
}

// The tile that stands for a tile's lake. One that was never labelled is a lake of its own.
fn lake_of(number: u32) -> u32 {
    let root = atomicLoad(&parents[tile_node(number)]);
    return select(root - tile_node(0u), number, root == 0u);
}

// The key of a node's root.
fn find(node: u32) -> u32 {
    var key = node;
    loop {
        let parent = atomicLoad(&parents[key & NODE_MASK]);
        if (parent & SEATED) != 0u {
            return key & NODE_MASK;
        }
        if ((parent ^ key) & NODE_MASK) == 0u {
            return parent;
        }
        // Halve the path. Any ancestor is as good a parent, and ancestors have lesser keys.
        let grandparent = atomicLoad(&parents[parent & NODE_MASK]);
        if (grandparent & SEATED) == 0u && grandparent != parent {
            atomicMin(&parents[key & NODE_MASK], grandparent);
        }
        key = parent;
    }
    return key;
}

fn join(first: u32, second: u32) {
    var pair = vec2(first, second);
    loop {
        let a = find(pair.x);
        let b = find(pair.y);
        if a == b {
            return;
        }
        let old = atomicMin(&parents[max(a, b) & NODE_MASK], min(a, b));
        if old == max(a, b) {
            return;
        }
        // Another thread gave that root a parent first; join that one instead.
        pair = vec2(old, min(a, b));
    }
}

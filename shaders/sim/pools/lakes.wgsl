// Reads the sets that the last round of `pool_record` left, for passes that do not change them.

#import sim/pools/mod
#buffer parents: array<u32>

// The tile that stands for a tile's lake. One that was never labelled is a lake of its own.
fn lake_of(number: u32) -> u32 {
    let word = parents[tile_node(number)];
    return select(priority(word) - tile_node(0u), number, word == 0u || word >= ROOT);
}

const NO_RECORD = ALL;

// The number of the record of a run that has a top.
fn record_of(run: u32) -> u32 {
    var word = parents[run];
    if word < ROOT {
        word = parents[priority(word)];
    }
    return select(NO_RECORD, word & NODE_MASK, (word & HAS_RECORD) != 0u);
}

// The layout of `pool_records`: five words for each tile, and then a record for each pool whose first
// surface cell is there.

#import generated/numbers

// The rows that have tops, and those that have stairs.
const TOP_ROWS = 0u;
const STAIR_ROWS = 1u;
// In the tile that stands for a lake: 1 if it is in flood.
const FLOODED = 2u;
// These two last from round to round: the rows that were plain when it was last labelled, and the serial
// of the last round in which it was deep, plus one. The twin of `list` says what those are.
const PLAIN_ROWS = 3u;
const DEEP = 4u;

// How many surface cells there are, with UNEVEN and CROWDED in the top bits.
const COUNT = 0u;
const UNEVEN = 0x80000000u;
const CROWDED = 0x40000000u;
// The surface's heights summed, as whole rows and as mass.
const ROWS = 1u;
const MASS = 2u;
const HIGHEST = 3u;
// Two words each, for GIVE and TAKE: what they bid in all, and the key of a large bidder.
const TOTAL = 4u;
const OWNER = 6u;
// What the side with the greater total moves, once scaled down.
const SHARED = 8u;
// Inverted, so that it can start at 0.
const LOWEST = 9u;

const GIVE = 0u;
const TAKE = 1u;

fn tile_word(number: u32, word: u32) -> u32 {
    return number * POOL_TILE_WORDS + word;
}

fn record_start(record: u32) -> u32 {
    return tile_word(record / RECORDS_PER_TILE, TILE_HEADER_WORDS + (record % RECORDS_PER_TILE) * RECORD_WORDS);
}

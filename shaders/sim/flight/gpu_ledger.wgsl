// The counts that flight keeps from one pass to the next. `src/engine/gpu/sizes.rs` says where each part starts.

#import layout/mod
#buffer ledger: array<atomic<u32>>

// Until `allot`, the flyers' slots include those that are GONE.
const SLOTS = 0u;
const GONE = 1u;
const NEXT_NAME = 2u;
// The gaps that have been found, and filled.
const FOUND = 3u;
const FILLED = 4u;
// Those of the first cell of this launch.
const FIRST_SLOT = 5u;
const FIRST_NAME = 6u;

// The counts of a tile, and of a row of tiles, hold the cells that want to leave below this bit. From
// it up, they hold the rows, or the tiles, that were struck.
const STRUCK_BIT = 21u;
const LEAVING = (1u << STRUCK_BIT) - 1u;

fn tile_of(at: vec2<i32>) -> u32 {
    return u32(at.y) / TILE * sizes.tiles_across + u32(at.x) / TILE;
}

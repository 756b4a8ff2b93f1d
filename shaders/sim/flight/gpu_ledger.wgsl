// The counts that flight keeps from one pass to the next. `src/engine/gpu/sizes.rs` says where each part starts.

#import layout/mod
#buffer ledger: array<atomic<u32>>

// The flyers' slots include those that are GONE, which are stacked at `sizes.gaps` for new flyers to take.
const SLOTS = 0u;
const GONE = 1u;
const NEXT_NAME = 2u;
// While the gaps are being closed: how many have been found and filled, and 1 once that is done.
const FOUND = 3u;
const FILLED = 4u;
const CLOSED = 5u;
// For this launch: how many cells may leave, the first one's name, and SLOTS and GONE as they were before it.
const ADMITTED = 6u;
const FIRST_NAME = 7u;
const OLD_SLOTS = 8u;
const OLD_GONE = 9u;

// The counts of a tile, and of a row of tiles, hold the cells that want to leave below this bit. From
// it up, they hold the rows, or the tiles, that were struck.
const STRUCK_BIT = 21u;
const LEAVING = (1u << STRUCK_BIT) - 1u;

fn tile_of(at: vec2<i32>) -> u32 {
    return u32(at.y) / TILE * sizes.tiles_across + u32(at.x) / TILE;
}

// Call it once for each flyer that is gone.
fn free_slot(slot: u32) {
    atomicStore(&ledger[sizes.gaps + atomicAdd(&ledger[GONE], 1u)], slot);
}

// The slot for the cell of this launch that has `rank` others before it. No slot is freed during a launch.
fn new_slot(rank: u32) -> u32 {
    let gone = atomicLoad(&ledger[OLD_GONE]);
    if rank < gone {
        return atomicLoad(&ledger[sizes.gaps + gone - 1u - rank]);
    }
    return atomicLoad(&ledger[OLD_SLOTS]) + rank - gone;
}

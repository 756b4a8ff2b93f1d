// The packet that tells the mirror what changed, and the request for it. The twin describes both.

#import layout/mod
#buffer request: Request

// The packet's three parts, each with its count in the word of that number.
const FLAG_WORDS = 0u;
const STATIC_TILES = 1u;
const WHOLE_TILES = 2u;
const ANY_AWAKE = 3u;

struct Request {
    // For each part: how many items it has room for, where it starts, and the words in an item.
    room: array<u32, 3>,
    start: array<u32, 3>,
    stride: array<u32, 3>,
    watched: u32,
    // Varies the order, so that a full packet leaves nothing out for ever.
    rotation: u32,
    regions: array<Region, MOST_REGIONS>,
}

// In tiles.
struct Region {
    left: u32,
    top: u32,
    right: u32,
    bottom: u32,
}

const STRIP_WORDS = TILE * 2u * VECS_PER_STRIP * 4u;

// Where a tile is in one of the two parts that hold them.
fn tile_start(part: u32, slot: u32) -> u32 {
    return request.start[part] + slot * request.stride[part];
}

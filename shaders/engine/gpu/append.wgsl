// Adds to the list that this pass fills, in no fixed order.

#import engine/gpu/lists
#buffer filled: array<atomic<u32>>

// The tiles of a word that fall to one of the THREADS_PER_WORD that list them.
fn part_of_word(thread: u32) -> u32 {
    return ((1u << (32u / THREADS_PER_WORD)) - 1u) << (thread % THREADS_PER_WORD * (32u / THREADS_PER_WORD));
}

// Makes room for `count` items, and returns the place of the first.
fn reserve(count: u32) -> u32 {
    let first = atomicAdd(&filled[header(0u) + LENGTH], count);
    atomicMax(&filled[header(0u) + GROUPS], (first + count + ITEMS_PER_GROUP - 1u) / ITEMS_PER_GROUP);
    return first;
}

fn set_item(place: u32, item: u32) {
    // Only steps out of order can overfill a list.
    atomicStore(&filled[min(2u * HEADER_WORDS + place, arrayLength(&filled) - 1u)], item);
}

// The claims that flyers make on cells.

#import sim/flight/flyers
// A word for each cell, which is zero except between `claim` and `seat`, when it is the strongest claim.
#buffer marks: array<atomic<u32>>

// No two flyers have the same, and one that wants to land beats one that is passing through.
fn strength(flyer: Flyer) -> u32 {
    return (1u << 31u) | (u32(flagged(flyer, SPENT)) << 30u) | ((flyer.name * 0x9e3779b1u) & NAME_MASK);
}

// Whether a flyer could take a cell of this material. Sand and liquid push gas and fire aside.
fn is_open(flyer: Flyer, id: u32) -> bool {
    return id == 0u || (!is(entries[id], STATIC | FLIES) && is(entries[byte_of(flyer, ID)], FLIES) && !is_held(flyer));
}

// `id` is the material of the cell where the flyer is.
fn claim_place(flyer: Flyer, id: u32) {
    if is_open(flyer, id) {
        atomicMax(&marks[cell_index(place_of(flyer).x, place_of(flyer).y)], strength(flyer));
    }
}

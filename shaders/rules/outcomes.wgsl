// The table of what happens when one material meets another. The twin explains its fields, and the facts.

#import layout/mod
#buffer outcomes: array<Outcome>

struct Outcome {
    chance: u32,
    products: u32,
    needs: u32,
    next: u32,
    sensed: u32,
}

fn first_outcome(first: u32, second: u32) -> u32 {
    return first * sizes.materials + second;
}

// The same facts, with the two cells the other way round.
fn turned(facts: u32) -> u32 {
    return swap_low_bytes(facts & ~(BELOW | ABOVE)) | ((facts & BELOW) << 1u) | ((facts & ABOVE) >> 1u);
}

fn swap_low_bytes(word: u32) -> u32 {
    return (word & ~0xffffu) | ((word & 0xffu) << 8u) | ((word >> 8u) & 0xffu);
}

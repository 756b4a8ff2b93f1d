// The table of what happens when one material meets another. The twin explains its fields, and the facts.

#import layout/mod
#buffer outcomes: array<Outcome>

struct Outcome {
    chance: u32,
    products: u32,
    needs: u32,
    next: u32,
    sensed: u32,
    temperatures: u32,
}

fn suits(outcome: Outcome, temperature: i32) -> bool {
    let above_coldest = u32(temperature - COLDEST);
    return above_coldest >= (outcome.temperatures & 0xffffu) && above_coldest <= outcome.temperatures >> 16u;
}

// The steps of temperature that an outcome's `products` gain.
fn heat_given(products: u32) -> i32 {
    return (i32(products) >> GIVES_HEAT) * (KELVIN / 2);
}

fn first_outcome(first: u32, second: u32) -> u32 {
    return first * sizes.materials + second;
}

// The same facts, with the two cells the other way round.
fn turned(facts: u32) -> u32 {
    let lower = BELOW | FIRST_SUITS;
    let upper = ABOVE | SECOND_SUITS;
    return swap_low_bytes(facts & ~(lower | upper)) | ((facts & lower) << 1u) | ((facts & upper) >> 1u);
}

fn swap_low_bytes(word: u32) -> u32 {
    return (word & ~0xffffu) | ((word & 0xffu) << 8u) | ((word >> 8u) & 0xffu);
}

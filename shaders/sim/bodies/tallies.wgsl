// What has happened to each body since the game last heard. No later tick depends on it.

#import sim/bodies/constants
// For each body: the last three sums of a load, in two words each, and whether it is DAMAGED.
#buffer tallies: array<atomic<u32>>

const DAMAGE_TALLY = 6u;

// A number in two words. The carries of many threads add up alike in any order.
fn add_to_tally(at: u32, term: i32) {
    if term != 0 {
        let low = atomicAdd(&tallies[at], u32(term));
        atomicAdd(&tallies[at + 1u], u32(term >> 31u) + u32(low + u32(term) < low));
    }
}

// Gives the `owner` of a cell the momentum of this weight at this velocity.
fn jolt(owner: u32, at: vec2<i32>, weight: i32, velocity: vec2<i32>) {
    let momentum = scale_both_down(weight * velocity, 10u);
    let terms = vec4(momentum, at.x * momentum.y, -at.y * momentum.x);
    for (var i = 0u; i < 4u; i++) {
        add_to_tally(number_of(owner) * TALLY_WORDS + 2u * min(i, 2u), terms[i]);
    }
}

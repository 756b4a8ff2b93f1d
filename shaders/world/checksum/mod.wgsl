// What the two passes of a checksum share. The twin is `src/world/checksum.rs`.

#import rules/random
#buffer heard: array<atomic<u32>>

const SEED = vec2(1u, 2u);

fn fold(lanes: vec2<u32>, word: u32) -> vec2<u32> {
    return vec2(scramble(lanes.x ^ word), scramble(lanes.y + word) ^ lanes.x);
}

fn fold4(lanes: vec2<u32>, words: vec4<u32>) -> vec2<u32> {
    return fold(fold(fold(fold(lanes, words.x), words.y), words.z), words.w);
}

fn add_to_sum(lanes: vec2<u32>) {
    atomicAdd(&heard[0], lanes.x);
    atomicAdd(&heard[1], lanes.y);
}

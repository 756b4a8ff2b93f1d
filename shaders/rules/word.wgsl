// A bit for each of 32 cells.

const ALL = 0xffffffffu;

fn has(word: u32, bit: u32) -> bool {
    return ((word >> bit) & 1u) != 0u;
}

// Every bit, or none.
fn when(condition: bool) -> u32 {
    return select(0u, ALL, condition);
}

// `yes` where `mask` has a bit set, and `no` elsewhere.
fn pick(mask: u32, yes: u32, no: u32) -> u32 {
    return no ^ ((no ^ yes) & mask);
}

fn pick4(mask: u32, yes: vec4<u32>, no: vec4<u32>) -> vec4<u32> {
    return no ^ ((no ^ yes) & vec4(mask));
}

// The position of a word's first set bit, from the left or from the right.
fn first_one(word: u32, from_left: bool) -> u32 {
    return select(firstLeadingBit(word), firstTrailingBit(word), from_left);
}

// A word with the lowest `count` bits set, for any `count`.
fn bits_below(count: i32) -> u32 {
    return select((1u << (u32(max(count, 0)) & 31u)) - 1u, ALL, count >= 32);
}

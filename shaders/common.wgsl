// The bindings and small helpers of every pass. Names in capitals come from `src/gpu/prelude.rs`.

struct Tick {
    number: u32,
    phase: u32,
    shift_x: u32,
    shift_y: u32,
    key: u32,
    shuffle: u32,
    round: u32,
    reach: u32,
    sleepless: u32,
    rise: u32,
    pools: u32,
    // Where an edit pass's jobs start.
    first_job: u32,
}

struct Entry {
    flags: u32,
    rank: u32,
    stride: u32,
    channel: u32,
    life: u32,
    becomes: u32,
    decay_chance: u32,
    burns_as: u32,
}

@group(0) @binding(0) var<uniform> entries: array<Entry, 256>;
// Binding 1 is the strips, which most passes see through `cells.wgsl`.
@group(0) @binding(2) var<storage, read_write> sidecars: array<u32>;
// The lookouts, and from NOTES on a word for each block row that one pass leaves for the next.
@group(0) @binding(3) var<storage, read_write> lookouts: array<u32>;
@group(1) @binding(0) var<uniform> tick: Tick;

const ALL = 0xffffffffu;

fn has(word: u32, bit: u32) -> bool {
    return ((word >> bit) & 1u) != 0u;
}

fn is(entry: Entry, flag: u32) -> bool {
    return (entry.flags & flag) != 0u;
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

// Which cells of the block row that starts at (x, y) are in the world.
fn inside(x: i32, y: i32) -> u32 {
    return when(u32(y) < HEIGHT) & bits_below(i32(WIDTH) - x) & ~bits_below(-x);
}

fn strip_index(x: i32, y: i32) -> u32 {
    return (u32(y + i32(MARGIN)) * STRIPS_ACROSS + u32(x + i32(MARGIN)) / STRIP) * VECS_PER_STRIP;
}

fn cell_index(x: i32, y: i32) -> u32 {
    return u32(y) * WIDTH + u32(x);
}

// Every other strip is adjacent, so that neighbouring blocks read neighbouring words.
fn lookout_index(x: i32, y: i32) -> u32 {
    let strip = u32(x + i32(MARGIN)) / STRIP;
    return u32(y + i32(MARGIN)) * STRIPS_ACROSS + (strip & 1u) * (STRIPS_ACROSS / 2u) + strip / 2u;
}

fn note_index(x: i32, y: i32) -> u32 {
    return NOTES + u32(y + i32(MARGIN)) * (TILES_ACROSS + 1u) + u32(x + i32(TILE)) / TILE;
}

fn sidecar(timer: u32, mass: u32) -> u32 {
    return (timer << TIMER_SHIFT) | select(mass, 0u, mass == FULL);
}

fn mass_of(word: u32) -> u32 {
    return select(word & MASS_MASK, FULL, (word & MASS_MASK) == 0u);
}

fn timer_of(word: u32) -> u32 {
    return (word >> TIMER_SHIFT) & TIMER_MASK;
}

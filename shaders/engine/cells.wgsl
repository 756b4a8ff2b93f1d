// A block row in registers. `src/layout.rs` describes how it is stored.

#import storage/grain
#import layout/mod
#import generated/selectors
#import rules/mod
#buffer strips: array<vec4<u32>>

// 32 cells of a row, a plane in each word.
struct Cells {
    // The bits of the id.
    low: vec4<u32>,
    high: vec4<u32>,
    from_left: u32,
    from_right: u32,
    acted: u32,
    carries: u32,
}

// The cells that another has moved against their way in this tick. Until the tick ends they have both
// flow sources, and after it neither.
fn displaced(c: Cells) -> u32 {
    return c.from_left & c.from_right;
}

// The cells that bear a body's mark.
fn in_bodies(c: Cells) -> u32 {
    return c.from_left & ~c.from_right & ~is_loose(c);
}

// Two strips' words, each holding two planes, to four planes of 32 cells, and back.
fn regroup(a: vec2<u32>, b: vec2<u32>) -> vec4<u32> {
    let lower = (a & vec2(0xffffu)) | (b << vec2(16u));
    let upper = (a >> vec2(16u)) | (b & vec2(0xffff0000u));
    return vec4(lower.x, upper.x, lower.y, upper.y);
}

fn load(x: i32, y: i32) -> Cells {
    let at = strip_index(x, y);
    let a = strips[at];
    let b = strips[at + VECS_PER_STRIP];
    var high = vec4(0u);
    if WIDE {
        high = regroup(strips[at + 1u].xy, strips[at + 3u].xy);
    }
    let rest = regroup(a.zw, b.zw);
    return Cells(regroup(a.xy, b.xy) & LOW_PLANES, high, rest[0], rest[1], rest[2], rest[3]);
}

// The cells of `yes` where `mask` has a bit set, and those of `no` elsewhere.
fn blend(mask: u32, yes: Cells, no: Cells) -> Cells {
    return Cells(
        pick4(mask, yes.low, no.low),
        pick4(mask, yes.high, no.high),
        pick(mask, yes.from_left, no.from_left),
        pick(mask, yes.from_right, no.from_right),
        pick(mask, yes.acted, no.acted),
        pick(mask, yes.carries, no.carries),
    );
}

fn either(first: bool, a: Cells, b: Cells) -> Cells {
    return Cells(
        select(b.low, a.low, first),
        select(b.high, a.high, first),
        select(b.from_left, a.from_left, first),
        select(b.from_right, a.from_right, first),
        select(b.acted, a.acted, first),
        select(b.carries, a.carries, first),
    );
}

// A row with these ids, and no other state.
fn with_ids(low: vec4<u32>, high: vec4<u32>) -> Cells {
    return Cells(low, high, 0u, 0u, 0u, 0u);
}

fn any_of(planes: vec4<u32>) -> u32 {
    return planes.x | planes.y | planes.z | planes.w;
}

// The cells that hold air, or lie outside the world.
fn empty(c: Cells) -> u32 {
    return ~any_of(c.low | c.high);
}

// The cells that hold the same material in both rows.
fn alike(a: Cells, b: Cells) -> u32 {
    return ~any_of((a.low ^ b.low) | (a.high ^ b.high));
}

// The materials of the cells' right neighbours. The last has air.
fn to_the_right(c: Cells) -> Cells {
    return with_ids(c.low >> vec4(1u), c.high >> vec4(1u));
}

// Four planes in which every cell has the low bits of `value`.
fn planes_of(value: u32) -> vec4<u32> {
    return vec4(0u) - ((vec4(value) >> vec4(0u, 1u, 2u, 3u)) & vec4(1u));
}

fn nibble_at(planes: vec4<u32>, bit: u32) -> u32 {
    return any_of(((planes >> vec4(bit)) & vec4(1u)) << vec4(0u, 1u, 2u, 3u));
}

// A row full of one material.
fn full_of(id: u32) -> Cells {
    return with_ids(planes_of(id) & LOW_PLANES, planes_of(id >> 4u) & vec4(when(WIDE)));
}

fn id_at(c: Cells, bit: u32) -> u32 {
    return nibble_at(c.low, bit) | (nibble_at(c.high, bit) << 4u);
}

// For each of four flags, the cells whose material has it. Rows hold few materials, so it takes them one at a time.
fn look_up(c: Cells, wanted: vec4<u32>) -> vec4<u32> {
    var found = those_with(0u, wanted, empty(c));
    for (var left = ~empty(c); left != 0u; ) {
        let id = id_at(c, firstTrailingBit(left));
        let same = alike(c, full_of(id));
        found |= those_with(id, wanted, same);
        left &= ~same;
    }
    return found;
}

// For each of four flags, some `cells` of one material if that has the flag.
fn those_with(id: u32, wanted: vec4<u32>, cells: u32) -> vec4<u32> {
    return select(vec4(0u), vec4(cells), (vec4(entries[id].flags) & wanted) != vec4(0u));
}

fn id_of(x: i32, y: i32) -> u32 {
    let at = strip_index(x, y);
    var words = vec4(strips[at].xy, 0u, 0u);
    if WIDE {
        words = vec4(words.xy, strips[at + 1u].xy);
    }
    let bits = words >> vec4(u32(x) % STRIP);
    return any_of(((bits & vec4(1u)) | ((bits >> vec4(15u)) & vec4(2u))) << vec4(0u, 2u, 4u, 6u));
}

// With the other words zero.
fn sidecar_of(c: Cells, x: i32, y: i32, bit: u32) -> Payload {
    if has(c.carries, bit) {
        return load_sidecar(cell_index(x + i32(bit), y));
    }
    return Payload();
}

// The cells of a block row in which a word of the payload can be other than zero.
fn holders(c: Cells, word: u32) -> u32 {
    return select(~empty(c), c.carries, word == SIDECAR) & when(stores(word));
}

fn pick_up(c: Cells, x: i32, y: i32, bit: u32) -> Grain {
    let heading = u32(has(c.from_right, bit)) * LEFT + u32(has(c.from_left, bit)) * RIGHT;
    let dense = load_dense(cell_index(x + i32(bit), y)) & Payload(when(id_at(c, bit) != 0u));
    return Grain(id_at(c, bit), heading, sidecar_of(c, x, y, bit) | dense);
}

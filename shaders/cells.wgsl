// A block row in registers. The twin of `src/cpu/cells.rs`; `src/layout.rs` has the layout.

@group(0) @binding(1) var<storage, read_write> strips: array<vec4<u32>>;

// 32 cells of a row, a plane in each word.
struct Cells {
    // The bits of the id.
    low: vec4<u32>,
    high: vec4<u32>,
    // From left, from right, acted, carries.
    state: vec4<u32>,
}

fn acted(c: Cells) -> u32 {
    return c.state.z;
}

fn carries(c: Cells) -> u32 {
    return c.state.w;
}

// The cells that another has moved against their way in this tick. Until the tick ends they have both
// flow sources, and after it neither.
fn displaced(c: Cells) -> u32 {
    return c.state.x & c.state.y;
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
    return Cells(regroup(a.xy, b.xy) & LOW_PLANES, high, regroup(a.zw, b.zw));
}

fn store(x: i32, y: i32, c: Cells) {
    let at = strip_index(x, y);
    let low = regroup(c.low.xz, c.low.yw);
    let state = regroup(c.state.xz, c.state.yw);
    strips[at] = vec4(low.xz, state.xz);
    strips[at + VECS_PER_STRIP] = vec4(low.yw, state.yw);
    if WIDE {
        let high = regroup(c.high.xz, c.high.yw);
        strips[at + 1u] = vec4(high.xz, 0u, 0u);
        strips[at + 3u] = vec4(high.yw, 0u, 0u);
    }
}

fn either(first: bool, a: Cells, b: Cells) -> Cells {
    return Cells(select(b.low, a.low, first), select(b.high, a.high, first), select(b.state, a.state, first));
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

// Four planes in which every cell has the low bits of `value`.
fn planes_of(value: u32) -> vec4<u32> {
    return vec4(0u) - ((vec4(value) >> vec4(0u, 1u, 2u, 3u)) & vec4(1u));
}

fn nibble_at(planes: vec4<u32>, bit: u32) -> u32 {
    return any_of(((planes >> vec4(bit)) & vec4(1u)) << vec4(0u, 1u, 2u, 3u));
}

// A row full of one material.
fn filled(id: u32) -> Cells {
    return Cells(planes_of(id) & LOW_PLANES, planes_of(id >> 4u) & vec4(when(WIDE)), vec4(0u));
}

fn id_at(c: Cells, bit: u32) -> u32 {
    return nibble_at(c.low, bit) | (nibble_at(c.high, bit) << 4u);
}

fn id_of(x: i32, y: i32) -> u32 {
    return id_at(load(x, y), u32(x) % STRIP);
}

// One cell, lifted out of its row.
struct Grain {
    id: u32,
    // LEFT, RIGHT or 0: the way that it last moved sideways. Both, if it is displaced.
    heading: u32,
    sidecar: u32,
}

const LEFT = 1u;
const RIGHT = 2u;

fn sidecar_of(c: Cells, x: i32, y: i32, bit: u32) -> u32 {
    if has(carries(c), bit) {
        return sidecars[cell_index(x + i32(bit), y)];
    }
    return 0u;
}

fn set_sidecar(c: ptr<function, Cells>, x: i32, y: i32, bit: u32, value: u32) {
    if value != 0u || has(carries(*c), bit) {
        sidecars[cell_index(x + i32(bit), y)] = value;
    }
    (*c).state.w = pick(1u << bit, when(value != 0u), carries(*c));
}

fn lift(c: Cells, x: i32, y: i32, bit: u32) -> Grain {
    let heading = u32(has(c.state.y, bit)) * LEFT + u32(has(c.state.x, bit)) * RIGHT;
    return Grain(id_at(c, bit), heading, sidecar_of(c, x, y, bit));
}

// Overwrites a cell, which has then acted.
fn place(c: ptr<function, Cells>, x: i32, y: i32, bit: u32, grain: Grain) {
    let row = filled(grain.id);
    let state = vec4(when(grain.heading == RIGHT), when(grain.heading == LEFT), ALL, carries(*c));
    *c = Cells(pick4(1u << bit, row.low, (*c).low), pick4(1u << bit, row.high, (*c).high), pick4(1u << bit, state, (*c).state));
    set_sidecar(c, x, y, bit, grain.sidecar);
}

// Turns a cell into another material, which keeps the mass if it is tracked. If not, a partly full
// cell makes a whole one that often, and otherwise air.
fn transform(c: ptr<function, Cells>, x: i32, y: i32, bit: u32, id: u32) {
    let old = lift(*c, x, y, bit);
    if old.id == id {
        return;
    }
    let tracked = is(entries[id], TRACKED);
    let mass = mass_of(old.sidecar);
    let made = !ANY_TRACKED || tracked || roll_share(tick.key ^ YIELD ^ id, x + i32(bit), y, mass, FULL);
    if (made && is(entries[id], STATIC)) || is(entries[old.id], STATIC) {
        flag_chunk(DIRTY, x + i32(bit), y);
        flag_tile(UNREAD_STATIC, x + i32(bit), y);
    }
    place(c, x, y, bit, Grain(select(0u, id, made), 0u, sidecar(0u, select(FULL, mass, tracked))));
}

// Reads a world's cells. Names that start with `grainfall_own_` may change in any release.

struct GrainfallCell {
    // The material's id; 0 is air.
    material: u32,
    // In ticks.
    timer: u32,
    // The side that it came from: -1 left, 1 right, 0 neither.
    flow_source: i32,
    // 1.0 is full, and air has 0.0.
    mass: f32,
}

struct grainfall_own_Layout {
    size: vec2<u32>,
    strips_across: u32,
    vecs_per_strip: u32,
    // A bit for each id.
    statics: array<vec4<u32>, 2>,
    origin_index: u32,
    // Where the colours start among the payloads, if there are any.
    first_color: u32,
    // The same for heat, and 1 if there is any.
    first_heat: u32,
    has_heat: u32,
    // By id: a material's own temperature, and the lowest and highest that it shows.
    temperatures: array<vec4<i32>, 256>,
}

@group(grainfall_own_GROUP) @binding(0) var<uniform> grainfall_own_layout: grainfall_own_Layout;
@group(grainfall_own_GROUP) @binding(1) var<storage, read> grainfall_own_strips: array<vec4<u32>>;
@group(grainfall_own_GROUP) @binding(2) var<storage, read> grainfall_own_payloads: array<u32>;

// The world's width and height in cells.
fn grainfall_size() -> vec2<u32> {
    return grainfall_own_layout.size;
}

// The top left cell of a window on an endless plane, or else (0, 0). The other functions count from it.
fn grainfall_origin() -> vec2<i32> {
    return vec2<i32>(grainfall_own_strips[grainfall_own_layout.origin_index].xy);
}

// A cell's material. Outside the world it is air.
fn grainfall_material(at: vec2<i32>) -> u32 {
    let high = grainfall_own_nibble(grainfall_own_strip(at, grainfall_own_layout.vecs_per_strip - 1u), at);
    return grainfall_own_nibble(grainfall_own_strip(at, 0u), at) | (high * 16u * (grainfall_own_layout.vecs_per_strip - 1u));
}

// A cell with its sidecars. Outside the world it is air.
fn grainfall_cell(at: vec2<i32>) -> GrainfallCell {
    let material = grainfall_material(at);
    let strip = grainfall_own_strip(at, 0u);
    var sidecar = 0u;
    if grainfall_own_bit(strip, grainfall_own_CARRIES, at) != 0u {
        sidecar = grainfall_own_payloads[u32(at.y) * grainfall_size().x + u32(at.x)];
    }
    let steps = sidecar & grainfall_own_MASS_MASK;
    let from_left = grainfall_own_bit(strip, grainfall_own_FROM_LEFT, at);
    let from_right = grainfall_own_bit(strip, grainfall_own_FROM_RIGHT, at);
    return GrainfallCell(
        material,
        (sidecar >> grainfall_own_TIMER_SHIFT) & grainfall_own_TIMER_MASK,
        select(i32(from_right) - i32(from_left), 0, grainfall_own_is_static(material)),
        select(f32(steps) / f32(grainfall_own_FULL), f32(material != 0u), steps == 0u),
    );
}

// A cell's temperature in °C. Air, and whatever is outside the world, has the ambient one.
fn grainfall_temperature(at: vec2<i32>) -> f32 {
    let material = grainfall_material(at);
    return grainfall_own_temperature(material, grainfall_own_heat(at, material));
}

fn grainfall_own_heat(at: vec2<i32>, material: u32) -> u32 {
    let has = grainfall_own_layout.has_heat * u32(material != 0u);
    return grainfall_own_payloads[(grainfall_own_layout.first_heat + u32(at.y) * grainfall_size().x + u32(at.x)) * has] * has;
}

fn grainfall_own_temperature(material: u32, heat: u32) -> f32 {
    let steps = grainfall_own_layout.temperatures[material];
    return f32(clamp(steps.x + (i32(heat) >> grainfall_own_REMAINDER_BITS), steps.y, steps.z)) / f32(grainfall_own_KELVIN);
}

// Whether the cell shown here is in flight. Its `flow_source` is then 0.
fn grainfall_flying(at: vec2<i32>) -> bool {
    let strip = grainfall_own_strip(at, 0u);
    return (grainfall_own_bit(strip, grainfall_own_FROM_LEFT, at)
        & grainfall_own_bit(strip, grainfall_own_FROM_RIGHT, at)) != 0u;
}

// Whether the cell shown here belongs to a body.
fn grainfall_in_body(at: vec2<i32>) -> bool {
    let marked = grainfall_own_bit(grainfall_own_strip(at, 0u), grainfall_own_FROM_LEFT, at) != 0u;
    return grainfall_own_is_static(grainfall_material(at)) & marked;
}

fn grainfall_own_is_static(id: u32) -> bool {
    return ((grainfall_own_layout.statics[id / 128u][id / 32u % 4u] >> (id % 32u)) & 1u) != 0u;
}

// Zeros outside the world. It has no branch, so that a compiler can merge the loads of several calls.
fn grainfall_own_strip(at: vec2<i32>, part: u32) -> vec4<u32> {
    let inside = u32(all(vec2<u32>(at) < grainfall_size()));
    return grainfall_own_strips[grainfall_own_index(at) * inside + part] * inside;
}

fn grainfall_own_index(at: vec2<i32>) -> u32 {
    let stored = vec2<u32>(at) + grainfall_own_MARGIN;
    let strip = stored.y * grainfall_own_layout.strips_across + stored.x / grainfall_own_STRIP;
    return strip * grainfall_own_layout.vecs_per_strip;
}

fn grainfall_own_bit(strip: vec4<u32>, plane: u32, at: vec2<i32>) -> u32 {
    let shift = (plane & 1u) * grainfall_own_STRIP + u32(at.x) % grainfall_own_STRIP;
    return (strip[plane / 2u] >> shift) & 1u;
}

// The four id planes that a vec4 starts with.
fn grainfall_own_nibble(strip: vec4<u32>, at: vec2<i32>) -> u32 {
    return grainfall_own_bit(strip, 0u, at) | (grainfall_own_bit(strip, 1u, at) << 1u)
        | (grainfall_own_bit(strip, 2u, at) << 2u) | (grainfall_own_bit(strip, 3u, at) << 3u);
}

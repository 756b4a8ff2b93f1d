// What every drawing pass shares. Colours are sRGB-encoded and premultiplied until `present`.
//
// A *texel* is a square of `frame.step` cells, a *zone* a square of ZONE texels, and a *panel* one of
// PANEL texels. The grids are fixed to the world, never to the camera, so that panning cannot make a
// picture shimmer. They wrap round the textures, so a panel keeps its *slot* there while it is in view.

#import generated/cell_reader
#import generated/numbers
#import render/heat

struct Frame {
    // The first texel in use, counted from the world's corner.
    first_texel: vec2<i32>,
    // How many panels the textures hold.
    slots: vec2<i32>,
    // How many texels are in use.
    texels: vec2<f32>,
    // In pixels.
    viewport: vec2<f32>,
    // The viewport's top left corner and the world's far corner, in texels from `first_texel`.
    corner: vec2<f32>,
    world_end: vec2<f32>,
    // The world's top left cell, in the plane. All else here counts from it.
    origin: vec2<i32>,
    texels_per_pixel: f32,
    step: i32,
    // The tick's low bits, which animate flames.
    tick: u32,
    flags: u32,
    // It changes when the same cells would look different.
    edition: u32,
    // How many of `sources` are in use.
    sources: i32,
    // The row below which daylight ends.
    horizon: i32,
    daylight: f32,
    @size(8) least_light: f32,
}

// What is known of the panel in a slot.
struct Panel {
    // The fingerprints of its cells, its daylight and its sources, in this frame and as it is drawn. The first is 0
    // while its cells are not compared.
    found: array<u32, 3>,
    known: array<u32, 3>,
    // A bit for each pass that a change nearby has made stale.
    due: atomic<u32>,
    // Hashes of where it was from the view, and of the levels of light, in the last frame.
    place: u32,
    levels: u32,
    // A bit for each source that reaches it.
    sources: array<u32, MOST_SOURCES / 32>,
    // The tick that it was shaded for, and 1 if that made any difference.
    tick: u32,
    animated: atomic<u32>,
}

struct Look {
    color: vec3<f32>,
    style: u32,
    glows: bool,
    // The age at which it has faded, in ticks; 0 if it does not age.
    life: f32,
    // Whether the colour is from an artist, whose picture is then left without a pattern.
    painted: bool,
    // The light that it gives by its temperature, and in alpha how much of its own colour that hides.
    incandescence: vec4<f32>,
    // For what glows by itself: 0 at its own temperature, and 1 once it has cooled to a dull red.
    cooled: f32,
}

@group(1) @binding(0) var<uniform> frame: Frame;
@group(1) @binding(1) var<uniform> looks: array<vec4<u32>, 256>;
@group(1) @binding(2) var bilinear: sampler;
// For each cell that shows a body: the body's number, and then the y and x of its own cell in 9 bits each.
@group(1) @binding(3) var<storage, read> owners: array<u32>;
@group(2) @binding(0) var<storage, read_write> panels: array<Panel>;
// What the earlier passes made. Each entry point says what it finds in them.
@group(2) @binding(2) var input_a: texture_2d<f32>;
@group(2) @binding(3) var input_b: texture_2d<f32>;
@group(2) @binding(4) var input_c: texture_2d<f32>;
@group(2) @binding(5) var input_d: texture_2d<f32>;
@group(2) @binding(6) var input_e: texture_2d<f32>;

// What holds a cell in place, which decides how it is lit and whether it is scorched. 0 is for air and fluids.
const LOOSE = 1u;
const TERRAIN = 2u;
const IN_BODY = 3u;

// Whether this pixel has asked for the time.
var<private> animated: bool;

fn clock() -> u32 {
    animated = true;
    return frame.tick;
}

// Where a cell is in the patterns, which are fixed to the plane. They repeat, to stay within an f32.
fn in_pattern(at: vec2<i32>) -> vec2<i32> {
    return ((at + frame.origin + 32768) & vec2(65535)) - 32768;
}

// Where a place is among so many that wrap round. It may be a little less than zero.
fn wrapped(at: vec2<i32>, size: vec2<i32>) -> vec2<i32> {
    return (at + size) % size;
}

fn look_of(material: u32) -> Look {
    let packed = looks[material];
    return Look(unpack4x8unorm(packed.x).rgb, packed.y, (packed.z & GLOWS) != 0u, f32(packed.w), false, vec4(0.0), 0.0);
}

// That of the cell at a place, which holds this material.
fn look_at(at: vec2<i32>, material: u32) -> Look {
    var look = look_of(material);
    if (frame.flags & COLORED) != 0u && material != 0u {
        let own = unpack4x8unorm(grainfall_own_payloads[grainfall_own_layout.first_color + u32(at.y) * grainfall_size().x + u32(at.x)]);
        look.color = mix(look.color, own.rgb, own.a);
        look.painted = own.a > 0.0 && (looks[material].z & CHOSEN) == 0u;
    }
    if (frame.flags & HAS_HEAT) != 0u && !is_thin(look.style) {
        let celsius = drawn_temperature(material, grainfall_own_heat(at, material));
        let own = drawn_temperature(material, 0u);
        look.incandescence = select(incandescence(celsius), vec4(0.0), look.glows);
        look.cooled = saturate((own - celsius) / max(own - FIRST_GLOW, 1.0));
    }
    return look;
}

// 0 when new, and 1 at the end of its life.
fn age_of(cell: GrainfallCell, look: Look) -> f32 {
    return select(0.0, min(f32(cell.timer) / max(look.life, 1.0), 1.0), look.life > 0.0);
}

const NO_BODY = 0xffffffffu;

fn owner_at(at: vec2<i32>) -> u32 {
    if !grainfall_in_body(at) {
        return NO_BODY;
    }
    return owners[u32(at.y) * grainfall_size().x + u32(at.x)];
}

fn is_thin(style: u32) -> bool {
    return style == AIR || style == GAS || style == FIRE;
}

fn is_opaque(material: u32) -> bool {
    return (looks[material].z & OPAQUE) != 0u;
}

fn is_fixed(material: u32) -> bool {
    return (looks[material].z & FIXED) != 0u;
}

fn brightest(color: vec3<f32>) -> f32 {
    return max(color.r, max(color.g, color.b));
}

// Samples between texels, at a position counted in them.
fn tap(source: texture_2d<f32>, at: vec2<f32>) -> vec4<f32> {
    return textureSampleLevel(source, bilinear, at / vec2<f32>(textureDimensions(source)), 0.0);
}

fn over(front: vec4<f32>, back: vec4<f32>) -> vec4<f32> {
    return front + back * (1.0 - front.a);
}

fn hash(at: vec2<i32>, salt: u32) -> u32 {
    var h = (u32(at.x) * 0x9e3779b1u) ^ (u32(at.y) * 0x85ebca77u) ^ (salt * 0xc2b2ae3du);
    h = (h ^ (h >> 15u)) * 0x2c1b3c6du;
    h = (h ^ (h >> 13u)) * 0x297a2d39u;
    return h ^ (h >> 16u);
}

// From -1 to 1, unrelated from one position to the next.
fn speckle(at: vec2<i32>, salt: u32) -> f32 {
    return f32(hash(at, salt) >> 16u) / 32767.5 - 1.0;
}

// From -1 to 1, smooth over a distance of 1.
fn noise(at: vec2<f32>, salt: u32) -> f32 {
    let corner = vec2<i32>(floor(at));
    let t = smoothstep(vec2(0.0), vec2(1.0), fract(at));
    let top = mix(speckle(corner, salt), speckle(corner + vec2(1, 0), salt), t.x);
    let bottom = mix(speckle(corner + vec2(0, 1), salt), speckle(corner + vec2(1, 1), salt), t.x);
    return mix(top, bottom, t.y);
}

// The cell that stands for square `index` of a grid whose squares are `stride` cells across. It is
// a different one in each square, so that no thin line or regular pattern is missed throughout.
fn representative(index: vec2<i32>, stride: i32) -> vec2<i32> {
    let h = hash(index + (frame.origin >> vec2(firstTrailingBit(u32(stride)))), 0u);
    return index * stride + (vec2<i32>(vec2(h, h >> 16u)) & vec2(stride - 1));
}

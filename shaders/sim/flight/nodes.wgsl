// The grid on which flyers press on each other: a node to 4×4 cells. The twin describes it.

#import layout/mod
#import sim/flight/constants
#buffer sums: array<Sums>
#buffer nodes: array<Node>

struct Sums {
    // For each face, the weights times the velocities across it, and then the weights.
    faces: array<atomic<i32>, 4>,
    volume: atomic<i32>,
    count: atomic<i32>,
    liquid: atomic<i32>,
    heft: atomic<i32>,
    pressure: atomic<i32>,
    unrest: atomic<i32>,
}

// Each pass writes fields of its own node that it reads of no other.
struct Node {
    // The velocity across each face. `project` puts that after pressure in the upper half of the word, and what the
    // pressure has added in the lower.
    flow: vec2<i32>,
    // A level, and that of the round before. Dispatches of `relax` take turns, and the first is current outside them.
    levels: array<vec2<i32>, 2>,
    // The ease of each face in a byte, and then the fill.
    site: u32,
    // The complement of each toll in a byte, so that zero is a closed way: the left, the right, above and below.
    tolls: u32,
    // The eases of those four faces.
    eases: u32,
    // The shortfall, above eight bits of gain.
    equation: i32,
}

// A level is a pressure, above this bit and a byte of unrest.
const SUPPORTED = 256;
const PRESSURE_SHIFT = 9u;

fn level_of(at: u32) -> i32 {
    return nodes[at].levels[0].x;
}

fn node_index(node: vec2<i32>) -> u32 {
    return u32(node.y + 1) * sizes.nodes_across + u32(node.x);
}

// In a pass over nodes a workgroup takes four tiles, so the list's groups come ALOFT_DEPTH deep.
const NODE_THREADS = 4u * 64u;

fn item_of(group: vec3<u32>, thread: u32) -> u32 {
    return group.x * ITEMS_PER_GROUP + group.y * 4u + thread / 64u;
}

fn node_of_tile(tile: u32, thread: u32) -> vec2<i32> {
    return tile_corner(tile) / NODE + vec2<i32>(vec2(thread, thread / 8u) & vec2(7u));
}

fn bytes_of(word: u32) -> vec4<i32> {
    return vec4<i32>((vec4(word) >> vec4(0u, 8u, 16u, 24u)) & vec4(255u));
}

fn word_of(bytes: vec4<i32>) -> u32 {
    let shifted = vec4<u32>(bytes) << vec4(0u, 8u, 16u, 24u);
    return shifted.x | shifted.y | shifted.z | shifted.w;
}

// A position as a place among the nodes' centres, in 64ths of a node. Half a node more along one axis
// makes it a place among the faces.
fn among_nodes(at: vec2<i32>) -> vec2<i32> {
    return (at + 3 * ONE / 2 + 32) >> vec2(6u);
}

// The four nodes around a place, in row-major order.
fn corners(place: vec2<i32>) -> vec4<u32> {
    return node_index(place >> vec2(6u)) + vec4(0u, 1u, sizes.nodes_across, sizes.nodes_across + 1u);
}

// Their weights, which add up to 4096.
fn weights(place: vec2<i32>) -> vec4<i32> {
    let part = place & vec2(63);
    return vec4(64 - part.x, part.x, 64 - part.x, part.x) * vec4(64 - part.y, 64 - part.y, part.y, part.y);
}

fn nearest(place: vec2<i32>) -> u32 {
    return node_index((place + 32) >> vec2(6u));
}

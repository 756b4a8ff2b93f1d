// What every pool pass knows: which way is up in this round, and how runs and tiles are numbered.

#import layout/mod
#import engine/params
#import storage/grain

// In `parents`, a root holds this and the least key in its set. `forest.wgsl` has the rest.
const ROOT = 1u << 31u;

// Liquids level on even ticks and gases on odd ones, and each has its own lakes.
fn rising() -> bool {
    return (params.number & 1u) != 0u;
}

fn ahead(y: i32) -> i32 {
    return 2 * y - behind(y);
}

fn behind(y: i32) -> i32 {
    return y + select(-1, 1, rising());
}

fn tile_at(x: i32, y: i32) -> u32 {
    return (u32(y) / TILE) * sizes.tiles_across + u32(x) / TILE;
}

fn tile_node(number: u32) -> u32 {
    return sizes.width * sizes.height + u32(rising()) * sizes.tiles + number;
}

// The node of a run that starts here. For gases the world is upside down.
fn node_at(x: i32, y: i32) -> u32 {
    return cell_index(x, select(y, i32(sizes.height) - 1 - y, rising()));
}

// A node's priority, and the reverse. It scatters neighbours, which keeps trees shallow.
fn priority(node: u32) -> u32 {
    return reverseBits(node) >> countLeadingZeros(NODE_MASK);
}

// The cell that rises behind a full top, which keeps the remainder of their heat.
fn spilt_cell(id: u32, payload: Payload) -> Grain {
    return Grain(id, 0u, with_word(payload, HEAT, (payload[HEAT] >> REMAINDER_BITS) << REMAINDER_BITS));
}

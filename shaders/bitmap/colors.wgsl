// The colours that cells have of their own. `src/layout.rs` describes one.

#import bitmap/grain
// One for each cell, which may be anything in air. Then for each material where its texture starts, and its width with its height in the
// upper half, or zeros. Then the textures.
#buffer colors: array<u32>

fn color_at(x: i32, y: i32) -> u32 {
    if COLORED {
        return colors[cell_index(x, y)];
    }
    return 0u;
}

// The colour of a cell of `id` that is made at a place.
fn dye(id: u32, x: i32, y: i32) -> u32 {
    if !TEXTURED {
        return 0u;
    }
    let table = sizes.width * sizes.height + 2u * id;
    let size = vec2(colors[table + 1u] & 0xffffu, colors[table + 1u] >> 16u);
    // Drivers differ on the remainder of a negative number.
    let place = in_plane(x, y);
    let rest = vec2<u32>(max(place, ~place)) % max(size, vec2(1u));
    let at = select(rest, max(size, vec2(1u)) - 1u - rest, place < vec2(0));
    return colors[colors[table] + at.y * size.x + at.x] & when(size.x != 0u);
}

fn dyed(grain: Grain, x: i32, y: i32) -> Grain {
    return Grain(grain.id, grain.heading, grain.sidecar, dye(grain.id, x, y));
}

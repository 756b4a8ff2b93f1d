// The colours that textures give to new cells. `src/layout.rs` describes a colour.

#import storage/flags
#import storage/grain

// For each material where its texture starts, and its width with its height in the upper half, or zeros.
// Then the textures.
fn texture_word(at: u32) -> u32 {
    return atomicLoad(&flags[sizes.textures + at]);
}

// A cell that has just been made at a place, with the colour of its material's texture unless it has one.
fn dyed(grain: Grain, x: i32, y: i32) -> Grain {
    var new_grain = grain;
    if TEXTURED {
        let sides = texture_word(2u * grain.id + 1u);
        let size = max(vec2(sides & 0xffffu, sides >> 16u), vec2(1u));
        // Drivers differ on the remainder of a negative number.
        let place = in_plane(x, y);
        let rest = vec2<u32>(max(place, ~place)) % size;
        let at = select(rest, size - 1u - rest, place < vec2(0));
        let color = texture_word(texture_word(2u * grain.id) + at.y * size.x + at.x);
        new_grain.payload[COLOR] |= color & when(sides != 0u && grain.payload[COLOR] == 0u);
    }
    return new_grain;
}

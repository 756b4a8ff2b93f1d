// The strokes of some edits. The twin says how they are packed.

#import layout/mod
#import engine/params
#import rules/random
#buffer edits: array<u32>

// Whether a brush acts on a cell of `id` under its mask.
fn reaches(brush: u32, id: u32, x: i32, y: i32) -> bool {
    return has(edits[brush + BRUSH_REPLACES + id / 32u], id & 31u) && roll(edits[brush + BRUSH_KEY], x, y, edits[brush + BRUSH_FILL]);
}

fn sets_mass(mode: u32) -> bool {
    return mode == MODE_PAINT_MASS || mode == MODE_SET_MASS;
}

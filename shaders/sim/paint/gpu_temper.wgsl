// The temperature that a brush gives, for the kernels that write cells.

#import rules/thermal
#import sim/paint/gpu_edits
#import storage/heat

// Gives a brush's temperature, if it has one, to a cell of the material `id`.
fn temper(brush: u32, id: u32, x: i32, y: i32) {
    let temperature = edits[brush + BRUSH_TEMPERATURE];
    if temperature != NO_TEMPERATURE && id != 0u {
        let adds = edits[brush + BRUSH_MODE] == MODE_HEAT;
        reheat(x, y, select(heat_at(id, i32(temperature)), warmed(id, load_heat(x, y), i32(temperature)), adds));
    }
}

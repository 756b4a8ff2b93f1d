// The heat that cells hold.

#import layout/write_payload
#import storage/flags

// Gives a cell that is not air another heat, and sets the flags.
fn reheat(x: i32, y: i32, heat: u32) {
    if heat != load_heat(x, y) {
        store_heat(x, y, heat);
        flag_chunk(sizes.visual, x, y);
        stir(x, y);
    }
}

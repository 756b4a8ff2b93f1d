// The layout of `heat_rows`. It has a word for each tile, which is the serial plus one of the last tick in which
// that held a radiant cell. Then come some masks for each block row, and then the new heat of each cell.

#import engine/params
#import layout/mod
#import rules/thermal

// The masks. `heat_scan` finds the first four, which the twin describes.
const UNEVEN_CELLS = 0u;
const RADIANT_CELLS = 1u;
const CLEAR_CELLS = 2u;
const ABSORBING_CELLS = 3u;
// The cells that have a new heat, or are due to change.
const UPDATED_CELLS = 4u;

// Of an unshifted block row in the world.
fn mask_index(x: i32, y: i32, which: u32) -> u32 {
    return sizes.tiles + (u32(y) * sizes.tiles_across + u32(x) / TILE) * HEAT_ROW_WORDS + which;
}

fn new_heat_index(x: i32, y: i32) -> u32 {
    return sizes.tiles * (1u + TILE * HEAT_ROW_WORDS) + cell_index(x, y);
}

// What is to happen to a cell.
struct Change {
    kind: u32,
    // Its own id, if nothing is.
    product: u32,
    // The steps of temperature that it gains.
    latent: i32,
}

fn due(id: u32, heat: u32) -> Change {
    let thermal = thermals[id];
    let held = thermal.own + rise_of(heat);
    if clamp(held, thermal.low, thermal.high) >= thermal.ignites_at {
        return Change(BURNT, thermal.flags >> LIT_AS, 0);
    }
    if held - thermal.high >= max(thermal.latent_above, 1) {
        return Change(HEATED, thermal.above, -thermal.latent_above);
    }
    return Change(COOLED, select(id, thermal.below, thermal.low - held >= max(thermal.latent_below, 1)), thermal.latent_below);
}

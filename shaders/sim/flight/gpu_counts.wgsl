// What the rules of flight enter in the ledger.

#import sim/flight/gpu_ledger

// Keeps the tile of a cell, and those around it, aloft in this tick.
fn make_busy(at: vec2<i32>) {
    let column = u32(at.x) / TILE;
    let word = sizes.busy + u32(at.y) / TILE * sizes.tile_pitch + column / 32u;
    if !has(atomicLoad(&ledger[word]), column & 31u) {
        atomicOr(&ledger[word], 1u << (column & 31u));
    }
}

// A pass that aims calls this once for every block row of its tiles, even if it `struck` no cell there.
fn count_row(at: vec2<i32>, struck: bool, leaving: u32) {
    atomicStore(&ledger[sizes.row_counts + tile_of(at) * TILE + u32(at.y) % TILE], leaving);
    if struck {
        let first = atomicAdd(&ledger[sizes.tile_counts + tile_of(at)], leaving + (1u << STRUCK_BIT)) == 0u;
        atomicAdd(&ledger[sizes.band_counts + u32(at.y) / TILE], leaving + (u32(first) << STRUCK_BIT));
    }
}

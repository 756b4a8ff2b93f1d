// What glows warms the first thing that it sees. Each cell that can be warmed looks in eight directions, so that it
// gathers what it gets and no thread writes to another's cell.

#import engine/cells
#import sim/heat/rows
#buffer heat_rows: array<u32>

// For each cell of the row, its rays' differences of temperature times their eases. `radiate` says which count.
var<private> gains: array<i32, TILE>;

fn row_mask(x: i32, y: i32, which: u32) -> u32 {
    let is_inside = u32(x) < sizes.width && u32(y) < sizes.height;
    return heat_rows[mask_index(x, y, which) & when(is_inside)] & when(is_inside);
}

// One mask of the 32 cells from any cell on.
fn mask_from(x: i32, y: i32, which: u32) -> u32 {
    let shift = u32(x) & 31u;
    let first = x - i32(shift);
    return (row_mask(first, y, which) >> shift) | ((row_mask(first + i32(TILE), y, which) << 1u) << (31u - shift));
}

// Of a cell that is not air.
fn temperature_at(x: i32, y: i32) -> i32 {
    return temperature_of(id_of(x, y), load_heat(x, y));
}

// Fills in `gains` for some cells of a block row, and returns those cells.
fn radiate(x: i32, y: i32) -> u32 {
    let absorbs = row_mask(x, y, ABSORBING_CELLS);
    var reached = 0u;
    for (var i = 0; i < 9 && absorbs != 0u; i++) {
        let way = vec2(i % 3, i / 3) - 1;
        let is_diagonal = all(way != vec2(0));
        var open = absorbs & when(i != 4);
        for (var step = 1; open != 0u; step++) {
            let away = select(step, 3 * step / 2, is_diagonal);
            let to = vec2(x, y) + step * way;
            open &= when(away <= GLOW_RANGE);
            if is_diagonal {
                // A wall whose cells touch at their corners lets nothing through.
                open &= mask_from(to.x - way.x, to.y, CLEAR_CELLS) | mask_from(to.x, to.y - way.y, CLEAR_CELLS);
            }
            // A source that touches the cell conducts instead.
            for (var seen = open & mask_from(to.x, to.y, RADIANT_CELLS) & when(step != 1); seen != 0u; seen &= seen - 1u) {
                let bit = firstTrailingBit(seen);
                let source = temperature_at(to.x + i32(bit), to.y);
                let gap = source - temperature_at(x + i32(bit), y);
                if source >= RADIATES_FROM && gap > 0 {
                    gains[bit] = select(0, gains[bit], has(reached, bit)) + gap * GLOW_EASE * (GLOW_RANGE + 1 - away);
                    reached |= 1u << bit;
                }
            }
            open &= mask_from(to.x, to.y, CLEAR_CELLS);
        }
    }
    return reached;
}

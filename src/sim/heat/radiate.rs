//! What glows warms the first thing that it sees. Each cell that can be warmed looks in eight directions, so that it
//! gathers what it gets and no thread writes to another's cell.

use super::rows::{Around, Masks, Tiles};
use crate::layout::{TILE, ones};
use crate::rules::thermal::RADIATES_FROM;
use crate::storage::Storage;

/// How far radiation goes, in cells. It fades evenly over that distance.
pub const GLOW_RANGE: i32 = 16;
/// The ease of a ray for each cell of range that it has left. At its strongest it is a conductivity of 0.012.
pub const GLOW_EASE: i32 = 3;

#[inline(always)]
fn temperature(storage: &Storage, x: i32, y: i32) -> i32 {
    let id = storage.planes.index.id(&storage.planes.strips, x, y);
    storage.rules.thermal(id).temperature(storage.planes.heat(x, y))
}

/// What the cells of a tile can see.
pub struct View<'a> {
    clear: Around,
    radiant: Around,
    absorbs: &'a Masks,
}

impl<'a> View<'a> {
    #[inline(always)]
    pub fn new(tiles: &'a Tiles, place: [u32; 2]) -> Option<Self> {
        let absorbs = &tiles.get(place[0] as i32, place[1] as i32)?.absorbs;
        Some(Self {
            clear: tiles.around(place, |tile| &tile.clear),
            radiant: tiles.around(place, |tile| &tile.radiant),
            absorbs,
        })
    }
}

/// Adds to `gains`, for each cell of one `row` of a tile, its rays' differences of temperature times their eases.
/// Returns the cells that have any.
#[inline(always)]
pub fn radiate(
    storage: &Storage,
    view: &View,
    [x, top]: [i32; 2],
    row: i32,
    gains: &mut [i32; TILE as usize],
) -> u32 {
    let clear = |x, y| view.clear.at(x, row + y);
    // A ray that starts along a diagonal needs a clear side too.
    let absorbs =
        view.absorbs[row as usize] & (clear(-1, 0) | clear(1, 0) | clear(0, -1) | clear(0, 1));
    if absorbs == 0 || !view.radiant.any(row, GLOW_RANGE) {
        return 0;
    }
    let mut warmed = 0;
    for [across, down] in [[-1, -1], [0, -1], [1, -1], [-1, 0], [1, 0], [-1, 1], [0, 1], [1, 1]] {
        let is_diagonal = across != 0 && down != 0;
        let mut open = absorbs;
        for step in 1.. {
            let distance = if is_diagonal { 3 * step / 2 } else { step };
            if open == 0 || distance > GLOW_RANGE {
                break;
            }
            let [dx, dy] = [step * across, step * down];
            if is_diagonal {
                // A wall whose cells touch at their corners lets nothing through.
                open &= clear(dx - across, dy) | clear(dx, dy - down);
            }
            // A source that touches the cell conducts instead.
            let seen = if step == 1 { 0 } else { view.radiant.at(dx, row + dy) };
            for bit in ones(open & seen) {
                let (x, y) = (x + bit as i32, top + row);
                let source = temperature(storage, x + dx, y + dy);
                let gap = source - temperature(storage, x, y);
                if source >= RADIATES_FROM && gap > 0 {
                    gains[bit as usize] += gap * GLOW_EASE * (GLOW_RANGE + 1 - distance);
                    warmed |= 1 << bit;
                }
            }
            open &= clear(dx, dy);
        }
    }
    warmed
}

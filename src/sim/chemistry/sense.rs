//! Finds what is near the cells whose reactions ask for that. `react` cannot look beyond its block, where other
//! threads are changing cells, so the first phase leaves the facts in each cell's `NEARBY`. The second runs after
//! `react`, and clears them.

use crate::engine::blocks::Band;
use crate::engine::cells::busy_lanes;
use crate::layout::payload::SIDECAR;
use crate::layout::{ACTED, NEARBY, TILE, ones};
use crate::rules::traits::{alike, to_the_right};
use crate::rules::word::Word;
use crate::storage::planes::Index;

pub fn sense<W: Word>(w: W, band: &mut Band, x: i32, top: i32) {
    w.vectorized(
        #[inline(always)]
        || {
            let (index, strips, is) =
                (Index::new(band.index.layout), band.all_strips, &band.rules.is);
            for y in top..(top + TILE as i32).min(index.layout.height as i32) {
                let (above, at, below) =
                    (index.strip(x, y - 1), index.strip(x, y), index.strip(x, y + 1));
                let (ids, acted) = (index.ids(w, strips, at), index.read(w, strips, at, ACTED));
                let senses = is.senses.of(&ids);
                if !(senses | acted).any() {
                    continue;
                }
                // A cell amid its own kind has no partner. What has acted may have been one in the first phase.
                let sideways = alike(&ids, &to_the_right(&ids)) & !(acted | acted >> 1);
                let mut amid = sideways & sideways << 1 & w.splat(u32::MAX >> 1);
                for row in [above, below] {
                    amid = amid
                        & alike(&ids, &index.ids(w, strips, row))
                        & !index.read(w, strips, row, ACTED);
                }
                let wanted = senses & (!amid | is.reacts_alone.of(&ids));
                let cells = if band.params.phase == 0 { wanted } else { wanted | acted };
                for (x, cells) in busy_lanes(cells & band.inside(w, x, y), x) {
                    ones(cells).for_each(|bit| sense_cell(band, x + bit as i32, y));
                }
            }
        },
    )
}

#[inline(never)]
fn sense_cell(band: &mut Band, x: i32, y: i32) {
    let index = Index::new(band.index.layout);
    let id = |[x, y]: [i32; 2]| index.id(band.all_strips, x, y);
    let mut facts = 0;
    if band.params.phase == 0 {
        let (own, layout) = (id([x, y]), index.layout);
        let around = [0, 1, 2, 3, 5, 6, 7, 8].map(|i| [x + i % 3 - 1, y + i / 3 - 1]);
        let is_inside =
            |&[x, y]: &[i32; 2]| (x as u32) < layout.width && (y as u32) < layout.height;
        for other in around.into_iter().filter(is_inside) {
            facts |= band.rules.outcomes.first(own, id(other)).sensed;
        }
    }
    let sidecar = &mut band.payloads[SIDECAR][band.index.cell(x, y)];
    *sidecar = NEARBY.with(*sidecar, facts);
}

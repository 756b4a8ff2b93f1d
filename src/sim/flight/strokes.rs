//! Applies strokes to what the flyers' records hold, once the grid has had them.

use super::constants::{SHOWN, SPENT};
use super::flyers::{Flight, pick, sift};
use crate::MaterialId;
use crate::base::cell::Turnover;
use crate::layout::{MASS, TILE};
use crate::rules::TRACKED;
use crate::sim::paint::stroke::{Mode, Stroke};
use crate::storage::Storage;
use crate::storage::grain::{FLYING, Grain};

impl Flight {
    /// `strokes` are those of one edit.
    pub(crate) fn apply_strokes(
        &mut self,
        storage: &Storage,
        strokes: &[Stroke],
        turnover: &mut Turnover,
    ) {
        let mut sorted: Vec<&Stroke> = strokes.iter().collect();
        sorted.sort_by_key(|stroke| [stroke.tile[1], stroke.tile[0]]);
        let (rules, rows) = (&storage.rules, storage.planes.rows());
        for strokes in sorted.chunk_by(|a, b| a.tile[1] == b.tile[1]) {
            let row = strokes[0].tile[1] as usize;
            let (band, columns) =
                (&mut self.bands[row], strokes[0].tile[0]..=strokes[strokes.len() - 1].tile[0]);
            let near = pick(band, |flyer| columns.contains(&(flyer.place()[0] as u32 / TILE)));
            sift(band, row, near, |flyer| {
                let [x, y] = flyer.place();
                let first = strokes.partition_point(|stroke| stroke.tile[0] < x as u32 / TILE);
                for stroke in strokes[first..].iter().take_while(|s| s.tile[0] == x as u32 / TILE) {
                    if flyer.is(SHOWN) && rows.grain(x, y).heading != FLYING {
                        // The stroke has overwritten the shown cell, so the cell that it covered needs a place.
                        flyer.set(SHOWN, false);
                        flyer.set(SPENT, true);
                    }
                    let (brush, old) = (&stroke.brush, flyer.cell());
                    if old.material == MaterialId::AIR
                        || !(brush.mode == Mode::Paint || brush.mode.sets_mass())
                        || stroke.rows[y as usize % TILE as usize] >> (x as u32 % TILE) & 1 == 0
                        || !brush.replaces.contains(old.material)
                        || !brush.reaches(x, y)
                    {
                        continue;
                    }
                    if brush.mode != Mode::SetMass && brush.material != old.material {
                        turnover.removed.add(old.material, 1, old.mass);
                        flyer.hold(Grain::default());
                    } else if brush.mode != Mode::Paint && rules.entry(flyer.id.into()).is(TRACKED)
                    {
                        turnover.refill(old.material, old.mass.0.into(), brush.mass.0.into());
                        flyer.payload = MASS.write(flyer.payload, brush.mass.0.into());
                    }
                }
            });
        }
    }
}

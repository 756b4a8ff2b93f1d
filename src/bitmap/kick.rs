//! Gives the cells that are in flight already the throws of their places.

use super::Bitmap;
use super::throw::Struck;
use crate::layout::TILE;
use crate::rules::FLIES;
use crate::rules::flight::{SHOWN, SPENT, THROWN_UNREST};

impl Bitmap {
    /// `struck` is in row-major order.
    pub(crate) fn kick(&mut self, struck: &[Struck]) {
        for tiles in struck.chunk_by(|a, b| a.tile[1] == b.tile[1]) {
            for flyer in &mut self.flight.bands[tiles[0].tile[1] as usize] {
                let [x, y] = flyer.place();
                let found = tiles.binary_search_by_key(&(x as u32 / TILE), |one| one.tile[0]);
                let throw = found.map(|index| tiles[index].at(x, y)).unwrap_or_default();
                let flies = flyer.is(SHOWN) || self.rules.entry(flyer.id.into()).is(FLIES);
                if !throw.is_none() && flies && !flyer.is_held() {
                    (flyer.velocity, flyer.waited) = (throw.velocity(), 0);
                    flyer.unrest = flyer.unrest.max(THROWN_UNREST as u8);
                    flyer.set(SPENT, false);
                }
            }
        }
    }
}

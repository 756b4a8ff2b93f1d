//! Joins a flood to the thin tongue that runs downhill ahead of it.
//! The twin of `shaders/pool_flood.wgsl`.
//!
//! A sheet one cell deep on a slope touches itself only at corners, in *steps*. Joined there, it is
//! fed right to its tip, and a flood advances as a wedge instead of a wall. But a river joined that
//! way would empty its lake in gulps, so steps count only in a lake that has one under a deep head.

use super::Pools;
use crate::layout::ones;
use crate::rules::pools::{FLOOD_HEAD, NO_SURFACE};
use crate::{Bitmap, MaterialId};

/// A member of the bed, and a member of the same material diagonally ahead of it.
pub type Step = [(i32, i32); 2];

impl Pools {
    /// Lists the steps down from a tile's row, and puts their tiles in one lake.
    pub(super) fn find_steps(&mut self, bitmap: &Bitmap, tile_x: i32, y: i32) {
        let (row, lower_y) = (self.row(tile_x, y), self.ahead(y));
        if row.bed == 0 || lower_y as u32 >= self.layout.height {
            return;
        }
        // What lies in the next tile is left to `is_step`.
        let lower = self.row(tile_x, lower_y).members;
        let left = !(row.members << 1) & (lower << 1 | 1);
        let right = !(row.members >> 1) & (lower >> 1 | 1 << 31);
        for (side, brinks) in [(-1, left), (1, right)] {
            for x in ones(row.bed & brinks).map(|bit| tile_x + bit as i32) {
                let step = [(x, y), (x + side, lower_y)];
                if self.is_step(bitmap, step) {
                    self.join_tiles(step);
                    self.steps.push(step);
                }
            }
        }
    }

    fn is_step(&self, bitmap: &Bitmap, [upper, (x, y)]: Step) -> bool {
        let own = bitmap.material(upper);
        let between = bitmap.material((x, upper.1));
        bitmap.material((x, y)) == own
            && self.is_member(x, y)
            && (between == MaterialId::AIR || (between == own && !self.is_member(x, upper.1)))
    }

    /// Finds the lakes that are in flood.
    pub(super) fn gauge(&mut self) {
        self.flooded.clear();
        for [(x, y), _] in self.steps.clone() {
            // Keys count down from the top, so a root is its pool's highest surface.
            let run = self.run_of(x, y);
            let root = self.forest.find(run);
            let width = self.layout.width;
            if root & NO_SURFACE == 0 && run / width >= root / width + FLOOD_HEAD {
                let lake = self.find_lake(x, y);
                self.flooded.insert(lake);
            }
        }
    }

    /// Joins the steps of those lakes.
    pub(super) fn flood(&mut self) {
        for step @ [(x, y), _] in std::mem::take(&mut self.steps) {
            let lake = self.find_lake(x, y);
            if self.flooded.contains(&lake) {
                self.join_runs(step);
            }
        }
    }

    fn find_lake(&mut self, x: i32, y: i32) -> u32 {
        self.forest.find(self.tile_node(self.tile_at(x, y)))
    }
}

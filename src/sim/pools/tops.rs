//! The ends of the pools' columns.

use super::Pools;
use super::records::GIVE;
use crate::CellPos;
use crate::layout::payload::SIDECAR;
use crate::layout::{FULL, MASS, ones};
use crate::storage::Storage;

#[derive(Clone, Copy)]
pub struct Top {
    pub at: CellPos,
    pub index: u32,
    pub record: usize,
    pub mass: u32,
    /// The height of the column's end above the world's floor, in steps of mass.
    pub level: u32,
    pub free: bool,
    pub lidded: bool,
    pub side: usize,
    pub bid: u32,
}

impl Top {
    /// Whether this top is part of the surface, which means that it could hold more.
    pub fn surface(&self) -> bool {
        self.free || self.mass < FULL
    }

    pub fn owner_key(&self) -> u32 {
        self.bid.ilog2() << 28 | self.index
    }
}

impl Pools {
    pub fn find_tops(&mut self, storage: &Storage) {
        let mut tops = std::mem::take(&mut self.tops);
        tops.clear();
        for &(x, tile_top) in &self.listed {
            for (y, row) in self.rows_with_tops(x, tile_top).map(|y| (y, self.row(x, y))) {
                for bit in ones(row.tops) {
                    let Some(record) = self.record_of(self.run_of(x + bit as i32, y)) else {
                        continue;
                    };
                    let at = CellPos::new(x + bit as i32, y);
                    let mass = MASS
                        .of(storage.planes.payloads[SIDECAR][storage.planes.index.cell(at.x, y)]);
                    let height =
                        if self.rising { y as u32 } else { self.layout.height - 1 - y as u32 };
                    let index = self.cell_index(at.x, y);
                    let level = height * FULL + mass;
                    let [free, lidded] = [row.free, row.lidded].map(|mask| mask >> bit & 1 != 0);
                    tops.push(Top {
                        at,
                        index,
                        record,
                        mass,
                        level,
                        free,
                        lidded,
                        side: GIVE,
                        bid: 0,
                    });
                }
            }
        }
        self.tops = tops;
    }
}

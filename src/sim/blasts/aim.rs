//! Works out what an edit throws. It changes no cell, so a blast sees the world as it was.

use crate::MaterialId;
use crate::layout::{TILE, ones};
use crate::rules::{FLIES, STATIC};
use crate::sim::bodies::Surroundings;
use crate::sim::flight::throw::TileThrows;
use crate::sim::paint::stroke::{Force, Mode, Stroke};

impl Surroundings<'_> {
    pub(crate) fn aim(&self, stroke: &Stroke) -> Option<TileThrows> {
        let ([left, top], brush) = (stroke.tile.map(|tile| (tile * TILE) as i32), &stroke.brush);
        let (mut struck, rows) = (None, self.storage.planes.rows());
        let (moved, open) = match brush.force? {
            Force::Blast(blast) => (FLIES | STATIC, self.open_side(blast)),
            Force::Throw(_) => (FLIES, [0, 0]),
        };
        for (y, cells) in (top..).zip(stroke.rows) {
            for x in ones(cells).map(|bit| left + bit as i32) {
                let old = rows.id(x, y);
                let id = if brush.mode == Mode::Force { old } else { brush.material.0.into() };
                if !brush.replaces.contains(MaterialId(old as u8))
                    || !self.storage.rules.entry(id).is(moved)
                    || !brush.reaches(x, y)
                {
                    continue;
                }
                match brush.force? {
                    Force::Throw(throw) => TileThrows::add(&mut struck, x, y, throw),
                    Force::Blast(blast) => {
                        self.shove_body(blast, [x, y], brush.key);
                        if self.exposed(blast, [x, y], false) {
                            let throw = self.blast_throw(blast, open, [x, y], brush.key, 1);
                            TileThrows::add(&mut struck, x, y, throw);
                        }
                    }
                }
            }
        }
        struck
    }
}

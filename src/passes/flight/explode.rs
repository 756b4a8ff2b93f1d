//! Works out what this tick's explosions throw. Each tile has at most one, which `burn` chose.

use crate::Bitmap;
use crate::bitmap::blast::Blast;
use crate::bitmap::throw::Struck;
use crate::layout::TILE;
use crate::rules::{EXPLODES, FLIES, Params, Rules, STATIC};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Mutex, PoisonError};

/// The greatest fuse of each tile, by its row and column.
#[derive(Default)]
pub struct Fuses(Mutex<BTreeMap<[u32; 2], u32>>);

impl Fuses {
    /// Notes that a cell of `id` was lit and became `fire`. The widest explosion in a tile wins, and
    /// of equals one at random.
    pub fn light(&self, rules: &Rules, key: u32, [x, y]: [u32; 2], id: u32, fire: u32) {
        let place = (y % TILE * TILE + x % TILE) ^ key & 1023;
        let fuse = rules.entry(id).radius << 26 | place << 16 | id << 8 | fire;
        let mut fuses = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let best = fuses.entry([y / TILE, x / TILE]).or_default();
        *best = fuse.max(*best);
    }
}

pub fn explode(fuses: &mut Fuses, bitmap: &Bitmap, params: Params) -> Vec<Struck> {
    let fuses = std::mem::take(fuses).0.into_inner().unwrap_or_else(PoisonError::into_inner);
    let around = |[row, column]: [u32; 2]| {
        (0..9).map(move |near| {
            [
                row.wrapping_add(near / 3).wrapping_sub(1),
                column.wrapping_add(near % 3).wrapping_sub(1),
            ]
        })
    };
    let (layout, rows) = (bitmap.layout(), bitmap.planes.rows());
    let tiles: BTreeSet<_> = fuses.keys().copied().flat_map(around).collect();
    let tile = |[row, column]: [u32; 2]| {
        let blasts = around([row, column]).filter_map(|tile| {
            let fuse = *fuses.get(&tile)?;
            let (place, entry) =
                ((fuse >> 16 ^ params.key) & 1023, bitmap.rules.entry(fuse >> 8 & 255));
            let center =
                [tile[1] * TILE + place % TILE, tile[0] * TILE + place / TILE].map(|v| v as i32);
            let blast = Blast { center, radius: entry.radius as i32, power: entry.power };
            Some((blast, bitmap.open_side(blast), fuse & 255))
        });
        let (blasts, mut struck): (Vec<_>, _) = (blasts.collect(), None);
        for at in layout.tile_rect(column, row).cells() {
            if !bitmap.rules.entry(rows.id(at.x, at.y)).is(FLIES | STATIC | EXPLODES) {
                continue;
            }
            // The nearest that holds it.
            let squared =
                |blast: Blast| (at.x - blast.center[0]).pow(2) + (at.y - blast.center[1]).pow(2);
            let holding =
                blasts.iter().filter(|&&(blast, ..)| squared(blast) <= blast.radius.pow(2));
            if let Some(&(blast, open, fire)) = holding.min_by_key(|&&(blast, ..)| squared(blast)) {
                bitmap.shove_body(blast, [at.x, at.y], params.key);
                if bitmap.exposed(blast, [at.x, at.y], false) {
                    let throw = bitmap.blast_throw(blast, open, [at.x, at.y], params.key, fire);
                    Struck::add(&mut struck, at.x, at.y, throw);
                }
            }
        }
        struck
    };
    let inside =
        |&[row, column]: &[u32; 2]| row < layout.tiles_down && column < layout.tiles_across;
    tiles.into_iter().filter(inside).filter_map(tile).collect()
}

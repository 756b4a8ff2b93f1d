//! Works out what this tick's explosions throw. Each tile has at most one, which `burn` chose.

use super::report::Record;
use crate::engine::handoff::Fuses;
use crate::engine::params::Params;
use crate::layout::TILE;
use crate::rules::{EXPLODES, FLIES, STATIC};
use crate::sim::bodies::Surroundings;
use crate::sim::flight::throw::TileThrows;
use crate::sim::paint::stroke::Blast;
use std::collections::BTreeSet;
use std::sync::PoisonError;

pub fn explode(
    fuses: &mut Fuses,
    surroundings: Surroundings,
    params: Params,
    report: &mut Vec<Record>,
) -> Vec<TileThrows> {
    let storage = surroundings.storage;
    let fuses = std::mem::take(fuses).0.into_inner().unwrap_or_else(PoisonError::into_inner);
    let around = |[row, column]: [u32; 2]| {
        (0..9).map(move |near| {
            [
                row.wrapping_add(near / 3).wrapping_sub(1),
                column.wrapping_add(near % 3).wrapping_sub(1),
            ]
        })
    };
    let (layout, rows) = (storage.layout(), storage.planes.rows());
    let tiles: BTreeSet<_> = fuses.keys().copied().flat_map(around).collect();
    let explosion = |fuse: u32| storage.rules.entry(fuse >> 8 & 255).explosion;
    let blast_of = |[row, column]: [u32; 2], fuse: u32| {
        let place = (fuse >> 16 ^ params.key) & 1023;
        let center = [column * TILE + place % TILE, row * TILE + place / TILE].map(|v| v as i32);
        Blast { center, radius: (explosion(fuse) >> 8) as i32, power: explosion(fuse) & 255 }
    };
    report.extend(fuses.iter().map(|(&tile, &fuse)| {
        let [x, y] = blast_of(tile, fuse).center;
        [params.number, (x | y << 16) as u32, explosion(fuse) << 8 | fuse >> 8 & 255]
    }));
    let tile = |[row, column]: [u32; 2]| {
        let blasts = around([row, column]).filter_map(|tile| {
            let fuse = *fuses.get(&tile)?;
            let blast = blast_of(tile, fuse);
            Some((blast, surroundings.open_side(blast), fuse & 255))
        });
        let (blasts, mut struck): (Vec<_>, _) = (blasts.collect(), None);
        for at in layout.tile_rect(column, row).cells() {
            if !storage.rules.entry(rows.id(at.x, at.y)).is(FLIES | STATIC | EXPLODES) {
                continue;
            }
            // Of the blasts whose radius takes in the cell, the nearest throws it.
            let squared =
                |blast: Blast| (at.x - blast.center[0]).pow(2) + (at.y - blast.center[1]).pow(2);
            let holding =
                blasts.iter().filter(|&&(blast, ..)| squared(blast) <= blast.radius.pow(2));
            if let Some(&(blast, open, fire)) = holding.min_by_key(|&&(blast, ..)| squared(blast)) {
                surroundings.shove_body(blast, [at.x, at.y], params.key);
                if surroundings.exposed(blast, [at.x, at.y], false) {
                    let throw =
                        surroundings.blast_throw(blast, open, [at.x, at.y], params.key, fire);
                    TileThrows::add(&mut struck, at.x, at.y, throw);
                }
            }
        }
        struck
    };
    let inside =
        |&[row, column]: &[u32; 2]| row < layout.tiles_down && column < layout.tiles_across;
    tiles.into_iter().filter(inside).filter_map(tile).collect()
}

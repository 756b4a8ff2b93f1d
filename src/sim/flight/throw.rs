//! What an edit, an explosion or inertia asks of each cell that it throws.

use super::flyers::{Flyer, pick};
use crate::layout::payload::{COLOR, HEAT, Payload, SIDECAR};
use crate::layout::{TILE, ones};
use crate::rules::{EXPLODES, FLIES, Rules, SAME_FIRE, STATIC};
use crate::sim::paint::stroke::Throw;
use crate::storage::grain::{FLYING, Grain};

/// What cells are thrown by.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    /// A push, a blast, or a paint with a velocity.
    Edit,
    /// A blast that also burns the explosives that it reaches.
    Explosion,
    /// Unrest lifts the cell in the middle of a tick, when flyers are out of the grid.
    Inertia,
    /// A body is about to take the cell's place, whatever its material.
    Body,
}

/// The throws of one tile's cells.
pub struct TileThrows {
    pub tile: [u32; 2],
    /// For each row, a mask of the cells that have a throw.
    rows: [u32; TILE as usize],
    throws: Box<[[Throw; TILE as usize]; TILE as usize]>,
}

impl TileThrows {
    /// Records a throw for a cell, in a tile that is made if this is its first.
    pub fn add(struck: &mut Option<Self>, x: i32, y: i32, throw: Throw) {
        let tile = [x, y].map(|along| along as u32 / TILE);
        let struck =
            struck.get_or_insert_with(|| Self { tile, rows: [0; _], throws: Box::default() });
        struck.rows[y as usize % TILE as usize] |= 1 << (x & 31);
        struck.throws[y as usize % TILE as usize][x as usize % TILE as usize] = throw;
    }

    /// Groups tiles, which must be in row-major order, by their row.
    pub fn rows(all: &[Self]) -> impl Iterator<Item = (usize, &[Self])> {
        all.chunk_by(|a, b| a.tile[1] == b.tile[1]).map(|row| (row[0].tile[1] as usize, row))
    }

    /// The slots of the flyers of a band that have a throw in one of the groups that `rows` yields.
    pub fn reached(row: &[Self], band: &[Flyer]) -> Vec<u32> {
        // The last entry stands for every tile beyond the struck ones.
        let last = row.last().map_or(0, |one| one.tile[0] as usize + 1);
        let mut masks = vec![&[0; TILE as usize]; last + 1];
        row.iter().for_each(|one| masks[one.tile[0] as usize] = &one.rows);
        pick(band, |flyer| {
            let [x, y] = flyer.place().map(|along| along as usize);
            masks[(x / TILE as usize).min(last)][y % TILE as usize] >> (x % TILE as usize) & 1 != 0
        })
    }

    /// Looks up a cell's throw in one of the groups that `rows` yields.
    pub fn find(row: &[Self], at: [i32; 2]) -> Throw {
        let found = row.binary_search_by_key(&(at[0] as u32 / TILE), |one| one.tile[0]);
        let [x, y] = at.map(|along| along as usize % TILE as usize);
        found.map(|index| row[index].throws[y][x]).unwrap_or_default()
    }

    /// The cells that have a throw, in row-major order.
    pub fn cells(&self) -> impl Iterator<Item = (i32, i32, Throw)> {
        let [left, top] = self.tile.map(|tile| (tile * TILE) as i32);
        (top..).zip(self.rows).zip(self.throws.iter()).flat_map(move |((y, cells), throws)| {
            ones(cells).map(move |bit| (left + bit as i32, y, throws[bit as usize]))
        })
    }
}

/// What is left of a cell once a throw has reached it. Its place is in the plane.
pub fn shattered(
    rules: &Rules,
    cause: Cause,
    old: Grain,
    throw: Throw,
    key: u32,
    [x, y]: [i32; 2],
) -> Grain {
    let entry = rules.entry(old.id);
    if cause == Cause::Explosion && entry.is(EXPLODES) && old.heading != FLYING {
        let id = if entry.burns_as == SAME_FIRE { throw.note() } else { entry.burns_as };
        return if id == old.id { old } else { old.changed(rules, id, key, [x, y]) };
    }
    if !entry.is(STATIC) {
        return old;
    }
    // Debris has the colour that it was dug from.
    let mut payload = if entry.debris == 0 { Payload::default() } else { old.payload };
    (payload[SIDECAR], payload[HEAT]) = (0, old.heat_as(rules, entry.debris).0);
    if payload[COLOR] == 0 {
        payload[COLOR] = rules.dye(entry.debris, x, y);
    }
    Grain { id: entry.debris, heading: 0, payload }
}

/// Whether a cell can take off.
pub fn can_leave(rules: &Rules, grain: Grain) -> bool {
    rules.entry(grain.id).is(FLIES) && grain.heading != FLYING
}

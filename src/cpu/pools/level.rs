//! Moves the ends of each pool's columns toward its mean level.
//! The twin of `shaders/pool_level.wgsl`.
//!
//! Columns above the mean bid to give, and the others to take. The side with the lesser total moves
//! its whole bids; the other side's are scaled down, rounded at random, and summed. That sum falls a
//! little short, and one large bidder on the lesser side, the owner, moves that much less. In the
//! rare round when it cannot, nothing moves. So what is given equals what is taken, using only sums
//! and maxima, which no order of threads can change.

use super::Pools;
use crate::layout::{FULL, mass_of, ones};
use crate::rules::pools::{
    DEAD_BAND, LEAST_RISE, MAX_SURFACE, MAX_TOTAL, NODE_MASK, SEATED, SHARE_MARGIN,
};
use crate::rules::{Tick, random};
use crate::{Bitmap, Cell, CellPos, Mass};

const GIVE: usize = 0;
const TAKE: usize = 1;

/// One pool's sums.
#[derive(Clone, Copy, Default)]
pub struct Record {
    /// Of its surface cells: how many, their levels summed, the highest and the lowest.
    count: u32,
    levels: u64,
    highest: u32,
    lowest: Option<u32>,
    uneven: bool,
    /// For givers and takers: what they bid in all, and the key of a large bidder.
    total: [u64; 2],
    owner: [u32; 2],
    /// What the side with the greater total moves, once scaled down.
    shared: u32,
}

/// The end of a column.
#[derive(Clone, Copy)]
pub struct Top {
    at: CellPos,
    index: u32,
    record: usize,
    mass: u32,
    /// Steps of mass from the world's floor.
    level: u32,
    free: bool,
    lidded: bool,
    side: usize,
    bid: u32,
}

impl Top {
    /// Whether it could hold more.
    fn surface(&self) -> bool {
        self.free || self.mass < FULL
    }

    fn owner_key(&self) -> u32 {
        self.bid.ilog2() << 28 | self.index
    }
}

impl Record {
    /// The side that moves its whole bids, if the pool moves at all.
    fn whole_side(&self) -> Option<usize> {
        let moves =
            self.uneven && self.total.iter().all(|total| (1..=MAX_TOTAL.into()).contains(total));
        moves.then_some(if self.total[GIVE] <= self.total[TAKE] { GIVE } else { TAKE })
    }

    /// An amount that the owner's bid is known to reach.
    fn slack(&self, whole_side: usize) -> u32 {
        1 << (self.owner[whole_side] >> 28)
    }

    fn scaled(&self, top: &Top, tick: Tick) -> u32 {
        let (whole_side, greater) = (1 - top.side, self.total[top.side]);
        let aim =
            self.total[whole_side] - u64::from((self.slack(whole_side) / 2).min(SHARE_MARGIN));
        let dither =
            u64::from(random::hash(tick.shuffle ^ random::LEVEL, top.at.x, top.at.y)) % greater;
        ((u64::from(top.bid) * aim + dither) / greater) as u32
    }
}

/// The most that a column `gap` below the mean takes in a round: the square of its share of the
/// `deepest` gap, in 64ths. If all rose alike, a flood would fill in behind its front and stand as a wall.
fn rise(gap: u32, deepest: u32) -> u32 {
    const { assert!(64 * 64 == FULL) };
    gap.div_ceil(deepest.div_ceil(64)).pow(2).max(LEAST_RISE)
}

impl Pools {
    pub(super) fn measure(&mut self, bitmap: &Bitmap) {
        let mut tops = std::mem::take(&mut self.tops);
        tops.clear();
        for &(x, tile_top) in &self.listed {
            for (y, row) in self.rows_from(tile_top).map(|y| (y, self.row(x, y))) {
                for bit in ones(row.tops) {
                    let parent = self.forest.parent(self.run_of(x + bit as i32, y));
                    let seat =
                        if parent & SEATED != 0 { parent } else { self.forest.parent(parent) };
                    if seat & SEATED == 0 {
                        continue;
                    }
                    let at = CellPos::new(x + bit as i32, y);
                    let mass =
                        mass_of(bitmap.planes.sidecars[bitmap.planes.index.sidecar(at.x, y)]);
                    let height =
                        if self.rising { y as u32 } else { self.layout.height - 1 - y as u32 };
                    let (index, record) = (self.cell_index(at.x, y), (seat & NODE_MASK) as usize);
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
        for top in tops.iter().filter(|top| top.surface()) {
            let record = &mut self.records[top.record];
            record.count += 1;
            record.levels += u64::from(top.level);
            record.highest = record.highest.max(top.level);
            record.lowest = Some(top.level.min(record.lowest.unwrap_or(u32::MAX)));
        }
        self.tops = tops;
    }

    pub(super) fn bid(&mut self) {
        self.tops.retain_mut(|top| {
            let record = &mut self.records[top.record];
            if !(1..=MAX_SURFACE).contains(&record.count) {
                return false;
            }
            let mean = (record.levels / u64::from(record.count)) as u32;
            // A full cell that cannot rise gives only if it is the highest, or holes would open under
            // every sunken rock. Takers aim one step over, so that both sides always have a bidder.
            (top.side, top.bid) =
                if top.level > mean && (top.surface() || top.level >= record.highest) {
                    (GIVE, (top.level - mean).min(top.mass))
                } else if top.level <= mean && top.surface() {
                    let [gap, deepest] =
                        [top.level, record.lowest.unwrap_or(0)].map(|level| mean + 1 - level);
                    let room = if top.free { FULL } else { FULL - top.mass };
                    (TAKE, gap.min(room).min(rise(gap, deepest)))
                } else {
                    return false;
                };
            record.total[top.side] += u64::from(top.bid);
            record.owner[top.side] = record.owner[top.side].max(top.owner_key());
            record.uneven |= top.level.abs_diff(mean) > DEAD_BAND;
            true
        });
    }

    pub(super) fn share(&mut self, bitmap: &Bitmap, tick: Tick) {
        for top in &self.tops {
            let record = &mut self.records[top.record];
            match record.whole_side() {
                Some(side) if side != top.side => record.shared += record.scaled(top, tick),
                // It stays awake even if this round comes to nothing.
                Some(side) if record.owner[side] == top.owner_key() => {
                    bitmap.flags.stir(top.at.x, top.at.y)
                }
                _ => {}
            }
        }
    }

    pub(super) fn level(&mut self, bitmap: &mut Bitmap, tick: Tick) {
        for i in 0..self.tops.len() {
            let top = &self.tops[i];
            let record = &self.records[top.record];
            let Some(whole_side) = record.whole_side() else { continue };
            let shortfall = (record.total[whole_side] as u32).checked_sub(record.shared);
            let Some(shortfall) = shortfall.filter(|&short| short <= record.slack(whole_side))
            else {
                continue;
            };
            let amount = if top.side != whole_side {
                record.scaled(top, tick)
            } else if record.owner[whole_side] == top.owner_key() {
                top.bid - shortfall
            } else {
                top.bid
            };
            if amount != 0 {
                self.transfer(bitmap, *top, amount);
            }
        }
    }

    fn transfer(&mut self, bitmap: &mut Bitmap, top: Top, amount: u32) {
        let old = bitmap.planes.cell(top.at);
        let holding = |mass: u32| Cell { mass: Mass(mass as u16), ..old };
        let total = if top.side == TAKE { top.mass + amount } else { top.mass - amount };
        if top.side == GIVE || total <= FULL {
            return put(bitmap, top.at, if total == 0 { Cell::default() } else { holding(total) });
        }
        put(bitmap, top.at, holding(FULL));
        let spilt = Cell { flow_source: None, ..holding(total - FULL) };
        if top.lidded {
            self.lifts.push((top.at, spilt));
        } else {
            put(bitmap, CellPos::new(top.at.x, self.behind(top.at.y)), spilt);
        }
    }
}

/// Replaces a cell, and sets the flags.
pub(super) fn put(bitmap: &mut Bitmap, at: CellPos, cell: Cell) {
    bitmap.planes.put_cell(at, cell);
    bitmap.flags.repaint(at.x, at.y, 1);
    bitmap.flags.stir(at.x, at.y);
}

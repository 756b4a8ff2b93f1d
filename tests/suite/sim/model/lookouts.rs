//! How a fluid learns of a drop beyond its block.
//!
//! Lookouts stand between columns, every 16 cells. Each sees 16 cells, and takes the next lookout's
//! word for the rest. They lag behind the cells, and that lag decides when a fluid turns back.

use super::grid::{Grid, HALF, Pos, SIDES, Way};
use super::material::{Channel, Movement};
use std::collections::{BTreeMap, HashSet};

/// It stands at the left edge of column `x`, and watches one side for one channel.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Lookout {
    pub x: i32,
    pub y: i32,
    pub side: Way,
    pub channel: Channel,
}

impl Lookout {
    fn cells(self) -> impl Iterator<Item = Pos> {
        let x = if self.side == Way::Left { self.x - 1 } else { self.x };
        Pos { x, y: self.y }.onward(self.side).take(HALF as usize)
    }

    fn sees_only_shelf(self, grid: &Grid) -> bool {
        self.cells().all(|at| is_shelf(grid, at, self.channel))
    }
}

/// Whether a fluid could pass through a cell without falling out of its row.
fn is_shelf(grid: &Grid, at: Pos, channel: Channel) -> bool {
    channel.enters(grid.material(at)) && !channel.enters(grid.material(at + channel.way))
}

/// Where the next lookout to one side stands.
fn next(x: i32, side: Way) -> i32 {
    if side == Way::Left { x - HALF } else { x + HALF }
}

pub struct Lookouts {
    channels: HashSet<Channel>,
    /// Those that believe there is a drop before anything that blocks.
    see_a_drop: HashSet<Lookout>,
    /// For each row, where lookouts have news to pass on in this tick.
    calls: BTreeMap<i32, Vec<i32>>,
}

impl Lookouts {
    /// They start out up to date.
    pub fn new(grid: &Grid) -> Self {
        let plain = [Way::Down, Way::Up].map(|way| Channel { way, displaces: None });
        let fluids = grid.materials.iter().filter(|(_, material)| material.kind.is_fluid());
        let channels = fluids.map(|(_, material)| material.channel()).chain(plain).collect();
        let mut lookouts = Self { channels, see_a_drop: HashSet::new(), calls: BTreeMap::new() };
        for y in 0..grid.height {
            lookouts.carry(grid, y, &[0, (grid.width - 1) / HALF * HALF + HALF]);
        }
        lookouts
    }

    /// Whether some cells lead to a drop. If they are all shelf, the lookout `beyond` them decides.
    pub fn lead_to_drop(
        &self,
        grid: &Grid,
        mut cells: impl Iterator<Item = Pos>,
        beyond: Lookout,
    ) -> bool {
        match cells.find(|&at| !is_shelf(grid, at, beyond.channel)) {
            Some(stop) => beyond.channel.enters(grid.material(stop)),
            None => self.see_a_drop.contains(&beyond),
        }
    }

    /// Returns whether it changed its mind.
    fn update(&mut self, grid: &Grid, lookout: Lookout) -> bool {
        let beyond = Lookout { x: next(lookout.x, lookout.side), ..lookout };
        match self.lead_to_drop(grid, lookout.cells(), beyond) {
            true => self.see_a_drop.insert(lookout),
            false => self.see_a_drop.remove(&lookout),
        }
    }

    /// Updates the lookouts in the middle of a block's row, just before that row moves.
    pub fn keep(&mut self, grid: &Grid, x: i32, y: i32) {
        for channel in self.channels.clone() {
            for side in SIDES {
                // What is seen on one side is news to the other, if a shelf leads there.
                let back = Lookout { x, y, side: side.opposite(), channel };
                if self.update(grid, Lookout { side, ..back }) && back.sees_only_shelf(grid) {
                    self.calls.entry(y).or_default().push(x);
                }
            }
        }
    }

    /// Without this, news would travel along a shelf at only 16 cells a tick.
    pub fn relay(&mut self, grid: &Grid) {
        for (y, callers) in std::mem::take(&mut self.calls) {
            self.carry(grid, y, &callers);
        }
    }

    /// Each way in turn, updates the lookouts that face back: from the first caller to past the
    /// last, and on until no channel has news.
    fn carry(&mut self, grid: &Grid, y: i32, callers: &[i32]) {
        let between = callers[0]..=callers[callers.len() - 1];
        for (mut x, way) in [(*between.start(), Way::Right), (*between.end(), Way::Left)] {
            let mut news = HashSet::new();
            while between.contains(&x) || !news.is_empty() {
                x = next(x, way);
                for channel in self.channels.clone() {
                    let lookout = Lookout { x, y, side: way.opposite(), channel };
                    if self.update(grid, lookout) {
                        news.insert(channel);
                    } else if !lookout.sees_only_shelf(grid) {
                        news.remove(&channel);
                    }
                }
            }
        }
    }
}

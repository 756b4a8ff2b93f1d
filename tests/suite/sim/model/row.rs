//! One row of a block, and what a cell in it can see.

use super::chance::{Chance, coins};
use super::fall::unstable;
use super::grid::{BLOCK, Grid, HALF, Pos, SIDES, Way};
use super::lookouts::{Lookout, Lookouts};
use super::material::{AIR, Movement};
use grainfall::Kind;

pub struct Row<'a> {
    pub grid: &'a mut Grid,
    lookouts: &'a Lookouts,
    pub chance: Chance,
    /// Its leftmost cell, which may be outside the world.
    pub start: Pos,
    /// As they were before any cell of the row moved.
    pub resting: Vec<Pos>,
}

impl<'a> Row<'a> {
    pub fn new(grid: &'a mut Grid, lookouts: &'a Lookouts, chance: Chance, start: Pos) -> Self {
        let mut row = Self { grid, lookouts, chance, start, resting: Vec::new() };
        row.resting = row.cells().filter(|&at| row.rests(at)).collect();
        row
    }

    pub fn cells(&self) -> impl Iterator<Item = Pos> {
        self.start.onward(Way::Right).take(BLOCK as usize).filter(|&at| self.grid.contains(at))
    }

    /// Whether a cell lies on something, and still has its turn.
    fn rests(&self, at: Pos) -> bool {
        let (grid, material) = (&*self.grid, self.grid.material(at));
        material.is_mobile()
            && !grid[at].acted
            && grid.material(at + material.way()).kind != Kind::Air
            && !unstable(grid, at, material.way())
    }

    fn in_block(&self, at: Pos) -> bool {
        (self.start.x..self.start.x + BLOCK).contains(&at.x) && self.grid.contains(at)
    }

    /// In the world, but past the edge of the block.
    pub fn is_unseen(&self, at: Pos) -> bool {
        self.grid.contains(at) && !self.in_block(at)
    }

    pub fn enters(&self, mover: Pos, at: Pos) -> bool {
        self.in_block(at) && self.grid.material(mover).channel().enters(self.grid.material(at))
    }

    /// Whether a cell has only just moved here.
    pub fn is_passing(&self, at: Pos) -> bool {
        self.in_block(at) && self.grid[at].acted && self.grid.material(at).is_mobile()
    }

    /// Whether the cell behind would follow into the hole if this one left. The hole may hold a
    /// displaced fluid, and nothing that this cell prevails over is sure to sink in that.
    pub fn is_loaded(&self, at: Pos) -> bool {
        let channel = self.grid.material(at).channel();
        let behind = self.grid.material(at + channel.way.opposite());
        let presses = behind.is_mobile() && behind.weight() != AIR && behind.way() == channel.way;
        presses && !channel.prevails_over(behind)
    }

    /// `from`, and then the cells to one side of it for as long as they pass a test.
    pub fn run(
        &self,
        from: Pos,
        side: Way,
        test: impl Fn(Pos) -> bool,
    ) -> impl Iterator<Item = Pos> {
        from.onward(side).take_while(move |&at| at == from || (self.in_block(at) && test(at)))
    }

    /// The cells beyond `from` that a fluid can reach in one move. It stops over the first drop.
    pub fn path(&self, mover: Pos, from: Pos, side: Way) -> Vec<Pos> {
        let material = self.grid.material(mover);
        let mut path = Vec::new();
        for at in self.run(from, side, |at| self.enters(mover, at)).skip(1).take(material.stride())
        {
            path.push(at);
            if self.enters(mover, at + material.way()) {
                break;
            }
        }
        path
    }

    /// A cell sees to the edge of its block, and asks the lookout there about the rest.
    pub fn sees_drop(&self, at: Pos, side: Way) -> bool {
        let x = if side == Way::Left { self.start.x } else { self.start.x + BLOCK };
        let lookout = Lookout { x, y: at.y, side, channel: self.grid.material(at).channel() };
        let cells = self.run(at, side, |_| true).skip(1);
        self.enters(at, at + side) && self.lookouts.lead_to_drop(self.grid, cells, lookout)
    }

    /// The only side that is possible, or else the preferred one, or else either by a coin.
    pub fn choose(
        &self,
        at: Pos,
        prefer: Option<Way>,
        possible: impl Fn(Way) -> bool,
    ) -> Option<Way> {
        let [right] = coins(self.chance.number(at));
        let first = prefer.unwrap_or(if right { Way::Right } else { Way::Left });
        [first, first.opposite()].into_iter().find(|&side| possible(side))
    }

    /// Who gets a turn is settled before any cell of the row moves, so room that opens later waits
    /// for the next tick. The test is rough, since the engine puts it to 32 cells at once: it asks
    /// whether any of a line of passing cells has a gap of its own, not if this cell fits there.
    pub fn has_room(&self, at: Pos) -> bool {
        let material = self.grid.material(at);
        let outlet = |side| {
            let mut line = self.run(at, side, |other| self.is_passing(other)).take(HALF as usize);
            line.any(|other| self.has_gap(other, side))
        };
        let slope = |side| {
            let diagonal = self.grid.material(at + side + material.way()).kind;
            (self.has_gap(at, side) || self.is_passing(at + side))
                && (diagonal == Kind::Air || (material.displaces && diagonal.is_fluid()))
        };
        if self.resting.contains(&at) {
            SIDES.into_iter().any(|side| slope(side) || (material.kind.is_fluid() && outlet(side)))
        } else {
            self.grid[at].displaced && SIDES.into_iter().any(outlet)
        }
    }

    /// Like `enters`, but what rises counts any heavier fluid, even one that falls.
    fn has_gap(&self, at: Pos, side: Way) -> bool {
        let (material, beside) = (self.grid.material(at), self.grid.material(at + side));
        let rises = material.displaces && material.way() == Way::Up;
        let heavier = beside.kind.is_fluid() && beside.weight() > material.weight();
        self.enters(at, at + side) || (self.in_block(at + side) && rises && heavier)
    }
}

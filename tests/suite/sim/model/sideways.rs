//! Sliding, pushing and flowing, along one row of a block at a time.
//!
//! "Ahead" is the way that a cell would fall or rise, and "behind" is the other way.

use super::chance::{Chance, coins, mix};
use super::grid::{BLOCK, Grid, HALF, Pos, SIDES, Way};
use super::lookouts::Lookouts;
use super::material::Movement;
use super::row::Row;

/// Two passes over blocks of 32×4, whose middle rows move, give each row one turn.
pub fn slide_and_flow(grid: &mut Grid, lookouts: &mut Lookouts, tick: u32) {
    // One shift goes twice in a row once in 32 ticks, so no rhythm always meets the same edges.
    let shift_x = HALF * ((tick + (tick + 1) / 32) % 2) as i32;
    let chance = Chance::for_movement(tick);
    for pass in 0..2 {
        // Which rows go first rotates, so that none is favoured.
        let shift_y = ((tick / 2 + 2 * pass) % 4) as i32;
        for y in (0..grid.height).filter(|y| matches!((y + shift_y) % 4, 1 | 2)) {
            for left in (-shift_x..grid.width).step_by(BLOCK as usize) {
                lookouts.keep(grid, left + HALF, y);
                Row::new(grid, lookouts, chance, Pos { x: left, y }).give_turns();
            }
        }
    }
}

/// Each move returns `None` if the cell cannot make it.
impl Row<'_> {
    fn give_turns(&mut self) {
        let mut queue: Vec<Pos> = self.cells().filter(|&at| self.has_room(at)).collect();
        // The row's coin is tossed outside the world, so that it is no cell's coin.
        let [from_right] = coins(self.chance.number(Pos { y: -1 - self.start.y, ..self.start }));
        if from_right {
            queue.reverse();
        }
        for at in queue {
            let moves: &[fn(&mut Self, Pos) -> Option<()>] = match self.grid[at] {
                cell if cell.displaced => &[Self::escape],
                cell if cell.acted || self.waits(at) => &[],
                _ => &[Self::slide, Self::push, Self::flow],
            };
            // A cell makes the first move that it can.
            moves.iter().find_map(|attempt| attempt(self, at));
        }
    }

    /// What lies past the block's edge is unknown until the blocks shift, and choosing without it
    /// would favour the other side. Only a cell that is already heading inward goes on.
    fn waits(&self, at: Pos) -> bool {
        let heading = self.grid[at].heading;
        SIDES.iter().any(|&side| self.is_unseen(at + side) && heading != Some(side.opposite()))
    }

    /// One cell diagonally ahead. A cell that has just moved in beside this one is no wall.
    fn slide(&mut self, at: Pos) -> Option<()> {
        let material = self.grid.material(at);
        // A fluid under load pushes instead, which carries far more off a steep face.
        if material.stride() > 0 && self.is_loaded(at) {
            return None;
        }
        let way = material.way();
        let side = self.choose(at, self.grid[at].heading, |side| {
            (self.enters(at, at + side) || self.is_passing(at + side))
                && self.enters(at, at + side + way)
        })?;
        self.shift(at, at + side + way, side);
        Some(())
    }

    /// Loaded cells of the run that ends here move out beyond its end, and their load drops into the
    /// holes on the next tick. The run reaches on through its own cells that are moving past.
    fn push(&mut self, at: Pos) -> Option<()> {
        let stride = self.grid.material(at).stride();
        let alike = |other: Pos| self.grid[other].id == self.grid[at].id;
        let end = |side| {
            self.run(at, side, |other| alike(other) && self.grid[other].acted).last().unwrap()
        };
        let side = self.choose(at, None, |side| self.enters(at, end(side) + side))?;
        let targets = self.path(at, end(side), side);

        // Only this side can reach a cell at the block's edge, so taking it would favour this side.
        let run = self.run(at, side.opposite(), alike).take(1 + 8 * stride);
        let mut loaded: Vec<Pos> = run
            .filter(|&other| other == at || !self.is_unseen(other + side.opposite()))
            .filter(|other| self.resting.contains(other))
            .filter(|&other| !self.grid[other].acted && self.is_loaded(other))
            .collect();
        loaded.sort_by_key(|other| other.x);

        let (mut number, count) = (self.chance.number(at), loaded.len());
        for (step, to) in (1..).zip(targets).take(count) {
            // Which of them go is random, so that no one column of the load drops first.
            number = mix(number.wrapping_add(step));
            let from = loaded.remove(number as usize / 65536 * loaded.len() / 65536);
            self.shift(from, to, side);
        }
        (count > 0).then_some(())
    }

    /// A fluid keeps its heading until it is blocked, and turns back only toward a drop.
    fn flow(&mut self, at: Pos) -> Option<()> {
        let open = |side| self.enters(at, at + side);
        let downhill = || self.choose(at, None, |side| self.sees_drop(at, side));
        let side = match self.grid[at].heading {
            Some(heading) if open(heading) => heading,
            Some(_) => downhill()?,
            None => downhill().or(self.choose(at, None, open))?,
        };
        self.shift(at, *self.path(at, at, side).last()?, side);
        Some(())
    }

    /// A displaced cell goes past the moving cells to the nearest opening, or else it would climb a
    /// whole stream of something heavier. It stays if one past the block's edge may be nearer.
    fn escape(&mut self, at: Pos) -> Option<()> {
        let exit = |side| self.run(at, side, |other| self.is_passing(other)).last().unwrap() + side;
        let distance = |side| (exit(side).x - at.x).abs();
        let nearer = SIDES.into_iter().find(|&side| distance(side) < distance(side.opposite()));
        let side = self
            .choose(at, nearer, |side| self.enters(at, exit(side)) || self.is_unseen(exit(side)))?;
        let to = exit(side);
        self.enters(at, to).then(|| self.shift(at, to, side))
    }

    /// Swaps two cells. Each that is a fluid is left heading the way that it went.
    fn shift(&mut self, from: Pos, to: Pos, side: Way) {
        self.grid.swap(from, to);
        for (at, heading) in [(to, side), (from, side.opposite())] {
            self.grid[at].heading = self.grid.material(at).kind.is_fluid().then_some(heading);
            self.grid[at].displaced = false;
        }
    }
}

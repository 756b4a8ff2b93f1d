//! Moves a character's box among obstacles, a cell at a time.
//!
//! Only the cells that a side moves into can stop it. So sand that has fallen into the box does not pin it by itself.

use super::Character;
use super::obstacles::{BODIES, HARD, Obstacles, TERRAIN};
use crate::base::fixed::ONE;
use crate::{CellPos, Rect};

pub const CELL: i64 = ONE as i64;
/// How many columns beyond a step are looked at, to tell it from the foot of a steep slope.
const LOOK_AHEAD: i32 = 4;

fn shifted(area: Rect, axis: usize, by: i32) -> Rect {
    area.moved_by(if axis == 0 { CellPos::new(by, 0) } else { CellPos::new(0, by) })
}

/// The line of cells that a box enters as it moves a cell along an axis, by a `sign` of 1 or −1.
pub fn ahead(area: Rect, axis: usize, sign: i32) -> Rect {
    let line = if axis == 0 { Rect { width: 1, ..area } } else { Rect { height: 1, ..area } };
    shifted(line, axis, if sign < 0 { -1 } else { [area.width, area.height][axis] as i32 })
}

impl Character {
    /// How far it is past its box along an axis: within half a cell either way.
    pub(super) fn fraction(&self, axis: usize) -> i64 {
        (self.corner[axis] + CELL / 2).rem_euclid(CELL) - CELL / 2
    }

    /// Moves by some steps of position along an axis, and walks up what it can if it `climbs`. Returns whether an
    /// obstacle of some `kinds` has stopped it.
    pub(super) fn slide(
        &mut self,
        near: &mut Obstacles,
        axis: usize,
        by: i64,
        kinds: u8,
        climbs: bool,
    ) -> bool {
        let (sign, end) = (by.signum(), self.corner[axis] + by);
        loop {
            let whole = self.corner[axis] - self.fraction(axis);
            if (end - whole) * sign <= 0 {
                break;
            }
            let rise = match near.blocks(ahead(self.bounds(), axis, sign as i32), kinds) {
                true => climbs.then(|| self.step_up(near, sign as i32, kinds)).flatten(),
                false => Some(0),
            };
            let Some(rise) = rise else {
                self.corner[axis] = whole;
                return true;
            };
            if (-CELL / 2..CELL / 2).contains(&(end - whole)) {
                break;
            }
            self.corner[axis] = whole + sign * CELL;
            self.corner[1] -= i64::from(rise) * CELL;
        }
        self.corner[axis] = end;
        false
    }

    /// The rows that it must rise to walk on, if it can.
    fn step_up(&self, near: &mut Obstacles, sign: i32, kinds: u8) -> Option<i32> {
        let (area, slope) = (self.bounds(), self.options.max_slope);
        let front = |columns, rise: i32| {
            shifted(shifted(ahead(area, 0, sign), 0, sign * columns), 1, -rise)
        };
        for rise in 1..=self.options.step_height.max(slope.ceil() as u32) as i32 {
            if near.blocks(ahead(shifted(area, 1, 1 - rise), 1, -1), kinds) {
                return None;
            }
            if !near.blocks(front(0, rise), kinds) {
                let most = rise + (LOOK_AHEAD as f32 * slope) as i32;
                let is_gentle = rise as f32 <= slope
                    || (rise..=most).any(|rise| !near.blocks(front(LOOK_AHEAD, rise), kinds));
                return is_gentle.then_some(rise);
            }
        }
        None
    }

    /// Keeps its feet on ground that drops by no more than a step.
    pub(super) fn step_down(&mut self, near: &mut Obstacles, kinds: u8) {
        let (feet, most) = (ahead(self.bounds(), 1, 1), self.options.step_height.max(1) as i32);
        if let Some(drop) = (0..=most).find(|&drop| near.blocks(shifted(feet, 1, drop), kinds)) {
            self.corner[1] += i64::from(drop) * CELL;
        }
    }

    /// Takes the shortest straight way, through no terrain, out of any solid cells. Terrain that is more than a few
    /// cells deep keeps it, but a body does not, since nothing would ever free it.
    pub(super) fn eject(&mut self, near: &mut Obstacles) {
        let area = self.bounds();
        if !near.blocks(area, HARD) {
            return;
        }
        let (mut ways, reach) = (
            vec![(1, -1), (0, -1), (0, 1), (1, 1)],
            if near.blocks(area, BODIES) { 40 } else { 4 },
        );
        for distance in 1..=reach {
            ways.retain(|&(axis, sign)| {
                !near.blocks(ahead(shifted(area, axis, sign * (distance - 1)), axis, sign), TERRAIN)
            });
            let is_free =
                |way: &&(usize, i32)| !near.blocks(shifted(area, way.0, way.1 * distance), HARD);
            if let Some(&(axis, sign)) = ways.iter().find(is_free) {
                self.corner[axis] += i64::from(sign * distance) * CELL;
                return;
            }
        }
    }
}

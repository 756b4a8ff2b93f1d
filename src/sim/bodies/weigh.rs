//! Adds up what bears on a body, a row of the world at a time.
//!
//! A row is lifted by the liquid that would fill it from the body's first cell to its last, less the
//! liquid that is there. So a dry hold lifts, a flooded one does not, and a full bucket is heavy.

use super::Surroundings;
use super::constants::{CLOSE_BANK, GAP, LOADING_ROWS, PACKED, RAFT, RIGHT_BANK, SUMS, Sum, WADER};
use crate::layout::{TILE, bits_below, ones};
use crate::rules::{FLIES, FLUID, STATIC};
use crate::storage::grain::{FLYING, Grain, IN_BODY};

impl Surroundings<'_> {
    #[inline(always)]
    pub(super) fn weigh(&self, number: u32) -> [i64; SUMS] {
        let mut sums = [0; SUMS];
        let rect =
            self.bodies.placed(number).bounds(0).intersection(self.storage.layout().bounds());
        let mut own = Vec::new();
        for y in rect.rows().filter(|_| !rect.is_empty()) {
            let starts = (rect.x & !31..rect.right() as i32).step_by(TILE as usize);
            own.clear();
            for x in starts {
                own.push((x, self.covered(number, x, y, u32::MAX)));
            }
            self.weigh_row(number, y, &own, &mut |sum, term| sums[sum as usize] += i64::from(term));
        }
        sums
    }

    #[inline(always)]
    fn covered(&self, number: u32, x: i32, y: i32, cells: u32) -> u32 {
        let cells = cells & self.storage.layout().inside(x, y);
        self.bodies.cells[number as usize].covered(self.bodies.placed(number), x, y, cells)
    }

    /// `own` has the body's cells in each block row.
    #[inline(always)]
    fn weigh_row(&self, number: u32, y: i32, own: &[(i32, u32)], add: &mut impl FnMut(Sum, i32)) {
        let mut filled = own.iter().filter(|(_, cells)| *cells != 0);
        let Some(start) = filled.next() else { return };
        let end = filled.next_back().unwrap_or(start);
        let (first, last) =
            (start.0 + start.1.trailing_zeros() as i32, end.0 + end.1.ilog2() as i32);
        let around = self.liquid_around(first, last, y);
        let body = self.bodies.placed(number);
        let (count, middle) = (last - first + 1, first + last - 2 * body.origin[0]);
        add(Sum::Lift, around * count);
        add(Sum::LiftMoment, around * (count * middle / 2));

        let mut underside = 0;
        for &(x, cells) in own {
            let between = bits_below(last + 1 - x) & !bits_below(first - x) & !cells;
            for x in ones(between & self.loose_cells(x, y)).map(|bit| x + bit as i32) {
                let weight = self.liquid_weight(self.storage.planes.rows().grain(x, y));
                add(Sum::Lift, -weight);
                add(Sum::LiftMoment, -weight * (x - body.origin[0]));
            }
            let [above, below] = [y - 1, y + 1].map(|y| {
                let touching = cells & self.loose_cells(x, y);
                if body.is(WADER) {
                    touching & !self.covered(number, x, y, touching)
                } else {
                    touching
                }
            });
            let faces = [cells & !(cells << 1), cells & !(cells >> 1), above, below];
            for (cells, way) in faces.into_iter().zip([[-1, 0], [1, 0], [0, -1], [0, 1]]) {
                // A body that falls in clears the water from its sides, but not from under it.
                let lands =
                    || way[1] > 0 && cells != 0 && self.liquid_around(first, last, y + GAP) != 0;
                let submerged = around != 0 || lands();
                for at in ones(cells).map(|bit| [x + bit as i32, y]) {
                    let wet = self.weigh_face(at, way, body.arm(at), submerged, add);
                    underside += if way[1] > 0 { wet } else { 0 };
                }
            }
        }
        if underside != 0
            && let Some((left, right)) = self.bank(first, y, -1).zip(self.bank(last, y, 1))
        {
            let width = body.high[0] - body.low[0] - 1;
            let gap = (count + left + right - width).max(1);
            add(Sum::Squeeze, underside * (16 * width / gap).min(1023));
        }
    }

    /// How many cells lie between a body's cell and terrain or sand to one side, if that is close.
    fn bank(&self, x: i32, y: i32, way: i32) -> Option<i32> {
        // The cells that are looked at, from `first` to the right, lie in two block rows.
        let first = if way < 0 { x - CLOSE_BANK } else { x + 1 };
        let [left, right] =
            [first & !31, (first & !31) + TILE as i32].map(|x| u64::from(self.banks(x, y)));
        let banks = ((right << 32 | left) >> (first & 31)) as u32;
        (banks != 0)
            .then(|| if way < 0 { banks.leading_zeros() } else { banks.trailing_zeros() } as i32)
    }

    /// The terrain and the lying sand of a block row, with whatever is outside the world.
    fn banks(&self, x: i32, y: i32) -> u32 {
        let inside = self.storage.layout().inside(x, y);
        if inside == 0 {
            return u32::MAX;
        }
        let statics = !self.storage.rules.is.loose.of(&self.storage.planes.ids(x, y));
        !inside | self.lying_sand(x, y) | statics & !self.storage.in_bodies(x, y)
    }

    #[inline(always)]
    fn is_bank(&self, grain: Grain) -> bool {
        self.is_lying_sand(grain)
            || (self.storage.rules.entry(grain.id).is(STATIC) && grain.heading != IN_BODY)
    }

    /// The sand and liquid of a block row.
    #[inline(always)]
    fn loose_cells(&self, x: i32, y: i32) -> u32 {
        if y < 0 { 0 } else { self.storage.rules.is.flies.of(&self.storage.planes.ids(x, y)) }
    }

    /// The world's walls read as terrain.
    #[inline(always)]
    fn grain_if_any(&self, x: i32, y: i32) -> Option<Grain> {
        let layout = self.storage.layout();
        if x as u32 >= layout.width || y as u32 >= layout.height {
            return None;
        }
        Some(self.storage.planes.rows().grain(x, y))
    }

    #[inline(always)]
    fn liquid_weight(&self, grain: Grain) -> i32 {
        let entry = self.storage.rules.entry(grain.id);
        if entry.is(FLIES) && entry.is(FLUID) { grain.weight(&self.storage.rules) } else { 0 }
    }

    #[inline(always)]
    fn is_sand(&self, grain: Grain) -> bool {
        let entry = self.storage.rules.entry(grain.id);
        entry.is(FLIES) && !entry.is(FLUID)
    }

    #[inline(always)]
    fn is_lying_sand(&self, grain: Grain) -> bool {
        self.is_sand(grain) && grain.heading != FLYING
    }

    /// Whether the sand beyond a body's cell is packed against something at rest, as spray is not.
    /// A crowd in flight shows a few holes, so it may have one for every four grains.
    fn is_packed(&self, [x, y]: [i32; 2], way: [i32; 2]) -> bool {
        let mut holes = 0;
        for away in 2..=PACKED {
            let Some(grain) = self.grain_if_any(x + way[0] * away, y + way[1] * away) else {
                break;
            };
            if self.is_lying_sand(grain) || self.storage.rules.entry(grain.id).is(STATIC) {
                break;
            }
            holes += i32::from(!self.is_sand(grain));
            if 4 * holes > away {
                return false;
            }
        }
        true
    }

    /// The lesser weight of the liquid on a row's two sides, so that a stream down one side gives no lift.
    #[inline(always)]
    fn liquid_around(&self, first: i32, last: i32, y: i32) -> i32 {
        let sides = [self.liquid_beside(first, y, -1), self.liquid_beside(last, y, 1)];
        sides.into_iter().flatten().min().unwrap_or(0)
    }

    /// The weight of a cell of the liquid to one side, unless there is no telling.
    #[inline(always)]
    fn liquid_beside(&self, x: i32, y: i32, way: i32) -> Option<i32> {
        let (mut most, mut seen) = (0, 0);
        for away in 1..=RAFT {
            let Some(grain) = self.grain_if_any(x + way * away, y) else { break };
            let solid = self.storage.rules.entry(grain.id).is(STATIC);
            if seen == GAP || self.is_bank(grain) {
                break;
            }
            (most, seen) = (most.max(self.liquid_weight(grain)), seen + i32::from(!solid));
        }
        (seen != 0).then_some(most)
    }

    /// Liquid drags only on a row that is `submerged`, so that what a body carries does not slow it.
    /// Returns the weight of that liquid.
    #[inline(always)]
    fn weigh_face(
        &self,
        [x, y]: [i32; 2],
        way: [i32; 2],
        arm: [i32; 2],
        submerged: bool,
        add: &mut impl FnMut(Sum, i32),
    ) -> i32 {
        let beyond = |away: i32| self.grain_if_any(x + way[0] * away, y + way[1] * away);
        let Some(grain) = beyond(1) else { return 0 };
        let wet = self.liquid_weight(grain) * i32::from(submerged);
        if way[1] == 0 {
            add(Sum::WetSides, wet);
            add(Sum::WetInertia, wet * arm[1] * arm[1]);
        } else {
            add(Sum::WetLevels, wet);
            add(Sum::WetMoment, wet * arm[0]);
            add(Sum::WetInertia, wet * arm[0] * arm[0]);
            add(Sum::Waterline, wet * way[1]);
        }
        if !self.is_sand(grain) {
            return wet;
        }
        if way[1] == 0 {
            let firm = grain.heading != FLYING || self.is_packed([x, y], way);
            add(Sum::Banks, i32::from(firm) * if way[0] < 0 { 1 } else { RIGHT_BANK });
        } else if way[1] < 0 {
            let column =
                (1..=LOADING_ROWS).map_while(beyond).take_while(|&g| self.is_lying_sand(g));
            let weight: i32 = column.map(|grain| grain.weight(&self.storage.rules)).sum();
            add(Sum::Lift, -weight);
            add(Sum::LiftMoment, -weight * arm[0]);
        } else if self.is_packed([x, y], way) {
            add(Sum::Bed, 1);
            add(Sum::BedMoment, arm[0]);
            add(Sum::BedInertia, arm[0] * arm[0]);
        }
        wet
    }
}

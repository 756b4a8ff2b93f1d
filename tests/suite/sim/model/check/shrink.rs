//! Makes a failing case as small as it can be while it still fails.

use super::Difference;
use super::case::Case;
use grainfall::{Material, MaterialId, Rect};

/// Each takes one option from a material, with any that cannot stand without it.
const REMOVALS: [fn(&mut Material); 9] = [
    |m| m.displaces = false,
    |m| m.rank = None,
    |m| m.flow_distance = None,
    |m| m.burns_as = None,
    |m| m.becomes = None,
    |m| m.decay_chance = None,
    |m| (m.flammable, m.burns_as) = (false, None),
    |m| (m.lifetime, m.becomes, m.decay_chance) = (None, None, None),
    |m| (m.settles_to, m.settle_after_ticks) = (None, None),
];

/// The smallest failing case so far.
pub struct Failure<'a> {
    pub case: Case,
    pub difference: Difference,
    compare: &'a dyn Fn(&Case) -> Option<Difference>,
}

impl<'a> Failure<'a> {
    /// Shrinks `case`, unless `compare` finds no difference in it.
    pub fn find(case: Case, compare: &'a dyn Fn(&Case) -> Option<Difference>) -> Option<Self> {
        let difference = compare(&case)?;
        let case = Case { ticks: difference.tick + 1, ..case };
        let mut failure = Self { case, difference, compare };
        loop {
            let before = failure.case.clone();
            failure.start_later();
            failure.crop();
            failure.remove_options();
            failure.remove_edits();
            failure.remove_cells();
            if failure.case == before {
                return Some(failure);
            }
        }
    }

    /// Keeps a change if the case still fails with it, and returns whether it did.
    fn attempt(&mut self, change: impl FnOnce(&mut Case)) -> bool {
        let mut case = self.case.clone();
        change(&mut case);
        if case == self.case {
            return false;
        }
        let Some(difference) = (self.compare)(&case) else { return false };
        self.case = Case { ticks: difference.tick + 1, ..case };
        self.difference = difference;
        true
    }

    /// Starts from the cells of a later tick, which leaves out all that led up to them.
    fn start_later(&mut self) {
        for ticks in [64, 32, 16, 8, 4, 2, 1] {
            while ticks < self.case.ticks && self.attempt(|case| skip(case, ticks)) {}
        }
    }

    fn crop(&mut self) {
        for cut in [32, 8, 2, 1] {
            for [left, top, right, bottom] in
                [[0, 0, 1, 0], [0, 0, 0, 1], [1, 0, 0, 0], [0, 1, 0, 0]]
            {
                while self.attempt(|case| trim(case, [left, top, right, bottom].map(|on| on * cut)))
                {
                }
            }
        }
    }

    fn remove_options(&mut self) {
        let materials = self.case.materials.clone();
        for reaction in materials.reactions().iter().filter(|reaction| reaction.chance > 0.0) {
            let off = self.case.materials.to_builder().reaction(reaction.clone().with_chance(0.0));
            self.attempt(|case| case.materials = off.build().unwrap());
        }
        for (_, material) in materials.iter() {
            for removal in REMOVALS {
                let plainer = self.case.materials.to_builder().change(&material.name, removal);
                self.attempt(|case| case.materials = plainer.build().unwrap());
            }
        }
    }

    fn remove_edits(&mut self) {
        for index in (0..self.case.edits.len()).rev() {
            self.attempt(|case| _ = case.edits.remove(index));
        }
    }

    fn remove_cells(&mut self) {
        for side in [32, 16, 8, 4, 2, 1] {
            for at in self.case.bounds().cells().filter(|at| at.x % side == 0 && at.y % side == 0) {
                let square = Rect::new(at.x, at.y, side as u32, side as u32);
                self.attempt(|case| case.fill(square, || MaterialId::AIR));
            }
        }
    }
}

fn skip(case: &mut Case, ticks: u32) {
    let mut model = case.for_model();
    (0..ticks).for_each(|_| case.advance(&mut model));
    for at in model.grid.positions() {
        case.rows[at.y as usize][at.x as usize] = model.grid[at].id;
    }
    case.edits.retain(|paint| paint.tick >= ticks);
    case.edits.iter_mut().for_each(|paint| paint.tick -= ticks);
    case.ticks -= ticks;
}

/// Cuts cells from each border, unless that would leave none.
fn trim(case: &mut Case, [left, top, right, bottom]: [usize; 4]) {
    let (width, height) = (case.rows[0].len(), case.rows.len());
    if left + right < width && top + bottom < height {
        let rows = &case.rows[top..height - bottom];
        case.rows = rows.iter().map(|row| row[left..width - right].to_vec()).collect();
        for paint in &mut case.edits {
            (paint.rect.x, paint.rect.y) = (paint.rect.x - left as i32, paint.rect.y - top as i32);
        }
    }
}

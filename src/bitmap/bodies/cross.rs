//! Bodies as a window moves. One leaves once all of its box is outside, and enters once any of it is inside.
//! Until then the part that is outside shows nowhere, and leaves air in the store.

use super::Cells;
use super::table::{Slot, Table};
use crate::bodies::BodyId;
use crate::layout::Layout;
use crate::limits::MAX_BODIES;
use crate::passes::Crew;
use crate::rules::bodies::WADER;
use crate::window::{Move, ParkedBody, Shift};
use crate::{Bitmap, Rect};
use std::collections::HashSet;

/// What a move does to a table.
pub struct Crossing<'a> {
    /// As they were.
    pub left: Vec<(BodyId, Slot)>,
    /// Each with the id that it gets.
    pub entered: Vec<(BodyId, &'a ParkedBody)>,
    /// Those that were to enter, and cannot.
    pub refused: Vec<ParkedBody>,
    /// Those to [stamp again](Table::restamp).
    pub touched: Vec<(BodyId, u32, Rect)>,
}

impl Table {
    pub fn cross<'a>(&mut self, change: &'a Move, layout: Layout) -> Crossing<'a> {
        let (kept, old) =
            (Shift::of(change, layout).kept(), std::mem::replace(self, Self::new(change.to)));
        let (mut left, mut entered, mut refused, mut touched) = (vec![], vec![], vec![], vec![]);
        for (body, &was) in old.iter() {
            // A wader belongs to a character, which is the game's to keep.
            let wader = was.placed.is(WADER);
            let slot = Slot::new(was.size(), was.pose, was.before, wader, change.to);
            let shown = slot.placed.bounds(0).intersection(layout.bounds());
            if shown.is_empty() && !wader {
                left.push((body, was));
                continue;
            }
            self.set(body, Some(slot));
            touched.extend((shown.intersection(kept) != shown && !wader).then_some(body));
        }
        // Those that need another id come last, so that they take none which is about to be asked for.
        let mut asked = HashSet::new();
        let (own, others): (Vec<_>, Vec<_>) = change
            .bodies
            .iter()
            .partition(|parked| self.get(parked.id).is_none() && asked.insert(parked.id));
        for parked in own.into_iter().chain(others) {
            let mut ids = [parked.id].into_iter().chain((0..MAX_BODIES as u16).map(BodyId::new));
            let id = ids.find(|&id| self.get(id).is_none());
            let inside =
                !parked.bounds().intersection(layout.bounds().moved_by(change.to)).is_empty();
            match id.filter(|&id| inside && self.check_room(id, parked.size).is_ok()) {
                Some(id) => {
                    self.set(id, Some(Slot::new(parked.size, parked.pose, None, false, change.to)));
                    entered.push((id, parked));
                    touched.push(id);
                }
                None => refused.push(parked.clone()),
            }
        }
        let touched = Vec::from_iter(touched.into_iter().map(|body| (body, 0, Rect::default())));
        Crossing { left, entered, refused, touched }
    }
}

impl Bitmap {
    /// Once the cells have moved. Returns the bodies that left, and those that could not enter.
    pub(in crate::bitmap) fn move_bodies(
        &mut self,
        change: &Move,
        shift: Shift,
    ) -> [Vec<ParkedBody>; 2] {
        let (layout, bodies) = (self.layout(), &mut self.bodies);
        bodies.owners.slide(shift);
        for tallies in &mut bodies.tallies {
            let [x, y, spin] = tallies.jolt.each_mut().map(|sum| sum.get_mut());
            // Its moment is about the first cell, which is now another.
            *spin += i64::from(shift.by.y) * *x - i64::from(shift.by.x) * *y;
        }
        let Crossing { left, entered, refused, touched } = bodies.table.cross(change, layout);
        let plan = bodies.table.restamp(&touched, layout);
        let mut parked = Vec::new();
        for (body, slot) in left {
            parked.push(ParkedBody::new(
                body,
                &slot,
                bodies.cells[usize::from(body.index())].clone(),
            ));
            bodies.fill(body, Cells::default());
        }
        entered.into_iter().for_each(|(body, parked)| bodies.fill(body, parked.cells.clone()));
        if !plan.jobs.is_empty() {
            bodies.owners.provide(layout);
            self.stamp(Crew::for_tiles(plan.jobs.len()), &plan);
        }
        [parked, refused]
    }
}

//! Bodies as a window moves. One leaves once all of its box is outside, and enters once any of it is inside.
//! Until then the part that is outside shows nowhere, and leaves air in the store.

use super::Move;
use super::parked::ParkedBody;
use crate::Rect;
use crate::base::ids::BodyId;
use crate::base::limits::MAX_BODIES;
use crate::engine::thread_pool::ThreadPool;
use crate::layout::Layout;
use crate::sim::bodies::Bodies;
use crate::sim::bodies::atlas::Cells;
use crate::sim::bodies::constants::WADER;
use crate::sim::bodies::table::{Slot, Table};
use crate::storage::Storage;
use crate::storage::shift::Shift;
use std::collections::HashSet;

/// The bodies that leave and enter the table in a window's move.
pub struct Crossing<'a> {
    /// The slots of the bodies that left, as they were before the move.
    pub left: Vec<Slot>,
    /// The bodies that entered, each with its new slot.
    pub entered: Vec<(Slot, &'a ParkedBody)>,
    /// The bodies that were to enter, but lie outside the window or find no room in the table.
    pub refused: Vec<ParkedBody>,
    /// The bodies to [stamp again](Table::restamp).
    pub touched: Vec<(u16, u32, Rect)>,
}

impl Table {
    pub fn cross<'a>(&mut self, change: &'a Move, layout: Layout) -> Crossing<'a> {
        let kept = Shift::of(change, layout).kept();
        let (mut left, mut entered, mut refused, mut touched) = (vec![], vec![], vec![], vec![]);
        self.origin = change.to;
        for was in Vec::from_iter(self.iter().copied()) {
            // A wader belongs to a character, which is the game's to keep.
            let (slot, wader) = (was.moved(was.pose, was.before, change.to), was.placed.is(WADER));
            let shown = slot.placed.bounds(0).intersection(layout.bounds());
            if shown.is_empty() && !wader {
                self.remove(was.index);
                left.push(was);
                continue;
            }
            self.put(slot);
            touched.extend((shown.intersection(kept) != shown && !wader).then_some(slot.index));
        }
        // A stream gives each body an id that is free. In a replay of save format 2 the id may be taken, and
        // the body then goes by its index. Those come last, so that they take none that is asked for.
        let mut asked = HashSet::new();
        let (own, others): (Vec<_>, Vec<_>) = change
            .bodies
            .iter()
            .partition(|parked| self.get(parked.id).is_none() && asked.insert(parked.id));
        for parked in own.into_iter().chain(others) {
            self.reserve(parked.id);
            let id = match self.get(parked.id) {
                None => parked.id,
                Some(_) => BodyId::new(self.index_for(BodyId::UNNAMED)),
            };
            let inside =
                !parked.bounds().intersection(layout.bounds().moved_by(change.to)).is_empty();
            if inside && self.check_room(id, parked.size).is_ok() {
                let slot = Slot::new(parked.size, parked.pose, None, false, change.to);
                let vacant =
                    |&index: &u16| usize::from(index) < MAX_BODIES && self.at(index).is_none();
                let index = parked.index.filter(vacant).unwrap_or_else(|| self.index_for(id));
                self.put(Slot { id, index, ..slot });
                entered.push((Slot { id, index, ..slot }, parked));
                touched.push(index);
            } else {
                refused.push(parked.clone());
            }
        }
        let touched = Vec::from_iter(touched.into_iter().map(|index| (index, 0, Rect::default())));
        Crossing { left, entered, refused, touched }
    }
}

impl Bodies {
    /// Moves the bodies, once the cells have moved. Returns those that left, and those that could not enter.
    pub(crate) fn move_window(
        &mut self,
        storage: &mut Storage,
        change: &Move,
        shift: Shift,
    ) -> [Vec<ParkedBody>; 2] {
        let layout = storage.layout();
        self.owners.slide(shift);
        for tallies in &mut self.tallies {
            let [x, y, spin] = tallies.jolt.each_mut().map(|sum| sum.get_mut());
            // The moment is taken about the window's first cell, which has just changed.
            *spin += i64::from(shift.by.y) * *x - i64::from(shift.by.x) * *y;
        }
        let Crossing { left, entered, refused, touched } = self.table.cross(change, layout);
        let plan = self.table.restamp(&touched, layout);
        let mut parked = Vec::new();
        for slot in left {
            parked.push(ParkedBody::new(&slot, self.cells[usize::from(slot.index)].clone()));
            self.fill(slot.index, Cells::default());
        }
        entered.into_iter().for_each(|(slot, parked)| self.fill(slot.index, parked.cells.clone()));
        if !plan.jobs.is_empty() {
            self.owners.provide(layout);
            self.stamp(storage, ThreadPool::for_tiles(plan.jobs.len()), &plan);
        }
        [parked, refused]
    }
}

//! Adds up what happens to cells, by region, kind and material. Sums and maxima do not depend on the
//! order of threads, and no later tick depends on them.

use super::grain::Grain;
use crate::base::cell::Tally;
use crate::base::limits::MAX_EVENTS;
use crate::layout::MASS;
use crate::{CellPos, Event, EventKind, MaterialId, Rect};
use std::sync::atomic::{AtomicU32, AtomicU64, Ordering::Relaxed};

/// An event as the GPU sends it: its slot, the low bits of its tick, the first and the last cell of its box
/// with y in the upper half, and its steps of mass in two words.
pub type Record = [u32; 6];

/// The slots are by listener, then kind, then material. Listener 0 is the world, and the regions follow.
pub fn slots(regions: usize, materials: usize) -> usize {
    (regions + 1) * EventKind::ALL.len() * materials
}

/// The last tick up to `end` that has these `low` bits.
pub fn whole_tick(low: u32, end: u64) -> u64 {
    end - u64::from((end as u32).wrapping_sub(low))
}

/// `end` is the tick after its step, and `origin` the world's top left cell.
pub fn decode(
    [slot, tick, first, last, low, high]: Record,
    materials: usize,
    end: u64,
    origin: CellPos,
) -> Event {
    let (material, rest) = (slot as usize % materials, slot as usize / materials);
    let [[x, y], [right, bottom]] = [first, last].map(|corner| [corner & 0xffff, corner >> 16]);
    Event {
        kind: EventKind::ALL[rest % EventKind::ALL.len()],
        material: MaterialId(material as u8),
        mass: (u64::from(high) << 32 | u64::from(low)) as f64 / f64::from(MASS.fresh),
        area: Rect::new(x as i32, y as i32, right + 1 - x, bottom + 1 - y).moved_by(origin),
        region: (rest / EventKind::ALL.len()).checked_sub(1),
        tick: whole_tick(tick, end),
    }
}

#[derive(Debug, Default)]
struct Slot {
    steps: AtomicU64,
    tick: AtomicU32,
    /// The events' bounding box, as the greatest of !x, !y, x and y. The complements let maxima find all four sides.
    extremes: [AtomicU32; 4],
}

#[derive(Debug, Default)]
pub struct Events {
    regions: Vec<Rect>,
    materials: usize,
    /// The sums for each listener, kind and material. This is empty unless a game listens.
    slots: Vec<Slot>,
    /// The low bits of the tick that is running.
    pub tick: u32,
    /// Cells and steps of mass by id, or empty while every edge is a wall.
    lost: Vec<[AtomicU64; 2]>,
}

impl Clone for Events {
    /// Copies only the counts of lost cells, since no one listens to a copy.
    fn clone(&self) -> Self {
        let mut copy = Self::default();
        copy.set_lost(&self.lost());
        copy
    }
}

impl Events {
    /// Starts listening in `regions`. Call it between steps, when every slot is empty.
    pub fn listen(&mut self, regions: &[Rect], materials: usize) {
        regions.clone_into(&mut self.regions);
        self.materials = materials;
        self.slots.resize_with(slots(regions.len(), materials), Slot::default);
    }

    /// Counts a cell of the world toward an event, unless it is air or no one listens.
    #[inline]
    pub fn note(&self, kind: EventKind, grain: Grain, x: i32, y: i32) {
        if !self.slots.is_empty() && grain.id != 0 {
            self.add(kind, grain, x, y);
        }
    }

    #[inline(never)]
    fn add(&self, kind: EventKind, grain: Grain, x: i32, y: i32) {
        let regions = self.regions.iter().map(|region| region.contains((x, y)));
        for (listener, _) in [true].into_iter().chain(regions).enumerate().filter(|one| one.1) {
            let row = listener * EventKind::ALL.len() + kind as usize;
            let slot = &self.slots[row * self.materials + grain.id as usize];
            slot.steps.fetch_add(MASS.read(grain.payload).into(), Relaxed);
            slot.tick.store(self.tick, Relaxed);
            for (extreme, value) in slot.extremes.iter().zip([!x, !y, x, y]) {
                extreme.fetch_max(value as u32, Relaxed);
            }
        }
    }

    pub fn count_lost(&self, grain: Grain) {
        let [cells, steps] = &self.lost[grain.id as usize];
        cells.fetch_add(1, Relaxed);
        steps.fetch_add(MASS.read(grain.payload).into(), Relaxed);
    }

    /// Counts a cell that has left the world.
    pub fn lose(&self, grain: Grain, x: i32, y: i32) {
        self.count_lost(grain);
        self.note(EventKind::Left, grain, x, y);
    }

    pub fn lost(&self) -> Tally {
        Tally(self.lost.iter().map(|sums| sums.each_ref().map(|sum| sum.load(Relaxed))).collect())
    }

    pub fn set_lost(&mut self, lost: &Tally) {
        self.lost = lost.0.iter().map(|sums| sums.map(AtomicU64::new)).collect();
    }

    /// Empties the slots, at the end of a step before the tick `end`. Its twin is `gather_events`.
    pub fn take(&mut self, end: u64, origin: CellPos) -> Vec<Event> {
        let mut events = Vec::new();
        for (number, slot) in (0..).zip(&mut self.slots) {
            if *slot.steps.get_mut() != 0 {
                let Slot { steps, tick, extremes } = std::mem::take(slot);
                let (steps, [x, y, right, bottom]) =
                    (steps.into_inner(), extremes.map(AtomicU32::into_inner));
                let (first, last) = (!x | !y << 16, right | bottom << 16);
                let record =
                    [number, tick.into_inner(), first, last, steps as u32, (steps >> 32) as u32];
                events.push(decode(record, self.materials, end, origin));
            }
        }
        events.truncate(MAX_EVENTS);
        events
    }
}

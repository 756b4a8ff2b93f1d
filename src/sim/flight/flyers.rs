//! The records of the cells in flight.
//!
//! Between ticks a flyer is *shown* if it can be: it trades places with the air, gas or fire where it
//! is, and that place is marked [`FLYING`](crate::storage::grain::FLYING). Edits, reactions, queries and drawing
//! then meet it as they do any cell. Whatever is not in the grid is in a record, and nothing is in both.

use super::constants::{PATIENCE, SHOWN};
use crate::base::fixed::{CELL_BITS, ONE};
use crate::layout::payload::Payload;
use crate::layout::{Layout, TILE};
use crate::storage::grain::Grain;
use bytemuck::{Pod, Zeroable};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Flyer {
    /// The position from the world's top left, in steps of 1/[`ONE`] of a cell.
    pub at: [i32; 2],
    pub velocity: [i32; 2],
    /// A unique number, given out in a fixed order. Records are stored in no fixed order, so claims and chances
    /// depend on the name instead.
    pub name: u32,
    /// The pressure at the flyer's node in the last tick, which the next solve starts from. A spent flyer keeps its
    /// heading along a wall here.
    pub pressure: i32,
    /// With `payload`, what the record holds: the flying cell, or what it covers while it is shown.
    pub id: u8,
    pub flags: u8,
    /// A flyer with any unrest stays in flight, and passes some on to the cells around it.
    pub unrest: u8,
    /// The ticks since it was spent. Of one that flies, the CPU keeps the corners of its stencil here from `scatter`
    /// to `fly`.
    pub waited: u8,
    pub payload: Payload,
}

impl Flyer {
    /// The cell that it is in.
    #[inline(always)]
    pub fn place(&self) -> [i32; 2] {
        [self.at[0] >> CELL_BITS, self.at[1] >> CELL_BITS]
    }

    #[inline(always)]
    pub fn is(&self, flag: u32) -> bool {
        u32::from(self.flags) & flag != 0
    }

    #[inline(always)]
    pub fn set(&mut self, flag: u32, on: bool) {
        self.flags = self.flags & !(flag as u8) | if on { flag as u8 } else { 0 };
    }

    /// Whether the record can be dropped, because it holds nothing and shows nothing.
    #[inline(always)]
    pub fn is_gone(&self) -> bool {
        self.id == 0 && !self.is(SHOWN)
    }

    /// Whether the flyer has given up looking for room, and sleeps until its place is air.
    #[inline(always)]
    pub fn is_held(&self) -> bool {
        u32::from(self.waited) == PATIENCE
    }

    #[inline(always)]
    pub fn load(&self) -> Grain {
        Grain { id: self.id.into(), heading: 0, payload: self.payload }
    }

    #[inline(always)]
    pub fn hold(&mut self, grain: Grain) {
        (self.id, self.payload) = (grain.id as u8, grain.payload);
    }

    #[inline(always)]
    fn band(&self) -> usize {
        (self.place()[1] as u32 / TILE) as usize
    }
}

/// A world's flyers and its settings for them.
#[derive(Clone, Debug)]
pub struct Flight {
    /// In steps of 1/[`ONE`] of a cell a tick².
    pub gravity: i32,
    pub budget: u32,
    /// The name for the next cell to take off. Names start again from 0 whenever there are no flyers.
    pub next_name: u32,
    /// The flyers in each row of tiles, in any order.
    pub bands: Vec<Vec<Flyer>>,
}

impl Flight {
    pub const DEFAULT_GRAVITY: i32 = ONE / 8;

    pub fn default_budget(layout: Layout) -> u32 {
        (layout.width * layout.height).min(1 << 18)
    }

    pub fn new(layout: Layout) -> Self {
        Self {
            gravity: Self::DEFAULT_GRAVITY,
            budget: Self::default_budget(layout),
            next_name: 0,
            bands: vec![Vec::new(); layout.tiles_down as usize],
        }
    }

    /// The same settings, with no flyers.
    pub fn emptied(&self) -> Self {
        Self { next_name: 0, bands: vec![Vec::new(); self.bands.len()], ..*self }
    }

    pub fn count(&self) -> usize {
        self.bands.iter().map(Vec::len).sum()
    }

    pub fn iter(&self) -> impl Iterator<Item = &Flyer> {
        self.bands.iter().flatten()
    }

    /// Returns the flyers sorted by name, which is the one order that every backend agrees on.
    pub fn by_name(&self) -> Vec<Flyer> {
        let mut all: Vec<Flyer> = self.iter().copied().collect();
        all.sort_unstable_by_key(|flyer| flyer.name);
        all
    }

    pub fn add(&mut self, flyer: Flyer) {
        self.bands[flyer.band()].push(flyer);
    }
}

/// The slots of the flyers that pass a test. It has no branch, since most tests are as good as random.
#[inline(always)]
pub fn pick(band: &[Flyer], mut test: impl FnMut(&Flyer) -> bool) -> Vec<u32> {
    let (mut slots, mut count) = (vec![0; band.len()], 0);
    for (slot, flyer) in (0..).zip(band) {
        slots[count] = slot;
        count += usize::from(test(flyer));
    }
    slots.truncate(count);
    slots
}

/// Calls `change` on the flyers in some ascending `slots` of the `row`th band. Drops those that are then gone, and
/// takes out and returns those that have left the band.
#[inline(always)]
pub fn sift(
    band: &mut Vec<Flyer>,
    row: usize,
    slots: impl IntoIterator<Item = u32, IntoIter: DoubleEndedIterator>,
    mut change: impl FnMut(&mut Flyer),
) -> Vec<Flyer> {
    let mut left = Vec::new();
    // From the last, so that a flyer which fills a gap has had its turn.
    for slot in slots.into_iter().rev().map(|slot| slot as usize) {
        let flyer = &mut band[slot];
        change(flyer);
        if flyer.is_gone() {
            band.swap_remove(slot);
        } else if flyer.band() != row {
            left.push(band.swap_remove(slot));
        }
    }
    left
}

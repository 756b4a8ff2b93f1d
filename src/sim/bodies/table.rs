//! Which bodies there are and where, which both backends keep on the CPU; and the tiles that an edit
//! of them concerns.

use super::constants::{FIXING, JUMPED, MOVING, PAGE, Placed, RIDING_ROWS, WADER};
use super::edit::BodyEdit;
use super::pose::Pose;
use crate::base::error::check_range;
use crate::base::ids::BodyId;
use crate::base::limits::{MAX_BODIES, MAX_BODY_SIDE, MAX_BODY_SQUARES};
use crate::layout::{Layout, TILE};
use crate::storage::bits::BitGrid;
use crate::{CellPos, Error, Rect, Result};
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::Arc;

#[derive(Clone, Copy, Debug)]
pub struct Slot {
    pub id: BodyId,
    /// Its place in the table, by which the passes know it. Of two bodies that overlap, the one with the
    /// lower index shows. Unlike the id, it is reused.
    pub index: u16,
    pub pose: Pose,
    /// Where it was before its last move, and the tick that the move came just before.
    pub before: Option<(Pose, u64)>,
    /// The body as the passes see it, with cells counted from `origin`, the world's top left.
    pub placed: Placed,
    pub origin: CellPos,
}

impl Slot {
    /// Makes a slot that has yet to get its id and index from [`Table::insert`].
    pub fn new(
        size: [u32; 2],
        pose: Pose,
        before: Option<(Pose, u64)>,
        wader: bool,
        origin: CellPos,
    ) -> Self {
        let (from, tick) = before.map(|(pose, tick)| (pose.counted_from(origin), tick)).unzip();
        let placed = Placed::new(size, pose.counted_from(origin), from, tick.unwrap_or(0), wader);
        Self { id: BodyId::UNNAMED, index: 0, pose, before, placed, origin }
    }

    /// The same body in another pose, or in a window with another origin.
    pub fn moved(&self, pose: Pose, before: Option<(Pose, u64)>, origin: CellPos) -> Self {
        let moved = Self::new(self.size(), pose, before, self.placed.is(WADER), origin);
        Self { id: self.id, index: self.index, ..moved }
    }

    /// Its box in the plane.
    pub fn bounds(&self) -> Rect {
        self.placed.bounds(0).moved_by(self.origin)
    }

    /// Its pose as the passes have it.
    pub fn stored_pose(&self) -> Pose {
        self.pose.counted_from(self.origin)
    }

    pub fn size(&self) -> [u32; 2] {
        self.placed.size.map(|side| side as u32)
    }

    /// Where it has moved from, if that is its velocity in `tick`.
    pub fn moving_from(&self, tick: u64) -> Option<Pose> {
        self.before
            .filter(|before| before.1 == tick && !self.placed.is(JUMPED))
            .map(|before| before.0)
    }
}

/// The pages that a body of this size takes.
pub fn pages(size: [u32; 2]) -> u32 {
    size[0].div_ceil(PAGE) * size[1].div_ceil(PAGE)
}

#[derive(Clone, Debug, Default)]
pub struct Table {
    /// The bodies, by index.
    slots: Vec<Option<Slot>>,
    /// A GPU world copies its table in every step, and this part seldom changes.
    directory: Arc<Directory>,
    /// How many ids have been handed out.
    pub issued: u64,
    /// The world's top left cell.
    pub origin: CellPos,
}

#[derive(Clone, Debug, Default)]
struct Directory {
    indices: BTreeMap<BodyId, u16>,
    /// The indices below the table's span that are free.
    gaps: BTreeSet<u16>,
    /// The pages that all the bodies take.
    pages: u32,
}

/// The work that an edit of bodies leaves: the tiles to stamp again, and the bodies near each.
#[derive(Default)]
pub struct Plan {
    /// The tiles in row-major order, each with its range of `members`.
    pub jobs: Vec<([u32; 2], Range<usize>)>,
    /// The bodies near each tile, in order of index, with [`MOVING`] and [`FIXING`].
    pub members: Vec<u32>,
    /// The indices of the slots that have changed.
    pub changed: Vec<u16>,
    /// Whether any body is moving.
    pub sweeps: bool,
}

impl Table {
    pub fn new(origin: CellPos) -> Self {
        Self { origin, ..Self::default() }
    }

    pub fn get(&self, body: BodyId) -> Option<&Slot> {
        self.at(*self.directory.indices.get(&body)?)
    }

    #[inline(always)]
    pub fn at(&self, index: u16) -> Option<&Slot> {
        self.slots.get(usize::from(index))?.as_ref()
    }

    /// One more than the greatest index in use.
    pub fn span(&self) -> usize {
        self.slots.len()
    }

    /// In order of index.
    pub fn iter(&self) -> impl Iterator<Item = &Slot> {
        self.slots.iter().flatten()
    }

    /// An id that no body has had. It is used up once a body has it, or it is [reserved](Self::reserve).
    pub fn next_id(&self) -> BodyId {
        BodyId(BodyId::FIRST_ISSUED.0.saturating_add(self.issued))
    }

    pub fn reserve(&mut self, body: BodyId) {
        if body < BodyId::FIRST_TRANSIENT {
            self.issued = self.issued.max((body.0 + 1).saturating_sub(BodyId::FIRST_ISSUED.0));
        }
    }

    /// The index that a new body would get: its id if that is small and free, or else the lowest.
    pub fn index_for(&self, body: BodyId) -> u16 {
        match u16::try_from(body.0) {
            Ok(own) if usize::from(own) < MAX_BODIES && self.at(own).is_none() => own,
            _ => self.directory.gaps.first().copied().unwrap_or(self.span() as u16),
        }
    }

    /// Adds a body for which there is [room](Self::check_room), and returns its index.
    pub fn insert(&mut self, id: BodyId, slot: Slot) -> u16 {
        let index = self.index_for(id);
        self.put(Slot { id, index, ..slot });
        index
    }

    /// Writes a slot at its own index, which is free or holds the same body.
    pub fn put(&mut self, slot: Slot) {
        debug_assert!(self.at(slot.index).is_none_or(|old| old.id == slot.id));
        if self.at(slot.index).is_none() {
            let (span, directory) = (self.span() as u16, Arc::make_mut(&mut self.directory));
            directory.gaps.extend(span..slot.index);
            directory.gaps.remove(&slot.index);
            directory.indices.insert(slot.id, slot.index);
            directory.pages += pages(slot.size());
            self.slots.resize(span.max(slot.index + 1).into(), None);
            self.reserve(slot.id);
        }
        self.slots[usize::from(slot.index)] = Some(slot);
    }

    pub fn remove(&mut self, index: u16) {
        let Some(slot) = self.slots[usize::from(index)].take() else { return };
        while self.slots.pop_if(|last| last.is_none()).is_some() {}
        let directory = Arc::make_mut(&mut self.directory);
        directory.indices.remove(&slot.id);
        directory.pages -= pages(slot.size());
        directory.gaps.insert(index);
        directory.gaps.split_off(&(self.slots.len() as u16));
    }

    /// Whether an edit that has passed its own checks can be made now.
    pub fn check(&self, edit: &BodyEdit) -> Result<()> {
        let find = |body| self.get(body).ok_or(Error::NoSuchBody(body));
        match edit {
            BodyEdit::Add { .. } | BodyEdit::AddWader { .. } => {}
            BodyEdit::Place { cells, .. } => {
                let size = [cells.width(), cells.height()].map(|side| side.min(MAX_BODY_SIDE));
                self.check_room(BodyId::UNNAMED, size)?;
            }
            BodyEdit::Move(poses) => {
                poses.iter().try_for_each(|&(body, _)| find(body).map(drop))?
            }
            &BodyEdit::Remove(body) | &BodyEdit::Fix(body) => _ = find(body)?,
            BodyEdit::Split { body, corner, mask, into } => {
                let (slot, part) = (find(*body)?, mask.placed_at(*corner));
                let [width, height] = slot.size();
                if slot.placed.is(WADER)
                    || part.intersection(Rect::new(0, 0, width, height)) != part
                {
                    let allowed =
                        format!("within the {width}×{height} cells of a body that is no wader");
                    return Err(Error::out_of_range("the mask", format!("{part:?}"), allowed));
                }
                into.map_or(Ok(()), |_| slot.pose.of_part(*corner).check())?;
            }
        }
        edit.makes().map_or(Ok(()), |(body, size)| self.check_room(body, size))
    }

    pub fn check_room(&self, body: BodyId, size: [u32; 2]) -> Result<()> {
        if self.get(body).is_some() {
            return Err(Error::BodyExists(body));
        }
        check_range("the number of bodies", self.directory.indices.len() + 1, 0..=MAX_BODIES)?;
        let squares = self.directory.pages + pages(size);
        check_range("the number of 32×32 squares in bodies", squares, 0..=MAX_BODY_SQUARES)
    }

    /// Makes a checked edit just before `tick`, but for [`finish`](Self::finish). Calls `touch` with the
    /// index of each body that it changes, the member's bits, and the box that the body had.
    pub fn begin(&mut self, edit: &BodyEdit, tick: u64, mut touch: impl FnMut(u16, u32, Rect)) {
        let origin = self.origin;
        let mut new = |table: &mut Self, pose, wader, bits| {
            if let Some((body, size)) = edit.makes() {
                let index = table.insert(body, Slot::new(size, pose, None, wader, origin));
                touch(index, bits, Rect::default());
            }
        };
        match *edit {
            BodyEdit::Add { pose, .. } => new(self, pose, false, MOVING),
            BodyEdit::AddWader { pose, .. } => new(self, pose, true, 0),
            BodyEdit::Move(ref poses) => {
                for &(body, pose) in poses.iter() {
                    if let Some(old) = self.get(body).filter(|old| old.pose != pose) {
                        touch(old.index, MOVING, old.placed.bounds(0));
                        self.put(old.moved(pose, Some((old.pose, tick)), origin));
                    }
                }
            }
            BodyEdit::Remove(body) | BodyEdit::Fix(body) | BodyEdit::Split { body, .. } => {
                let Some(&old) = self.get(body) else { return };
                match *edit {
                    BodyEdit::Remove(_) => self.remove(old.index),
                    BodyEdit::Split { corner, .. } => new(self, old.pose.of_part(corner), false, 0),
                    _ => {}
                }
                let bits = if matches!(edit, BodyEdit::Fix(_)) { FIXING } else { 0 };
                touch(old.index, bits, old.placed.bounds(0));
            }
            // A `Place` is applied as its steps, which leave the table as it was.
            BodyEdit::Place { .. } => {}
        }
    }

    /// The index of the body that an edit takes away, if it takes one. Ask before it begins.
    pub fn ended_by(&self, edit: &BodyEdit) -> Option<u16> {
        let (&BodyEdit::Remove(body) | &BodyEdit::Fix(body)) = edit else { return None };
        Some(self.get(body)?.index)
    }

    /// The body that an edit has made, if it makes one. Ask once it has begun.
    pub fn made_by(&self, edit: &BodyEdit) -> Option<Slot> {
        self.get(edit.makes()?.0).copied()
    }

    /// Ends an edit, once its tiles are stamped.
    pub fn finish(&mut self, edit: &BodyEdit) {
        self.ended_by(edit).into_iter().for_each(|index| self.remove(index));
    }

    /// Calls [`begin`](Self::begin), and plans the stamping that the edit needs.
    pub fn plan(&mut self, edit: &BodyEdit, tick: u64, layout: Layout) -> Plan {
        let mut touched = Vec::new();
        self.begin(edit, tick, |index, bits, old| touched.push((index, bits, old)));
        self.restamp(&touched, layout)
    }

    /// Plans the stamping for some bodies that have changed. Each comes as its index, its member's bits and the box
    /// that it had.
    pub fn restamp(&self, touched: &[(u16, u32, Rect)], layout: Layout) -> Plan {
        let tiles = |cells: Rect| cells.intersection(layout.bounds()).in_units_of(TILE);
        let stale = BitGrid::new(layout.tiles_across, layout.tiles_down);
        let reach = |slot: &Slot, bits: u32| {
            let Rect { x, y, width, height } = slot.placed.bounds(slot.placed.reach);
            let above = if slot.placed.is(JUMPED | WADER) { 0 } else { RIDING_ROWS };
            let swept = Rect::new(x, y - above, width, height + above as u32);
            tiles(if bits & MOVING == 0 { slot.placed.bounds(0) } else { swept })
        };
        let mut bits = vec![0; self.span()];
        for &(index, own, old) in touched {
            stale.set_rect(tiles(old));
            if let Some(slot) = self.at(index) {
                bits[usize::from(index)] = own;
                stale.set_rect(reach(slot, own));
            }
        }
        let mut pairs = Vec::new();
        for slot in self.iter() {
            let bits = bits[usize::from(slot.index)];
            let near = reach(slot, bits).cells().filter(|at| stale.get(at.x as u32, at.y as u32));
            pairs.extend(near.map(|at| (at.y << 16 | at.x, slot.index, bits)));
        }
        pairs.sort_unstable();
        let mut end = 0;
        let job = |(x, y): (u32, u32)| {
            let start = end;
            end += pairs[start..].iter().take_while(|pair| pair.0 as u32 == y << 16 | x).count();
            ([x, y], start..end)
        };
        Plan {
            jobs: stale.iter().map(job).collect(),
            members: pairs.iter().map(|&(_, index, bits)| u32::from(index) | bits).collect(),
            sweeps: touched.iter().any(|&(_, bits, _)| bits & MOVING != 0),
            changed: touched.iter().map(|&(index, ..)| index).collect(),
        }
    }
}

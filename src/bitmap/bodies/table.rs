//! Which bodies there are and where, which both backends keep on the CPU; and the tiles that an edit
//! of them concerns.

use crate::bitmap::BitGrid;
use crate::bodies::{BodyId, Pose};
use crate::edit::BodyEdit;
use crate::error::check_range;
use crate::layout::{Layout, TILE};
use crate::limits::MAX_BODY_SQUARES;
use crate::rules::bodies::{FIXING, JUMPED, MOVING, PAGE, Placed, RIDING_ROWS, WADER};
use crate::{CellPos, Error, Rect, Result};
use std::ops::Range;

#[derive(Clone, Copy, Debug)]
pub struct Slot {
    pub pose: Pose,
    /// Where it was before its last move, and the tick that the move came just before.
    pub before: Option<(Pose, u64)>,
    /// It counts cells from `origin`, the world's top left, as the passes do.
    pub placed: Placed,
    pub origin: CellPos,
}

impl Slot {
    pub fn new(
        size: [u32; 2],
        pose: Pose,
        before: Option<(Pose, u64)>,
        wader: bool,
        origin: CellPos,
    ) -> Self {
        let (from, tick) = before.map(|(pose, tick)| (pose.counted_from(origin), tick)).unzip();
        let placed = Placed::new(size, pose.counted_from(origin), from, tick.unwrap_or(0), wader);
        Self { pose, before, placed, origin }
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
    /// By id.
    slots: Vec<Option<Slot>>,
    /// The world's top left cell.
    pub origin: CellPos,
}

/// The tiles to stamp again.
#[derive(Default)]
pub struct Plan {
    /// In row-major order, each with its part of `members`.
    pub jobs: Vec<([u32; 2], Range<usize>)>,
    /// The bodies near each tile, in order of id, with [`MOVING`] and [`FIXING`].
    pub members: Vec<u32>,
    /// The bodies whose slots have changed.
    pub changed: Vec<BodyId>,
    /// Whether any body is moving.
    pub sweeps: bool,
}

impl Table {
    pub fn new(origin: CellPos) -> Self {
        Self { slots: Vec::new(), origin }
    }

    pub fn get(&self, body: BodyId) -> Option<&Slot> {
        self.slots.get(usize::from(body.index()))?.as_ref()
    }

    /// One more than the greatest id in use.
    pub fn span(&self) -> usize {
        self.slots.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = (BodyId, &Slot)> {
        (0..).zip(&self.slots).filter_map(|(id, slot)| Some((BodyId::new(id), slot.as_ref()?)))
    }

    pub fn set(&mut self, body: BodyId, slot: Option<Slot>) {
        let at = usize::from(body.index());
        self.slots.resize(self.slots.len().max(at + 1), None);
        self.slots[at] = slot;
        while self.slots.pop_if(|last| last.is_none()).is_some() {}
    }

    /// Whether an edit that has passed its own checks can be made now.
    pub fn check(&self, edit: &BodyEdit) -> Result<()> {
        let find = |body| self.get(body).ok_or(Error::NoSuchBody(body));
        match edit {
            BodyEdit::Add { .. } | BodyEdit::AddWader { .. } => {}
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
        let squares = self.iter().map(|(_, slot)| pages(slot.size())).sum::<u32>() + pages(size);
        check_range("the number of 32×32 squares in bodies", squares, 0..=MAX_BODY_SQUARES)
    }

    /// Makes a checked edit just before `tick`, but for [`finish`](Self::finish). Calls `touch` with
    /// each body that it changes, the member's bits, and the box that the body had.
    pub fn begin(&mut self, edit: &BodyEdit, tick: u64, mut touch: impl FnMut(BodyId, u32, Rect)) {
        let origin = self.origin;
        let mut put = |table: &mut Self, body, bits, slot| {
            touch(
                body,
                bits,
                table.get(body).map_or_else(Rect::default, |old| old.placed.bounds(0)),
            );
            table.set(body, slot);
        };
        match *edit {
            BodyEdit::Add { body, ref cells, pose } => {
                let size = [cells.width(), cells.height()];
                put(self, body, MOVING, Some(Slot::new(size, pose, None, false, origin)));
            }
            BodyEdit::AddWader { body, size, pose } => {
                put(self, body, 0, Some(Slot::new(size, pose, None, true, origin)));
            }
            BodyEdit::Move(ref poses) => {
                for &(body, pose) in poses.iter() {
                    if let Some(old) = self.get(body).filter(|old| old.pose != pose) {
                        let wader = old.placed.is(WADER);
                        let slot =
                            Slot::new(old.size(), pose, Some((old.pose, tick)), wader, origin);
                        put(self, body, MOVING, Some(slot));
                    }
                }
            }
            BodyEdit::Remove(body) => put(self, body, 0, None),
            BodyEdit::Fix(body) => put(self, body, FIXING, self.get(body).copied()),
            BodyEdit::Split { body, corner, .. } => {
                let whole = self.get(body).copied();
                put(self, body, 0, whole);
                if let Some(((part, size), whole)) = edit.makes().zip(whole) {
                    put(
                        self,
                        part,
                        0,
                        Some(Slot::new(size, whole.pose.of_part(corner), None, false, origin)),
                    );
                }
            }
        }
    }

    /// Ends an edit, once its tiles are stamped. Returns the body that has gone, if one has.
    pub fn finish(&mut self, edit: &BodyEdit) -> Option<BodyId> {
        let (&BodyEdit::Remove(body) | &BodyEdit::Fix(body)) = edit else { return None };
        self.set(body, None);
        Some(body)
    }

    /// [`begin`](Self::begin), and what there is to do about it.
    pub fn plan(&mut self, edit: &BodyEdit, tick: u64, layout: Layout) -> Plan {
        let mut touched = Vec::new();
        self.begin(edit, tick, |body, bits, old| touched.push((body, bits, old)));
        self.restamp(&touched, layout)
    }

    /// What there is to do about some bodies that have changed, each with its member's bits and the box
    /// that it had.
    pub fn restamp(&self, touched: &[(BodyId, u32, Rect)], layout: Layout) -> Plan {
        let tiles = |cells: Rect| cells.intersection(layout.bounds()).in_units_of(TILE);
        let stale = BitGrid::new(layout.tiles_across, layout.tiles_down);
        let reach = |slot: &Slot, bits: u32| {
            let Rect { x, y, width, height } = slot.placed.bounds(slot.placed.reach);
            let above = if slot.placed.is(JUMPED | WADER) { 0 } else { RIDING_ROWS };
            let swept = Rect::new(x, y - above, width, height + above as u32);
            tiles(if bits & MOVING == 0 { slot.placed.bounds(0) } else { swept })
        };
        let mut bits = vec![0; self.span()];
        for &(body, own, old) in touched {
            stale.set_rect(tiles(old));
            if let Some(slot) = self.get(body) {
                bits[usize::from(body.index())] = own;
                stale.set_rect(reach(slot, own));
            }
        }
        let mut pairs = Vec::new();
        for (body, slot) in self.iter() {
            let bits = bits[usize::from(body.index())];
            let near = reach(slot, bits).cells().filter(|at| stale.get(at.x as u32, at.y as u32));
            pairs.extend(near.map(|at| (at.y << 16 | at.x, body, bits)));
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
            members: pairs.iter().map(|&(_, body, bits)| u32::from(body.index()) | bits).collect(),
            sweeps: touched.iter().any(|&(_, bits, _)| bits & MOVING != 0),
            changed: touched.iter().map(|&(body, ..)| body).collect(),
        }
    }
}

//! The cells around one character that can stop it, as rows of bits that are read when first needed.
//!
//! A GPU world's mirror shows bodies where they were a frame or two ago. Here each is moved to where it is now, so
//! a ride is as steady as on the CPU.

use crate::base::ids::BodyId;
use crate::layout::{FROM_LEFT, FROM_RIGHT};
use crate::rules::traits::empty;
use crate::sim::bodies::constants::WADER;
use crate::sim::bodies::pose::Pose;
use crate::storage::planes::by_material;
use crate::{CellPos, Edges, Kind, MaterialId, MaterialSet, Mirror, Rect, World};

pub const TERRAIN: u8 = 1;
pub const BODIES: u8 = 2;
pub const SAND: u8 = 4;
pub const HARD: u8 = TERRAIN | BODIES;

/// How many rows are kept once they are read.
const ROWS: usize = 96;

/// A body that has moved since the mirror saw it.
pub struct LateBody {
    id: BodyId,
    /// Its box in the mirror.
    bounds: Rect,
    then: Pose,
    now: Pose,
}

pub fn late_bodies(world: &World) -> Vec<LateBody> {
    let shown = world.mirror().bitmap.bodies.table.iter().filter(|slot| !slot.placed.is(WADER));
    let late = shown.take_while(|_| world.bitmap().is_none()).filter_map(|slot| {
        let now = world.body_pose(slot.id).filter(|&now| now != slot.pose)?;
        Some(LateBody { id: slot.id, bounds: slot.bounds(), then: slot.pose, now })
    });
    late.collect()
}

/// 64 cells of a row.
#[derive(Clone, Copy, Default)]
struct Row {
    terrain: u64,
    bodies: u64,
    /// Sand that is not in flight.
    sand: u64,
    /// The cells that have been read.
    known: u64,
}

pub struct Obstacles<'a> {
    mirror: Mirror<'a>,
    passable: MaterialSet,
    /// The first column of every row, and the first row that is kept.
    corner: CellPos,
    rows: [Row; ROWS],
    /// The late bodies that are near, each with its box as it is now and how far that has moved.
    late: Vec<(BodyId, Rect, CellPos)>,
}

/// The bits of some columns, in a row that starts at the column `left`.
fn columns(left: i32, from: i64, to: i64) -> u64 {
    let below = |column: i64| ((1u128 << (column - i64::from(left)).clamp(0, 64)) - 1) as u64;
    below(to) & !below(from)
}

impl<'a> Obstacles<'a> {
    pub fn around(
        mirror: Mirror<'a>,
        area: Rect,
        passable: MaterialSet,
        late: &[LateBody],
    ) -> Self {
        let corner = CellPos::new(
            area.x - (64 - area.width as i32) / 2,
            area.y - (ROWS as i32 - area.height as i32) / 2,
        );
        let near = late.iter().filter(|body| !body.bounds.intersection(area.grown(48)).is_empty());
        let moved = |&LateBody { id, bounds, then, now }| {
            // A body's corner decides which cells show it. Its turn counts as a move of the part that is nearest.
            let point = area.corner().to_point();
            let (moved, [from, to]) =
                (now.to_world(then.to_body(point)), [then, now].map(Pose::position));
            let [x, y] = [0, 1].map(|k| {
                let turned = moved[k] - point[k] - (to[k] - from[k]);
                ((to[k] - 0.5).ceil() - (from[k] - 0.5).ceil() + turned.round())
                    .clamp(-999.0, 999.0) as i32
            });
            (id, bounds.moved_by(CellPos::new(x, y)), CellPos::new(x, y))
        };
        Self {
            mirror,
            passable,
            corner,
            rows: [Row::default(); ROWS],
            late: near.map(moved).collect(),
        }
    }

    /// At least the `wanted` cells of a row, as the mirror has it. A closed edge of the world is terrain.
    fn read(&self, left: i32, y: i32, wanted: u64) -> Row {
        let (storage, bounds) = (&self.mirror.bitmap.storage, self.mirror.grid().bounds());
        let is_wall = |edge| !self.mirror.open_edges().includes(edge);
        let mut row = Row { known: u64::MAX, ..Row::default() };
        for (edge, from, to) in [
            (Edges::LEFT, i64::MIN / 2, bounds.x.into()),
            (Edges::RIGHT, bounds.right(), i64::MAX / 2),
        ] {
            row.terrain |= if is_wall(edge) { columns(left, from, to) } else { 0 };
        }
        if !bounds.rows().contains(&y) {
            let edge = if y < bounds.y { Edges::TOP } else { Edges::BOTTOM };
            return Row { terrain: if is_wall(edge) { u64::MAX } else { row.terrain }, ..row };
        }
        let CellPos { x: left, y } = CellPos::new(left, y).counted_from(bounds.corner());
        for x in (left.max(0) & !31..left.saturating_add(64).min(bounds.width as i32)).step_by(32) {
            let place = |cells: u32| ((u128::from(cells) << (32 + x - left)) >> 32) as u64;
            if place(u32::MAX) & wanted == 0 {
                row.known &= !place(u32::MAX);
                continue;
            }
            let ids = storage.planes.ids(x, y);
            for (material, cells) in by_material(ids, !empty(&ids)) {
                match storage.materials().get(material).map(|one| one.kind) {
                    _ if self.passable.contains(material) => {}
                    Some(Kind::Static) => {
                        let in_bodies = storage.in_bodies(x, y);
                        row.terrain |= place(cells & !in_bodies);
                        row.bodies |= place(cells & in_bodies);
                    }
                    Some(Kind::Sand) => {
                        let flying = storage.planes.plane(x, y, FROM_LEFT)
                            & storage.planes.plane(x, y, FROM_RIGHT);
                        row.sand |= place(cells & !flying);
                    }
                    _ => {}
                }
            }
        }
        row
    }

    fn row(&mut self, y: i32, wanted: u64) -> Row {
        let (left, index) = (self.corner.x, y.wrapping_sub(self.corner.y) as usize);
        let kept = self.rows.get(index).copied().unwrap_or_default();
        if wanted & !kept.known == 0 {
            return kept;
        }
        let (mut row, mut moved) = (self.read(left, y, wanted | kept.known), 0);
        for &(_, now, by) in &self.late {
            let part = |area: Rect| {
                if area.rows().contains(&y) {
                    columns(left, area.x.into(), area.right())
                } else {
                    0
                }
            };
            row.bodies &= !part(now.counted_from(by));
            if part(now) != 0 {
                moved |= part(now) & self.read(left - by.x, y - by.y, row.known).bodies;
            }
        }
        row.bodies |= moved;
        self.rows.get_mut(index).into_iter().for_each(|slot| *slot = row);
        row
    }

    /// The cells of some `kinds` in one row of an area. Sand counts only if it lies two deep on something, so a
    /// falling stream is no wall.
    fn cells(&mut self, area: Rect, y: i32, kinds: u8) -> u64 {
        let wanted = columns(self.corner.x, area.x.into(), area.right());
        let row = self.row(y, wanted);
        let [terrain, bodies, mut sand] =
            [(TERRAIN, row.terrain), (BODIES, row.bodies), (SAND, row.sand)]
                .map(|(kind, cells)| if kinds & kind != 0 { cells & wanted } else { 0 });
        let mut borne = 0;
        for below in y + 1..y + 3 {
            if sand != 0 {
                let under = self.row(below, sand);
                borne |= sand & (under.terrain | under.bodies);
                sand &= under.sand;
            }
        }
        terrain | bodies | borne | sand
    }

    pub fn count(&mut self, area: Rect, kinds: u8) -> u32 {
        area.rows().map(|y| self.cells(area, y, kinds).count_ones()).sum()
    }

    /// Whatever lies beyond the rows' 64 columns blocks too.
    pub fn blocks(&mut self, area: Rect, kinds: u8) -> bool {
        area.x < self.corner.x
            || area.right() > i64::from(self.corner.x) + 64
            || area.rows().rev().any(|y| self.cells(area, y, kinds) != 0)
    }

    /// The lowest obstacle of some `kinds` in an area, with its body if it is part of one.
    pub fn find(&mut self, area: Rect, kinds: u8) -> Option<(MaterialId, Option<BodyId>)> {
        let (y, cells) =
            area.rows().rev().map(|y| (y, self.cells(area, y, kinds))).find(|one| one.1 != 0)?;
        let at = CellPos::new(self.corner.x + cells.trailing_zeros() as i32, y);
        if !self.mirror.grid().bounds().contains(at) {
            return Some((MaterialId::STONE, None));
        }
        if self.row(y, cells).bodies >> cells.trailing_zeros() & 1 == 0 {
            return Some((self.mirror.material(at), None));
        }
        let shows = |(_, now, by): &&(BodyId, Rect, CellPos)| {
            now.contains(at) && self.mirror.cell(at.counted_from(*by)).in_body
        };
        Some(match self.late.iter().find(shows) {
            Some(&(body, _, by)) => (self.mirror.material(at.counted_from(by)), Some(body)),
            None => (self.mirror.material(at), self.mirror.body_at(at)),
        })
    }
}

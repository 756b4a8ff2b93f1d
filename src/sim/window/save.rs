//! What enters or leaves a window, in a save or a store: cells out of their world, and parked bodies.

use super::Move;
use super::parked::ParkedBody;
use super::tile::TILE_CELLS;
use crate::base::codec::bytes::{Decoded, Field, Reader, Writer, invalid};
use crate::base::codec::record::{missing, unknown};
use crate::base::error::check_range;
use crate::base::heat::Heat;
use crate::base::ids::BodyId;
use crate::base::limits::{MAX_BODY_SIDE, MAX_CELLS};
use crate::layout::TILE;
use crate::layout::parts::{MATERIAL, Part, Place, SIDECARS};
use crate::sim::bodies::edit::BodyEdit;
use crate::sim::bodies::motion::Motion;
use crate::sim::bodies::pose::Pose;
use crate::sim::flight::constants::{SHOWN, SPENT};
use crate::sim::flight::flyers::Flyer;
use crate::{Cell, CellPos, Mass, MaterialId};
use std::collections::HashSet;
use std::sync::Arc;

const COLOR: &str = "color";
const HEAT: &str = "heat";

/// A count, and then each part that any has, under its name. It needs no registry to be read.
impl Field for Vec<Cell> {
    fn put(&self, out: &mut Writer) {
        let filled = || self.iter().filter(|cell| cell.material != MaterialId::AIR);
        out.put(&(self.len() as u32))
            .tag(MATERIAL.name)
            .0
            .extend(self.iter().map(|cell| cell.material.0));
        let worn = Vec::from_iter(filled().filter(|&&cell| {
            Cell { color: None, heat: Heat(0), ..cell } != Cell::fresh(cell.material)
        }));
        for part in SIDECARS {
            if worn.iter().any(|cell| (part.get)(cell) != (part.get)(&Cell::fresh(cell.material))) {
                let bytes = |cell| (part.get)(cell).to_le_bytes().into_iter().take(part.bytes);
                out.tag(part.name).0.extend(filled().flat_map(bytes));
            }
        }
        if filled().any(|cell| cell.color.is_some()) {
            filled().fold(out.tag(COLOR), |out, cell| out.put(&cell.color));
        }
        if filled().any(|cell| cell.heat != Heat(0)) {
            filled().fold(out.tag(HEAT), |out, cell| out.put(&cell.heat.0));
        }
        out.end();
    }

    fn get(from: &mut Reader<'_>) -> Decoded<Self> {
        let count = from.get::<u32>()?;
        check_range("the number of cells", count, 0..=MAX_BODY_SIDE.pow(2))?;
        if from.tag()? != MATERIAL.name {
            return missing("first part of a cell,", MATERIAL.name);
        }
        let mut cells = Self::from_iter(
            from.bytes(count as usize)?.iter().map(|&id| Cell::fresh(MaterialId(id))),
        );
        from.tagged(|tag, from| {
            let mut filled = cells.iter_mut().filter(|cell| cell.material != MaterialId::AIR);
            match SIDECARS.iter().find(|part| part.name == tag) {
                Some(part) => filled.try_for_each(|cell| get_part(part, cell, from)),
                None if tag == COLOR => {
                    filled.try_for_each(|cell| from.get().map(|color| cell.color = color))
                }
                None if tag == HEAT => {
                    filled.try_for_each(|cell| from.get().map(|heat| cell.heat = Heat(heat)))
                }
                None => unknown("part of a cell", tag),
            }
        })?;
        Ok(cells)
    }
}

fn get_part(part: &Part, cell: &mut Cell, from: &mut Reader<'_>) -> Decoded<()> {
    let value = from.bytes(part.bytes)?.iter().rfold(0, |sum, &byte| sum << 8 | u32::from(byte));
    if !matches!(part.place, Place::Planes(planes) if value >> planes.len() != 0) {
        (part.set)(cell, value);
    }
    match (part.get)(cell) == value && cell.mass > Mass::ZERO && cell.mass <= Mass::MAX {
        true => Ok(()),
        false => invalid(format!("the {} of a cell is {value}, which none can have", part.name)),
    }
}

struct SavedBody {
    id: BodyId,
    index: Option<u16>,
    pose: Pose,
    size: [u32; 2],
    cells: Vec<Cell>,
    motion: Option<Motion>,
}

record!("parked body", SavedBody { id, index = None, pose, size, cells, motion = None });

impl Field for Vec<ParkedBody> {
    fn put(&self, out: &mut Writer) {
        let saved = |body @ &ParkedBody { id, index, pose, size, motion, .. }| SavedBody {
            id,
            index,
            pose,
            size,
            cells: body.to_cells(),
            motion,
        };
        out.list(&Vec::from_iter(self.iter().map(saved)));
    }

    fn get(from: &mut Reader<'_>) -> Decoded<Self> {
        from.list("parked bodies", u32::MAX as usize, |from| {
            let SavedBody { id, index, pose, size, cells, motion } = from.get()?;
            // The checks of a wader are exactly those of a body that need no materials.
            BodyEdit::AddWader { body: id, size, pose }.check_form()?;
            motion.iter().try_for_each(Motion::check)?;
            if cells.len() != (size[0] * size[1]) as usize {
                return invalid("a parked body's cells do not suit its size");
            }
            Ok(ParkedBody { id, index, pose, size, cells: ParkedBody::pack(&cells), motion })
        })
    }
}

/// Whether flyers that have been read can be parked ones.
pub fn check_parked(flyers: &[Flyer]) -> Decoded<()> {
    match flyers
        .iter()
        .any(|flyer| flyer.id == 0 || flyer.is(SHOWN) || (flyer.waited != 0 && !flyer.is(SPENT)))
    {
        true => invalid("a parked flying cell is empty, or shown, or both landing and flying"),
        false => Ok(()),
    }
}

type Tiles = Vec<(CellPos, Vec<Cell>)>;

impl Field for Tiles {
    fn put(&self, out: &mut Writer) {
        self.iter()
            .fold(out.put(&(self.len() as u32)), |out, (corner, cells)| out.put(corner).put(cells));
    }

    fn get(from: &mut Reader<'_>) -> Decoded<Self> {
        let tiles: Self = from.list("tiles", MAX_CELLS as usize / TILE_CELLS, |from| {
            Ok((from.get()?, from.get()?))
        })?;
        let mut seen = HashSet::new();
        let sound = |(corner, cells): &(CellPos, Vec<Cell>)| {
            (corner.x | corner.y) % TILE as i32 == 0
                && cells.len() == TILE_CELLS
                && seen.insert(*corner)
        };
        if tiles.iter().all(sound) {
            Ok(tiles)
        } else {
            invalid("a tile that enters is misplaced, or of another size")
        }
    }
}

struct SavedMove {
    start: CellPos,
    end: CellPos,
    tiles: Tiles,
    flyers: Vec<Flyer>,
    bodies: Vec<ParkedBody>,
}

record!("move", SavedMove { start, end, tiles, flyers = Vec::new(), bodies = Vec::new() });

impl Field for Arc<Move> {
    fn put(&self, out: &mut Writer) {
        let tiles = self.tiles.iter().map(|tile| (tile.corner, tile.to_cells())).collect();
        let (flyers, bodies) = (self.flyers.clone(), self.bodies.clone());
        out.put(&SavedMove { start: self.from, end: self.to, tiles, flyers, bodies });
    }

    fn get(from: &mut Reader<'_>) -> Decoded<Self> {
        let SavedMove { start, end, tiles, flyers, bodies } = from.get()?;
        check_parked(&flyers)?;
        Ok(Move::new([start, end], tiles, flyers, bodies).into())
    }
}

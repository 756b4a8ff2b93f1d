//! Finds what is where.

use super::materials::{Amount, Filter};
use super::status::Status;
use super::values::{BodyId, CellPos, CellRect, MaterialId, Vec2, WorldId};
use crate::boundary::handles::Handle;
use crate::boundary::pointers::{Out, give, lend};
use grainfall::{self as gf, MaterialSet, Mirror};

/// What is in one place. Outside the world it is air.
#[repr(C)]
pub struct Cell {
    pub material: MaterialId,
    /// A full cell has 1.
    pub mass: f32,
    /// In Celsius.
    pub temperature: f64,
    /// The body that it is part of, or null.
    pub body: BodyId,
    /// Whether it is in flight, and only passing through.
    pub flying: bool,
    /// False where a GPU world is not watched. There the temperature is 0, and what is loose reads as air.
    pub known: bool,
}

/// Where a ray or a moving box first meets a cell.
#[repr(C)]
#[derive(Default)]
pub struct Hit {
    /// If this is false, the rest is zero.
    pub found: bool,
    pub cell: CellPos,
    pub material: MaterialId,
    /// The body that the cell is part of, or null.
    pub body: BodyId,
    /// Where the ray, or the box's top left corner, stops.
    pub point: Vec2,
    /// Of the cell's side. It is zero if the cast began inside the cell.
    pub normal: Vec2,
    pub distance: f64,
}

fn cast(
    world: WorldId,
    filter: Filter,
    hit: Out<Hit>,
    cast: impl FnOnce(Mirror, MaterialSet) -> gf::Result<Option<gf::query::Hit>>,
) -> Status {
    give(hit, || {
        let hit = world
            .with(|game| Ok(cast(game.world.mirror(), filter.set(game.world.materials())?)?))?;
        Ok(hit.map_or_else(Hit::default, |hit| Hit {
            found: true,
            cell: hit.cell.into(),
            material: hit.material.index(),
            body: world.body(hit.body),
            point: hit.point.into(),
            normal: hit.normal.into(),
            distance: hit.distance,
        }))
    })
}

/// The cell in a column and a row.
#[unsafe(no_mangle)]
pub extern "C" fn gfWorld_GetCell(world: WorldId, x: i32, y: i32, cell: Out<Cell>) -> Status {
    give(cell, || {
        world.with(|game| {
            let (mirror, at) = (game.world.mirror(), gf::CellPos::new(x, y));
            let (cell, temperature) = (mirror.cell(at), mirror.temperature(at));
            Ok(Cell {
                material: cell.material.index(),
                mass: cell.mass.to_f32(),
                temperature: temperature.unwrap_or_default(),
                body: world.body(mirror.body_at(at)),
                flying: cell.flying,
                known: temperature.is_some(),
            })
        })
    })
}

/// The first cell on the way from one point to another. A ray never slips through a diagonal wall.
#[unsafe(no_mangle)]
pub extern "C" fn gfWorld_CastRay(
    world: WorldId,
    from: Vec2,
    to: Vec2,
    filter: Filter,
    hit: Out<Hit>,
) -> Status {
    cast(world, filter, hit, |mirror, set| mirror.cast_ray(from.into(), to.into(), set))
}

/// The first cell that stops an upright box, given by its top left corner. It slides along what it only touches.
#[unsafe(no_mangle)]
pub extern "C" fn gfWorld_CastBox(
    world: WorldId,
    corner: Vec2,
    size: Vec2,
    motion: Vec2,
    filter: Filter,
    hit: Out<Hit>,
) -> Status {
    cast(world, filter, hit, |mirror, set| {
        mirror.cast_box(corner.into(), size.into(), motion.into(), set)
    })
}

/// How much of each material is in a rectangle, in order of number. Air, and what is not there, is left out.
#[unsafe(no_mangle)]
pub extern "C" fn gfWorld_GetAmounts(
    world: WorldId,
    rect: CellRect,
    filter: Filter,
    amounts: Out<*const Amount>,
    count: Out<usize>,
) -> Status {
    lend(amounts, count, || {
        world.with(|game| {
            let amounts =
                game.world.mirror().amounts(rect.checked()?, filter.set(game.world.materials())?);
            Ok(amounts.into_iter().map(Amount::from).collect())
        })
    })
}

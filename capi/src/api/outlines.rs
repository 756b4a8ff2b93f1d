//! Gives an engine the shapes of the terrain and of bodies.

use super::status::Status;
use super::values::{BodyId, CellPos, CellRect, Vec2, WorldId, narrow};
use crate::boundary::error::Result;
use crate::boundary::handles::Handle;
use crate::boundary::pointers::{Out, lend};
use grainfall::ChunkPos;
use grainfall::colliders::{Outline, walls};

fn chain(outline: &Outline, index: i32) -> Result<Vec<Vec2>> {
    let chain = outline.chains().get(narrow::<usize>(index, "an index")?);
    Ok(chain.into_iter().flat_map(|chain| chain.points()).map(|&point| point.into()).collect())
}

fn triangles(outline: &Outline) -> Vec<Vec2> {
    outline.triangles().into_iter().flatten().map(Vec2::from).collect()
}

/// Outlines the terrain, and gives the column and row of each square chunk whose outline has changed since the
/// last call. The first call gives all that have one. Replace those chunks' colliders.
#[unsafe(no_mangle)]
pub extern "C" fn gfWorld_UpdateOutlines(
    world: WorldId,
    chunks: Out<*const CellPos>,
    count: Out<usize>,
) -> Status {
    lend(chunks, count, || {
        let changed = world.with(|game| Ok(game.update_outlines()))?;
        Ok(changed.into_iter().map(|ChunkPos { x, y }| CellPos { x, y }).collect())
    })
}

/// One surface of a chunk, as of `gfWorld_UpdateOutlines`. Count `index` up from 0 until there are no points.
///
/// A segment (dx, dy) has the outward normal (dy, -dx). A loop ends with its first point again, and any other chain
/// ends exactly where another starts.
#[unsafe(no_mangle)]
pub extern "C" fn gfWorld_GetChain(
    world: WorldId,
    chunk: CellPos,
    index: i32,
    points: Out<*const Vec2>,
    count: Out<usize>,
) -> Status {
    let chunk = ChunkPos::new(chunk.x, chunk.y);
    lend(points, count, || world.with(|game| chain(game.outlines.outline(chunk), index)))
}

/// Three points for each of the triangles that fill a chunk's terrain, as of `gfWorld_UpdateOutlines`.
#[unsafe(no_mangle)]
pub extern "C" fn gfWorld_GetTriangles(
    world: WorldId,
    chunk: CellPos,
    points: Out<*const Vec2>,
    count: Out<usize>,
) -> Status {
    let chunk = ChunkPos::new(chunk.x, chunk.y);
    lend(points, count, || world.with(|game| Ok(triangles(game.outlines.outline(chunk)))))
}

/// A thick rectangle outside each closed edge of the world.
#[unsafe(no_mangle)]
pub extern "C" fn gfWorld_GetWalls(
    world: WorldId,
    rects: Out<*const CellRect>,
    count: Out<usize>,
) -> Status {
    lend(rects, count, || {
        world.with(|game| Ok(walls(game.world.mirror()).map(CellRect::from).collect()))
    })
}

/// As `gfWorld_GetChain`, counted from the body's top left corner before it is turned. Each chain is a loop.
#[unsafe(no_mangle)]
pub extern "C" fn gfBody_GetChain(
    body: BodyId,
    index: i32,
    points: Out<*const Vec2>,
    count: Out<usize>,
) -> Status {
    lend(points, count, || body.with(|physics, id| chain(physics.form(id)?.outline(), index)))
}

/// As `gfWorld_GetTriangles`, counted from the body's top left corner before it is turned.
#[unsafe(no_mangle)]
pub extern "C" fn gfBody_GetTriangles(
    body: BodyId,
    points: Out<*const Vec2>,
    count: Out<usize>,
) -> Status {
    lend(points, count, || body.with(|physics, id| Ok(triangles(physics.form(id)?.outline()))))
}

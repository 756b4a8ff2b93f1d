//! Tells a game what has happened, for its sounds and effects.

use super::status::Status;
use super::values::{BodyId, CellPos, CellRect, MaterialId, Vec2, WorldId};
use crate::boundary::handles::Handle;
use crate::boundary::pointers::{Out, lend};
use crate::game::physics::News;
use grainfall::EventKind;
use grainfall::bodies::Event;

/// What happened to some cells.
#[repr(C)]
pub enum CellEventKind {
    Reacted,
    Burnt,
    /// They lay still until they became something else.
    Settled,
    /// In flight, they hit something at 2 cells a tick or more.
    Landed,
    /// They left by an open edge.
    Left,
    /// They melted or boiled.
    Heated,
    /// They froze or condensed.
    Cooled,
}

/// All of one kind that happened to one material, in one region and one tick.
#[repr(C)]
pub struct CellEvent {
    pub kind: CellEventKind,
    /// What the cells were before.
    pub material: MaterialId,
    /// A full cell has 1.
    pub mass: f64,
    /// The box around those cells.
    pub area: CellRect,
    /// An index into the regions of `gfWorld_Watch`, or -1 for the whole world, which counts the regions too.
    pub region: i32,
    pub tick: u64,
}

/// A blast of an edit, or of a material that explodes.
#[repr(C)]
pub struct BlastEvent {
    pub center: CellPos,
    pub radius: i32,
    pub power: i32,
    /// What exploded, or air for an edit.
    pub material: MaterialId,
    pub tick: u64,
}

/// What happened to a body.
#[repr(C)]
pub enum BodyEventKind {
    /// It hit terrain, a wall or `other` at a cell a tick or more.
    Impact,
    /// It was damaged, and has a new outline and mass.
    Reshaped,
    /// The new body `other` has broken off it.
    Split,
    /// It is no more, and its handle is stale.
    Gone,
}

/// One thing that happened to a body.
#[repr(C)]
pub struct BodyEvent {
    pub kind: BodyEventKind,
    pub body: BodyId,
    /// It is null if there is no other body.
    pub other: BodyId,
    /// Where an impact was, and at how many cells a tick.
    pub point: Vec2,
    pub speed: f32,
}

/// What has happened to cells since the last call, in a world with `enableEvents`. The last 65,536 are kept.
#[unsafe(no_mangle)]
pub extern "C" fn gfWorld_TakeCellEvents(
    world: WorldId,
    events: Out<*const CellEvent>,
    count: Out<usize>,
) -> Status {
    let convert = |event: grainfall::Event| {
        let kind = match event.kind {
            EventKind::Reacted => CellEventKind::Reacted,
            EventKind::Burnt => CellEventKind::Burnt,
            EventKind::Settled => CellEventKind::Settled,
            EventKind::Landed => CellEventKind::Landed,
            EventKind::Left => CellEventKind::Left,
            EventKind::Heated => CellEventKind::Heated,
            EventKind::Cooled => CellEventKind::Cooled,
            _ => return None,
        };
        Some(CellEvent {
            kind,
            material: event.material.index(),
            mass: event.mass,
            area: event.area.into(),
            region: event.region.map_or(-1, |index| index as i32),
            tick: event.tick,
        })
    };
    lend(events, count, || {
        world.with(|game| {
            let mut events = game.world.take_events();
            // Until the game chooses, the one region is the whole of a GPU world, and only repeats its events.
            events.retain(|event| game.chose_regions || event.region.is_none());
            Ok(events.into_iter().filter_map(convert).collect())
        })
    })
}

/// The blasts since the last call. The last 4,096 are kept.
#[unsafe(no_mangle)]
pub extern "C" fn gfWorld_TakeBlastEvents(
    world: WorldId,
    events: Out<*const BlastEvent>,
    count: Out<usize>,
) -> Status {
    let convert = |blast: grainfall::BlastEvent| BlastEvent {
        center: blast.center.into(),
        radius: blast.radius as i32,
        power: blast.power.into(),
        material: blast.material.unwrap_or_default().index(),
        tick: blast.tick,
    };
    lend(events, count, || {
        world.with(|game| Ok(game.world.take_blasts().into_iter().map(convert).collect()))
    })
}

/// What has happened to bodies since the last call. The last 4,096 are kept. A client has none.
#[unsafe(no_mangle)]
pub extern "C" fn gfWorld_TakeBodyEvents(
    world: WorldId,
    events: Out<*const BodyEvent>,
    count: Out<usize>,
) -> Status {
    let event = |kind, body, other| {
        let (body, other) = (world.body(Some(body)), world.body(other));
        BodyEvent { kind, body, other, point: Vec2::default(), speed: 0.0 }
    };
    let convert = |news| match news {
        News::Impact(impact) => Some(BodyEvent {
            point: impact.point.into(),
            speed: impact.speed,
            ..event(BodyEventKind::Impact, impact.body, impact.other)
        }),
        News::Change(Event::Reshaped(body)) => Some(event(BodyEventKind::Reshaped, body, None)),
        News::Change(Event::Split { from, piece, .. }) => {
            Some(event(BodyEventKind::Split, from, Some(piece)))
        }
        News::Change(Event::Gone(body)) => Some(event(BodyEventKind::Gone, body, None)),
        News::Change(_) => None,
    };
    lend(events, count, || {
        world.with(|game| {
            Ok(game
                .physics
                .iter_mut()
                .flat_map(|one| one.news.drain(..))
                .filter_map(convert)
                .collect())
        })
    })
}

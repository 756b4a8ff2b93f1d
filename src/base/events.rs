//! What a world tells its game of the things that happen in it, for sound and score.

use crate::{CellPos, MaterialId, Rect};

/// What happened to some cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum EventKind {
    /// They took part in a reaction, whether or not it changed them.
    Reacted,
    /// Fire or heat lit them, or an explosion set them off.
    Burnt,
    /// They lay still until they became something else.
    Settled,
    /// In flight, they hit something at two cells a tick or more.
    Landed,
    /// They left by an [open edge](crate::Bitmap::with_open_edges).
    Left,
    /// Heat melted or boiled them: they became what their material's [`above`](crate::Material::above) names.
    Heated,
    /// They froze or condensed: they became what their material's [`below`](crate::Material::below) names.
    Cooled,
}

impl EventKind {
    pub(crate) const ALL: [Self; 7] = [
        Self::Reacted,
        Self::Burnt,
        Self::Settled,
        Self::Landed,
        Self::Left,
        Self::Heated,
        Self::Cooled,
    ];
}

/// All of one kind that happened to one material, in one region and one step. From
/// [`World::take_events`](crate::World::take_events).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Event {
    /// What happened.
    pub kind: EventKind,
    /// What the cells were before.
    pub material: MaterialId,
    /// How much of it, exactly, where a full cell is 1.0.
    pub mass: f64,
    /// The box around those cells.
    pub area: Rect,
    /// The region's place among those that were [watched](crate::World::watch) in the step. `None` is
    /// the whole world, which counts what happens in the regions too.
    pub region: Option<usize>,
    /// The step's last tick in which it happened.
    pub tick: u64,
}

/// One blast, of an edit or of a material that [`explodes`](crate::Material::explodes). From
/// [`World::take_blasts`](crate::World::take_blasts).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BlastEvent {
    /// The cell at its centre.
    pub center: CellPos,
    /// In cells.
    pub radius: u32,
    /// The greatest hardness that it breaks.
    pub power: u8,
    /// What exploded, or `None` for an [edit](crate::Edit::blast).
    pub material: Option<MaterialId>,
    /// The tick in which it exploded, or which the edit came just before.
    pub tick: u64,
}

impl BlastEvent {
    /// For how many ticks its smoke is drawn.
    pub(crate) const SMOKE_TICKS: u64 = 170;
}

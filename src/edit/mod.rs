//! Edits as values, so that scenes, brushes, replays and network games share one path.

pub mod bodies;
pub mod check;
pub mod strokes;

use crate::base::heat::steps;
use crate::layout::payload::{COLOR, HEAT, WordSet};
use crate::sim::bodies::edit::BodyEdit;
use crate::sim::window::Move;
use crate::{
    BlastEvent, CellPos, Mass, MaterialId, MaterialSet, Materials, Shape, Stamp, Velocity,
};
use std::sync::Arc;

/// A change to a world. Whatever lies outside the world is clipped.
///
/// ```
/// use grainfall::{Edit, MaterialId, Rect, Shape};
///
/// let rain = Edit::paint(Rect::new(0, 0, 200, 1), MaterialId::WATER).only_air().fill(0.02, 0);
/// let crater = Edit::carve(Shape::circle((120, 80), 28), 100).reported();
/// ```
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Edit {
    pub(crate) action: Action,
    /// The materials that it may overwrite.
    pub(crate) replaces: MaterialSet,
    /// The greatest hardness that it may overwrite.
    pub(crate) power: u8,
    /// The share of cells that it reaches, 0 to 1.
    pub(crate) fill: f64,
    pub(crate) salt: u32,
    pub(crate) reported: bool,
    pub(crate) velocity: Option<Velocity>,
    pub(crate) color: Option<[u8; 3]>,
    /// Whether it writes only colours.
    pub(crate) stains: bool,
    /// In °C.
    pub(crate) temperature: Option<f64>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Action {
    Paint {
        shape: Shape,
        material: MaterialId,
        mass: Option<Mass>,
    },
    SetMass {
        shape: Shape,
        mass: Mass,
        if_air: MaterialId,
    },
    Stamp {
        origin: CellPos,
        stamp: Stamp,
    },
    Wake {
        shape: Shape,
    },
    Push {
        shape: Shape,
    },
    Blast {
        center: CellPos,
        radius: u32,
    },
    Body(BodyEdit),
    Take {
        shape: Shape,
        mass: f64,
    },
    Give {
        shape: Shape,
        material: MaterialId,
        mass: f64,
    },
    Heat {
        shape: Shape,
        by: f64,
    },
    Materials(Materials),
    // It comes from a stream, or from a replay.
    #[cfg_attr(not(feature = "save"), expect(dead_code))]
    Window(Arc<Move>),
}

impl Edit {
    pub(crate) fn new(action: Action) -> Self {
        Self {
            action,
            replaces: MaterialSet::ALL,
            power: u8::MAX,
            fill: 1.0,
            salt: 0,
            reported: false,
            velocity: None,
            color: None,
            stains: false,
            temperature: None,
        }
    }

    /// Writes a material, whatever the hardness of what is there. Cells that already hold it stay
    /// as they are. Painting air is a forced carve.
    pub fn paint(shape: impl Into<Shape>, material: MaterialId) -> Self {
        Self::new(Action::Paint { shape: shape.into(), material, mass: None })
    }

    /// Writes a material with a mass, which also replaces the mass of cells that already hold it.
    pub fn paint_with_mass(shape: impl Into<Shape>, material: MaterialId, mass: Mass) -> Self {
        Self::new(Action::Paint { shape: shape.into(), material, mass: Some(mass) })
    }

    /// Turns to air the cells whose hardness is at most `power`.
    pub fn carve(shape: impl Into<Shape>, power: u8) -> Self {
        Self::paint(shape, MaterialId::AIR).with_power(power)
    }

    /// Writes a mass. Zero makes air; otherwise a cell keeps its material, or takes `if_air`.
    pub fn set_mass(shape: impl Into<Shape>, mass: Mass, if_air: MaterialId) -> Self {
        Self::new(Action::SetMass { shape: shape.into(), mass, if_air })
    }

    /// Writes a stamp's cells, with its top left corner at `origin`. Its air writes nothing.
    pub fn stamp(origin: impl Into<CellPos>, stamp: Stamp) -> Self {
        Self::new(Action::Stamp { origin: origin.into(), stamp })
    }

    /// Wakes the tiles under a shape and changes nothing. Other edits wake what they need to.
    pub fn wake(shape: impl Into<Shape>) -> Self {
        Self::new(Action::Wake { shape: shape.into() })
    }

    /// Throws the sand and liquid under a shape, whether it is at rest or in flight.
    pub fn push(shape: impl Into<Shape>, velocity: impl Into<Velocity>) -> Self {
        Self::new(Action::Push { shape: shape.into() }).with_velocity(velocity)
    }

    /// Throws the sand and liquid in a circle, mostly toward the open side and faster the larger it
    /// is. Static cells no harder than `power` are destroyed, or thrown as their
    /// [`debris`](crate::Material::debris). A harder one shields what is behind it.
    ///
    /// Its [report](Self::reported) counts the static cells that it broke. It lights nothing, so paint
    /// some fire too for that.
    pub fn blast(center: impl Into<CellPos>, radius: u32, power: u8) -> Self {
        Self::new(Action::Blast { center: center.into(), radius }).with_power(power)
    }

    /// Removes at most `mass` from under a shape, from the top down, where a full cell is 1.0. It takes a
    /// part of a cell that is mass-tracked, to a step of 1/4096, and other cells whole or not at all.
    ///
    /// Say what to take with [`replacing`](Self::replacing), and learn how much there was from its
    /// [report](Self::reported). A GPU world's mirror shows it only once its step is collected.
    pub fn take(shape: impl Into<Shape>, mass: f64) -> Self {
        Self::new(Action::Take { shape: shape.into(), mass })
    }

    /// The reverse of [`take`](Self::take): writes at most `mass` of a material, from the bottom up, into
    /// air and into its own partly full cells.
    pub fn give(shape: impl Into<Shape>, material: MaterialId, mass: f64) -> Self {
        Self::new(Action::Give { shape: shape.into(), material, mass })
    }

    /// Gives a [colour](crate::Cell::color) to the cells under a shape, and changes nothing else.
    pub fn stain(shape: impl Into<Shape>, color: [u8; 3]) -> Self {
        Self::paint(shape, MaterialId::AIR).with_color(color).only_colors()
    }

    /// Adds `kelvins` to the temperature of each cell under a shape, whatever its heat capacity. A negative number
    /// cools. Air takes none.
    pub fn heat(shape: impl Into<Shape>, kelvins: f64) -> Self {
        Self::new(Action::Heat { shape: shape.into(), by: kelvins })
    }

    /// Changes the world's materials and reactions, and keeps its cells and its tick.
    ///
    /// No id changes: materials are matched by name, new ones take the next ids, and one that is left out
    /// stays, with no reactions. Colours, looks, chances and durations cost next to nothing. A change of
    /// what a material *is*, or a new one, makes a GPU world wait for the device and compile its shaders.
    /// A browser cannot wait, so there the call returns [`Error::Behind`](crate::Error::Behind) until the
    /// cells have come back. Try again, with no tick or other edit in between.
    pub fn change_materials(materials: Materials) -> Self {
        Self::new(Action::Materials(materials))
    }

    /// Gives this [colour](crate::Cell::color) to the cells that it writes, and to those that already
    /// hold what it would write. A stamp's own colours come first.
    pub fn with_color(self, color: [u8; 3]) -> Self {
        Self { color: Some(color), ..self }
    }

    /// Has a paint, a stamp, a gift or a new body make its cells at this temperature, in °C, and not at their
    /// materials' own. Cells that already hold what it would write take the temperature too.
    pub fn with_temperature(self, celsius: f64) -> Self {
        Self { temperature: Some(celsius), ..self }
    }

    /// Has a paint or a stamp give its colours to whatever is there, and change nothing else.
    pub fn only_colors(self) -> Self {
        Self { stains: true, ..self }
    }

    /// Has a paint of sand or liquid write only air, and start its cells in flight. No cell goes
    /// faster than 12 cells a tick along either axis.
    pub fn with_velocity(self, velocity: impl Into<Velocity>) -> Self {
        Self { velocity: Some(velocity.into()), ..self }
    }

    /// Overwrites only air.
    pub fn only_air(self) -> Self {
        self.replacing(MaterialId::AIR)
    }

    /// Overwrites only these materials.
    pub fn replacing(self, materials: impl Into<MaterialSet>) -> Self {
        Self { replaces: materials.into(), ..self }
    }

    /// Overwrites only cells whose hardness is at most `power`. The default, 255, is forced.
    pub fn with_power(self, power: u8) -> Self {
        Self { power, ..self }
    }

    /// Reaches only a random `share` of the cells, from 0 to 1. The draw follows from the world's
    /// seed, the tick and `salt`, so give edits that overlap in one tick different salts.
    pub fn fill(self, share: f64, salt: u32) -> Self {
        Self { fill: share, salt, ..self }
    }

    /// Asks for a [`Removal`](crate::Removal) that says what a [`World`](crate::World) removed
    /// and wrote with this edit. A scheduled edit gets one for each of its ticks.
    pub fn reported(self) -> Self {
        Self { reported: true, ..self }
    }

    /// The materials that it can write.
    pub(crate) fn writes(&self) -> MaterialSet {
        match &self.action {
            _ if self.stains => MaterialSet::NONE,
            Action::Paint { material, .. }
            | Action::SetMass { if_air: material, .. }
            | Action::Give { material, .. } => (*material).into(),
            Action::Stamp { stamp, .. }
            | Action::Body(
                BodyEdit::Add { cells: stamp, .. } | BodyEdit::Place { cells: stamp, .. },
            ) => stamp.materials(),
            Action::Window(change) => change.holds.materials,
            _ => MaterialSet::NONE,
        }
    }

    /// Whether it can put cells in flight.
    pub(crate) fn throws(&self) -> bool {
        self.velocity.is_some()
            || matches!(self.action, Action::Blast { .. })
            || self.window_move().is_some_and(|change| change.brings_flight())
    }

    /// Whether a world needs the passes of bodies for it.
    pub(crate) fn has_bodies(&self) -> bool {
        self.body_edit().is_some()
            || self.window_move().is_some_and(|change| !change.bodies.is_empty())
    }

    pub(crate) fn window_move(&self) -> Option<&Arc<Move>> {
        if let Action::Window(change) = &self.action { Some(change) } else { None }
    }

    /// Whether it can be made only between steps, so that one which is scheduled cuts its step in two.
    pub(crate) fn splits_a_step(&self) -> bool {
        matches!(self.action, Action::Materials(_) | Action::Window(_))
    }

    /// The dense words of a payload that it can set.
    pub(crate) fn payload_words(&self) -> WordSet {
        let (colors, heat) = match &self.action {
            Action::Stamp { stamp, .. } => (!stamp.colors.is_empty(), false),
            Action::Body(BodyEdit::Add { cells, .. } | BodyEdit::Place { cells, .. }) => {
                (!cells.colors.is_empty(), !cells.heat.is_empty())
            }
            Action::Heat { .. } => (false, true),
            Action::Window(change) => return change.holds.words,
            _ => (false, false),
        };
        let words = WordSet::default().with(COLOR, colors || self.color.is_some());
        words.with(HEAT, heat || self.temperature.is_some())
    }

    /// What a game hears of it, if it is a blast that comes just before `tick`.
    pub(crate) fn blast_event(&self, tick: u64) -> Option<BlastEvent> {
        let Action::Blast { center, radius } = self.action else { return None };
        Some(BlastEvent { center, radius, power: self.power, material: None, tick })
    }

    /// Its temperature in steps.
    pub(crate) fn temperature_steps(&self) -> Option<i32> {
        self.temperature.map(steps)
    }

    /// Those that it changes to.
    pub(crate) fn new_materials(&self) -> Option<&Materials> {
        if let Action::Materials(materials) = &self.action { Some(materials) } else { None }
    }
}

/// An edit still to come.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ScheduledEdit {
    /// The edit.
    pub edit: Edit,
    /// It is applied just before each of these ticks. A world's first tick is 0.
    pub ticks: std::ops::Range<u64>,
}

impl ScheduledEdit {
    /// An edit to apply just before each of `ticks`.
    pub fn new(edit: Edit, ticks: std::ops::Range<u64>) -> Self {
        Self { edit, ticks }
    }
}

/// Names an edit that was given to [`World::edit`](crate::World::edit), or is
/// [scheduled](crate::World::scheduled). Edits given later have greater ids.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct EditId(u64);

impl EditId {
    pub(crate) const FIRST: Self = Self(0);

    /// Returns this id, and moves on to the next.
    pub(crate) fn take(&mut self) -> Self {
        std::mem::replace(self, Self(self.0 + 1))
    }
}

//! Edits as values, so that scenes, brushes, replays and network games share one path.

mod bodies;
mod shape;
mod stamp;
mod stroke;

pub(crate) use bodies::{BodyEdit, capsule};
#[cfg(feature = "save")]
pub(crate) use shape::Form;
pub use shape::Shape;
pub use stamp::Stamp;
pub(crate) use stroke::{Brush, Force, Mode, Stroke};

use crate::error::check_range;
use crate::limits::MAX_BLAST_RADIUS;
use crate::{CellPos, Error, Mass, MaterialId, MaterialSet, Materials, Result, Velocity};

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
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Action {
    Paint { shape: Shape, material: MaterialId, mass: Option<Mass> },
    SetMass { shape: Shape, mass: Mass, if_air: MaterialId },
    Stamp { origin: CellPos, stamp: Stamp },
    Wake { shape: Shape },
    Push { shape: Shape },
    Blast { center: CellPos, radius: u32 },
    Body(BodyEdit),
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
    /// with this edit. A scheduled edit gets one for each of its ticks.
    pub fn reported(self) -> Self {
        Self { reported: true, ..self }
    }

    /// The materials that it can write.
    pub(crate) fn writes(&self) -> MaterialSet {
        match &self.action {
            Action::Paint { material, .. } | Action::SetMass { if_air: material, .. } => {
                (*material).into()
            }
            Action::Stamp { stamp, .. } | Action::Body(BodyEdit::Add { cells: stamp, .. }) => {
                stamp.materials()
            }
            Action::Wake { .. } | Action::Push { .. } | Action::Blast { .. } | Action::Body(_) => {
                MaterialSet::NONE
            }
        }
    }

    /// Whether it can put cells in flight.
    pub(crate) fn throws(&self) -> bool {
        self.velocity.is_some() || matches!(self.action, Action::Blast { .. })
    }

    pub(crate) fn check(&self, materials: &Materials) -> Result<()> {
        check_range("fill", self.fill, 0.0..=1.0)?;
        self.writes().iter().try_for_each(|id| materials.check_id(id))?;
        self.check_velocity(materials)?;
        match &self.action {
            Action::Paint { shape, .. }
            | Action::SetMass { shape, .. }
            | Action::Wake { shape }
            | Action::Push { shape } => shape.check(),
            Action::Stamp { .. } => Ok(()),
            Action::Body(edit) => edit.check(materials),
            &Action::Blast { center, radius } => {
                check_range("radius", radius, 0..=MAX_BLAST_RADIUS)?;
                Shape::circle(center, radius).check()
            }
        }
    }

    fn check_velocity(&self, materials: &Materials) -> Result<()> {
        let Some(velocity) = self.velocity else { return Ok(()) };
        let takes_one = match self.action {
            Action::Push { .. } => true,
            Action::Paint { material, .. } => {
                materials.get(material).is_some_and(|m| m.kind.flies())
            }
            _ => false,
        };
        if !takes_one {
            let allowed = "left out, except in a push or a paint of sand or liquid";
            return Err(Error::out_of_range("velocity", "given", allowed));
        }
        velocity.check()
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

//! Refuses edits that are past the limits, or do not suit a registry.

use super::Action;
use crate::base::error::check_range;
use crate::base::heat::{TEMPERATURES, WARMINGS};
use crate::base::limits::{MAX_BLAST_RADIUS, MAX_MEASURED_SIDE};
use crate::sim::bodies::table::Table;
use crate::{Edit, Error, Grid, Materials, Result, ScheduledEdit, Shape};

/// Checks the edits to come in a world that has `first`. Each must suit every registry that it will meet.
pub fn check_all<'a>(
    edits: impl IntoIterator<Item = &'a ScheduledEdit> + Clone,
    first: &Materials,
) -> Result<()> {
    // A moment is a tick, and a place in the order of the edits before it.
    let mut changes = Vec::new();
    for (place, ScheduledEdit { edit, ticks }) in edits.clone().into_iter().enumerate() {
        if let Some(new) = edit.new_materials().filter(|_| !ticks.is_empty()) {
            check_range("the ticks of a change of materials", ticks.end - ticks.start, 1..=1)?;
            changes.push(((ticks.start, place), new));
        }
    }
    changes.sort_by_key(|&(moment, _)| moment);
    let mut registries = vec![first.clone()];
    for (before, (_, new)) in changes.iter().enumerate() {
        registries.push(registries[before].changed_to(new)?);
    }
    edits.into_iter().enumerate().try_for_each(|(place, ScheduledEdit { edit, ticks })| {
        let [first, last] = [ticks.start, ticks.end.saturating_sub(1).max(ticks.start)]
            .map(|tick| changes.partition_point(|&(moment, _)| moment < (tick, place)));
        registries[first..=last].iter().try_for_each(|materials| edit.check(materials))
    })
}

impl Edit {
    pub(crate) fn check(&self, materials: &Materials) -> Result<()> {
        check_range("fill", self.fill, 0.0..=1.0)?;
        self.writes().iter().try_for_each(|id| materials.check_id(id))?;
        self.check_velocity(materials)?;
        self.check_colors()?;
        self.check_temperature()?;
        match &self.action {
            Action::Paint { shape, .. }
            | Action::SetMass { shape, .. }
            | Action::Wake { shape }
            | Action::Push { shape } => shape.check(),
            Action::Stamp { .. } => Ok(()),
            Action::Heat { shape, by } => shape.check().and(check_range("by", *by, WARMINGS)),
            Action::Take { shape, mass } | Action::Give { shape, mass, .. } => {
                shape.check()?;
                let side = shape.bounds().width.max(shape.bounds().height);
                check_range("the side of a shape to take or give in", side, 0..=MAX_MEASURED_SIDE)?;
                match *mass >= 0.0 {
                    true => Ok(()),
                    false => {
                        Err(Error::out_of_range("the mass to take or give", mass, "0 or more"))
                    }
                }
            }
            Action::Materials(new) => materials.changed_to(new).map(drop),
            Action::Body(edit) => edit.check(materials),
            Action::Window(change) => change.check(materials),
            &Action::Blast { center, radius } => {
                check_range("radius", radius, 0..=MAX_BLAST_RADIUS)?;
                Shape::circle(center, radius).check()
            }
        }
    }

    /// Whether one that has passed that suits a world as it is now.
    pub(crate) fn check_now(&self, grid: Grid, bodies: &Table) -> Result<()> {
        match &self.action {
            Action::Body(edit) => bodies.check(edit),
            Action::Window(change) => change.check_start(grid),
            _ => Ok(()),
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
        if !takes_one || self.stains {
            let allowed = "left out, except in a push or a paint of sand or liquid";
            return Err(Error::out_of_range("velocity", "given", allowed));
        }
        velocity.check()
    }

    fn check_temperature(&self) -> Result<()> {
        let Some(temperature) = self.temperature else { return Ok(()) };
        let makes_cells = match &self.action {
            Action::Paint { .. } | Action::Stamp { .. } | Action::Give { .. } => !self.stains,
            Action::Body(edit) => edit.cells().is_some(),
            _ => false,
        };
        if !makes_cells {
            let allowed = "left out, except in a paint, a stamp, a gift or a new body";
            return Err(Error::out_of_range("temperature", "given", allowed));
        }
        check_range("temperature", temperature, TEMPERATURES)
    }

    fn check_colors(&self) -> Result<()> {
        let allowed = match self.action {
            Action::Paint { .. } | Action::Stamp { .. } => return Ok(()),
            _ if self.stains => "left out, except in a paint or a stamp",
            Action::Give { .. } => return Ok(()),
            _ if self.color.is_some() => "left out, except in a paint, a stamp or a gift",
            _ => return Ok(()),
        };
        let what = if self.stains { "only_colors" } else { "a colour" };
        Err(Error::out_of_range(what, "given", allowed))
    }
}

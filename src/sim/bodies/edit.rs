//! The ways in which the bodies of a world can be changed.

use super::pose::Pose;
use crate::base::error::check_range;
use crate::base::ids::BodyId;
use crate::base::limits::MAX_BODY_SIDE;
use crate::{CellPos, Error, Kind, MaterialId, Materials, Rect, Result, Stamp};
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum BodyEdit {
    Add {
        body: BodyId,
        cells: Stamp,
        pose: Pose,
    },
    AddWader {
        body: BodyId,
        size: [u32; 2],
        pose: Pose,
    },
    /// New poses, in order of id, with each body at most once.
    Move(Arc<[(BodyId, Pose)]>),
    Remove(BodyId),
    Fix(BodyId),
    Split {
        body: BodyId,
        corner: CellPos,
        mask: Stamp,
        into: Option<BodyId>,
    },
    /// Sets cells down as terrain, and pushes aside what is loose there.
    Place {
        cells: Stamp,
        pose: Pose,
    },
}

impl BodyEdit {
    /// The body that it makes, and its size.
    pub fn makes(&self) -> Option<(BodyId, [u32; 2])> {
        match *self {
            Self::Add { body, ref cells, .. }
            | Self::Split { into: Some(body), mask: ref cells, .. } => {
                Some((body, [cells.width(), cells.height()]))
            }
            Self::AddWader { body, size, .. } => Some((body, size)),
            _ => None,
        }
    }

    /// The cells that it brings into the world.
    pub fn cells(&self) -> Option<&Stamp> {
        let (Self::Add { cells, .. } | Self::Place { cells, .. }) = self else { return None };
        Some(cells)
    }

    /// The edits that a [`Place`](Self::Place) is made of: each part that is small enough becomes a body,
    /// and is fixed at once.
    pub fn steps(&self) -> Option<Vec<Self>> {
        let Self::Place { cells, pose } = self else { return None };
        let (whole, body) = (cells.placed_at(CellPos::default()), BodyId::UNNAMED);
        let part = |square: CellPos| {
            let [x, y] = [square.x, square.y].map(|along| along * MAX_BODY_SIDE as i32);
            let part = Rect::new(x, y, MAX_BODY_SIDE, MAX_BODY_SIDE).intersection(whole);
            let source = |at: CellPos| CellPos::new(x + at.x, y + at.y);
            let own = Stamp::from_fn(part.width, part.height, |at| cells.material(source(at)));
            let colored = own.ok()?.with_colors(|at| cells.color(source(at)));
            let cells = colored.with_heat(|at| cells.heat(source(at)));
            Some([Self::Add { body, cells, pose: pose.of_part(part.corner()) }, Self::Fix(body)])
        };
        Some(whole.in_units_of(MAX_BODY_SIDE).cells().filter_map(part).flatten().collect())
    }

    pub fn check_material(id: MaterialId, materials: &Materials) -> Result<()> {
        match materials.get(id).ok_or(Error::UnregisteredId(id))? {
            material if material.kind == Kind::Static => Ok(()),
            material => Err(Error::Material {
                name: material.name.clone(),
                key: "material",
                problem: "a body can hold only static materials".into(),
            }),
        }
    }

    /// All that can be checked without knowing which bodies there are.
    pub(crate) fn check(&self, materials: &Materials) -> Result<()> {
        self.check_form()?;
        let Some(cells) = self.cells() else { return Ok(()) };
        let mut present = cells.materials().iter().filter(|&id| id != MaterialId::AIR);
        present.try_for_each(|id| Self::check_material(id, materials))
    }

    /// The checks that need no materials.
    pub fn check_form(&self) -> Result<()> {
        if let Some((_, size)) = self.makes() {
            for side in size {
                check_range("a body's side", side, 1..=MAX_BODY_SIDE)?;
            }
        }
        match self {
            Self::Add { pose, .. } | Self::AddWader { pose, .. } | Self::Place { pose, .. } => {
                pose.check()
            }
            Self::Move(poses) => poses.iter().try_for_each(|(_, pose)| pose.check()),
            _ => Ok(()),
        }
    }
}

pub(crate) fn capsule([width, height]: [u32; 2]) -> Vec<u32> {
    // In half cells, from the line down its middle.
    let radius = width.min(height);
    let beyond =
        |along: u32, side: u32| (2 * along + 1).abs_diff(side).saturating_sub(side - radius);
    let inside = |x, y| beyond(x, width).pow(2) + beyond(y, height).pow(2) <= radius.pow(2);
    (0..height).flat_map(|y| (0..width).map(move |x| inside(x, y).into())).collect()
}

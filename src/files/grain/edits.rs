//! The edits still to come, in a save.

use super::bytes::{Decoded, Field, Reader, Writer, invalid, record};
use crate::edit::{Action, Form};
use crate::limits::{MAX_POLYGON_CORNERS, MAX_STAMP_CELLS};
use crate::{Edit, Mass, MaterialId, MaterialSet, Rect, ScheduledEdit, Shape, Stamp};

record!(Edit { action, replaces, power, fill, salt, reported });
record!(MaterialSet { 0 });
record!(Rect { x, y, width, height });

impl Field for ScheduledEdit {
    fn put(&self, out: &mut Writer) {
        out.put(&self.ticks.start).put(&self.ticks.end).put(&self.edit);
    }

    fn get(from: &mut Reader<'_>) -> Decoded<Self> {
        Ok(Self { ticks: from.get()?..from.get()?, edit: from.get()? })
    }
}

impl Field for Action {
    fn put(&self, out: &mut Writer) {
        match self {
            Self::Paint { shape, material, mass } => {
                out.put(&0u8).put(shape).put(material).put(mass)
            }
            Self::SetMass { shape, mass, if_air } => out.put(&1u8).put(shape).put(mass).put(if_air),
            Self::Stamp { origin, stamp } => out.put(&2u8).put(origin).put(stamp),
            Self::Wake { shape } => out.put(&3u8).put(shape),
        };
    }

    fn get(from: &mut Reader<'_>) -> Decoded<Self> {
        Ok(match from.get::<u8>()? {
            0 => Self::Paint { shape: from.get()?, material: from.get()?, mass: from.get()? },
            1 => Self::SetMass { shape: from.get()?, mass: from.get()?, if_air: from.get()? },
            2 => Self::Stamp { origin: from.get()?, stamp: from.get()? },
            3 => Self::Wake { shape: from.get()? },
            other => return invalid(format!("an edit has the unknown action {other}")),
        })
    }
}

impl Field for Shape {
    fn put(&self, out: &mut Writer) {
        match &self.0 {
            Form::Rect(rect) => out.put(&0u8).put(rect),
            Form::Line { from, to, radius } => out.put(&1u8).put(from).put(to).put(radius),
            Form::Polygon(corners) => out.put(&2u8).list(corners),
            Form::Mask { origin, mask } => out.put(&3u8).put(origin).put(mask),
        };
    }

    fn get(from: &mut Reader<'_>) -> Decoded<Self> {
        Ok(Self(match from.get::<u8>()? {
            0 => Form::Rect(from.get()?),
            1 => Form::Line { from: from.get()?, to: from.get()?, radius: from.get()? },
            2 => Form::Polygon(from.list("corners in a polygon", MAX_POLYGON_CORNERS)?.into()),
            3 => Form::Mask { origin: from.get()?, mask: from.get()? },
            other => return invalid(format!("an edit has the unknown shape {other}")),
        }))
    }
}

impl Field for Stamp {
    fn put(&self, out: &mut Writer) {
        out.put(&self.width()).put(&self.height());
        for (material, mass) in self.cells.iter() {
            out.put(material).put(mass);
        }
    }

    fn get(from: &mut Reader<'_>) -> Decoded<Self> {
        let [width, height]: [u32; 2] = from.get()?;
        let area = u64::from(width) * u64::from(height);
        if area > MAX_STAMP_CELLS {
            return invalid(format!(
                "it claims a stamp of {width}×{height} cells, but the limit is {MAX_STAMP_CELLS}"
            ));
        }
        let cells = (0..area).map(|_| Ok((from.get()?, from.get()?)));
        let mut cells = cells.collect::<Decoded<Vec<(MaterialId, Mass)>>>()?.into_iter();
        Ok(Self::with_masses(width, height, |_| cells.next().unwrap_or_default())?)
    }
}

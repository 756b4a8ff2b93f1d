//! The edits still to come, in a save.

use super::colors::put_color;
use crate::base::codec::bytes::{Decoded, Field, Reader, Writer, fixed, invalid};
use crate::base::heat::Heat;
use crate::base::limits::{MAX_POLYGON_CORNERS, MAX_STAMP_CELLS};
use crate::edit::Action;
use crate::sim::paint::shape::Form;
use crate::{
    CellPos, Edit, Mass, MaterialId, MaterialSet, Rect, ScheduledEdit, Shape, Stamp, Velocity,
};
use std::sync::Arc;

type Ticks = std::ops::Range<u64>;

fixed!(Ticks { start, end });
fixed!(MaterialSet { 0 });
fixed!(Rect { x, y, width, height });
fixed!(Shape { 0 });
fixed!(Velocity { x, y });

record!("schedule", ScheduledEdit { ticks, edit });

record!("edit", Edit {
    action,
    replaces = MaterialSet::ALL,
    power = u8::MAX,
    fill = 1.0,
    salt = 0,
    reported = false,
    velocity = None,
    color = None,
    stains = false,
    temperature = None,
});

kinds!("action", Action {
    "paint" { shape, material, mass = None } => Paint { shape, material, mass },
    "set_mass" { shape, mass, if_air } => SetMass { shape, mass, if_air },
    "stamp" { origin, stamp } => Stamp { origin, stamp },
    "wake" { shape } => Wake { shape },
    "push" { shape } => Push { shape },
    "blast" { center, radius } => Blast { center, radius },
    "body" { change } => Body(change),
    "take" { shape, mass } => Take { shape, mass },
    "give" { shape, material, mass } => Give { shape, material, mass },
    "heat" { shape, by } => Heat { shape, by },
    "change_materials" { materials } => Materials(materials),
    "move_window" { change } => Window(change),
});

kinds!("shape", Form {
    "rect" { rect } => Rect(rect),
    "line" { from, to, radius } => Line { from, to, radius },
    "polygon" { corners } => Polygon(corners),
    "mask" { origin, mask } => Mask { origin, mask },
});

impl Field for Arc<[CellPos]> {
    fn put(&self, out: &mut Writer) {
        out.list(self);
    }

    fn get(from: &mut Reader<'_>) -> Decoded<Self> {
        Ok(from.list("corners in a polygon", MAX_POLYGON_CORNERS, Reader::get)?.into())
    }
}

/// A stamp's size comes first, and then its cells in named parts, like the world's.
impl Field for Stamp {
    fn put(&self, out: &mut Writer) {
        out.put(&self.width()).put(&self.height()).tag("material");
        self.cells.iter().for_each(|(material, _)| material.put(out));
        out.tag("mass");
        self.cells.iter().for_each(|(_, mass)| mass.put(out));
        if !self.colors.is_empty() {
            out.tag("color");
            self.colors.iter().for_each(|&color| put_color(color, out));
        }
        if !self.heat.is_empty() {
            self.heat.iter().fold(out.tag("heat"), |out, heat| out.put(heat));
        }
        out.end();
    }

    fn get(from: &mut Reader<'_>) -> Decoded<Self> {
        let ([width, height], area) = stamp_size(from)?;
        let (mut materials, mut masses) = (Vec::<MaterialId>::new(), Vec::<Mass>::new());
        let (mut colors, mut heat) = (Vec::<Option<[u8; 3]>>::new(), Vec::<u32>::new());
        from.tagged(|tag, from| match tag {
            "color" => from.several(area, Reader::get).map(|read| colors = read),
            "heat" => from.several(area, Reader::get).map(|read| heat = read),
            "material" => from.several(area, Reader::get).map(|read| materials = read),
            "mass" => from.several(area, Reader::get).map(|read| masses = read),
            _ => crate::base::codec::record::unknown("part of a stamp", tag),
        })?;
        if (materials.len(), masses.len()) != (area, area) {
            return invalid("a stamp lacks its materials or its masses");
        }
        let mut cells = materials.into_iter().zip(masses);
        let stamp = Self::with_masses(width, height, |_| cells.next().unwrap_or_default())?;
        let index = |at: CellPos| at.y as usize * width as usize + at.x as usize;
        let stamp = stamp.with_colors(|at| *colors.get(index(at))?);
        Ok(stamp.with_heat(|at| Heat(heat.get(index(at)).copied().unwrap_or(0))))
    }
}

/// A stamp's sides, and the number of its cells.
pub fn stamp_size(from: &mut Reader<'_>) -> Decoded<([u32; 2], usize)> {
    let [width, height]: [u32; 2] = from.get()?;
    match u64::from(width) * u64::from(height) {
        area @ ..=MAX_STAMP_CELLS => Ok(([width, height], area as usize)),
        _ => invalid(format!(
            "it claims a stamp of {width}×{height} cells, but the limit is {MAX_STAMP_CELLS}"
        )),
    }
}

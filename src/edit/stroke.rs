//! An edit cut into per-tile masks: the form in which both backends apply it.

use super::{Action, Edit, Shape};
use crate::bitmap::blast::Blast;
use crate::bitmap::throw::Throw;
use crate::layout::{TILE, bits_below};
use crate::rules::random;
use crate::{Mass, MaterialId, MaterialSet, Materials, Rect};
use std::collections::BTreeMap;
use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Mode {
    /// Cells that hold the material already are left alone.
    Paint,
    /// Cells that hold the material already take the mass.
    PaintMass,
    /// Only air takes the material; every cell takes the mass.
    SetMass,
    Wake,
    /// Only the brush's [`Force`] acts.
    Force,
}

/// How a stroke throws cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Force {
    Throw(Throw),
    Blast(Blast),
}

/// What a stroke does to each cell under its mask.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Brush {
    pub mode: Mode,
    pub material: MaterialId,
    /// Never zero.
    pub mass: Mass,
    /// The edit's filter, less what is too hard for it.
    pub replaces: MaterialSet,
    /// A [`random::threshold`].
    pub fill: u32,
    pub key: u32,
    pub force: Option<Force>,
}

/// The part of an edit that falls in one tile.
#[derive(Clone, Debug)]
pub struct Stroke {
    pub tile: [u32; 2],
    pub brush: Brush,
    pub rows: [u32; TILE as usize],
}

impl Edit {
    /// Cuts a checked edit into strokes, none of which overlap. `clip` lies in the world.
    pub(crate) fn strokes(
        &self,
        materials: &Materials,
        clip: Rect,
        seed: u64,
        tick: u64,
    ) -> Vec<Stroke> {
        let replaces = match self.action {
            Action::Blast { .. } => self.replaces,
            Action::Paint { .. } if self.velocity.is_some() => {
                self.replaces & MaterialId::AIR.into()
            }
            _ => self.replaces & materials.matching(|m| m.hardness <= self.power),
        };
        let force = match self.action {
            Action::Blast { center, radius } => Some(Force::Blast(Blast {
                center: [center.x, center.y],
                radius: radius as i32,
                power: self.power.into(),
            })),
            _ => self.velocity.map(|velocity| Force::Throw(Throw::new(velocity.fixed(), 0))),
        };
        let fill = random::threshold(self.fill);
        let key = random::mix(random::key(seed, tick) ^ random::mix(self.salt ^ random::FILL));
        let brush = |mode, material, mass| match mass {
            Mass::ZERO => Brush {
                mode: Mode::Paint,
                material: MaterialId::AIR,
                mass: Mass::FULL,
                replaces,
                fill,
                key,
                force,
            },
            _ => Brush { mode, material, mass, replaces, fill, key, force },
        };
        let whole = |shape: &Shape, brush| {
            let mut masks = Masks::default();
            shape.spans(clip, |y, run| masks.add(y, run));
            masks.strokes(brush).collect()
        };
        match &self.action {
            Action::Body(_) => Vec::new(),
            Action::Paint { shape, material, mass: None } => {
                whole(shape, brush(Mode::Paint, *material, Mass::FULL))
            }
            Action::Paint { shape, material, mass: Some(mass) } => {
                whole(shape, brush(Mode::PaintMass, *material, *mass))
            }
            Action::SetMass { shape, mass, if_air } => {
                whole(shape, brush(Mode::SetMass, *if_air, *mass))
            }
            Action::Wake { shape } => whole(shape, brush(Mode::Wake, MaterialId::AIR, Mass::FULL)),
            Action::Push { shape } => whole(shape, brush(Mode::Force, MaterialId::AIR, Mass::FULL)),
            &Action::Blast { center, radius } => whole(
                &Shape::circle(center, radius),
                brush(Mode::Force, MaterialId::AIR, Mass::FULL),
            ),
            Action::Stamp { origin, stamp } => {
                let mut layers = BTreeMap::<_, Masks>::new();
                for at in stamp.placed_at(*origin).intersection(clip).cells() {
                    let cell = stamp.cell(*origin, at);
                    if cell.0 != MaterialId::AIR {
                        layers.entry(cell).or_default().add(at.y, at.x..at.x + 1);
                    }
                }
                let layers = layers.into_iter();
                layers
                    .flat_map(|((id, mass), masks)| masks.strokes(brush(Mode::PaintMass, id, mass)))
                    .collect()
            }
        }
    }
}

/// Rows of bits by tile row and column.
#[derive(Default)]
struct Masks(BTreeMap<(u32, u32), [u32; TILE as usize]>);

impl Masks {
    fn add(&mut self, y: i32, run: Range<i32>) {
        let y = y as u32;
        for tile in run.start as u32 / TILE..(run.end as u32).div_ceil(TILE) {
            let left = (tile * TILE) as i32;
            let rows = self.0.entry((y / TILE, tile)).or_default();
            rows[(y % TILE) as usize] |= bits_below(run.end - left) & !bits_below(run.start - left);
        }
    }

    fn strokes(self, brush: Brush) -> impl Iterator<Item = Stroke> {
        self.0.into_iter().map(move |((y, x), rows)| Stroke { tile: [x, y], brush, rows })
    }
}

//! Cuts an edit into strokes.

use super::Action;
use crate::base::color::{Color, color_word};
use crate::base::heat::steps;
use crate::layout::{FULL, TILE, bits_below};
use crate::rules::random;
use crate::sim::paint::stroke::{Blast, Brush, Force, Mode, Stroke, Throw};
use crate::{CellPos, Edit, Grid, Mass, MaterialId, Materials, Rect, Shape, Stamp};
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

impl Edit {
    /// Cuts a checked edit into strokes, none of which overlap. `clip` lies in `grid`.
    pub(crate) fn strokes(
        &self,
        materials: &Materials,
        grid: Grid,
        clip: Rect,
        seed: u64,
        tick: u64,
    ) -> Vec<Stroke> {
        let origin = grid.origin();
        let replaces = match self.action {
            Action::Blast { .. } => self.replaces,
            Action::Paint { .. } if self.velocity.is_some() => {
                self.replaces & MaterialId::AIR.into()
            }
            _ => self.replaces & materials.matching(|m| m.hardness <= self.power),
        };
        let force = match self.action {
            Action::Blast { center, radius } => Some(Force::Blast(Blast {
                center: [center.x.wrapping_sub(origin.x), center.y.wrapping_sub(origin.y)],
                radius: radius as i32,
                power: self.power.into(),
            })),
            _ => self.velocity.map(|velocity| Force::Throw(Throw::new(velocity.fixed(), 0))),
        };
        let fill = random::threshold(self.fill);
        let key = random::mix(random::key(seed, tick) ^ random::mix(self.salt ^ random::FILL));
        let (color, limit) = (color_word(self.color), 0);
        let temperature = self.temperature_steps();
        let brush = |mode, material, mass| {
            let (mode, material, mass) = match mass {
                _ if self.stains => (Mode::Stain, MaterialId::AIR, Mass::FULL),
                Mass::ZERO => (Mode::Paint, MaterialId::AIR, Mass::FULL),
                _ => (mode, material, mass),
            };
            Brush {
                mode,
                material,
                mass,
                replaces,
                fill,
                key,
                force,
                color,
                temperature,
                limit,
                origin,
            }
        };
        // Rounded down, and far more than any shape holds if it saturates.
        let measured = |mode, material, mass: f64| Brush {
            limit: (mass * f64::from(FULL)) as u32,
            ..brush(mode, material, Mass::FULL)
        };
        let whole = |shape: &Shape, brush| {
            let mut masks = Masks::default();
            shape.spans(clip, |y, run| masks.add(origin, y, run));
            masks.strokes(brush).collect()
        };
        match &self.action {
            Action::Body(_) | Action::Materials(_) | Action::Window(_) => Vec::new(),
            Action::Take { shape, mass } => {
                whole(shape, measured(Mode::Take, MaterialId::AIR, *mass))
            }
            Action::Give { shape, material, mass } => {
                whole(shape, measured(Mode::Give, *material, *mass))
            }
            Action::Paint { shape, material, mass: None } => {
                whole(shape, brush(Mode::Paint, *material, Mass::FULL))
            }
            Action::Paint { shape, material, mass: Some(mass) } => {
                whole(shape, brush(Mode::PaintMass, *material, *mass))
            }
            Action::SetMass { shape, mass, if_air } => {
                whole(shape, brush(Mode::SetMass, *if_air, *mass))
            }
            Action::Heat { shape, by } => {
                let brush = brush(Mode::Heat, MaterialId::AIR, Mass::FULL);
                whole(shape, Brush { temperature: Some(steps(*by)), ..brush })
            }
            Action::Wake { shape } => whole(shape, brush(Mode::Wake, MaterialId::AIR, Mass::FULL)),
            Action::Push { shape } => whole(shape, brush(Mode::Force, MaterialId::AIR, Mass::FULL)),
            &Action::Blast { center, radius } => whole(
                &Shape::circle(center, radius),
                brush(Mode::Force, MaterialId::AIR, Mass::FULL),
            ),
            Action::Stamp { origin: corner, stamp } => {
                let mut layers = BTreeMap::<_, Masks>::new();
                for at in stamp.placed_at(*corner).intersection(clip).cells() {
                    let cell = stamp.cell(*corner, at);
                    if cell.0 != MaterialId::AIR {
                        layers.entry(cell).or_default().add(origin, at.y, at.x..at.x + 1);
                    }
                }
                let mut colors = BTreeMap::new();
                let colored = |mut stroke: Stroke| {
                    let tile =
                        || colors_in(stroke.tile, stamp, corner.counted_from(origin), self.color);
                    let any = !stamp.colors.is_empty();
                    stroke.colors =
                        any.then(|| Arc::clone(colors.entry(stroke.tile).or_insert_with(tile)));
                    stroke
                };
                layers
                    .into_iter()
                    .flat_map(|((id, mass), masks)| masks.strokes(brush(Mode::PaintMass, id, mass)))
                    .map(colored)
                    .collect()
            }
        }
    }
}

/// A stamp's colours over one tile, with `others` where it has none.
fn colors_in(
    tile: [u32; 2],
    stamp: &Stamp,
    origin: CellPos,
    others: Option<[u8; 3]>,
) -> Arc<[Color]> {
    let [x, y] = tile.map(|along| (along * TILE) as i32);
    let cells = Rect::new(x - origin.x, y - origin.y, TILE, TILE).cells();
    cells.map(|at| color_word(stamp.color(at).or(others))).collect()
}

/// Rows of bits by tile row and column.
#[derive(Default)]
struct Masks(BTreeMap<(u32, u32), [u32; TILE as usize]>);

impl Masks {
    /// The run is in the plane, where the world starts at `origin`.
    fn add(&mut self, origin: CellPos, y: i32, run: Range<i32>) {
        let (y, run) = ((y - origin.y) as u32, run.start - origin.x..run.end - origin.x);
        for tile in run.start as u32 / TILE..(run.end as u32).div_ceil(TILE) {
            let left = (tile * TILE) as i32;
            let rows = self.0.entry((y / TILE, tile)).or_default();
            rows[(y % TILE) as usize] |= bits_below(run.end - left) & !bits_below(run.start - left);
        }
    }

    fn strokes(self, brush: Brush) -> impl Iterator<Item = Stroke> {
        self.0.into_iter().map(move |((y, x), rows)| Stroke {
            tile: [x, y],
            brush,
            rows,
            colors: None,
        })
    }
}

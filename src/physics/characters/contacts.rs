//! What a character touches, and is in.

use crate::base::heat::{Heat, KELVIN};
use crate::base::ids::BodyId;
use crate::layout::{FROM_LEFT, FROM_RIGHT, ones};
use crate::rules::WATER_DENSITY;
use crate::storage::heat::nonzero;
use crate::storage::planes::by_material;
use crate::storage::scan::block_rows;
use crate::{Kind, MaterialId, Mirror, Rect};

/// What a character met in its last step, for damage, breath, footsteps and animation.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Contacts {
    /// What it stands on. The world's floor counts as stone.
    pub ground: Option<MaterialId>,
    /// The body that it stands on.
    pub riding: Option<BodyId>,
    /// The speed, in cells a tick, at which it landed in this step, or 0.
    pub landed: f32,
    /// The share of it that is in liquid, from 0 to 1.
    pub submerged: f32,
    /// The share of it that is in sand or solid cells. From a half up it cannot move, but may dig.
    pub buried: f32,
    /// What fills most of its top row. It can breathe if that is air.
    pub head: MaterialId,
    /// How near it was to the worst blast of this step: 1 at the centre, and 0 out of reach.
    pub blasted: f32,
    /// Each material in its box or beside it, but for air, in order of id.
    pub touches: Vec<Touch>,
    /// Whether it was left as it was, because its surroundings have yet to come from the GPU or into the window.
    pub waiting: bool,
}

/// One material that a character touches.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Touch {
    /// The material.
    pub material: MaterialId,
    /// How many of its cells.
    pub cells: u32,
    /// The temperature of the coldest of them, in °C.
    pub coldest: f64,
    /// That of the hottest.
    pub hottest: f64,
}

/// What a box is in. Each is a sum over its cells, divided by its area.
#[derive(Clone, Copy, Default)]
pub struct Medium {
    pub liquid: f32,
    /// The liquid's density.
    pub lift: f32,
    /// Liquid and flying sand. A thick liquid counts for more.
    pub drag: f32,
    pub flying: f32,
}

/// Calls `visit` with each material in each block row of an area, and its cells there. Places count from the
/// world's top left.
fn scan(mirror: Mirror, area: Rect, mut visit: impl FnMut(i32, i32, MaterialId, u32)) {
    let bounds = mirror.grid().bounds();
    for (x, y, cells) in block_rows(area.intersection(bounds).counted_from(bounds.corner())) {
        for (material, cells) in by_material(mirror.bitmap.storage.planes.ids(x, y), cells) {
            if material != MaterialId::AIR {
                visit(x, y, material, cells);
            }
        }
    }
}

impl Medium {
    /// For a box that lies `sunk` of a cell lower than `area`. So lift has no steps, and a swimmer comes to rest.
    pub fn around(mirror: Mirror, area: Rect, sunk: f32) -> Self {
        let (mut sum, planes) = (Self::default(), &mirror.bitmap.storage.planes);
        let (top, height) = (area.y - mirror.grid().origin().y, area.height as f32);
        scan(mirror, Rect { y: area.y - 1, height: area.height + 2, ..area }, |x, y, id, cells| {
            let Some(material) = mirror.materials().get(id).filter(|one| one.kind.flies()) else {
                return;
            };
            let below_top = (y - top) as f32 - sunk;
            let each = (below_top + 1.0).min(height - below_top).clamp(0.0, 1.0)
                / (area.width * area.height) as f32;
            let flying = cells & planes.plane(x, y, FROM_LEFT) & planes.plane(x, y, FROM_RIGHT);
            // Flyers that share a place show as one, which leaves holes in a crowd. Each counts for a little more.
            let [still, flying] =
                [cells & !flying, flying].map(|cells| cells.count_ones() as f32 * each);
            let (all, flying) = (still + 1.2 * flying, 1.2 * flying);
            sum.flying += flying;
            if material.kind == Kind::Sand {
                sum.drag += flying;
            } else {
                sum.liquid += all;
                sum.lift += all * mirror.bitmap.storage.rules.entry(id.0.into()).density as f32
                    / WATER_DENSITY as f32;
                sum.drag += all * (1.0 + 3.0 * material.viscosity.unwrap_or(0.0) as f32);
            }
        });
        sum
    }
}

impl Contacts {
    /// Fills in `touches` and `head`.
    pub(super) fn feel(&mut self, mirror: Mirror, area: Rect) {
        let (planes, materials) = (&mirror.bitmap.storage.planes, mirror.materials());
        scan(mirror, area.grown(1), |x, y, material, cells| {
            let place = self
                .touches
                .binary_search_by_key(&material, |one| one.material)
                .unwrap_or_else(|place| {
                    let none = Touch {
                        material,
                        cells: 0,
                        coldest: f64::INFINITY,
                        hottest: f64::NEG_INFINITY,
                    };
                    self.touches.insert(place, none);
                    place
                });
            let touch = &mut self.touches[place];
            touch.cells += cells.count_ones();
            let mut note = |celsius: f64| {
                (touch.coldest, touch.hottest) =
                    (touch.coldest.min(celsius), touch.hottest.max(celsius))
            };
            if !planes.has_heat() {
                return note(materials.ambient());
            }
            let thermal = mirror.bitmap.storage.rules.thermal(material.0.into());
            let heat = planes.heat_row(x, y);
            // Most cells are at their material's own temperature, and one of those stands for all.
            let warmed = cells & nonzero(&heat);
            for bit in ones(warmed).chain(ones(cells & !warmed).take(1)) {
                note(f64::from(thermal.temperature(Heat(heat[bit as usize]))) / f64::from(KELVIN));
            }
        });
        let (mut air, mut most) = (area.width, (0, MaterialId::AIR));
        scan(mirror, Rect { height: 1, ..area }, |_, _, material, cells| {
            (air, most) = (air - cells.count_ones(), most.max((cells.count_ones(), material)));
        });
        self.head = if 2 * air >= area.width { MaterialId::AIR } else { most.1 };
    }
}

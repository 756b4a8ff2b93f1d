//! Turns the pointer's path into edits.

use grainfall::{CellPos, Edit, Kind, MaterialId, Materials, Shape};

pub const MAX_RADIUS: u32 = 128;
/// The share of the brush that is refilled each frame while it pours. A solid column looks wrong.
const POUR: f64 = 0.3;

struct Stroke {
    material: MaterialId,
    at: CellPos,
    /// Whether it has painted since the last tick.
    fresh: bool,
}

pub struct Brush {
    pub material: MaterialId,
    pub radius: u32,
    /// Otherwise it fills only air.
    pub overwrite: bool,
    stroke: Option<Stroke>,
}

impl Default for Brush {
    fn default() -> Self {
        Self { material: MaterialId::SAND, radius: 6, overwrite: false, stroke: None }
    }
}

impl Brush {
    pub fn resize(&mut self, direction: i8) {
        let change = i32::from(direction) * (1 + self.radius as i32 / 4);
        self.radius = self.radius.saturating_add_signed(change).min(MAX_RADIUS);
    }

    pub fn is_down(&self) -> bool {
        self.stroke.is_some()
    }

    pub fn press(&mut self, at: CellPos, carve: bool) -> Edit {
        let material = if carve { MaterialId::AIR } else { self.material };
        self.stroke = Some(Stroke { material, at, fresh: true });
        self.edit(Shape::circle(at, self.radius), material)
    }

    /// A line from the last position, so that no speed leaves a gap.
    pub fn drag(&mut self, to: CellPos) -> Option<Edit> {
        let stroke = self.stroke.as_mut().filter(|stroke| stroke.at != to)?;
        let (from, material) = (std::mem::replace(&mut stroke.at, to), stroke.material);
        stroke.fresh = true;
        Some(self.edit(Shape::line(from, to, self.radius), material))
    }

    /// What a brush that is held still does before a frame's ticks.
    pub fn hold(&mut self, materials: &Materials) -> Option<Edit> {
        let stroke = self.stroke.as_mut()?;
        if std::mem::take(&mut stroke.fresh) {
            return None;
        }
        let (at, material) = (stroke.at, stroke.material);
        let edit = self.edit(Shape::circle(at, self.radius), material);
        let stays = matches!(materials.get(material)?.kind, Kind::Air | Kind::Static);
        Some(if stays { edit } else { edit.fill(POUR, u32::MAX) })
    }

    pub fn lift(&mut self) {
        self.stroke = None;
    }

    fn edit(&self, shape: Shape, material: MaterialId) -> Edit {
        let edit = Edit::paint(shape, material);
        if self.overwrite || material == MaterialId::AIR { edit } else { edit.only_air() }
    }
}

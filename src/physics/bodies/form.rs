//! What a physics engine needs to know of a body's cells.

use crate::physics::colliders::Outline;
use crate::sim::paint::mask::Mask;
use crate::{CellPos, MaterialId, Materials, Stamp};

/// A body's shape and mass, counted from the top left corner of its cells. A cell of water has mass 1.
#[derive(Clone, Debug)]
pub struct Form {
    cells: Stamp,
    count: u64,
    outline: Outline,
    pub(super) mass: f32,
    center: [f32; 2],
    pub(super) inertia: f32,
}

impl Form {
    /// The form of some cells, each weighed by its material's [`density`](crate::Material::density).
    pub fn new(cells: Stamp, materials: &Materials) -> Self {
        let densities = densities(materials);
        Self::with_density(cells, |id| {
            densities.get(usize::from(id.index())).copied().unwrap_or(0.0)
        })
    }

    pub(super) fn with_density(cells: Stamp, density: impl Fn(MaterialId) -> f64) -> Self {
        let (mut count, mut mass, mut moments, mut squares) = (0, 0.0, [0.0; 2], 0.0);
        for at in cells.placed_at(CellPos::default()).cells() {
            let material = cells.material(at);
            if material != MaterialId::AIR {
                let (weight, [x, y]) =
                    (density(material), [at.x, at.y].map(|v| f64::from(v) + 0.5));
                (count, mass) = (count + 1, mass + weight);
                moments = [moments[0] + weight * x, moments[1] + weight * y];
                // A square has some inertia about its own centre.
                squares += weight * (x * x + y * y + 1.0 / 6.0);
            }
        }
        let [x, y] = moments.map(|moment| if mass > 0.0 { moment / mass } else { 0.0 });
        let (mask, mut outline) = (Mask::of_stamp(&cells), Outline::default());
        if count != 0 {
            outline.add_patch(&mask, mask.bounds());
        }
        let inertia = (squares - mass * (x * x + y * y)) as f32;
        Self { cells, count, outline, mass: mass as f32, center: [x as f32, y as f32], inertia }
    }

    /// Its cells, with air for the rest of its box.
    pub fn cells(&self) -> &Stamp {
        &self.cells
    }

    /// How many cells it has.
    pub fn cell_count(&self) -> u64 {
        self.count
    }

    /// Its shape. Every chain is closed.
    pub fn outline(&self) -> &Outline {
        &self.outline
    }

    /// Its mass.
    pub fn mass(&self) -> f32 {
        self.mass
    }

    /// The mass along x, the mass along y, and the moment of inertia.
    pub(super) fn masses(&self) -> [f32; 3] {
        [self.mass, self.mass, self.inertia]
    }

    /// About how far its rim is from its centre.
    pub(crate) fn radius(&self) -> f32 {
        (2.0 * self.inertia / self.mass).sqrt()
    }

    /// Its centre of mass.
    pub fn center(&self) -> [f32; 2] {
        self.center
    }

    /// Its moment of inertia about that centre.
    pub fn inertia(&self) -> f32 {
        self.inertia
    }
}

/// The density of each material, by id.
pub(super) fn densities(materials: &Materials) -> Vec<f64> {
    materials.iter().map(|(_, material)| material.effective_density()).collect()
}

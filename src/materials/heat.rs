//! How a material takes heat.

use super::{Kind, Material, Materials};
use crate::Cell;
use crate::base::heat::{KELVIN, steps};
use crate::base::limits::{MAX_TEMPERATURE, MIN_TEMPERATURE};

/// The air's temperature in °C, unless the material `air` has one.
const ROOM_TEMPERATURE: f64 = 20.0;

/// What a material becomes [`above`](Material::above) or [`below`](Material::below) a temperature.
///
/// ```
/// use grainfall::{Kind, Material, Materials, PhaseChange};
///
/// let materials = Materials::builder()
///     .material(Material::new("steam", Kind::Gas, [216, 228, 240]))
///     .change("water", |water| water.above = Some(PhaseChange::new(100.0, "steam").with_latent(300.0)))
///     .build()?;
/// # Ok::<(), grainfall::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct PhaseChange {
    /// In °C.
    pub temperature: f64,
    /// The name of the material that it becomes.
    pub becomes: String,
    /// The kelvins' worth of heat that a cell takes in, or gives up, while it stays at that temperature. It changes
    /// after that. From 0 to [`MAX_LATENT`](crate::limits::MAX_LATENT).
    pub latent: f64,
    /// Whether the cell keeps its [own colour](crate::Cell::color).
    pub keeps_color: bool,
}

impl PhaseChange {
    /// A change with no latent heat.
    pub fn new(temperature: f64, becomes: &str) -> Self {
        Self { temperature, becomes: becomes.into(), latent: 0.0, keeps_color: false }
    }

    /// The same change with this [latent heat](Self::latent).
    #[must_use]
    pub fn with_latent(self, latent: f64) -> Self {
        Self { latent, ..self }
    }

    /// The same change, in which a cell [keeps its colour](Self::keeps_color).
    #[must_use]
    pub fn keeping_color(self) -> Self {
        Self { keeps_color: true, ..self }
    }
}

impl Material {
    pub(crate) fn effective_conductivity(&self) -> f64 {
        self.conductivity.unwrap_or(match self.kind {
            Kind::Air => 0.01,
            Kind::Gas => 0.02,
            Kind::Sand | Kind::Oil => 0.05,
            Kind::Fire => 0.1,
            Kind::Water => 0.15,
            Kind::Static => 0.2,
        })
    }

    pub(crate) fn effective_heat_capacity(&self) -> f64 {
        self.heat_capacity.unwrap_or(match self.kind {
            Kind::Air | Kind::Gas | Kind::Fire => 1.0,
            Kind::Static | Kind::Sand | Kind::Oil => 2.0,
            Kind::Water => 4.0,
        })
    }

    pub(crate) fn effective_recovery(&self) -> f64 {
        self.recovery.unwrap_or(if self.kind == Kind::Fire { 1.0 } else { 0.004 })
    }

    /// The lowest and the highest temperature that its cells show, in °C. Heat beyond them is latent.
    pub(crate) fn temperatures(&self) -> [f64; 2] {
        [(&self.below, MIN_TEMPERATURE), (&self.above, MAX_TEMPERATURE)]
            .map(|(change, end)| change.as_ref().map_or(end, |change| change.temperature))
    }

    fn names_heat(&self) -> bool {
        let numbers = [
            self.temperature,
            self.conductivity,
            self.heat_capacity,
            self.recovery,
            self.ignites_at,
        ];
        numbers.iter().any(Option::is_some) || self.above.is_some() || self.below.is_some()
    }
}

impl Materials {
    /// The air's temperature in °C. It is the [`temperature`](Material::temperature) of `air`, or else 20.
    pub fn ambient(&self) -> f64 {
        self.materials[0].temperature.unwrap_or(ROOM_TEMPERATURE)
    }

    /// The temperature of a cell of one of these materials, in °C. Air is always at [`ambient`](Self::ambient).
    pub fn temperature(&self, cell: Cell) -> f64 {
        let Some(material) = self.get(cell.material) else { return self.ambient() };
        let mass = u32::from(cell.mass.0).max(1);
        let rise = f64::from(cell.heat.content(mass)) / f64::from(mass);
        let [own, low, high] = self.temperature_steps(material).map(f64::from);
        (own + rise).clamp(low, high) / f64::from(KELVIN)
    }

    /// A material's own temperature, and the lowest and highest that its cells show.
    pub(crate) fn temperature_steps(&self, material: &Material) -> [i32; 3] {
        let (own, [low, high]) = (material.temperature, material.temperatures());
        [own.unwrap_or(self.ambient()), low, high].map(steps)
    }

    /// Whether a material or a reaction names any key of heat.
    pub(crate) fn has_heat(&self) -> bool {
        self.materials.iter().any(Material::names_heat)
            || self.reactions.iter().any(|one| one.needs_heat() || one.heat != 0.0)
    }
}

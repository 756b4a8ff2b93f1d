//! What the passes look up about how each material takes heat.

use super::outcomes::KEEPS_COLOR;
use crate::base::heat::{COLDEST, HOTTEST, Heat, KELVIN, steps};
use crate::{Kind, Material, Materials, PhaseChange};
use bytemuck::{Pod, Zeroable};

// Bits of `Thermal::flags`.
/// It glows, or is fire.
pub const RADIANT: u32 = 1;
/// Radiation passes through it.
pub const CLEAR: u32 = 2;
/// Radiation warms it.
pub const ABSORBS: u32 = 4;
/// Its own temperature is not the air's.
pub const TEMPERED: u32 = 8;
/// A fresh cell of it does not stay so, even among its own kind.
pub const UNSTABLE: u32 = 16;
/// Fire starts at its own temperature, whatever it was before.
pub const STARTS_FRESH: u32 = 32;
/// From this bit up is what heat lights it as.
pub const LIT_AS: u32 = 24;

/// The `Thermal::lightness` of a heat capacity of 1. Every whole capacity divides it.
const LIGHTEST: f64 = 840.0;
/// A flux is a difference of temperature times an ease, over this.
pub const EASE_SCALE: i32 = 4096;
/// The bits of `Thermal::recovery` after its point.
pub const RECOVERY_BITS: u32 = 14;

/// Temperatures are in steps. As an item of a uniform array, it is a multiple of 16 bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Thermal {
    pub own: i32,
    /// The lowest and the highest temperature that it shows. Heat beyond them is latent.
    pub low: i32,
    pub high: i32,
    pub ignites_at: i32,
    /// The latent heat of the changes at `low` and at `high`.
    pub latent_below: i32,
    pub latent_above: i32,
    /// Their products, with [`KEEPS_COLOR`] or without. Where there is no change, the material itself.
    pub below: u32,
    pub above: u32,
    /// The conductivity of a full cell.
    pub ease: i32,
    /// The content that a unit of flux adds to a cell. Both cells of a face see the same flux, so the sum of
    /// contents over lightnesses, which is the energy, does not change.
    pub lightness: i32,
    pub recovery: u32,
    pub flags: u32,
}

impl Thermal {
    /// By id, for all 256.
    pub fn table(materials: &Materials) -> Box<[Self; 256]> {
        let mut table = Box::new([Self::default(); 256]);
        for (thermal, (id, material)) in table.iter_mut().zip(materials.iter()) {
            *thermal = Self::new(id.0.into(), material, materials);
        }
        table
    }

    fn new(id: u32, m: &Material, materials: &Materials) -> Self {
        let named = |name: &str| u32::from(materials.id(name).unwrap_or_default().0);
        let [(below, latent_below), (above, latent_above)] = [&m.below, &m.above].map(|change| {
            change.as_ref().map_or(
                (id, 0),
                |PhaseChange { becomes, latent, keeps_color, .. }| {
                    (named(becomes) | (u32::from(*keeps_color) * KEEPS_COLOR), steps(*latent))
                },
            )
        });
        let first_fire = || materials.iter().find(|(_, other)| other.kind == Kind::Fire);
        let lit_as = m.ignites_at.and_then(|_| match &m.burns_as {
            Some(name) => Some(named(name)),
            None => first_fire().map(|(fire, _)| fire.0.into()),
        });
        let [own, low, high] = materials.temperature_steps(m);
        let ignites_at = m.ignites_at.map_or(i32::MAX, steps);
        let (is_fire, is_thin) = (m.kind == Kind::Fire, matches!(m.kind, Kind::Air | Kind::Gas));
        let radiant = is_fire || m.glows && m.kind != Kind::Air;
        let flags = [
            (RADIANT, radiant),
            (CLEAR, is_thin && !radiant),
            (ABSORBS, !is_thin && !is_fire),
            (TEMPERED, own != steps(materials.ambient())),
            (UNSTABLE, !(low..=high).contains(&own) || own >= ignites_at),
            (STARTS_FRESH, is_fire),
        ];
        // At a conductivity of 1 a tick passes a fifth of the difference, and a full cell has 4096 steps of mass.
        let ease = m.effective_conductivity() * f64::from(EASE_SCALE) * 4096.0 / (5.0 * LIGHTEST);
        Self {
            own,
            low,
            high,
            ignites_at,
            latent_below,
            latent_above,
            below,
            above,
            ease: ease.ceil() as i32,
            lightness: (LIGHTEST / m.effective_heat_capacity()).round() as i32,
            recovery: (m.effective_recovery() * f64::from(1 << RECOVERY_BITS)).ceil() as u32,
            flags: flags.iter().filter(|(_, set)| *set).map(|(flag, _)| flag).sum::<u32>()
                | lit_as.unwrap_or(0) << LIT_AS,
        }
    }

    #[inline(always)]
    pub fn is(&self, flag: u32) -> bool {
        self.flags & flag != 0
    }

    #[inline(always)]
    pub fn temperature(&self, heat: Heat) -> i32 {
        (self.own + heat.rise()).max(self.low).min(self.high)
    }

    /// The heat of a cell of it at a temperature, which counts latent heat too.
    #[inline(always)]
    pub fn heat_at(&self, temperature: i32) -> Heat {
        let [least, most] = [COLDEST - self.latent_below, HOTTEST + self.latent_above];
        Heat::of_rise(temperature.clamp(least, most) - self.own)
    }

    /// A cell's heat once an edit or a reaction has added some steps.
    #[inline(always)]
    pub fn warmed(&self, heat: Heat, by: i32) -> Heat {
        self.heat_at(self.own + heat.rise() + by)
    }
}

/// What glows warms nothing until it is this hot.
pub const RADIATES_FROM: i32 = 100 * KELVIN;

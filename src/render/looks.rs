//! How a material is drawn, which follows from its definition and never from its name.

use crate::{Kind, Material, Materials};

/// A way of painting, in `shaders/render/styles.wgsl`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    Air,
    Rock,
    Timber,
    Foliage,
    Gloss,
    Grains,
    Liquid,
    Gas,
    Fire,
}

impl Style {
    pub const ALL: [Self; 9] = {
        use Style::*;
        [Air, Rock, Timber, Foliage, Gloss, Grains, Liquid, Gas, Fire]
    };

    fn of(material: &Material) -> Self {
        let [red, green, blue] = material.color;
        match material.kind {
            Kind::Air => Self::Air,
            Kind::Static if material.flammable && green > red.max(blue) => Self::Foliage,
            Kind::Static if material.flammable => Self::Timber,
            Kind::Static if green.min(blue) >= 0xc0 => Self::Gloss,
            Kind::Static => Self::Rock,
            Kind::Sand => Self::Grains,
            Kind::Water | Kind::Oil => Self::Liquid,
            Kind::Gas => Self::Gas,
            Kind::Fire => Self::Fire,
        }
    }
}

/// The shader's `looks`: colour, style, glow and life, by id.
pub type Looks = [[u32; 4]; 256];

pub fn looks(materials: &Materials) -> Looks {
    let mut table = [[0; 4]; 256];
    for (entry, (_, material)) in table.iter_mut().zip(materials.iter()) {
        let [red, green, blue] = material.color;
        *entry = [
            u32::from_le_bytes([red, green, blue, 0]),
            Style::of(material) as u32,
            (material.kind == Kind::Fire || material.glows && material.kind != Kind::Air).into(),
            material.life().unwrap_or(0),
        ];
    }
    table
}

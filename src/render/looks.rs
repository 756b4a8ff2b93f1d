//! How a material is drawn, which follows from its definition and never from its name.

use crate::{Kind, Look, Material, Materials};

// Bits of a look's flags.
pub const GLOWS: u32 = 1;
/// The material chose its look, so even cells with colours of their own have its pattern.
pub const CHOSEN: u32 = 2;
/// It stops light.
pub const OPAQUE: u32 = 4;
/// It is static.
pub const FIXED: u32 = 8;

/// Its number in the shaders, where air has 0.
pub fn style(look: Look) -> u32 {
    look as u32 + 1
}

fn guess(material: &Material) -> Option<Look> {
    let [red, green, blue] = material.color;
    Some(match material.kind {
        Kind::Air => return None,
        Kind::Static if material.flammable && green > red.max(blue) => Look::Foliage,
        Kind::Static if material.flammable => Look::Timber,
        Kind::Static if green.min(blue) >= 0xc0 => Look::Gloss,
        Kind::Static => Look::Rock,
        Kind::Sand => Look::Grains,
        Kind::Water | Kind::Oil => Look::Liquid,
        Kind::Gas => Look::Gas,
        Kind::Fire => Look::Fire,
    })
}

/// The shader's `looks`: colour, style, flags and life, by id.
pub type Looks = [[u32; 4]; 256];

pub fn looks(materials: &Materials) -> Looks {
    let mut table = [[0; 4]; 256];
    // One that is left at zeros has air's style.
    let all = table.iter_mut().zip(materials.iter());
    for (entry, (_, material)) in all.filter(|(_, (_, m))| m.look != Some(Look::Invisible)) {
        let [red, green, blue] = material.color;
        let glows = material.kind == Kind::Fire || material.glows && material.kind != Kind::Air;
        let look = material.look.or(guess(material));
        let opaque = match material.kind {
            Kind::Static | Kind::Sand => !matches!(
                look,
                Some(Look::Gloss | Look::Foliage | Look::Liquid | Look::Gas | Look::Fire)
            ),
            Kind::Water | Kind::Oil => glows,
            Kind::Air | Kind::Gas | Kind::Fire => false,
        };
        let flags = [
            (GLOWS, glows),
            (CHOSEN, material.look.is_some()),
            (OPAQUE, opaque),
            (FIXED, material.kind == Kind::Static),
        ];
        *entry = [
            u32::from_le_bytes([red, green, blue, 0]),
            look.map_or(0, style),
            flags.into_iter().map(|(bit, set)| bit * u32::from(set)).sum(),
            material.life().unwrap_or(0),
        ];
    }
    table
}

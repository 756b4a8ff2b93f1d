//! The registries that others start from.

use super::{Kind, Material, MaterialsBuilder, Reaction};

/// The eight materials under the plain rules.
pub fn classic() -> MaterialsBuilder {
    MaterialsBuilder::inheriting(eight(), vec![quenching()])
}

/// The same eight, with the options that make them behave as a player expects.
pub fn standard() -> MaterialsBuilder {
    let mut all = eight();
    for material in &mut all {
        (material.inertia, material.displaces) = (material.kind.flies(), material.kind.flies());
        match material.name.as_str() {
            "stone" => material.debris = Some("sand".into()),
            "wood" => material.ignite_chance = Some(0.3),
            "water" | "oil" => material.mass_tracked = true,
            _ => {}
        }
    }
    MaterialsBuilder::inheriting(all, vec![quenching()])
}

fn eight() -> Vec<Material> {
    let plain = |name, kind, symbol, color: u32| {
        let [_, red, green, blue] = color.to_be_bytes();
        Material { symbol: Some(symbol), ..Material::new(name, kind, [red, green, blue]) }
    };
    vec![
        plain("air", Kind::Air, '.', 0x10141e),
        plain("stone", Kind::Static, '#', 0x6e727c),
        Material { flammable: true, ..plain("wood", Kind::Static, 'W', 0x8a5a32) },
        plain("sand", Kind::Sand, 's', 0xe2c078),
        plain("water", Kind::Water, 'w', 0x3084dc),
        Material { flammable: true, ..plain("oil", Kind::Oil, 'o', 0x7a5c1c) },
        plain("gas", Kind::Gas, 'g', 0x9cd0a8),
        Material { burn_duration: Some(40), ..plain("fire", Kind::Fire, 'f', 0xff7820) },
    ]
}

fn quenching() -> Reaction {
    Reaction::new(["water", "fire"], ["air", "air"])
}

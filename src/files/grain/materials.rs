//! The registry in a save.

use super::bytes::{Decoded, Field, Reader, Writer, invalid, record};
use crate::limits::MAX_MATERIALS;
use crate::{Kind, Material, Materials, MaterialsBuilder, Reaction};

record!(Material {
    name,
    kind,
    color,
    symbol,
    flammable,
    burns_as,
    burn_duration,
    lifetime,
    decay_chance,
    becomes,
    settles_to,
    settle_after_ticks,
    flow_distance,
    mass_tracked,
    displaces,
    rank,
    hardness,
    glows,
});

record!(Reaction { between, becomes, chance });

impl Field for Kind {
    fn put(&self, out: &mut Writer) {
        let number: u8 = match self {
            Self::Air => 0,
            Self::Static => 1,
            Self::Sand => 2,
            Self::Water => 3,
            Self::Oil => 4,
            Self::Gas => 5,
            Self::Fire => 6,
        };
        out.put(&number);
    }

    fn get(from: &mut Reader<'_>) -> Decoded<Self> {
        use Kind::{Air, Fire, Gas, Oil, Sand, Static, Water};
        let number = from.get::<u8>()?;
        let kind = [Air, Static, Sand, Water, Oil, Gas, Fire].into_iter().nth(number.into());
        kind.map_or_else(|| invalid(format!("a material has the unknown kind {number}")), Ok)
    }
}

impl Field for Materials {
    fn put(&self, out: &mut Writer) {
        let materials: Vec<_> = self.iter().map(|(_, material)| material.clone()).collect();
        out.list(&materials).list(self.reactions());
    }

    fn get(from: &mut Reader<'_>) -> Decoded<Self> {
        const IDS: usize = MAX_MATERIALS + 1;
        let materials = from.list("materials", IDS)?;
        if materials.len() < Self::default().count() {
            return invalid("it lacks the standard materials");
        }
        let reactions = from.list("reactions", IDS * (IDS + 1) / 2)?;
        Ok(MaterialsBuilder::new(materials, reactions).build()?)
    }
}

//! The registry in a save.

use super::bytes::{Decoded, Field, Reader, Writer, invalid, record};
use crate::limits::MAX_MATERIALS;
use crate::materials::options::{KEYS, Slot};
use crate::{Kind, Material, Materials, MaterialsBuilder, Reaction};

impl Field for Material {
    fn put(&self, out: &mut Writer) {
        let mut copy = self.clone();
        out.put(&self.name);
        KEYS.iter().for_each(|key| put_option((key.slot)(&mut copy), out));
    }

    fn get(from: &mut Reader<'_>) -> Decoded<Self> {
        let mut material = Self { name: from.get()?, ..Self::default() };
        KEYS.iter().try_for_each(|key| get_option((key.slot)(&mut material), from))?;
        Ok(material)
    }
}

fn put_option(slot: Slot<'_>, out: &mut Writer) {
    match slot {
        Slot::Kind(kind) => out.put(kind),
        Slot::Color(color) => out.put(color),
        Slot::Symbol(symbol) => out.put(symbol),
        Slot::Flag(flag) => out.put(flag),
        Slot::Byte(byte) => out.put(byte),
        Slot::Count(count, _) => out.put(count),
        Slot::Number(number, _) => out.put(number),
        Slot::Tenths(number, _) => out.put(number),
        Slot::Material(name) => out.put(name),
    };
}

pub fn get_option(slot: Slot<'_>, from: &mut Reader<'_>) -> Decoded<()> {
    match slot {
        Slot::Kind(kind) => *kind = from.get()?,
        Slot::Color(color) => *color = from.get()?,
        Slot::Symbol(symbol) => *symbol = from.get()?,
        Slot::Flag(flag) => *flag = from.get()?,
        Slot::Byte(byte) => *byte = from.get()?,
        Slot::Count(count, _) => *count = from.get()?,
        Slot::Number(number, _) => *number = from.get()?,
        Slot::Tenths(number, _) => *number = from.get()?,
        Slot::Material(name) => *name = from.get()?,
    }
    Ok(())
}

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

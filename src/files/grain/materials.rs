//! The registry in a save.

use crate::base::codec::bytes::{Decoded, Field, Item, Reader, Writer, invalid};
use crate::base::codec::record::unknown;
use crate::base::limits::{MAX_MATERIALS, MAX_REACTIONS, MAX_TAGS};
use crate::materials::options::{KEYS, Slot};
use crate::{
    Direction, Explosion, Kind, Look, Material, Materials, MaterialsBuilder, PhaseChange, Reaction,
};

const IDS: usize = MAX_MATERIALS + 1;

record!("reaction", Reaction { between, becomes, chance, near = None, direction = None, keeps_color = false, min_temperature = None, max_temperature = None, heat = 0.0 });
record!("phase change", PhaseChange { temperature, becomes, latent = 0.0, keeps_color = false });
record!("explosion", Explosion { radius, power });

/// A record of its name, and of each option that does not hold its default.
impl Field for Material {
    fn put(&self, out: &mut Writer) {
        let mut copy = self.clone();
        out.tag("name").put(&self.name);
        for key in KEYS {
            let slot = (key.slot)(&mut copy);
            if slot.is_given() {
                put_option(slot, out.tag(key.name));
            }
        }
        out.end();
    }

    fn get(from: &mut Reader<'_>) -> Decoded<Self> {
        let mut material = Self::default();
        from.tagged(|tag, from| match KEYS.iter().find(|key| key.name == tag) {
            Some(key) => get_option((key.slot)(&mut material), from),
            None if tag == "name" => from.get().map(|name| material.name = name),
            None => unknown("material property", tag),
        })?;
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
        Slot::Explosion(explosion, _) => out.put(explosion),
        Slot::Names(names) => out.list(names),
        Slot::Look(look) => out.put(look),
        Slot::Texture(texture) => out.put(texture),
        Slot::PhaseChange(change) => out.put(change),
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
        Slot::Explosion(explosion, _) => *explosion = from.get()?,
        Slot::Names(names) => *names = from.list("tags", MAX_TAGS, Reader::get)?,
        Slot::Look(look) => *look = from.get()?,
        Slot::Texture(texture) => *texture = from.get()?,
        Slot::PhaseChange(change) => *change = from.get()?,
    }
    Ok(())
}

impl Field for Kind {
    fn put(&self, out: &mut Writer) {
        out.tag(self.name());
    }

    fn get(from: &mut Reader<'_>) -> Decoded<Self> {
        let tag = from.tag()?;
        let found = Self::NAMES.iter().find(|&&(_, name)| name == tag);
        found.map_or_else(|| unknown("kind of material", &tag), |&(kind, _)| Ok(kind))
    }
}

impl Field for Look {
    fn put(&self, out: &mut Writer) {
        out.tag(self.name());
    }

    fn get(from: &mut Reader<'_>) -> Decoded<Self> {
        let tag = from.tag()?;
        Self::all().find(|look| look.name() == tag).map_or_else(|| unknown("look", &tag), Ok)
    }
}

impl Field for Direction {
    fn put(&self, out: &mut Writer) {
        out.tag(self.name());
    }

    fn get(from: &mut Reader<'_>) -> Decoded<Self> {
        let tag = from.tag()?;
        Self::all().find(|way| way.name() == tag).map_or_else(|| unknown("direction", &tag), Ok)
    }
}

impl Field for Materials {
    fn put(&self, out: &mut Writer) {
        out.put(&Vec::from_iter(self.iter().map(|(_, one)| one.clone()))).list(self.reactions());
    }

    fn get(from: &mut Reader<'_>) -> Decoded<Self> {
        registry(from.get()?, from.get()?)
    }
}

impl Field for Vec<Material> {
    fn put(&self, out: &mut Writer) {
        out.list(self);
    }

    fn get(from: &mut Reader<'_>) -> Decoded<Self> {
        list(from, Reader::get)
    }
}

impl Field for Vec<Reaction> {
    fn put(&self, out: &mut Writer) {
        out.list(self);
    }

    fn get(from: &mut Reader<'_>) -> Decoded<Self> {
        reactions(from, Reader::get)
    }
}

pub fn list<'a>(from: &mut Reader<'a>, item: Item<'a, Material>) -> Decoded<Vec<Material>> {
    from.list("materials", IDS, item)
}

pub fn reactions<'a>(from: &mut Reader<'a>, item: Item<'a, Reaction>) -> Decoded<Vec<Reaction>> {
    from.list("reactions", MAX_REACTIONS, item)
}

pub fn registry(materials: Vec<Material>, reactions: Vec<Reaction>) -> Decoded<Materials> {
    if materials.len() < Materials::default().count() {
        return invalid("it lacks the standard materials");
    }
    Ok(MaterialsBuilder::new(materials, reactions).build()?)
}

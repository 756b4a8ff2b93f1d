//! What has been changed in the material panel, to write into a scene with its comments and layout kept.

use anyhow::{Context, Result};
use grainfall::{Materials, Reaction};
use std::collections::BTreeMap;
use toml_edit::{Array, DocumentMut, Item, Table, TableLike, Value};

#[derive(Default)]
pub struct Revision {
    /// By material and key.
    options: BTreeMap<(String, &'static str), Value>,
    /// All those of a [`pair`], in order.
    reactions: BTreeMap<[String; 2], Vec<Reaction>>,
}

impl Revision {
    pub fn set(&mut self, material: &str, key: &'static str, value: Value) {
        self.options.insert((material.into(), key), value);
    }

    /// Sets all the reactions of each pair that has one among these.
    pub fn set_reactions(&mut self, reactions: &[Reaction]) {
        self.reactions.append(&mut by_pair(reactions.iter()));
    }

    pub fn absorb(&mut self, mut later: Self) {
        self.options.append(&mut later.options);
        self.reactions.append(&mut later.reactions);
    }

    pub fn is_empty(&self) -> bool {
        self.options.is_empty() && self.reactions.is_empty()
    }

    /// The scene with the changes. If `materials` has taken the palette, which the scene's `own` lack, the scene
    /// starts from the nature pack.
    pub fn apply(&self, scene: &str, own: &Materials, materials: &Materials) -> Result<String> {
        const ODD: &str = "the scene's materials are not tables";
        let mut document: DocumentMut = scene.parse()?;
        let is_borrowed = |name: &str| own.id(name).is_none() && materials.id(name).is_some();
        if Materials::nature().iter().any(|(_, one)| is_borrowed(&one.name)) {
            put(document.as_table_mut(), "base", "nature".into());
        }
        let tables = document
            .entry("materials")
            .or_insert_with(unheaded)
            .as_table_like_mut()
            .context(ODD)?;
        for ((name, key), value) in &self.options {
            let table = tables.entry(name).or_insert_with(toml_edit::table);
            put(table.as_table_like_mut().context(ODD)?, key, value.clone());
        }
        for reactions in self.reactions.values() {
            for (place, reaction) in reactions.iter().enumerate() {
                put_reaction(&mut document, reaction, place)
                    .context("the scene's reactions are not tables")?;
            }
        }
        // The library reads either line ending, and writes only one.
        let text = document.to_string().replace("\r\n", "\n");
        Ok(if scene.contains("\r\n") { text.replace('\n', "\r\n") } else { text })
    }
}

/// A reaction's two names, in order.
pub fn pair(reaction: &Reaction) -> [String; 2] {
    sorted(reaction.between.clone())
}

fn by_pair<'a>(all: impl Iterator<Item = &'a Reaction>) -> BTreeMap<[String; 2], Vec<Reaction>> {
    let mut pairs = BTreeMap::<_, Vec<_>>::new();
    all.for_each(|one| pairs.entry(pair(one)).or_default().push(one.clone()));
    pairs
}

fn sorted(mut names: [String; 2]) -> [String; 2] {
    names.sort();
    names
}

fn unheaded() -> Item {
    let mut table = Table::new();
    table.set_implicit(true);
    Item::Table(table)
}

/// A comment after the old value stays.
fn put(table: &mut dyn TableLike, key: &str, mut value: Value) {
    match table.get_mut(key).and_then(Item::as_value_mut) {
        Some(old) => {
            value.decor_mut().clone_from(old.decor());
            *old = value;
        }
        None => _ = table.insert(key, value.into()),
    }
}

/// `place` counts among the reactions of its pair. One that the scene has already gets only the chance.
fn put_reaction(document: &mut DocumentMut, reaction: &Reaction, place: usize) -> Option<()> {
    let item = document.entry("reaction").or_insert_with(toml_edit::array);
    *item = Item::ArrayOfTables(std::mem::take(item).into_array_of_tables().unwrap_or_default());
    let (tables, pair) = (item.as_array_of_tables_mut()?, pair(reaction));
    let is_it = |table: &Table| {
        let name = |at: usize| Some(table.get("between")?.get(at)?.as_str()?.to_owned());
        name(0).zip(name(1)).is_some_and(|names| sorted(names.into()) == pair)
    };
    let found = (0..).zip(tables.iter()).filter(|(_, table)| is_it(table)).nth(place);
    let at = found.map_or(tables.len(), |(at, _)| at);
    if at == tables.len() {
        let near = reaction.near.as_ref().map(|name| ("near", Value::from(name)));
        let direction = reaction.direction.map(|way| ("direction", way.name().into()));
        let keeps_color = reaction.keeps_color.then(|| ("keeps_color", true.into()));
        let names = [("between", &reaction.between), ("becomes", &reaction.becomes)];
        let names = names.map(|(key, names)| (key, Array::from_iter(names).into()));
        let numbers = [
            ("min_temperature", reaction.min_temperature),
            ("max_temperature", reaction.max_temperature),
            ("heat", Some(reaction.heat).filter(|&heat| heat != 0.0)),
        ];
        let numbers = numbers.into_iter().filter_map(|(key, number)| Some((key, number?.into())));
        tables.push(
            names
                .into_iter()
                .chain(near)
                .chain(direction)
                .chain(keeps_color)
                .chain(numbers)
                .collect(),
        );
    }
    let table = tables.get_mut(at)?;
    // One that was turned off may have no products.
    table.entry("becomes").or_insert_with(|| Array::from_iter(&reaction.becomes).into());
    put(table, "chance", reaction.chance.into());
    Some(())
}

#[cfg(test)]
mod tests {
    use super::super::palette;
    use super::*;
    use grainfall::files::{Loader, parse_scene};

    fn materials(scene: &str) -> Materials {
        parse_scene(scene, "a.toml".as_ref()).unwrap().bitmap.materials().clone()
    }

    #[test]
    fn a_scene_keeps_its_comments_and_line_ends_however_it_is_laid_out() {
        let headed =
            "width = 9 # wide\r\nheight = 9\r\n[materials.'a \"b']\r\ncolor = '#010203' # dark\r\n";
        let inline = "width = 9 # wide\r\nheight = 9\r\nmaterials = { 'a \"b' = { color = '#010203' } } # dark\r\n\
                      reaction = [{ between = ['water', 'sand'], becomes = ['air', 'wood'] }]\r\n";
        for scene in [headed, inline] {
            let mut revision = Revision::default();
            revision.set("a \"b", "color", "#ff0000".into());
            revision.set("sand", "hardness", 7.into());
            revision.set_reactions(&[
                Reaction::new(["sand", "water"], ["wood", "air"]).with_chance(0.25)
            ]);
            let text = revision.apply(scene, &materials(scene), &materials(scene)).unwrap();
            assert!(text.contains("# wide\r\n") && text.contains("# dark\r\n"), "{text}");
            let read = materials(&text);
            let get = |name| read.get(read.id(name).unwrap()).unwrap();
            assert_eq!((get("a \"b").color, get("sand").hardness), ([255, 0, 0], 7));
            assert_eq!(read.reactions().iter().filter(|one| one.chance == 0.25).count(), 1);
        }
    }

    #[test]
    fn what_a_scene_includes_stays_as_it_is_but_for_the_change() {
        let pack = "[materials.lava]\ncolor = '#010203'\n\
                    [[reaction]]\nbetween = ['lava', 'sand']\nbecomes = ['air', 'air']\nnear = 'oil'\n\
                    [[reaction]]\nbetween = ['sand', 'lava']\nbecomes = ['gas', 'air']\ndirection = 'up'\nkeeps_color = true";
        let read = |scene: &str| {
            let loader = Loader::new().with_file("pack.toml", pack).with_file("a.toml", scene);
            loader.load("a.toml").unwrap().snapshot.bitmap.materials().clone()
        };
        let mut scene = "width = 9\nheight = 9\ninclude = ['pack.toml']\n".to_owned();
        // The first change copies the pair's reactions into the scene, and the second finds them there.
        for chance in [0.5, 0.25] {
            let (own, mut revision) = (read(&scene), Revision::default());
            let mut reactions = own.reactions().to_vec();
            reactions[2].chance = chance;
            revision.set_reactions(&reactions[1..]);
            scene = revision.apply(&scene, &own, &own).unwrap();
            assert!(read(&scene).iter().eq(own.iter()), "{scene}");
            assert_eq!(read(&scene).reactions(), reactions);
        }
    }

    #[test]
    fn what_was_taken_from_the_palette_is_written_too() {
        let scene = "width = 9\nheight = 9\n[materials.ruby]\ncolor = '#f00000'\nsymbol = 'L'\n";
        let whole = palette::completed(&materials(scene)).unwrap();
        let read = materials(&Revision::default().apply(scene, &materials(scene), &whole).unwrap());
        let find = |one: &grainfall::Material| read.id(&one.name).and_then(|id| read.get(id));
        assert!(whole.id("lava").is_some() && whole.iter().all(|(_, one)| find(one) == Some(one)));
        assert_eq!(read.reactions().len(), whole.reactions().len());
    }
}

//! What has been changed in the material panel, to write into a scene with its comments and layout kept.

use super::source::SCENES;
use anyhow::{Context, Result};
use grainfall::{Materials, Reaction};
use std::collections::BTreeMap;
use toml_edit::{Array, DocumentMut, Item, Table, TableLike, Value};

#[derive(Default)]
pub struct Revision {
    /// By material and key.
    options: BTreeMap<(String, &'static str), Value>,
    /// By their two names, in order.
    reactions: BTreeMap<[String; 2], Reaction>,
}

impl Revision {
    pub fn set(&mut self, material: &str, key: &'static str, value: Value) {
        self.options.insert((material.into(), key), value);
    }

    pub fn set_chance(&mut self, reaction: Reaction) {
        self.reactions.insert(sorted(reaction.between.clone()), reaction);
    }

    pub fn absorb(&mut self, mut later: Self) {
        self.options.append(&mut later.options);
        self.reactions.append(&mut later.reactions);
    }

    pub fn is_empty(&self) -> bool {
        self.options.is_empty() && self.reactions.is_empty()
    }

    /// The scene with the changes. It also gets what `materials` has taken from the palette.
    pub fn apply(&self, scene: &str, materials: &Materials) -> Result<String> {
        const ODD: &str = "the scene's materials are not tables";
        let mut document: DocumentMut = scene.parse()?;
        let (palette, standard): (DocumentMut, _) = (SCENES[0].1.parse()?, Materials::default());
        let tables = document
            .entry("materials")
            .or_insert_with(unheaded)
            .as_table_like_mut()
            .context(ODD)?;
        let mut borrowed = Vec::new();
        for (_, material) in materials.iter().skip(standard.iter().len()) {
            let name = material.name.as_str();
            let Some(source) = palette["materials"].get(name).and_then(Item::as_table) else {
                continue;
            };
            if !tables.contains_key(name) {
                let kept =
                    source.iter().filter(|&(key, _)| key != "symbol" || material.symbol.is_some());
                tables.insert(
                    name,
                    Item::Table(kept.map(|(key, item)| (key, item.clone())).collect()),
                );
                borrowed.push(&material.name);
            }
        }
        for ((name, key), value) in &self.options {
            let table = tables.entry(name).or_insert_with(toml_edit::table);
            put(table.as_table_like_mut().context(ODD)?, key, value.clone());
        }
        let mentions =
            |r: &&Reaction| r.between.iter().chain(&r.becomes).any(|name| borrowed.contains(&name));
        for reaction in materials.reactions().iter().filter(mentions).chain(self.reactions.values())
        {
            put_reaction(&mut document, reaction)
                .context("the scene's reactions are not tables")?;
        }
        // The library reads either line ending, and writes only one.
        let text = document.to_string().replace("\r\n", "\n");
        Ok(if scene.contains("\r\n") { text.replace('\n', "\r\n") } else { text })
    }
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

fn put_reaction(document: &mut DocumentMut, reaction: &Reaction) -> Option<()> {
    let item = document.entry("reaction").or_insert_with(toml_edit::array);
    *item = Item::ArrayOfTables(std::mem::take(item).into_array_of_tables().unwrap_or_default());
    let (tables, pair) = (item.as_array_of_tables_mut()?, sorted(reaction.between.clone()));
    let is_it = |table: &Table| {
        let name = |at: usize| Some(table.get("between")?.get(at)?.as_str()?.to_owned());
        name(0).zip(name(1)).is_some_and(|names| sorted(names.into()) == pair)
    };
    let at = tables.iter().position(is_it).unwrap_or(tables.len());
    if at == tables.len() {
        tables.push(Table::new());
    }
    let table = tables.get_mut(at)?;
    for (key, names) in [("between", &reaction.between), ("becomes", &reaction.becomes)] {
        table.entry(key).or_insert_with(|| Array::from_iter(names).into());
    }
    put(table, "chance", reaction.chance.into());
    Some(())
}

#[cfg(test)]
mod tests {
    use super::super::palette;
    use super::*;
    use grainfall::files::parse_scene;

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
            revision
                .set_chance(Reaction::new(["sand", "water"], ["wood", "air"]).with_chance(0.25));
            let text = revision.apply(scene, &materials(scene)).unwrap();
            assert!(text.contains("# wide\r\n") && text.contains("# dark\r\n"), "{text}");
            let read = materials(&text);
            let get = |name| read.get(read.id(name).unwrap()).unwrap();
            assert_eq!((get("a \"b").color, get("sand").hardness), ([255, 0, 0], 7));
            assert_eq!(read.reactions().iter().filter(|one| one.chance == 0.25).count(), 1);
        }
    }

    #[test]
    fn what_was_taken_from_the_palette_is_written_too() {
        let scene = "width = 9\nheight = 9\n[materials.ruby]\ncolor = '#f00000'\nsymbol = 'L'\n";
        let whole = palette::completed(&materials(scene)).unwrap();
        let read = materials(&Revision::default().apply(scene, &whole).unwrap());
        assert!(whole.id("lava").is_some() && read.iter().eq(whole.iter()));
        assert_eq!(read.reactions().len(), whole.reactions().len());
    }
}

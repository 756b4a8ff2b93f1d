//! Makes the page that lists the nature pack. `GRAINFALL_BLESS=1` writes it and its picture.

use crate::harness::Suite;
use grainfall::render::{Lighting, Photographer};
use grainfall::{Bitmap, Edit, Gpu, Grid, Kind, Material, MaterialId, Materials, Rect, World};
use std::fmt::Write;
use std::path::Path;

pub fn register(suite: &mut Suite) {
    cases!(suite.plain: the_page_is_current);
}

const INTRODUCTION: &str = "# The nature pack

<!-- Generated. After a change to packs/nature, run: GRAINFALL_BLESS=1 cargo test the_page_is_current -->

Start a scene with `base = \"nature\"`, or a registry with `Materials::nature()`, to get the materials below.
They are defined in [`packs/nature`](../packs/nature), and you can change them or add to them as with any base.
Only the first eight have symbols and fixed ids, so find the others by name, and give a `symbol` to those that a map needs.
[Heat](heat.md) explains the temperatures, which are in °C. Water has a density of 1.

The picture has a row for each table, in the same order.

![The pack's materials](nature.png)
";

type Group<'a> = (&'a str, Vec<(MaterialId, &'a Material)>);

/// By their first tags. Stages in another's life are left out.
fn groups(nature: &Materials) -> Vec<Group<'_>> {
    let mut groups: Vec<Group<'_>> = Vec::new();
    for (id, material) in nature.iter().filter(|(_, m)| !m.tags.iter().any(|tag| tag == "internal"))
    {
        let Some(tag) = material.tags.first() else { continue };
        match groups.iter_mut().find(|group| group.0 == tag) {
            Some(group) => group.1.push((id, material)),
            None => groups.push((tag, vec![(id, material)])),
        }
    }
    groups
}

fn behaviour(m: &Material, nature: &Materials) -> String {
    let mut notes = Vec::from_iter(m.temperature.map(|celsius| format!("starts at {celsius}")));
    for (side, change) in [("above", &m.above), ("below", &m.below)] {
        notes.extend(change.iter().map(|to| format!("{} {side} {}", to.becomes, to.temperature)));
    }
    let verb = if m.explodes.is_some() { "explodes" } else { "burns" };
    notes.extend(m.ignites_at.map(|celsius| format!("{verb} at {celsius}")));
    notes.extend(m.shatters_at.map(|speed| format!("shatters at a speed of {speed}")));
    notes.extend(m.becomes.iter().map(|later| format!("{later} in time")));
    for reaction in nature.reactions().iter().filter(|one| one.between[0] == m.name) {
        let new = reaction
            .becomes
            .iter()
            .filter(|name| !reaction.between.contains(name) && *name != "air");
        let mut new = Vec::from_iter(new.cloned());
        new.dedup();
        notes.push(match (&reaction.between[1], new.join(" and ")) {
            (other, new) if new.is_empty() => format!("acts on {other}"),
            (other, new) => format!("{new} with {other}"),
        });
    }
    notes.join("; ")
}

fn page(nature: &Materials) -> String {
    let mut page = INTRODUCTION.to_owned();
    for (name, members) in groups(nature) {
        writeln!(page, "\n| {name} | kind | density | hardness | what it does |\n| --- | --- | ---: | ---: | --- |").unwrap();
        for (_, m) in members {
            let kind = match m.kind {
                Kind::Water | Kind::Oil => "liquid".into(),
                kind => format!("{kind:?}").to_lowercase(),
            };
            let density = m.density.map(|density| density.to_string()).unwrap_or_default();
            writeln!(
                page,
                "| `{}` | {kind} | {density} | {} | {} |",
                m.name,
                m.hardness,
                behaviour(m, nature)
            )
            .unwrap();
        }
    }
    page
}

fn write_picture(nature: &Materials, path: &Path) {
    let (groups, gpu) = (groups(nature), Gpu::wait_open().unwrap());
    let most = groups.iter().map(|group| group.1.len()).max().unwrap() as u32;
    let mut bitmap = Bitmap::new(
        Grid::new(4 + 20 * most, 4 + 20 * groups.len() as u32).unwrap(),
        nature.clone(),
    );
    for (row, (_, members)) in (0..).zip(&groups) {
        for (column, &(id, _)) in (0..).zip(members) {
            bitmap
                .apply(&Edit::paint(Rect::new(4 + 20 * column, 4 + 20 * row, 16, 16), id))
                .unwrap();
        }
    }
    let mut world = World::on_cpu(bitmap).unwrap();
    world.show_on(&gpu.device, &gpu.queue).unwrap();
    let mut photographer = Photographer::new(&gpu.device, &gpu.queue, &world).unwrap();
    photographer.set_lighting(Lighting::default().with_least_light(1.0));
    let picture = photographer.wait_picture(&world, 2).unwrap();
    grainfall::files::save_png(path, &picture).unwrap();
}

fn the_page_is_current() {
    let (nature, docs) = (Materials::nature(), Path::new(env!("CARGO_MANIFEST_DIR")).join("docs"));
    if std::env::var_os("GRAINFALL_BLESS").is_some() {
        std::fs::write(docs.join("nature.md"), page(&nature)).unwrap();
        write_picture(&nature, &docs.join("nature.png"));
    }
    let written = std::fs::read_to_string(docs.join("nature.md")).unwrap();
    assert!(written.lines().eq(page(&nature).lines()), "run this test with GRAINFALL_BLESS=1");
}

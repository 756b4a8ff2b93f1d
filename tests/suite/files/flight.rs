//! Flight in scenes, saves and the report.

use super::command::Folder;
use super::damage::{
    decode, find, forged, fuzz, fuzz_save, fuzz_scene, refused, replaced, tag, with_number,
};
use super::saves::{advance, on_cpu, reopened};
use super::{assert_same, fixture, scene};
use crate::harness::{Backend, Suite};
use grainfall::files::{self, Loader};
use grainfall::{Edit, Explosion, MaterialId, Rect, ScheduledEdit, Snapshot};

pub fn register(suite: &mut Suite) {
    cases!(suite.plain:
        every_key_reaches_its_field,
        a_save_taken_at_any_tick_carries_on_the_same,
        the_released_save_opens_whole,
        a_world_without_flight_saves_as_older_releases_expect,
        the_report_counts_flying_cells,
        impossible_flying_cells_are_refused,
        any_flying_cells_that_load_can_run,
        a_crowd_too_large_for_its_sums_can_run,
        fuzzed_saves,
        fuzzed_scenes,
    );
    cases!(suite.both: a_save_made_in_flight_continues_on_either_backend);
}

fn text() -> String {
    super::fixture_scene("flight.toml")
}

pub fn released() -> Vec<u8> {
    std::fs::read(fixture("flight.grain")).unwrap()
}

fn every_key_reaches_its_field() {
    let Snapshot { bitmap, edits, .. } = scene(&text());
    assert_eq!((bitmap.gravity(), bitmap.max_flying()), (0.25, 500));
    let get = |name| bitmap.materials().get(bitmap.materials().id(name).unwrap()).unwrap();
    assert_eq!((get("water").inertia, get("sand").inertia), (true, false));
    assert_eq!(get("stone").debris.as_deref(), Some("sand"));
    assert_eq!(get("powder").explodes, Some(Explosion::new(6, 30)));
    // The file has them the other way round, and before the paints.
    let push = ScheduledEdit::new(Edit::push(Rect::new(0, 30, 20, 10), [2.0, -1.5]), 14..16);
    assert_eq!(edits[2..], [push, ScheduledEdit::new(Edit::blast((40, 34), 5, 20), 14..15)]);

    let at_once = "map = '..'\npush = [{ rect = [1, 0, 1, 1], velocity = [-1e300, 5e299] }]\n\
        paint = [{ material = 'sand', rect = [0, 0, 2, 1], velocity = [0.5, -2] }]";
    let thrown = Vec::from_iter(scene(at_once).bitmap.flying_cells().map(|one| one.velocity));
    assert_eq!(thrown, [[0.5, -2.0].into(), [-12.0, 6.0].into()]);
}

fn a_save_taken_at_any_tick_carries_on_the_same() {
    let mut hopping = scene(&text());
    for _ in 0..150 {
        hopping = on_cpu(reopened(&hopping), 1);
    }
    assert_same(&hopping, &on_cpu(scene(&text()), 150));
}

fn a_save_made_in_flight_continues_on_either_backend(backend: &Backend) {
    let saved = reopened(&advance(backend.world(reopened(&on_cpu(scene(&text()), 9))), 20));
    assert!(saved.bitmap.flying_cells().len() > 100);
    assert_same(&on_cpu(saved, 30), &on_cpu(scene(&text()), 59));
}

/// The fixture is as the first release with flight saved it, and must never be written again.
fn the_released_save_opens_whole() {
    let saved = Loader::new().load(fixture("flight.grain")).unwrap().snapshot;
    let (bitmap, start) = (&saved.bitmap, scene(&text()));
    assert_eq!((released()[8], bitmap.tick()), (2, 12));
    assert_eq!((bitmap.gravity(), bitmap.max_flying()), (0.25, 500));
    assert_eq!(bitmap.materials(), start.bitmap.materials());
    assert!(saved.edits.iter().map(|e| &e.edit).eq(start.edits.iter().map(|e| &e.edit)));
    let water = bitmap.totals().into_iter().find(|amount| amount.material == MaterialId::WATER);
    assert_eq!((bitmap.flying_cells().len(), water.unwrap().mass), (336, 258.0));
    assert_eq!(bitmap.hash().to_string(), "41150e696a4309b0");
}

fn a_world_without_flight_saves_as_older_releases_expect() {
    let has = |snapshot: &Snapshot, name: &str| {
        let (tag, mut found) = (tag(name), false);
        forged(&files::encode(snapshot), |body| {
            found = body.windows(tag.len()).any(|at| at == tag)
        });
        found
    };
    let (old, new) = (super::saves::busy(), scene(&text()));
    for name in ["flight", "inertia", "debris", "explodes", "velocity"] {
        assert_eq!((has(&old, name), has(&new, name)), (false, true), "{name}");
    }
}

fn the_report_counts_flying_cells() {
    let text = "width = 40\nheight = 40\n\
        paint = [{ material = 'sand', rect = [0, 9, 3, 1], velocity = [2, 0] }]";
    let folder = Folder::with_scene(text);
    for (ticks, flying, row) in [(4, 3, 10), (200, 0, 39)] {
        let report = folder.report(&format!("a.toml --ticks {ticks} --backend cpu --out a.txt"));
        assert_eq!((&report["flying"], &report["cells"]["sand"]), (&flying.into(), &3.into()));
        assert_eq!(report["settled"], flying == 0);
        let rows = String::from_utf8(folder.read("a.txt")).unwrap();
        assert!(rows.lines().nth(row).unwrap().contains('s'), "{rows}");
    }
}

/// Each part of a flying cell, in the order of a save, with its least and greatest value.
const PARTS: [(&str, i32, i32); 12] = [
    ("name", 0, (1 << 30) - 1),
    ("x", 0, i32::MAX),
    ("y", 0, i32::MAX),
    ("velocity_x", -12_288, 12_288),
    ("velocity_y", -12_288, 12_288),
    ("pressure", 0, 1 << 18),
    ("flags", 0, 15),
    ("unrest", 0, 255),
    ("waited", 0, 255),
    ("material", 0, 255),
    ("timer", 0, 65_535),
    ("mass", 1, 4178),
];

/// A save of a scene, with these flying cells.
fn with_flyers(text: &str, flyers: &[[i32; 12]]) -> Vec<u8> {
    let save = files::encode(&scene(&format!("max_flying = 1_000_000\n{text}")));
    let mut section = [tag("next_name"), (1u32 << 20).to_le_bytes().into(), tag("flyers")].concat();
    section.extend((flyers.len() as u32).to_le_bytes());
    for (index, (name, ..)) in PARTS.into_iter().enumerate() {
        section.extend(tag(name));
        section.extend(flyers.iter().flat_map(|flyer| flyer[index].to_le_bytes()));
    }
    section.push(0);
    forged(&save, |body| {
        let at = find(body, &tag("max_flying"));
        body.splice(at..at, section);
    })
}

/// A cell of water, hidden at (0, 0).
const DROP: [i32; 12] = [0, 512, 512, 0, 0, 0, 0, 0, 0, 4, 0, 4096];

fn impossible_flying_cells_are_refused() {
    let changed = |changes: &[(&str, i32)]| {
        let value = |index: usize| changes.iter().find(|(name, _)| *name == PARTS[index].0);
        std::array::from_fn(|index| value(index).map_or(DROP[index], |change| change.1))
    };
    let with =
        |changes: &[(&str, i32)]| with_flyers("base = 'classic'\nmap = '.s'", &[changed(changes)]);
    assert_eq!(decode(&with(&[])).unwrap().snapshot.bitmap.flying_cells().len(), 1);
    for (name, least, most) in PARTS {
        for value in [least - 1, most.wrapping_add(1)] {
            refused(&with(&[(name, value)]), &[name, &format!("{least} to {most}")]);
        }
    }
    refused(&with(&[("x", 2048)]), &["(2, 0)", "outside"]);
    refused(&with(&[("y", 1024)]), &["(0, 1)", "outside"]);
    refused(&with(&[("material", 8)]), &["not registered"]);
    for change in [("material", 0), ("timer", 1), ("mass", 9)] {
        refused(&with(&[change]), &["holds nothing, or a sidecar"]);
    }
    refused(&with(&[("waited", 1)]), &["both landing and flying"]);
    let shown = [("flags", 1), ("x", 1024), ("material", 6)];
    decode(&with(&shown)).unwrap();
    refused(&with(&shown[..2]), &["does not match"]);
    refused(&with(&[shown[0], shown[2]]), &["does not match"]);
    refused(&with(&[("flags", 3), shown[1], shown[2]]), &["both landing and flying"]);
    let mut pair = [changed(&shown); 2];
    refused(&with_flyers("base = 'classic'\nmap = '.s'", &pair), &["name of another"]);
    pair[1][0] = 1;
    refused(&with_flyers("base = 'classic'\nmap = '.s'", &pair), &["does not match"]);

    let save = released();
    refused(&with_number(&save, "flyers", 1 << 24), &["16777216", "2097152"]);
    refused(&with_number(&save, "flyers", 1 << 21), &["end too soon"]);
    refused(&with_number(&save, "max_flying", 1), &["max_flying is 1"]);
    refused(&with_number(&save, "max_flying", u32::MAX), &["max_flying", "2097152"]);
    refused(&with_number(&save, "gravity", f32::NAN.to_bits()), &["gravity", "0.5"]);
    refused(&with_number(&save, "next_name", 1 << 30), &["next name"]);
    refused(&with_number(&save, "radius", 33), &["explodes", "1 to 32"]);
    refused(&with_number(&save, "center", i32::MAX as u32), &["1000000000"]);
    refused(&replaced(&save, &tag("unrest"), &tag("spin")), &["flying cell \"spin\"", "newer"]);
}

/// Changing bytes at random seldom gets past the checks, so these are made to.
fn any_flying_cells_that_load_can_run() {
    let text = "width = 33\nheight = 33\nmaterials.water = { inertia = true, mass_tracked = true }\n\
        materials.gas = { lifetime = 9, becomes = 'stone' }\npaint = [\n\
        { material = 'stone', rect = [0, 9, 20, 9] }, { material = 'water', rect = [0, 28, 33, 5] }]";
    fuzz("slot.grain", |dice| {
        let mut flyers = vec![DROP; *dice.pick(&[1, 30, 300])];
        for (index, (name, least, most)) in PARTS.into_iter().enumerate().skip(1) {
            let most = match name {
                "x" | "y" => 33 * 1024 - 1,
                "material" => 7,
                _ => most,
            };
            let alike = dice.one_in(2).then(|| *dice.pick(&[least, most]));
            flyers
                .iter_mut()
                .for_each(|one| one[index] = alike.unwrap_or_else(|| dice.within(least..most + 1)));
        }
        for (number, flyer) in (0..).zip(&mut flyers) {
            let [name, .., flags, _, waited, material, timer, mass] = flyer;
            (*name, *flags, *material, *timer) = (number, *flags & 6, (*material).max(1), 0);
            *waited *= *flags >> 1 & 1;
            *mass = if *material == 4 { *mass } else { 4096 };
        }
        if dice.one_in(20) {
            flyers[0][6] |= 1;
        }
        decode(&with_flyers(text, &flyers)).map(|loaded| loaded.snapshot)
    });
}

fn a_crowd_too_large_for_its_sums_can_run() {
    // All at the centre of one node.
    let crowd =
        (0..530_000).map(|name| [name, 2560, 2560, 12_288, 0, 1 << 18, 0, 0, 0, 4, 0, 4096]);
    let save = with_flyers("width = 9\nheight = 9", &Vec::from_iter(crowd));
    let end = on_cpu(decode(&save).unwrap().snapshot, 1);
    assert_eq!(end.bitmap.totals()[0].cells, 530_000);
}

fn fuzzed_saves() {
    fuzz_save(&released());
}

fn fuzzed_scenes() {
    fuzz_scene(&text());
}

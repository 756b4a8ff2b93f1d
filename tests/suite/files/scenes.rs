//! What a scene's keys mean.

use super::{assert_same, everything, rows, scene};
use crate::harness::{Suite, classic};
use grainfall::{
    Edit, Kind, Mass, Material, MaterialId, Reaction, Rect, ScheduledEdit, Shape, files,
};

pub fn register(suite: &mut Suite) {
    cases!(suite.plain:
        every_key_reaches_its_field,
        a_map_sets_the_size_or_lies_at_the_top_left,
        a_scene_reads_the_same_however_it_was_saved,
        paints_are_applied_in_order_and_clipped,
        each_fill_is_drawn_afresh_from_the_seed,
        a_mass_is_at_least_one_step,
        a_changed_kind_drops_the_options_that_no_longer_fit,
        a_reaction_replaces_the_standard_one,
    );
}

fn paint(material: &str, keys: &str) -> String {
    format!("\n[[paint]]\nmaterial = '{material}'\n{keys}\n")
}

fn every_key_reaches_its_field() {
    let new = |name, kind, color, symbol, set: fn(&mut Material)| {
        let mut material = Material::new(name, kind, color);
        material.symbol = Some(symbol);
        set(&mut material);
        material
    };
    let expected = classic()
        .change("air", |m| m.color = [0, 0, 0x10])
        .change("sand", |m| {
            (m.settles_to, m.settle_after_ticks) = (Some("sandstone".into()), Some(30));
            m.displaces = true;
        })
        .change("water", |m| m.mass_tracked = true)
        .change("wood", |m| m.burns_as = Some("ember".into()))
        .material(new("sandstone", Kind::Static, [0xa8, 0x88, 0x48], 'S', |m| m.hardness = 40))
        .material(new("ember", Kind::Fire, [0xd0, 0x40, 0x10], 'e', |m| {
            (m.burn_duration, m.decay_chance) = (Some(25), Some(0.25));
            m.becomes = Some("smoke".into());
        }))
        .material(new("smoke", Kind::Gas, [0x40, 0x40, 0x48], '~', |m| m.lifetime = Some(300)))
        .material(new("acid", Kind::Water, [0x80, 0xff, 0x40], 'a', |m| {
            (m.flow_distance, m.rank, m.glows) = (Some(2), Some(3.5), true);
        }))
        .reaction(Reaction::new(["acid", "stone"], ["air", "smoke"]).with_chance(0.02));
    let start = scene(&everything());
    let (bitmap, grid) = (&start.bitmap, start.bitmap.grid());
    assert_eq!(bitmap.materials(), &expected.build().unwrap());
    assert_eq!((grid.width(), grid.height(), grid.chunk_size(), bitmap.seed()), (70, 40, 16, 7));
    assert_eq!(bitmap.cell((0, 39)).mass.to_f32(), 0.75);
    let pour = Edit::paint(Rect::new(18, 0, 6, 2), MaterialId::SAND).only_air().fill(0.5, 6);
    let carve = Edit::paint(Shape::circle((38, 31), 3), MaterialId::AIR).fill(1.0, 7);
    assert_eq!(start.edits, [ScheduledEdit::new(pour, 0..60), ScheduledEdit::new(carve, 50..51)]);
}

fn a_map_sets_the_size_or_lies_at_the_top_left() {
    let map = "map = '''\n.s.\n###\n'''";
    assert_eq!(rows(&scene(map).bitmap), [".s.", "###"]);
    assert_eq!(rows(&scene(&format!("width = 4\n{map}")).bitmap), [".s..", "###."]);
    assert_eq!(rows(&scene(&format!("height = 3\n{map}")).bitmap), [".s.", "###", "..."]);
    let wide = scene("map = '░é#'\nmaterials.air.symbol = '░'\nmaterials.sand.symbol = 'é'").bitmap;
    let ids = [0, 1, 2].map(|x| wide.material((x, 0)));
    assert_eq!(ids, [MaterialId::AIR, MaterialId::SAND, MaterialId::STONE]);
    assert!(!wide.is_at_rest());
    assert_eq!(wide.dirty_chunks().count(), 1);
}

fn a_scene_reads_the_same_however_it_was_saved() {
    let (clean, folder) = (everything().replace("\r\n", "\n"), tempfile::tempdir().unwrap());
    for typed in [
        format!("\u{feff}{}", clean.replace('\n', "\r\n")),
        clean.replace('\n', " \t\n\n    "),
        clean.replace("#a88848", "#A88848").replace("kind = \"gas\"", "kind = \"Gas\""),
        clean.replace("'''", "\"\"\"").trim_end().into(),
    ] {
        let path = folder.path().join("Mein Level ü.TOML");
        std::fs::write(&path, typed).unwrap();
        assert_same(&files::load(&path).unwrap(), &scene(&clean));
    }
}

fn paints_are_applied_in_order_and_clipped() {
    let text = "width = 7\nheight = 5\nmaterials.stone.hardness = 255".to_owned()
        + &paint("stone", "rect = [-9_000_000_000, 3, 90_000_000_000, 9]")
        + &paint("air", "circle = [6, 4, 1]")
        + &paint("wood", "polygon = [[0, 0], [2, 0], [2, 2], [0, 2]]")
        + &paint("sand", "line = [3, -5, 3, 50, 0]\nonly_air = true")
        + &paint("oil", "rect = [5, 0, 0, 3]");
    assert_eq!(rows(&scene(&text).bitmap), ["WW.s...", "WW.s...", "...s...", "######.", "#####.."]);
}

fn each_fill_is_drawn_afresh_from_the_seed() {
    let half = "rect = [0, 0, 100, 100]\nfill = 0.5";
    let paints = paint("sand", half) + &paint("water", half);
    let drawn = |seed| scene(&format!("width = 100\nheight = 100\nseed = {seed}{paints}")).bitmap;
    let [sand, water] = drawn(1).totals()[..] else { panic!("one paint hid the other") };
    assert!(sand.cells.abs_diff(2500) < 200 && water.cells.abs_diff(5000) < 200);
    assert_ne!(drawn(1).hash(), drawn(2).hash());
}

fn a_mass_is_at_least_one_step() {
    for (typed, steps) in [("1e-60", 1.0), ("0", 0.0), ("-1e300", 0.0), ("1", 4096.0)] {
        let text = "map = 'w'\nmaterials.water.mass_tracked = true".to_owned()
            + &paint("water", &format!("rect = [0, 0, 1, 1]\nmass = {typed}"));
        assert_eq!(scene(&text).bitmap.cell((0, 0)).mass, Mass::new(steps / 4096.0).unwrap());
    }
}

fn a_changed_kind_drops_the_options_that_no_longer_fit() {
    let text = "map = '.'\n[materials]\nfire.kind = 'gas'\nwood.kind = 'sand'\n\
                oil = { kind = 'fire', burn_duration = 9 }";
    let bitmap = scene(text).bitmap;
    let get = |id| bitmap.materials().get(id).unwrap();
    assert_eq!(get(MaterialId::FIRE).burn_duration, None);
    assert!(!get(MaterialId::OIL).flammable && get(MaterialId::WOOD).flammable);
}

fn a_reaction_replaces_the_standard_one() {
    let bitmap = scene("map = '.'\n[[reaction]]\nbetween = ['fire', 'water']\nchance = 0").bitmap;
    let [only] = bitmap.materials().reactions() else { panic!("the standard rule is still there") };
    assert_eq!(only.chance, 0.0);
}

//! Art, textures, looks, tags, edges and masks in scenes, saves and the command.

use super::command::{Folder, stderr};
use super::damage::{fuzz_save, fuzz_scene, refused, replaced, tag};
use super::saves::{on_cpu, reopened};
use super::{assert_mentions, assert_same, fixture, scene};
use crate::harness::Suite;
use grainfall::files::{self, Loader};
use grainfall::{Edges, Edit, Look, MaterialId, Rect, ScheduledEdit, Snapshot};
use std::path::Path;

pub fn register(suite: &mut Suite) {
    cases!(suite.plain:
        every_key_reaches_its_field,
        mistakes_name_their_entry,
        art_is_the_same_at_any_depth,
        a_mask_without_transparency_is_noticed_and_can_be_read,
        the_report_has_what_was_lost_with_bodies_and_across_a_save,
        the_released_save_opens_whole,
        a_save_refuses_what_it_cannot_mean,
        fuzzed_saves,
        fuzzed_scenes,
    );
}

fn text() -> String {
    super::fixture_scene("content.toml")
}

fn released() -> Vec<u8> {
    std::fs::read(fixture("content.grain")).unwrap()
}

fn write_grey(path: &Path, [width, height]: [u32; 2], pixel: impl Fn(u32) -> u8) {
    let mut encoder = png::Encoder::new(std::fs::File::create(path).unwrap(), width, height);
    encoder.set_color(png::ColorType::Grayscale);
    let pixels = Vec::from_iter((0..width * height).map(pixel));
    encoder.write_header().unwrap().write_image_data(&pixels).unwrap();
}

fn every_key_reaches_its_field() {
    let bitmap = scene(&text()).bitmap;
    let wood = bitmap.materials().get(MaterialId::WOOD).unwrap();
    assert_eq!(
        (&wood.tags[..], wood.look),
        (&["soft".into(), "dry".into()][..], Some(Look::Metal))
    );
    assert_eq!(bitmap.open_edges(), Edges::BOTTOM | Edges::LEFT);
    // The art is opaque in its top half, and the texture is 4×2.
    let colors = [(9, 2), (6, 21), (20, 20), (30, 28), (0, 0)].map(|at| bitmap.color(at));
    assert_eq!(colors, [Some([45, 10, 99]), Some([120, 200, 0]), Some([1, 2, 3]), None, None]);
}

fn mistakes_name_their_entry() {
    let folder = Folder::with_scene("");
    write_grey(&folder.path("wide.png"), [1025, 1], |_| 0);
    for (wrong, words) in [
        ("art = 'wide.png'", &["art", "wide.png", "1025×1", "8×8"][..]),
        ("art = 'a.toml'", &["art", "not a PNG"]),
        ("[materials.sand]\ntexture = 'wide.png'", &["\"sand\"", "texture", "1025", "1024"]),
        ("[materials.sand]\ntexture = 'none.png'", &["\"sand\"", "none.png", "cannot be read"]),
        ("[materials.sand]\nlook = 'shiny'", &["\"sand\"", "'shiny'", "plain, rock"]),
        ("[materials.sand]\ntags = 'soft'", &["\"sand\"", "a list of names"]),
        ("[[reaction]]\nbetween = ['oil', '#soft']\nchance = 0", &["tag \"soft\"", ":4:"]),
        ("edges = { bottom = 'gone' }", &["edges", "bottom", "wall or open"]),
        ("edges = { botom = 'open' }", &["\"botom\"", "\"bottom\""]),
        ("image_air = '#000000'", &["image_air needs an image"]),
    ] {
        let parsed =
            files::parse_scene(&format!("width = 8\nheight = 8\n{wrong}"), &folder.path("a.toml"));
        assert_mentions(parsed.unwrap_err(), words);
    }
}

fn art_is_the_same_at_any_depth() {
    let colors = |name: &str| {
        let bitmap = scene(&format!(
            "image = 'level-rgba.png'\nimage_mask = 'stone'\nart = 'level-{name}.png'"
        ))
        .bitmap;
        Vec::from_iter(bitmap.grid().bounds().cells().map(|at| bitmap.color(at)))
    };
    assert!(colors("rgba").iter().any(Option::is_some));
    for name in ["rgba16", "palette", "interlaced"] {
        assert_eq!(colors(name), colors("rgba"), "{name}");
    }
}

fn a_mask_without_transparency_is_noticed_and_can_be_read() {
    let folder =
        Folder::with_scene("image = 'mask.png'\nimage_mask = 'wood'\nimage_air = '#FFFFFF'");
    write_grey(&folder.path("mask.png"), [4, 3], |at| if at < 4 { 255 } else { 0 });
    let run = |more: &str| format!("mask.png --ticks 0 --backend cpu --mask wood{more}");
    for (arguments, cells) in
        [(run(""), 12), (run(" --air 000000"), 4), (run(" --air #777777"), 12)]
    {
        let warnings = stderr(&folder.command(&arguments).output().unwrap());
        assert_eq!(warnings.contains("--air"), cells == 12, "{warnings}");
        assert_eq!(folder.report(&arguments)["cells"]["wood"], cells);
    }
    assert_eq!(folder.report("a.toml --ticks 0 --backend cpu")["cells"]["wood"], 8);
    folder.refuses(&run(" --air black"), &["--air", "six hex digits"]);
    folder.refuses("a.toml --ticks 0 --air 000000", &["image_air"]);
}

fn the_report_has_what_was_lost_with_bodies_and_across_a_save() {
    let folder = Folder::with_scene(
        "base = 'classic'\nwidth = 60\nheight = 40\nedges = { bottom = 'open' }\n\
         [[paint]]\nmaterial = 'sand'\nrect = [0, 20, 5, 20]\n[[body]]\nmaterial = 'wood'\nrect = [30, 5, 6, 4]",
    );
    assert_eq!(folder.report("a.toml --ticks 6 --backend cpu --out a.grain")["lost"]["sand"], 30.0);
    let end = folder.report("a.grain --ticks 900 --until-settled --backend cpu");
    assert_eq!(end["lost"], serde_json::json!({ "wood": 24.0, "sand": 100.0 }));
    assert_eq!((&end["settled"], &end["cells"]), (&true.into(), &serde_json::json!({})));
}

/// The fixture is as the first release with colours saved it, and must never be written again.
fn the_released_save_opens_whole() {
    let saved = Loader::new().load(fixture("content.grain")).unwrap().snapshot;
    let bitmap = &saved.bitmap;
    assert_eq!(
        (released()[8], bitmap.tick(), bitmap.materials()),
        (2, 6, scene(&text()).bitmap.materials())
    );
    assert_eq!((bitmap.open_edges(), bitmap.lost()[0].cells), (Edges::BOTTOM | Edges::LEFT, 6));
    assert_eq!(
        [(9, 2), (6, 21)].map(|at| bitmap.color(at)),
        [Some([45, 10, 99]), Some([120, 200, 0])]
    );
    assert_eq!(bitmap.bodies().next().unwrap().cells.color((0, 0)), Some([150, 20, 99]));
    assert_same(&reopened(&saved), &saved);
}

/// With every new kind of edit still to come.
fn scripted() -> Snapshot {
    let (mut start, area) = (on_cpu(scene(&text()), 2), Rect::new(4, 0, 20, 24));
    let materials =
        start.bitmap.materials().to_builder().change("oil", |m| m.lifetime = Some(9000));
    let edits = [
        Edit::take(area, 2.5),
        Edit::give(area, MaterialId::OIL, 2.5).with_color([4; 3]),
        Edit::stamp((0, 0), start.bitmap.copy(Rect::new(8, 1, 3, 3)).unwrap()).only_colors(),
        Edit::change_materials(materials.build().unwrap()),
    ];
    start
        .edits
        .extend(edits.into_iter().zip(3..).map(|(edit, at)| ScheduledEdit::new(edit, at..at + 1)));
    start
}

fn a_save_refuses_what_it_cannot_mean() {
    assert_same(&reopened(&scripted()), &scripted());
    refused(&replaced(&released(), &tag("metal"), &tag("fur")), &["look \"fur\"", "newer"]);
    let open = |bits| [tag("open"), vec![bits]].concat();
    refused(&replaced(&released(), &open(9), &open(16)), &["open edges"]);
}

fn fuzzed_saves() {
    fuzz_save(&released());
    fuzz_save(&files::encode(&scripted()));
}

fn fuzzed_scenes() {
    fuzz_scene(&text().replace("\"content-", &format!("\"{}-", fixture("content").display())));
}

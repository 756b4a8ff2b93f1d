//! Levels from PNG. ImageMagick wrote the `level-*.png` fixtures, all from the same pixels.

use super::{assert_mentions, fixture, rows, scene};
use crate::harness::Suite;
use grainfall::files::{self, Colors, Loader};
use grainfall::{MaterialId, Materials};

pub fn register(suite: &mut Suite) {
    cases!(suite.plain:
        every_kind_of_png_reads_alike,
        an_unknown_color_is_given_with_its_first_place,
        the_nearest_color_is_taken_on_request,
        a_mask_takes_what_is_at_least_half_opaque,
        two_materials_of_one_color_are_refused_only_with_a_picture,
        a_huge_or_cut_picture_is_refused,
        a_scene_and_its_picture_can_come_from_memory,
    );
}

const LEVEL: [&str; 9] = [
    "...........",
    "..##W...W..",
    ".#WW#..W#W.",
    "######.WWWW",
    "W.#.W.#.W.#",
    "..........W",
    "sssss#sssss",
    "s.s..s...sW",
    "WWWWWWWWWW#",
];

const GREYS: &str = "[materials]\nstone.color = '#555555'\nwood.color = '#aaaaaa'\n";
const WHITE_SAND: &str = "sand.color = '#ffffff'\n";

fn png(width: u32, height: u32, pixels: &[[u8; 4]]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width, height);
    encoder.set_color(png::ColorType::Rgba);
    let mut writer = encoder.write_header().unwrap();
    match pixels {
        [] => writer.write_chunk(png::chunk::IDAT, &[0x78, 0x9c]).unwrap(),
        _ => writer.write_image_data(pixels.as_flattened()).unwrap(),
    }
    drop(writer);
    bytes
}

fn parse(bytes: &[u8], colors: Colors) -> Result<Vec<String>, files::FileError> {
    files::parse_png(bytes, "art.png".as_ref(), &Materials::classic(), colors).map(|b| rows(&b))
}

fn every_kind_of_png_reads_alike() {
    let level = |kind| scene(&format!("image = 'level-{kind}.png'\n{GREYS}{WHITE_SAND}")).bitmap;
    for kind in
        "rgba rgba16 rgb-keyed palette grey2 grey-alpha interlaced grey16-interlaced".split(' ')
    {
        assert_eq!(rows(&level(kind)), LEVEL, "{kind}");
    }
    assert_eq!(rows(&level("narrow-interlaced")), ["##", "WW", "##"]);
    let loader = Loader::new().with_materials(level("rgba").materials());
    assert_eq!(rows(&loader.load(fixture("level-palette.png")).unwrap().snapshot.bitmap), LEVEL);
}

fn an_unknown_color_is_given_with_its_first_place() {
    for name in ["level-rgba.png", "level-interlaced.png"] {
        assert_mentions(files::load(fixture(name)).unwrap_err(), &[name, "#555555", "(2, 1)"]);
        let text = format!("image = '{name}'\n{GREYS}");
        let error = files::parse_scene(&text, &fixture("a.toml")).unwrap_err();
        assert_mentions(error, &["a.toml:1:9", name, "#ffffff", "(0, 6)", "nearest"]);
    }
}

fn the_nearest_color_is_taken_on_request() {
    let picture = png(4, 1, &[[0, 0, 0, 255], [0, 90, 255, 255], [230, 200, 110, 255], [9; 4]]);
    assert_eq!(parse(&picture, Colors::Nearest).unwrap(), [".ws."]);
    let text =
        format!("image = 'level-rgba.png'\nimage_nearest = true\n{GREYS}sand.color = '#fefefe'");
    assert_eq!(rows(&scene(&text).bitmap), LEVEL);
}

fn a_mask_takes_what_is_at_least_half_opaque() {
    let picture = png(4, 1, &[0, 127, 128, 255].map(|alpha| [1, 2, 3, alpha]));
    assert_eq!(parse(&picture, Colors::Mask(MaterialId::WOOD)).unwrap(), ["..WW"]);
    assert_mentions(parse(&picture, Colors::Mask(MaterialId::new(99))).unwrap_err(), &["99"]);
    let masked = scene("image = 'level-grey2.png'\nimage_mask = 'oil'\nwidth = 12").bitmap;
    assert_eq!(rows(&masked), LEVEL.map(|row| row.replace(['#', 'W', 's'], "o") + "."));
}

fn two_materials_of_one_color_are_refused_only_with_a_picture() {
    let twins = format!("{GREYS}{WHITE_SAND}oil.color = '#555555'");
    assert_eq!(rows(&scene(&format!("map = '#o'\n{twins}")).bitmap), ["#o"]);
    let error =
        files::parse_scene(&format!("image = 'level-rgba.png'\n{twins}"), &fixture("a.toml"));
    assert_mentions(error.unwrap_err(), &["a.toml:6:13", "\"stone\"", "\"oil\"", "#555555"]);
}

fn a_huge_or_cut_picture_is_refused() {
    let claim = |width, height| parse(&png(width, height, &[]), Colors::Exact).unwrap_err();
    assert_mentions(claim(1_000_000, 1_000_000), &["art.png", "1000000", "32768"]);
    assert_mentions(claim(20_000, 20_000), &["20000×20000", "268435456"]);
    assert_mentions(claim(16_384, 16_384), &["cut short"]);
    let whole = std::fs::read(fixture("level-interlaced.png")).unwrap();
    for length in 0..whole.len() {
        assert_mentions(parse(&whole[..length], Colors::Nearest).unwrap_err(), &["art.png"]);
    }
}

fn a_scene_and_its_picture_can_come_from_memory() {
    let text = format!("image = '../art/./cave.png'\n{GREYS}{WHITE_SAND}");
    let loader = Loader::new().with_file("levels/cave.toml", text);
    assert_mentions(loader.load("levels/cave.toml").unwrap_err(), &["cave.png", "cannot be read"]);

    let loader =
        loader.with_file("art/cave.png", std::fs::read(fixture("level-rgba.png")).unwrap());
    let level = loader.load("./levels/cave.toml").unwrap().snapshot;
    assert_eq!(rows(&level.bitmap), LEVEL);
    let loader = loader.with_file("slot.grain", files::encode(&level));
    assert_eq!(rows(&loader.load("slot.grain").unwrap().snapshot.bitmap), LEVEL);
}

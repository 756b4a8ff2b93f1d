//! A wrong scene gets a message with the file, the place, the cause and the value as typed.

use super::assert_mentions;
use crate::harness::Suite;
use grainfall::files::{self, MAX_SCENE_BYTES};
use std::io::ErrorKind;

pub fn register(suite: &mut Suite) {
    cases!(suite.plain:
        in_the_world,
        in_a_map,
        in_a_material,
        in_a_reaction,
        in_a_paint,
        past_the_limits,
        in_the_file_itself,
        a_message_is_short_and_safe_to_print,
    );
}

/// `marked` has a `^` just before the place at fault. The `words` must be in the message proper,
/// and not only in the line that it quotes.
#[track_caller]
fn refused(marked: &str, words: &[&str]) {
    let before = &marked[..marked.find('^').unwrap()];
    let line = before.matches('\n').count() + 1;
    let column = before.rsplit('\n').next().unwrap().chars().count() + 1;
    for text in [marked.replace('^', ""), marked.replace('^', "").replace('\n', "\r\n")] {
        let error = files::parse_scene(&text, "cave.toml".as_ref()).unwrap_err();
        assert_eq!(error.line_and_column(), Some((line, column)), "{error}");
        let message = error.to_string();
        assert!(message.starts_with(&format!("cave.toml:{line}:{column}: ")), "{message}");
        assert_mentions(message.lines().next().unwrap(), words);
    }
}

fn in_the_world() {
    refused("^widht = 8", &["widht", "did you mean \"width\""]);
    refused("width = ^0\nheight = 8", &["width is 0", "1 to 32768"]);
    refused("width = 8\nheight = ^eight", &["not valid TOML"]);
    refused("width = 8\nheight = ^-1_0", &["height is -1_0", "1 to 32768"]);
    refused("width = ^8.50\nheight = 8", &["8.50", "whole number"]);
    refused("width = ^'8'\nheight = 8", &["'8'", "whole number"]);
    refused("map = '.'\nchunk_size = ^0x401", &["chunk_size is 0x401", "1024"]);
    refused("map = '.'\nseed = ^-1", &["seed is -1"]);
    refused("width = 8\n^width = 9", &["duplicate"]);
    refused("map = '.'\nimage = ^'a.png'", &["not both"]);
    refused("image = ^'nowhere.png'", &["nowhere.png", "cannot be read"]);
    refused("map = '.'\nimage_mask = ^'stone'", &["needs an image"]);
    refused("map = '.'\n[materials.sand]\n^seed = 4", &["above the first [header]"]);
    let error = files::parse_scene("width = 8", "cave.toml".as_ref()).unwrap_err();
    assert_mentions(error, &["cave.toml", "height is missing"]);
}

fn in_a_map() {
    refused("map = '''\n  ...\n\n  ..^%\n'''", &["\"%\"", "row 2, column 3"]);
    refused("map = '''\n...\n...\n^..\n'''", &["unequal", "row 3 has 2", "row 1 has 3"]);
    refused("width = 2\nmap = ^'...'", &["map is 3×1", "larger than the world", "width is 2"]);
    refused("height = 1\nmap = ^'''\n.\n.\n'''", &["map is 1×2", "height 1"]);
}

fn in_a_material() {
    let refused = |text: &str, words| refused(&format!("map = '.'\n{text}"), words);
    refused("[materials.water]\n^flow_distanse = 2", &["flow_distanse", "\"flow_distance\"?"]);
    refused("[materials.water]\nflow_distance = ^17", &["\"water\"", "is 17", "0 to 16"]);
    refused("[materials.water]\nflow_distance = ^-1", &["is -1", "0 to 16"]);
    refused("[materials.fire]\nburn_duration = ^4294967297", &["4294967297", "1 to 256"]);
    refused("[materials.fire]\ndecay_chance = ^1.50", &["is 1.50", "0 to 1"]);
    refused("[materials.oil]\nrank = ^3.140", &["is 3.140", "tenths"]);
    refused("[materials.oil]\nrank = ^nan", &["is nan"]);
    refused("[materials.stone]\nhardness = ^256", &["is 256", "0 to 255"]);
    refused("[materials.sand]\nmass_tracked = ^true", &["\"sand\"", "mass_tracked", "liquids"]);
    refused("[materials.sand]\nflammable = ^'yes'", &["'yes'", "true or false"]);
    refused("[materials.sand]\nsettles_to = ^'stone'", &["settle_after_ticks"]);
    refused("[materials.fire]\nbecomes = ^'Gas'", &["\"fire\"", "'Gas'", "\"gas\"?"]);
    refused("[materials.sand]\nkind = ^'liquid'", &["'liquid'", "water, oil"]);
    refused("[materials.air]\nkind = ^'gas'", &["\"air\"", "kind"]);
    refused("[materials.sand]\ncolor = ^'#+12345'", &["#+12345", "six hex digits"]);
    refused("[materials.sand]\nsymbol = ^'ss'", &["'ss'", "one character"]);
    refused("[materials.sand]\nsymbol = ^'#'", &["\"#\"", "\"sand\"", "\"stone\""]);
    refused("[materials.stone]\nsymbol = ^'s'", &["\"s\"", "\"sand\"", "\"stone\""]);
    refused("^[materials.mud]\nkind = 'sand'", &["\"mud\"", "color is missing"]);
    refused("[materials.lit]\ncolor = '#ffffff'\nkind = ^'fire'", &["\"lit\"", "burn_duration"]);
}

fn in_a_reaction() {
    let rule = |keys: &str| format!("\n[[reaction]]\nbecomes = ['air', 'air']\n{keys}");
    let first = "map = '.'".to_owned() + &rule("between = ['oil', 'sand']");
    let refused = |keys, words| refused(&(first.clone() + &rule(keys)), words);
    refused("between = ['oil', ^'lava']", &["reaction 2", "'lava'", "expected one of air, stone"]);
    refused("between = ['oil', 'gas']\nchance = ^1.50", &["\"oil\" and \"gas\"", "1.50", "0 to 1"]);
    refused("between = ['oil', 'gas']\nchance = ^-1e-3", &["-1e-3"]);
    refused("between = ^['sand', 'oil']", &["\"sand\" and \"oil\"", "already"]);
    refused("between = ^['sand']", &["reaction 2", "['sand']"]);
}

fn in_a_paint() {
    refused("map = '.'\n[[paint]]\nmaterial = ^'snad'", &["paint 1", "snad", "\"sand\"?"]);
    refused("map = '.'\n^[[paint]]\nrect = [0, 0, 1, 1]", &["material is missing"]);
    refused("map = '.'\n^[[paint]]\nmaterial = 'sand'", &["shape is missing"]);
    refused("map = '.'\n^[paint]\nmaterial = 'sand'", &["[[paint]]"]);
    let refused = |keys: &str, words| {
        refused(&format!("map = '.'\n[[paint]]\nmaterial = 'sand'\n{keys}"), words);
    };
    refused("rect = ^[1, 2, 3]", &["[1, 2, 3]", "height"]);
    refused("rect = [1, 2, ^-3, 4]", &["width is -3"]);
    refused("rect = [^1.5, 2, 3, 4]", &["x is 1.5", "whole"]);
    refused("circle = [1, 2, ^-3]", &["radius is -3"]);
    refused("line = [0, 0, ^2_000_000_000, 0, 1]", &["2_000_000_000", "1000000000"]);
    refused("polygon = ^[[0, 0], [1, 1]]", &["polygon", "from 3"]);
    refused("polygon = [[0, 0], [1, 1], ^[2]]", &["[2]"]);
    refused("rect = [0, 0, 1, 1]\ncircle = ^[0, 0, 1]", &["rect and circle"]);
    refused("circle = [0, 0, 1]\nfill = ^1.10", &["fill is 1.10", "0 to 1"]);
    refused("circle = [0, 0, 1]\nmass = ^1.030", &["mass is 1.030", "1.02"]);
    refused("circle = [0, 0, 1]\nmass = ^-inf", &["mass is -inf"]);
    refused("circle = [0, 0, 1]\nuntil = ^5", &["until", "`at`"]);
    refused("circle = [0, 0, 1]\nat = 5\nuntil = ^5", &["until is 5", "greater than at"]);
    refused("circle = [0, 0, 1]\nat = ^-1", &["at is -1"]);
}

fn past_the_limits() {
    refused("width = ^1_000_000\nheight = 1_000_000", &["1_000_000", "32768"]);
    refused("width = ^32768\nheight = 32768", &["32768×32768", "268435456"]);
    refused(&format!("map = ^'{}'", ".".repeat(32_769)), &["32769", "32768"]);
    let corners = "[0, 0],".repeat(4097);
    refused(&format!("[[paint]]\nmaterial = 'air'\npolygon = ^[{corners}]"), &["4097", "4096"]);
    let most: String = (8..256).map(|i| format!("[materials.m{i}]\ncolor = '#000000'\n")).collect();
    assert_eq!(super::scene(&format!("map = '.'\n{most}")).bitmap.materials().iter().len(), 256);
    refused(&format!("map = '.'\n{most}^[materials.more]\ncolor = '#000000'"), &["more", "255"]);
}

fn in_the_file_itself() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name| folder.path().join(name);
    let missing = files::load(path("gone.toml")).unwrap_err();
    assert_eq!(
        (missing.path(), missing.io_kind()),
        (&*path("gone.toml"), Some(ErrorKind::NotFound))
    );
    assert_mentions(files::load(path("a.json")).unwrap_err(), &["a.json", ".toml", ".grain"]);
    std::fs::write(path("latin.toml"), b"map = '.'\n# caf\xe9").unwrap();
    assert_mentions(files::load(path("latin.toml")).unwrap_err(), &["latin.toml:2:6", "UTF-8"]);
    std::fs::File::create(path("long.toml")).unwrap().set_len(MAX_SCENE_BYTES + 1).unwrap();
    assert_mentions(files::load(path("long.toml")).unwrap_err(), &["long.toml", "33554432"]);
}

fn a_message_is_short_and_safe_to_print() {
    let message = |text: &str| files::parse_scene(text, "a".as_ref()).unwrap_err().to_string();
    assert!(message(&format!("seed = '{}'", "x".repeat(100_000))).len() < 500);
    assert!(!message("\"\\u001b[2J\" = 1").contains('\u{1b}'));
    assert!(!message("\u{1b}[2J").contains('\u{1b}'));
}

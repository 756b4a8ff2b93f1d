//! A wrong scene gets a message with the file, the place, the cause and the value as typed.

use super::assert_mentions;
use crate::harness::{Suite, classic};
use grainfall::files::{self, MAX_SCENE_BYTES};
use std::io::ErrorKind;

pub fn register(suite: &mut Suite) {
    cases!(suite.plain:
        in_the_world,
        in_a_map,
        in_a_material,
        in_a_reaction,
        in_a_paint,
        in_the_keys_of_flight,
        in_a_body,
        in_pasted_text,
        in_characters_that_pass_for_others,
        in_a_name_that_passes_for_a_standard_one,
        past_the_limits,
        in_the_file_itself,
        a_message_is_short_and_safe_to_print,
        a_long_name_makes_no_long_message,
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
    refused("between = ['sand', 'oil']\nnear = ^'lava'", &["reaction 2", "'lava'"]);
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

fn in_the_keys_of_flight() {
    let refused = |text: &str, words: &[&str]| refused(&format!("map = '.'\n{text}"), words);
    for gravity in ["0", "-0.125", "9.80", "nan", "1e300"] {
        refused(&format!("gravity = ^{gravity}"), &[&format!("is {gravity},"), "0.015625 to 0.5"]);
    }
    refused("max_flying = ^-1", &["is -1", "0 to 2097152"]);
    refused("max_flying = ^3_000_000", &["is 3_000_000", "0 to 2097152"]);
    refused("[materials.sand]\n^gravity = 0.2", &["above the first [header]"]);

    refused("[materials.gas]\ninertia = ^true", &["\"gas\"", "sand and liquids"]);
    refused("[materials.sand]\ninertia = ^0.5", &["0.5", "true or false"]);
    refused("[materials.stone]\ndebris = ^'wood'", &["\"stone\"", "a sand or a liquid"]);
    refused("[materials.stone]\ndebris = ^'snad'", &["\"sand\"?"]);
    refused("[materials.sand]\ndebris = ^'water'", &["static"]);
    refused("[materials.oil]\nexplodes = ^true", &["{ radius = 8, power = 40 }"]);
    refused("[materials.oil]\nexplodes = ^{ radius = 8 }", &["power is missing"]);
    refused("[materials.oil]\nexplodes = { radius = ^33, power = 1 }", &["is 33", "1 to 32"]);
    refused("[materials.oil]\nexplodes = { radius = 3, power = ^256 }", &["is 256", "0 to 255"]);
    refused("[materials.oil]\nexplodes = { ^raduis = 3 }", &["\"radius\"?"]);

    let paint = "[[paint]]\nrect = [0, 0, 1, 1]\nmaterial =";
    refused(&format!("{paint} 'stone'\nvelocity = ^[1, 0]"), &["paint 1", "sand or liquid"]);
    refused(&format!("{paint} 'sand'\nvelocity = ^[inf, 0]"), &["[inf, 0]", "finite"]);
    refused(&format!("{paint} 'sand'\nvelocity = ^3"), &["velocity is 3"]);
    refused(&format!("{paint} 'sand'\nvelocity = [1, ^'up']"), &["'up'", "number"]);
    refused("^[[push]]\nrect = [0, 0, 1, 1]", &["push 1", "velocity is missing"]);
    refused("^[[push]]\nvelocity = [0, 1]", &["push 1", "shape is missing"]);
    refused("[[push]]\n^material = 'sand'", &["push 1", "material"]);
    refused("^[blast]\nradius = 3", &["[[blast]]"]);
    refused("[[blast]]\n^centre = [0, 0]", &["blast 1", "\"center\"?"]);
    refused("[[blast]]\ncenter = [0, ^0.5]\nradius = 3\npower = 1", &["y is 0.5", "whole"]);
    refused("^[[blast]]\ncenter = [0, 0]\nradius = 3", &["power is missing"]);
    refused("[[blast]]\ncenter = [0, 0]\nradius = ^257", &["is 257", "0 to 256"]);
    refused("[[blast]]\ncenter = [0, 0]\nradius = 3\npower = ^-1", &["is -1", "0 to 255"]);
    refused("[[blast]]\ncenter = [0, 0]\nradius = 3\npower = 1\nuntil = ^9", &["`at`"]);
}

fn in_a_body() {
    let refused = |text: &str, words| refused(&format!("map = '.'\n{text}"), words);
    let wood = |text: &str, words| {
        refused(&format!("[[body]]\nmaterial = 'wood'\nrect = [0, 0, 4, 4]\n{text}"), words)
    };
    wood("^spinn = 0.1", &["body 1", "\"spin\"?"]);
    wood("spin = ^nan", &["spin"]);
    wood("spin = ^3", &["-0.5 to 0.5"]);
    wood("until = ^9", &["needs kinematic"]);
    wood("kinematic = true\npinned = ^true", &["not both"]);
    wood("origin = ^[1, 1]", &["with a map"]);
    refused("[[body]]\nmaterial = ^'sand'\nrect = [0, 0, 4, 4]", &["sand", "only static"]);
    refused("^[[body]]\nmaterial = 'wood'\nrect = [0, 0, 600, 4]", &["600", "512"]);
    refused("[[body]]\norigin = [0, 0]\nmap = ^'#w'", &["water", "only static"]);
    refused("[[body]]\norigin = [0, 0]\nmap = ^'..'", &["only air"]);
    refused("[materials.wood]\ndensity = ^0", &["0.01 to 25"]);
}

fn in_pasted_text() {
    for typed in [
        "width^\u{a0}= 8",
        "width =^\u{a0}8",
        "^\u{a0}\u{a0}width = 8",
        "width = 8\n^\u{a0}\nheight = 8",
        "map = '.'^\u{a0}",
        "[[paint]]\nrect = [\n1,^\u{a0}2]",
        "# caf\u{e9}\u{a0}\nmap = '\u{a0}.'\n[materials.^\u{a0}sand]",
    ] {
        refused(typed, &["no-break space", "U+00A0", "ordinary space"]);
    }
    refused("width = 8^\u{200b}", &["zero-width space"]);
    refused("width = 8\n^\u{feff}height = 8", &["byte order mark"]);
    refused("width^\u{3000}= 8", &["space", "U+3000"]);
    refused("width ^＝ 8", &["U+FF1D"]);
    refused("seed = ^−1", &["dash", "U+2212"]);
    refused("[materials.sand]\ncolor = ^“#a88848”", &["curly quote", "straight"]);
    refused("map = \"s^”\nseed = 1", &["curly quote"]);
    refused("[materials.gl^ühen]", &["\"ü\"", "in quotes"]);
    refused("w^\0i\0d\0", &["UTF-8"]);
    refused("^```toml\nmap = '.'\n```", &["Markdown", "fence"]);
    refused("Here is your scene:\n\n  ^~~~\nmap = '.'\n~~~", &["Markdown"]);
    refused("map = '.'\n^```", &["Markdown"]);
    // Neither is to blame inside quotes, nor a later character for an earlier mistake.
    refused("map = '''\n```\u{a0}\n'''\nwidth ^8\nseed\u{a0}= 1", &["key with no value"]);
}

fn in_characters_that_pass_for_others() {
    refused("map = '.^\u{200b}.'", &["column 2", "zero-width space"]);
    refused("map = '.^\u{a0}.'", &["no-break space"]);
    refused("map = '.^\u{43e}'", &["U+043E"]);
    refused("^'w\u{456}dth' = 8", &["\"width\"?", "U+0456"]);
    refused("[[paint]]\nmaterial = ^'s\u{430}nd'", &["\"sand\"?", "U+0430"]);
    refused("[[paint]]\nmaterial = ^'sand\u{ad}'", &["'sand\\u{ad}'", "\"sand\"?", "invisible"]);
    refused("[materials.sand]\nkind = ^'g\u{430}s'", &["U+0430"]);
    refused("[materials.sand]\nsymbol = ^'e\u{301}'", &["one character", "U+0301"]);
    for name in ["मिट्टी", "น้ำ", "ที่"] {
        refused(&format!("^[materials.'{name}']"), &[&format!("material \"{name}\"")]);
    }
    refused("^[materials.'น้ำ\u{200b}']", &["\"น้ำ\\u{200b}\""]);
    refused("[materials.sand]\nsymbol = ^'?'", &["'?'", "no symbol"]);
    for unseen in " \u{a0}\u{ad}\u{301}\u{115f}\u{200b}\u{202e}\u{2800}\u{3164}\u{fe0f}".chars() {
        refused(&format!("[materials.sand]\nsymbol = ^'{unseen}'"), &["a visible character"]);
    }
    for seen in "é░水🔥\u{43e}\u{e0b0}".chars() {
        let text = format!("map = '{seen}'\nmaterials.sand.symbol = '{seen}'");
        assert_eq!(super::rows(&super::scene(&text).bitmap), [seen.to_string()]);
    }
}

fn in_a_name_that_passes_for_a_standard_one() {
    refused("^[materials.Water]\nmass_tracked = true", &["\"water\"?", "letter case"]);
    refused("[materials.OIL]\ncolor = '#000000'\nrank = ^2", &["\"oil\"?", "letter case"]);
    refused("[materials.Sand]\ncolor = '#000000'\nsymbol = ^'s'", &["\"sand\"?"]);
    refused("^[materials.'fire ']\nburn_duration = 2", &["\"fire\"?"]);
    refused("^[materials.'w\u{43e}od']\nhardness = 2", &["\"wood\"?", "U+043E"]);
    refused("^[materials.watr]\nmass_tracked = true", &["color is missing", "\"water\"?"]);
    refused("[[^Paint]]", &["\"paint\"?", "letter case"]);

    // A whole definition is a material of its own, whatever its name.
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.toml");
    let text =
        "map = '.'\n[materials.soil]\ncolor = '#000001'\n[materials.Water]\ncolor = '#000002'";
    std::fs::write(&path, text).unwrap();
    let loaded = files::Loader::new().load(path).unwrap();
    assert_eq!(loaded.snapshot.bitmap.materials().id("Water").unwrap().index(), 9);
    let [warning] = &loaded.warnings[..] else { panic!("{:?}", loaded.warnings) };
    assert_mentions(warning, &["a.toml:4:1", "adds a material", "\"water\"?"]);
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

fn a_long_name_makes_no_long_message() {
    let long = "long name ".repeat(10_000);
    let defined = "[materials.'@']\ncolor = '#6e727c'\nsymbol = 'x'";
    let rule = "[[reaction]]\nbetween = ['@', '@']\nbecomes = ['@', '@']";
    for (text, cause) in [
        ("[materials.'@']".into(), "color is missing"),
        ("materials.'@' = 1".into(), "must be a table"),
        ("image = '@'".into(), "cannot be read"),
        (format!("{defined}\nrank = 1"), "rank is only for"),
        (format!("{defined}\nlifetime = 1\nbecomes = '@'"), "another material"),
        (format!("{defined}\n[materials.mud]\ncolor = '#000000'\nsymbol = 'x'"), "is taken"),
        (format!("{defined}\n[[paint]]\nmaterial = 'mud'"), "expected one of"),
        (format!("image = 'a.png'\n{defined}"), "cannot tell them apart"),
        (format!("{defined}\n{}", [rule; 17].join("\n")), "at most 16 reactions"),
    ] {
        let error = files::parse_scene(&text.replace('@', &long), "a".as_ref()).unwrap_err();
        assert!(error.to_string().len() < 1500, "{text}");
        assert_mentions(error, &[cause]);
    }
    let mut material = grainfall::Material::new(&long, grainfall::Kind::Sand, [0; 3]);
    (material.lifetime, material.becomes) = (Some(1), Some(long + "!"));
    let error = classic().material(material).build().unwrap_err();
    assert!(error.to_string().len() < 500);
}

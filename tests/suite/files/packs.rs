//! Materials that are like others, and files of materials that scenes include.

use super::{assert_mentions, assert_same, fixture, scene};
use crate::harness::Suite;
use grainfall::files::{self, FileError, Loaded, Loader, MAX_INCLUDES};
use grainfall::{Direction, Material, Materials, Reaction};

pub fn register(suite: &mut Suite) {
    cases!(suite.plain:
        a_material_is_like_another_wherever_that_is_defined,
        a_copy_gets_the_reactions_that_it_lacks,
        included_files_apply_in_order_and_once,
        an_included_file_reads_the_same_however_it_was_saved,
        mistakes_are_placed_in_their_own_file,
        a_reactions_conditions_are_read_and_saved,
    );
}

const SIZE: &str = "width = 4\nheight = 4\n";

/// A scene, with files beside it.
fn load(scene: &str, others: &[(&str, &str)]) -> Result<Loaded, FileError> {
    let loader =
        others.iter().fold(Loader::new(), |all, (name, text)| all.with_file(fixture(name), *text));
    loader.with_file(fixture("scene.toml"), format!("{SIZE}{scene}")).load(fixture("scene.toml"))
}

fn materials(scene: &str, others: &[(&str, &str)]) -> Materials {
    let loaded = load(scene, others).unwrap_or_else(|error| panic!("{error}"));
    assert_eq!(loaded.warnings, []);
    loaded.snapshot.bitmap.materials().clone()
}

fn get<'a>(materials: &'a Materials, name: &str) -> &'a Material {
    materials.get(materials.id(name).unwrap()).unwrap()
}

fn a_material_is_like_another_wherever_that_is_defined() {
    let all = materials(
        "[materials.clot]\nlike = 'blood'\nkind = 'static'\n\
         [materials.blood]\nlike = 'water'\ncolor = '#aa1122'\nsymbol = 'B'\n\
         [materials.water]\ntags = ['wet']\n\
         [materials.good]\nlike = 'wood'",
        &[],
    );
    assert_eq!(["clot", "blood"].map(|name| all.id(name).unwrap().index()), [8, 9]);
    let mut blood = get(&all, "water").clone();
    (blood.name, blood.color, blood.symbol) = ("blood".into(), [0xaa, 0x11, 0x22], Some('B'));
    assert_eq!(get(&all, "blood"), &blood);
    // What it only inherited, and cannot have as a static material, is dropped.
    let clot = get(&all, "clot");
    assert_eq!((clot.color, clot.symbol, &clot.tags), (blood.color, None, &blood.tags));
    assert!(!clot.inertia && !clot.mass_tracked);
    assert_eq!(get(&all, "good").density, Some(0.6));
}

fn a_copy_gets_the_reactions_that_it_lacks() {
    let all = Materials::builder()
        .like("brine", "water")
        .like("spark", "fire")
        .reaction(Reaction::new(["water", "stone"], ["air", "water"]))
        .reaction(Reaction::new(["water", "sand"], ["water", "stone"]))
        .reaction(Reaction::new(["sand", "brine"], ["gas", "gas"]))
        .reaction(Reaction::new(["water", "water"], ["gas", "gas"]));
    let all = all.build().unwrap();
    let copied = all.reactions().iter().filter(|one| one.between.contains(&"brine".into()));
    assert_eq!(
        Vec::from_iter(copied.map(|one| [&one.between[..], &one.becomes].concat().join(" "))),
        [
            "brine fire air air",
            "brine stone air brine",
            "brine brine gas gas",
            "brine water gas gas",
            "brine spark air air",
            "sand brine gas gas",
        ]
    );
    assert_mentions(Materials::builder().like("a", "b").build().unwrap_err(), &["like", "\"b\""]);
}

fn included_files_apply_in_order_and_once() {
    let rule = |product| {
        format!("[[reaction]]\nbetween = ['soil', 'water']\nbecomes = ['{product}', 'air']\n")
    };
    let first =
        format!("include = ['../common.toml']\n[materials.soil]\nhardness = 1\n{}", rule("sand"));
    let second =
        format!("include = ['common.toml']\n[materials.mud]\nlike = 'soil'\n{}", rule("mud"));
    let common = "[materials.soil]\ncolor = '#010203'\nhardness = 9";
    let others = [("packs/first.toml", &*first), ("second.toml", &second), ("common.toml", common)];
    let all = materials(
        "include = ['packs/first.toml', 'second.toml']\n[materials.soil]\nglows = true",
        &others,
    );
    let [soil, mud] = ["soil", "mud"].map(|name| get(&all, name));
    assert_eq!([(soil.hardness, soil.glows), (mud.hardness, mud.glows)], [(1, true), (1, false)]);
    let of_soil = all.reactions().iter().filter(|one| one.between[0] == "soil");
    assert_eq!(Vec::from_iter(of_soil.map(|one| &one.becomes[0])), ["mud"]);
}

fn an_included_file_reads_the_same_however_it_was_saved() {
    let clean = "[materials.soil]\ncolor = '#010203'\n";
    let read = |text| materials("include = ['a.toml']", &[("a.toml", text)]);
    assert_eq!(read(clean), read(&format!("\u{feff}\r\n{}\r\n", clean.replace('\n', "\r\n"))));
}

fn mistakes_are_placed_in_their_own_file() {
    for (included, words) in [
        ("include = ['missing.toml']", ["a.toml:1:12", "missing.toml: cannot be"]),
        ("include = ['a.toml']", ["a.toml:1:12", "loop"]),
        ("include = ['./scene.toml']", ["a.toml:1:12", "loop"]),
        ("include = 'b.toml'", ["a.toml:1:11", "a list of files"]),
        ("\nwidth = 3", ["a.toml:2:9", "belongs in the scene"]),
        ("[[reactions]]", ["a.toml:1:3", "did you mean \"reaction\""]),
        ("[materials.mud]\nlike = 'snad'", ["a.toml:2:8", "did you mean \"sand\""]),
        ("[materials.a]\nlike = 'b'\n[materials.b]\nlike = 'a'", ["a.toml:2:8", "loop"]),
        ("[materials.a]\nlike = 'a'", ["a.toml:2:8", "loop"]),
        (
            "[[reaction]]\nbetween = ['air', 'oil']\nchance = 0\nnear = '#wet'",
            ["a.toml:4:8", "tag"],
        ),
        (
            "[[reaction]]\nbetween = ['air', 'oil']\nchance = 0\ndirection = 'left'",
            ["a.toml:4:13", "up, down or side"],
        ),
        ("a = ", ["a.toml:1:", "not valid TOML"]),
    ] {
        assert_mentions(load("include = ['a.toml']", &[("a.toml", included)]).unwrap_err(), &words);
    }

    let names = Vec::from_iter((0..=MAX_INCLUDES).map(|number| format!("{number}.toml")));
    let empty = Vec::from_iter(names.iter().map(|name| (name.as_str(), "")));
    assert!(load(&format!("include = {:?}", &names[1..]), &empty).is_ok());
    assert_mentions(
        load(&format!("include = {names:?}"), &empty).unwrap_err(),
        &["at most 64 files"],
    );
}

fn a_reactions_conditions_are_read_and_saved() {
    let read = scene(&format!(
        "{SIZE}[materials.gas]\nlook = 'invisible'\n[[reaction]]\nbetween = ['wood', 'air']\nbecomes = ['wood', 'wood']\n\
         near = 'water'\ndirection = 'Up'\nkeeps_color = true"
    ));
    let grows = Reaction::new(["wood", "air"], ["wood"; 2]).with_near("water");
    assert_eq!(
        read.bitmap.materials().reactions()[1],
        grows.with_direction(Direction::Up).keeping_color()
    );
    assert_same(&read, &files::decode(&files::encode(&read), "a".as_ref()).unwrap().snapshot);
}

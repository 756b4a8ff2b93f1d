//! The nature pack.

use crate::harness::{Backend, Suite};
use grainfall::{
    Bitmap, CellPos, Edit, Grid, Kind, Material, MaterialId, Materials, Rect, World, files,
};
use std::collections::{BTreeSet, HashSet};

pub fn register(suite: &mut Suite) {
    cases!(suite.plain:
        it_starts_with_the_standard_eight_and_each_has_its_own_color,
        every_pair_comes_to_rest,
        nothing_but_growth_makes_matter,
        what_grows_stops,
        each_does_what_it_is_for,
        a_forest_burns_and_grows_again,
        a_lake_freezes_from_the_top,
    );
}

fn it_starts_with_the_standard_eight_and_each_has_its_own_color() {
    let (nature, known_by) =
        (Materials::nature(), |m: &Material| (m.name.clone(), m.kind, m.symbol));
    assert!(
        Materials::default().iter().zip(nature.iter()).all(|(a, b)| known_by(a.1) == known_by(b.1))
    );
    let colors: HashSet<_> = nature.iter().map(|(_, material)| material.color).collect();
    assert!(colors.len() > 100 && colors.len() == nature.iter().len());
}

/// The pairs that are meant to go on: the liquid boils, and its steam cools in the air and rains back.
const GO_ON: [[&str; 2]; 1] = [["blood", "furnace"]];

/// One material lies on the other, under some air, in a cubicle of its own. Coal can smoulder for ten minutes.
fn every_pair_comes_to_rest() {
    const ACROSS: usize = 160;
    let mut wall = Material::new("wall", Kind::Static, [0; 3]);
    (wall.hardness, wall.conductivity, wall.recovery) = (255, Some(0.0), Some(1.0));
    let (nature, walled) =
        (Materials::nature(), Materials::nature().to_builder().material(wall).build().unwrap());
    let all = || nature.iter().skip(1);
    let pairs = all().flat_map(|a| all().filter(move |b| b.0 <= a.0).map(move |b| [a, b]));
    let mut pairs = Vec::from_iter(pairs.filter(|[a, b]| !GO_ON.contains(&[&a.1.name, &b.1.name])));
    // Those that take about as long share tiles, so that most tiles soon sleep.
    let smoulders = |m: &Material| m.ignite_chance.is_some_and(|chance| chance <= 0.03);
    pairs.sort_by_key(|[(_, a), (_, b)]| {
        (a.temperature.or(b.temperature).is_some(), smoulders(a) || smoulders(b))
    });
    let cubicle =
        |at: usize| Rect::new(1 + (at % ACROSS * 3) as i32, 1 + (at / ACROSS * 7) as i32, 2, 6);
    let grid =
        Grid::new(3 * ACROSS as u32 + 1, 7 * pairs.len().div_ceil(ACROSS) as u32 + 1).unwrap();
    let mut bitmap = Bitmap::new(grid, walled.clone());
    bitmap.apply(&Edit::paint(grid.bounds(), walled.id("wall").unwrap())).unwrap();
    for (at, [(upper, _), (lower, _)]) in pairs.iter().enumerate() {
        for (row, material) in [(0, MaterialId::AIR), (2, *upper), (4, *lower)] {
            bitmap
                .apply(&Edit::paint(Rect::new(cubicle(at).x, cubicle(at).y + row, 2, 2), material))
                .unwrap();
        }
    }
    let mut world = Backend::Cpu.world(bitmap);
    world.step(None, 60_000).unwrap();
    let (mut busy, before) = (BTreeSet::new(), world.bitmap().unwrap().clone());
    for _ in 0..if world.is_settled() { 0 } else { 20 } {
        world.step(None, 7).unwrap();
        let differs = |at: CellPos| world.mirror().cell(at) != before.cell(at);
        let changed = (0..pairs.len()).filter(|&at| cubicle(at).cells().any(differs));
        busy.extend(
            changed.map(|at| format!("{} on {}", pairs[at][0].1.name, pairs[at][1].1.name)),
        );
    }
    assert!(world.is_settled(), "{busy:?}");
}

const TIPS: [&str; 8] =
    ["vine_shoot", "sprout", "sapling", "leader", "twig", "needle", "mould", "kelp_shoot"];

/// If no change adds to this measure, no loop of changes can.
fn nothing_but_growth_makes_matter() {
    let nature = Materials::nature();
    let matter = |name: &str| match name {
        "air" | "flame" | "smoke" => 0,
        // Each holds water and what is dissolved in it.
        "brine" | "acid" | "lye" => 2,
        _ => 1,
    };
    for (_, m) in nature.iter() {
        let phases = [&m.above, &m.below].into_iter().flatten().map(|change| &change.becomes);
        for product in
            [&m.becomes, &m.burns_as, &m.settles_to, &m.debris].into_iter().flatten().chain(phases)
        {
            assert!(matter(product) <= matter(&m.name), "{} becomes {product}", m.name);
        }
    }
    for reaction in nature.reactions().iter().filter(|one| !TIPS.contains(&&*one.between[0])) {
        let [before, after] =
            [&reaction.between, &reaction.becomes].map(|[a, b]| matter(a) + matter(b));
        assert!(after <= before, "{reaction:?}");
    }
}

fn world(width: u32, height: u32, more: &str, paints: &[(&str, [u32; 4])]) -> World {
    let paints =
        paints.iter().map(|(name, rect)| format!("{{ material = '{name}', rect = {rect:?} }},"));
    let text = format!(
        "base = 'nature'\nwidth = {width}\nheight = {height}\n{more}\npaint = [{}]",
        String::from_iter(paints)
    );
    Backend::Cpu.world(files::parse_scene(&text, "a.toml".as_ref()).unwrap())
}

fn count(world: &World, name: &str) -> u64 {
    let (id, totals) = (world.materials().id(name).unwrap(), world.bitmap().unwrap().totals());
    totals.iter().find(|amount| amount.material == id).map_or(0, |amount| amount.cells)
}

fn what_grows_stops() {
    for (start, place, grown) in [
        ("vine_shoot", [20, 0, 8, 1], "vine"),
        ("seed", [20, 179, 8, 1], "flower"),
        ("pine_seed", [20, 179, 3, 1], "cone"),
        ("grass", [20, 179, 8, 1], "grass"),
        ("spore", [52, 169, 4, 1], "peat"),
        ("kelp_shoot", [100, 179, 8, 1], "kelp"),
    ] {
        let ground =
            [("earth", [0, 180, 128, 12]), ("wood", [50, 170, 8, 10]), ("stone", [90, 60, 2, 120])];
        let mut world = world(
            128,
            192,
            "",
            &[&ground[..], &[("water", [92, 70, 36, 110]), (start, place)]].concat(),
        );
        let before = count(&world, grown);
        world.step(None, 30_000).unwrap();
        let air = world
            .grid()
            .bounds()
            .cells()
            .filter(|&at| world.mirror().material(at) == MaterialId::AIR);
        assert!(
            world.is_settled() && count(&world, grown) > before && air.count() > 17_500,
            "{start}"
        );
    }
}

/// Lays one material on another, and expects a third.
fn each_does_what_it_is_for() {
    let mut missing = Vec::new();
    for [top, bottom, product] in [
        ["lava", "water", "steam"],
        ["lava", "water", "obsidian"],
        ["lava", "wood", "ember"],
        ["lava", "ice", "water"],
        ["lava", "lead", "molten_lead"],
        ["sand", "furnace", "molten_glass"],
        ["molten_glass", "stone", "glass"],
        ["iron_ore", "furnace", "molten_iron"],
        ["molten_iron", "stone", "iron"],
        ["molten_iron", "charcoal", "steel"],
        ["molten_copper", "molten_tin", "bronze"],
        ["clay", "furnace", "brick"],
        ["limestone", "furnace", "quicklime"],
        ["water", "quicklime", "cement"],
        ["cement", "water", "concrete"],
        ["salt", "ice", "brine"],
        ["brine", "furnace", "salt"],
        ["water", "cooler", "ice"],
        ["liquid_nitrogen", "water", "ice"],
        ["dry_ice", "iron", "carbon_dioxide"],
        ["steam", "stone", "water"],
        ["dirt", "water", "mud"],
        ["water", "sponge", "wet_sponge"],
        ["fire", "wood", "ash"],
        ["fire", "coal", "coals"],
        ["fire", "oil", "smoke"],
        ["fire", "wax", "molten_wax"],
        ["fire", "fuse", "spark"],
        ["fire", "gunpowder", "flash"],
        ["thermite", "fire", "molten_iron"],
        ["sodium", "water", "hydrogen"],
        ["acid", "stone", "fumes"],
        ["acid", "lye", "brine"],
    ] {
        let mut world = world(32, 48, "", &[(top, [0, 32, 24, 8]), (bottom, [0, 40, 32, 8])]);
        let made = (0..700).any(|_| {
            world.step(None, 4).unwrap();
            count(&world, product) > 0
        });
        missing.extend((!made).then_some([top, bottom, product]));
    }
    assert!(missing.is_empty(), "{missing:?}");
}

fn a_forest_burns_and_grows_again() {
    let seeds = (0..14).map(|tree| ("pine_seed", [10 + 8 * tree, 99, 1, 1]));
    let mut world =
        world(128, 112, "", &Vec::from_iter(seeds.chain([("earth", [0, 100, 128, 12])])));
    world.step(None, 5000).unwrap();
    let grown = count(&world, "plant");
    world
        .edit(Edit::paint(Rect::new(0, 70, 128, 30), MaterialId::FIRE).only_air().fill(0.2, 0))
        .unwrap();
    world.step(None, 250).unwrap();
    let left = count(&world, "plant");
    world.step(None, 20_000).unwrap();
    let again = count(&world, "plant");
    assert!(
        left < grown / 3 && again > left + grown / 4 && world.is_settled(),
        "{grown}, {left}, {again}"
    );
}

fn a_lake_freezes_from_the_top() {
    let mut world =
        world(64, 48, "ambient = -25", &[("stone", [0, 16, 64, 32]), ("air", [8, 16, 48, 20])]);
    world
        .edit(Edit::paint(Rect::new(8, 18, 48, 18), MaterialId::WATER).with_temperature(4.0))
        .unwrap();
    let ice = world.materials().id("ice").unwrap();
    while world.mirror().material((32, 18)) != ice && world.tick() < 5000 {
        world.step(None, 10).unwrap();
    }
    assert_eq!(world.mirror().material((32, 26)), MaterialId::WATER);
    world.step(None, 5000).unwrap();
    assert!(world.is_settled() && count(&world, "ice") == 48 * 18);
}

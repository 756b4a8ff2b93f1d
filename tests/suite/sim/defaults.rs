//! The standard materials with no option set, and what becomes of the options that a material inherits.

use super::stage::{Stage, spread};
use crate::files::assert_mentions;
use crate::harness::{Backend, Suite};
use grainfall::files::parse_scene;
use grainfall::limits::MAX_DISPLACING_RANKS;
use grainfall::{Edit, Kind, Material, MaterialId, Materials};

pub fn register(suite: &mut Suite) {
    cases!(suite.plain:
        sand_and_water_gather_speed,
        a_u_tube_levels,
        a_blast_in_stone_leaves_sand,
        a_spark_in_sealed_wood_burns_all_of_it,
        an_inherited_option_is_dropped_where_it_no_longer_fits,
        an_option_that_was_given_is_never_dropped,
    );
    cases!(suite.both: wood_burns_raggedly_from_its_surface);
}

fn stage(width: u32, height: u32) -> Stage {
    Stage::new(width, height, Materials::builder())
}

fn sand_and_water_gather_speed() {
    let end = stage(64, 160).paint('s', 4, 4, 4, 4).paint('w', 40, 4, 4, 4).run(40);
    assert!(['s', 'w'].iter().all(|&one| end.cells(one).first().is_some_and(|at| at.1 > 90)));
}

fn a_u_tube_levels() {
    let end = stage(42, 80).paint('#', 20, 0, 2, 72).paint('w', 0, 10, 20, 70).settle(5000);
    let depths = end.depths('w');
    assert!(spread(&[depths[10], depths[32]]) <= 1.0, "{depths:?}");
}

fn a_blast_in_stone_leaves_sand() {
    let blast = Edit::blast((48, 40), 12, 100);
    let end = stage(96, 64).paint('#', 0, 40, 96, 24).during(blast, 0..1).settle(2000);
    let [sand, stone] = ['s', '#'].map(|symbol| end.cells(symbol).len());
    assert!(sand > 200 && sand + stone == 96 * 24, "{sand} and {stone}");
}

fn wood_burns_raggedly_from_its_surface(backend: &Backend) {
    let lit = stage(96, 80).paint('W', 28, 30, 40, 50).paint('f', 26, 74, 2, 6);
    let end = lit.run_on(backend, 500);
    assert_eq!(end.0.hash(), lit.run(500).0.hash());
    let wood = end.cells('W');
    assert!((1000..1500).contains(&wood.len()) && wood.contains(&(48, 60)), "{}", wood.len());
    // The fire has gone round the outside faster than through the middle.
    assert!(!wood.contains(&(40, 30)));
    let face = |y| wood.iter().find(|at| at.1 == y).unwrap().0;
    let steps = Vec::from_iter((45..75).map(|y| (face(y + 1) - face(y)).signum()));
    let count = |way| steps.iter().filter(|&&step| step == way).count();
    assert!(count(1).min(count(-1)) >= 4, "the burning face is smooth: {steps:?}");
    assert_eq!(lit.settle(4000).cells('W'), []);
}

fn a_spark_in_sealed_wood_burns_all_of_it() {
    let end = stage(40, 40).paint('W', 0, 0, 40, 40).paint('f', 31, 31, 1, 1).settle(6000);
    assert_eq!(end.cells('.').len(), 1600);
}

fn of_scene(keys: &str) -> Result<Materials, String> {
    let scene = parse_scene(&format!("width = 8\nheight = 8\n{keys}"), "a.toml".as_ref());
    scene.map(|scene| scene.bitmap.materials().clone()).map_err(|error| error.to_string())
}

fn an_inherited_option_is_dropped_where_it_no_longer_fits() {
    let built = Materials::builder()
        .change("water", |water| water.rank = Some(0.5))
        .change("wood", |wood| wood.flammable = false)
        .change("sand", |sand| sand.kind = Kind::Static);
    let built = built.build().unwrap();
    let keys = "materials = { water.rank = 0.5, wood.flammable = false, sand.kind = 'static' }";
    assert_eq!(of_scene(keys).unwrap(), built);
    let get = |id| built.get(id).unwrap();
    assert!(!get(MaterialId::WATER).inertia && get(MaterialId::WATER).mass_tracked);
    assert_eq!(
        (&get(MaterialId::STONE).debris, get(MaterialId::WOOD).ignite_chance),
        (&None, None)
    );

    let liquid = |i| {
        let mut liquid = Material::new(format!("m{i}"), Kind::Water, [0; 3]);
        (liquid.rank, liquid.displaces) = (Some(6.0 + i as f32), true);
        liquid
    };
    let all = (0..MAX_DISPLACING_RANKS).map(liquid);
    all.fold(Materials::builder(), |all, one| all.material(one)).build().unwrap();
}

fn an_option_that_was_given_is_never_dropped() {
    let refusal = of_scene("materials.water = { rank = 0.5, inertia = true }").unwrap_err();
    assert_mentions(refusal, &["a.toml:3:", "inertia is only for"]);
    assert_mentions(of_scene("base = 'plain'").unwrap_err(), &["standard, classic or nature"]);
    assert_eq!(of_scene("base = 'Classic'").unwrap(), Materials::classic());
    assert_eq!(of_scene("").unwrap(), Materials::default());
}

//! What heat does, in small scenes.

use crate::harness::{Backend, Suite};
use grainfall::bodies::{BodyId, Pose};
use grainfall::islands::Search;
use grainfall::{Bitmap, Edit, EventKind, MaterialId, Rect, Snapshot, World, WorldOptions, files};

pub fn register(suite: &mut Suite) {
    cases!(suite.both:
        a_face_passes_a_fifth_by_the_lesser_conductivity,
        a_cell_stays_at_its_melting_point_until_it_has_its_latent_heat,
        heat_lights_fuel_and_sets_off_explosives,
        radiation_crosses_air_alike_in_every_direction_and_no_wall,
        a_body_takes_its_heat_along,
        a_reaction_can_need_heat_and_give_it,
    );
    cases!(suite.plain:
        recovery_closes_its_share_of_the_gap_and_then_all_of_it,
        a_lava_lake_sleeps_with_a_hot_shore,
        mixed_water_has_the_mean_temperature,
        debris_and_islands_keep_their_temperature,
        a_world_with_no_heat_stores_none,
        mistakes_name_their_key,
    );
}

/// Air that takes no heat, and stone and wood that do not recover.
const CLOSED: &str = "materials.air.conductivity = 0
    materials.stone = { conductivity = 1, heat_capacity = 1, recovery = 0, debris = 'sand' }
    materials.wood = { conductivity = 0.5, heat_capacity = 2, recovery = 0 }\n";

fn scene(text: &str) -> Snapshot {
    files::parse_scene(text, "heat.toml".as_ref()).unwrap()
}

fn after(backend: &Backend, text: &str, ticks: u64) -> Bitmap {
    let mut world = backend.world(scene(text));
    world.step(None, ticks).unwrap();
    world.wait_snapshot().unwrap().bitmap
}

#[track_caller]
fn assert_near(got: f64, expected: f64, within: f64) {
    assert!((got - expected).abs() <= within, "{got} is not {expected}");
}

fn a_face_passes_a_fifth_by_the_lesser_conductivity(backend: &Backend) {
    let text = "map = '''\n##.#W\n'''\nheat = [{ rect = [0, 0, 1, 1], by = 100 }, { rect = [3, 0, 1, 1], by = 100 }]";
    let end = after(backend, &format!("{CLOSED}{text}"), 1);
    for (x, expected) in (0..).zip([100.0, 40.0, 20.0, 110.0, 25.0]) {
        assert_near(end.temperature((x, 0)), expected, 0.02);
    }
}

fn recovery_closes_its_share_of_the_gap_and_then_all_of_it() {
    let text = "map = '#'\nmaterials.stone = { temperature = -40, recovery = 0.01 }\nheat = [{ rect = [0, 0, 1, 1], by = 500 }]";
    let gap = |ticks| after(&Backend::Cpu, text, ticks).temperature((0, 0)) + 40.0;
    assert_near(gap(100), 500.0 * 0.99f64.powi(100), 0.5);
    assert_eq!(gap(1000), 0.0);
}

fn a_cell_stays_at_its_melting_point_until_it_has_its_latent_heat(backend: &Backend) {
    let text = "map = 'I'
        [materials.ice]
        color = '#b4e6ff'
        symbol = 'I'
        temperature = -10
        recovery = 0
        above = { temperature = 0, becomes = 'water', latent = 80 }
        [materials.water]
        recovery = 0
        below = { temperature = 0, becomes = 'ice', latent = 80 }";
    let mut world = backend.world_with(scene(text), WorldOptions::default().with_events(true));
    let (ice, water) = (world.materials().id("ice").unwrap(), MaterialId::WATER);
    let steps = [
        (5.0, ice, -5.0),
        (84.0, ice, 0.0),
        (4.0, water, 3.0),
        (-82.0, water, 0.0),
        (-3.0, ice, -2.0),
    ];
    for (by, material, celsius) in steps {
        world.edit(Edit::heat(Rect::new(0, 0, 1, 1), by)).unwrap();
        world.step(None, 1).unwrap();
        let now = world.wait_snapshot().unwrap().bitmap;
        assert_eq!((now.material((0, 0)), now.temperature((0, 0))), (material, celsius), "{by}");
    }
    let events = world.take_events().into_iter().map(|event| (event.kind, event.material));
    assert_eq!(Vec::from_iter(events), [(EventKind::Heated, ice), (EventKind::Cooled, water)]);
}

fn heat_lights_fuel_and_sets_off_explosives(backend: &Backend) {
    let left = |by: u32| {
        let text = format!(
            "map = '''\nW.....s#\n'''
            materials.air.conductivity = 0
            materials.fire.temperature = 700
            materials.wood = {{ ignites_at = 300, recovery = 0 }}
            materials.sand = {{ ignites_at = 300, recovery = 0, conductivity = 0, explodes = {{ radius = 3, power = 9 }} }}
            heat = [{{ rect = [0, 0, 7, 1], by = {by} }}]"
        );
        let end = after(backend, &text, 1);
        (
            end.material((0, 0)),
            end.temperature((0, 0)),
            end.material((7, 0)) == MaterialId::STONE && !end.cell((7, 0)).flying,
        )
    };
    assert_eq!(left(279), (MaterialId::WOOD, 299.0, true));
    assert_eq!(left(280), (MaterialId::FIRE, 700.0, false));
}

fn radiation_crosses_air_alike_in_every_direction_and_no_wall(backend: &Backend) {
    let warmed = |gap: i32, wall: &str| {
        let ways = [[0, -1], [0, 1], [-1, 0], [1, 0], [-1, -1], [1, -1], [-1, 1], [1, 1]];
        let places = ways.map(|way| way.map(|along| 31 + along * gap));
        let targets =
            places.map(|[x, y]| format!("{{ material = 'wood', rect = [{x}, {y}, 1, 1] }},"));
        let text = format!(
            "width = 64\nheight = 64\n{CLOSED}
            materials.coal = {{ color = '#f0561a', temperature = 900, recovery = 1, glows = true }}
            paint = [{wall} {} {{ material = 'coal', rect = [31, 31, 1, 1] }}]",
            targets.concat()
        );
        let end = after(backend, &text, 10);
        places.map(|[x, y]| end.temperature((x, y)) - 20.0)
    };
    let (near, far) = (warmed(5, ""), warmed(15, ""));
    assert_eq!(near, [[near[0]; 4], [near[4]; 4]].as_flattened());
    assert!(near[0] > near[4] && near[4] > far[0] && far[0] > 0.0, "{near:?}, {far:?}");
    assert_eq!((far[4], warmed(17, "")), (0.0, [0.0; 8]));
    // A diamond whose cells touch only at their corners, and lie on no diagonal.
    let ring = Rect::new(-3, -3, 7, 7).cells().filter(|at| at.x.abs() + at.y.abs() == 3);
    let wall = ring.map(|at| {
        format!("{{ material = 'stone', rect = [{}, {}, 1, 1] }},", 31 + at.x, 31 + at.y)
    });
    assert_eq!(warmed(6, &String::from_iter(wall)), [0.0; 8]);
}

fn a_body_takes_its_heat_along(backend: &Backend) {
    let text = "width = 96\nheight = 32\nbody = [{ material = 'stone', rect = [2, 2, 8, 8], temperature = 500 }]";
    let mut world = backend.world(scene(&format!("{CLOSED}{text}")));
    world.edit(Edit::heat(Rect::new(2, 2, 4, 8), 100.0)).unwrap();
    for x in 3..70 {
        world.step(None, 8).unwrap();
        world
            .edit(Edit::move_bodies([(BodyId::new(0), Pose::new([x.into(), 2.0], 0.0).unwrap())]))
            .unwrap();
    }
    world.step(None, 1).unwrap();
    let end = world.wait_snapshot().unwrap().bitmap;
    assert_near(end.temperatures()[0].mean, 550.0, 1e-9);
    assert_near(end.temperature((69, 2)), 550.0, 1.0);
}

fn a_reaction_can_need_heat_and_give_it(backend: &Backend) {
    // The condition is on the first, whichever side that is on, and the heat goes to a cell that stays too.
    let text = "map = '''\n#W.W#.#W.#W\n'''
        materials.air.conductivity = 0
        materials.stone = { conductivity = 0, recovery = 0 }
        materials.wood.recovery = 0
        materials.slag = { color = '#111111', recovery = 0 }
        reaction = [{ between = ['wood', 'stone'], becomes = ['slag', 'stone'], min_temperature = 100, max_temperature = 200, heat = -7.5 }]
        heat = [{ rect = [1, 0, 1, 1], by = 80 }, { rect = [3, 0, 1, 1], by = 180 }, { rect = [6, 0, 1, 1], by = 100 }, { rect = [10, 0, 1, 1], by = 181 }]";
    let end = after(backend, text, 5);
    let expected = [12.5, 92.5, 20.0, 192.5, 12.5, 20.0, 120.0, 20.0, 20.0, 20.0, 201.0];
    assert_eq!(Vec::from_iter((0..11).map(|x| end.temperature((x, 0)))), expected);
}

fn a_lava_lake_sleeps_with_a_hot_shore() {
    let text = "base = 'nature'\nwidth = 128\nheight = 96
        paint = [{ material = 'stone', rect = [0, 40, 128, 56] }, { material = 'lava', rect = [30, 44, 68, 30] }, { material = 'air', rect = [30, 40, 68, 4] }]";
    let end = after(&Backend::Cpu, text, 5000);
    let [shore, inland] = [29, 2].map(|x| end.temperature((x, 60)));
    assert!(end.is_at_rest() && shore > 500.0 && inland < 30.0, "{shore}, {inland}");
    assert_eq!(end.material((32, 60)), end.materials().id("lava").unwrap());
}

fn mixed_water_has_the_mean_temperature() {
    let text = "width = 100\nheight = 60\nmaterials.air.conductivity = 0\nmaterials.water = { recovery = 0, conductivity = 0 }
        paint = [{ material = 'water', rect = [0, 0, 10, 60], temperature = 90 }, { material = 'water', rect = [70, 50, 30, 10], temperature = 0 }]";
    let water = after(&Backend::Cpu, text, 2000).temperatures()[0];
    assert_near(water.mean, 60.0, 1e-9);
    assert!(water.min > -0.1 && water.max < 90.1, "{water:?}");
}

fn debris_and_islands_keep_their_temperature() {
    let text = "width = 32\nheight = 32\nmaterials.sand = { temperature = -5, recovery = 0 }
        paint = [{ material = 'stone', rect = [8, 8, 4, 4], temperature = 300 }]";
    let mut start = scene(&format!("{CLOSED}{text}"));
    let island =
        Search::default().find(&start.bitmap, start.bitmap.grid().bounds()).unwrap().remove(0);
    start.bitmap.apply(&island.lift()).unwrap();
    start.bitmap.apply(&island.place([20.0, 20.0], 0.0).unwrap()).unwrap();
    assert_eq!(start.bitmap.temperature((21, 21)), 300.0);
    start.bitmap.apply(&Edit::blast((22, 22), 8, 255)).unwrap();
    let sand = start.bitmap.temperatures()[0];
    assert_eq!((sand.material, sand.min, sand.max), (MaterialId::SAND, 300.0, 300.0));
}

fn a_world_with_no_heat_stores_none() {
    let mut world = World::on_cpu(scene("map = '''\nsw\n#f\n'''")).unwrap();
    let before = world.bitmap().unwrap().clone();
    assert!(!before.has_heat() && before.temperatures().is_empty());
    world.edit(Edit::heat(Rect::new(0, 0, 2, 2), 0.0)).unwrap();
    let after = world.bitmap().unwrap();
    assert_eq!(
        (after.has_heat(), after.hash(), after.temperature((0, 0))),
        (true, before.hash(), 20.0)
    );
}

fn mistakes_name_their_key() {
    for (text, expected) in [
        ("ambient = -300", "ambient is -300, but must be from -270 to 3500"),
        ("materials.sand.heat_capacity = 9", "heat_capacity is 9, but must be from 1 to 8"),
        ("materials.sand.temperature = nan", "temperature is nan"),
        ("materials.sand.ignites_at = 90", "ignites_at is only for flammable materials"),
        ("materials.sand.above = { temperature = 9 }", "above: becomes is missing"),
        ("materials.sand.above = { temperature = 9, becomes = 'sand' }", "above must name another"),
        (
            "materials.sand.below = { temperature = 9, becomes = 'oil', latent = -1 }",
            "below: latent is -1",
        ),
        (
            "materials.sand = { above = { temperature = 9, becomes = 'oil' }, below = { temperature = 10, becomes = 'oil' } }",
            "below must not be higher",
        ),
        ("heat = [{ rect = [0, 0, 1, 1] }]", "heat 1: by is missing"),
        (
            "paint = [{ material = 'sand', rect = [0, 0, 1, 1], temperature = 4000 }]",
            "temperature is 4000",
        ),
        (
            "reaction = [{ between = ['oil', 'sand'], becomes = ['air', 'air'], min_temperature = 9, max_temperature = 8 }]",
            "max_temperature is 8, but must be from 9 to 3500",
        ),
    ] {
        let error = files::parse_scene(&format!("map = '#'\n{text}"), "a.toml".as_ref())
            .unwrap_err()
            .to_string();
        assert!(error.contains(expected), "{error}");
    }
    let mut bitmap = scene("map = '#'").bitmap;
    assert!(bitmap.apply(&Edit::blast((0, 0), 3, 9).with_temperature(9.0)).is_err());
    assert!(bitmap.apply(&Edit::heat(Rect::new(0, 0, 1, 1), f64::NAN)).is_err());
}

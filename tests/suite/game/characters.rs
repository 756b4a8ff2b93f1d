//! Characters. With `GRAINFALL_STRIPS` set to a folder, each test on the CPU leaves a strip of its frames there.

use super::{AIR, SAND, STONE, WATER, WOOD};
use crate::harness::{Backend, Suite};
use grainfall::bodies::{BodyId, Pose};
use grainfall::characters::{self, Character, CharacterOptions, Contacts, Controls};
use grainfall::colliders::rapier::rapier2d::prelude::PhysicsWorld;
use grainfall::colliders::rapier::{Bodies, Terrain};
use grainfall::endless::{BoxError, MemoryStore, Stream};
use grainfall::{
    Bitmap, CellPos, Edges, Edit, Explosion, Gpu, Grid, MaterialId, Materials, Rect, Shape, Stamp,
    World, files,
};

pub fn register(suite: &mut Suite) {
    cases!(suite.both:
        it_walks_over_dunes,
        it_swims_through_a_pond_and_makes_waves,
        it_boards_a_raft_and_weighs_on_it,
        it_is_buried_by_a_slide_and_digs_out,
        a_flood_carries_it,
        an_explosion_throws_it_unless_a_wall_is_between,
        it_pushes_a_crate,
        it_travels_with_a_window,
        it_walks_through_what_it_is_told_to,
    );
    cases!(suite.plain:
        it_climbs_steps_and_slopes_up_to_its_limits,
        it_jumps_as_high_as_it_is_told_and_no_speed_takes_it_through_a_wall,
        it_floats_to_rest_and_lets_the_lake_sleep,
        it_feels_heat_and_knows_what_it_breathes,
        it_leaves_by_an_open_edge,
        it_flies_at_its_speed_while_up_is_held,
        it_carries_on_from_its_bytes_in_a_loaded_world,
        its_bytes_keep_their_meaning_and_damage_is_an_error,
        bad_input_is_an_error,
    );
    cases!(suite.gpu: it_rides_steadily_though_the_mirror_is_late, many_watch_their_own_regions);
}

const RIGHT: Controls = Controls { walk: 1.0, up: false, down: false, dig: false };
const STILL: Controls = Controls { walk: 0.0, ..RIGHT };

/// A stone floor from row 100 down.
fn level(materials: Materials, edits: impl IntoIterator<Item = Edit>) -> Bitmap {
    let mut level = Bitmap::new(Grid::new(256, 128).unwrap(), materials);
    let floor = Edit::paint(Rect::new(0, 100, 256, 28), STONE);
    [floor].into_iter().chain(edits).for_each(|edit| _ = level.apply(&edit).unwrap());
    level
}

fn block(width: u32, height: u32, material: MaterialId) -> Stamp {
    Stamp::from_fn(width, height, |_| material).unwrap()
}

struct Walk {
    world: World,
    physics: PhysicsWorld,
    bodies: Bodies,
    hero: Character,
    /// Its place and contacts after each tick.
    trail: Vec<([f64; 2], Contacts)>,
    frames: Vec<Vec<[u8; 3]>>,
}

impl Walk {
    fn new(backend: &Backend, edits: impl IntoIterator<Item = Edit>, x: f64) -> Self {
        Self::in_level(backend, level(Materials::default(), edits), [x, 93.0])
    }

    fn in_level(backend: &Backend, level: Bitmap, at: [f64; 2]) -> Self {
        let (bodies, hero) = (
            Bodies::new(Terrain::new(0.05).unwrap()),
            Character::new(Default::default(), at).unwrap(),
        );
        Self {
            world: backend.world(level),
            physics: PhysicsWorld::new(),
            bodies,
            hero,
            trail: vec![],
            frames: vec![],
        }
    }

    /// Returns what happened meanwhile.
    fn run(&mut self, controls: Controls, ticks: usize) -> &[([f64; 2], Contacts)] {
        self.hero.controls = controls;
        for _ in 0..ticks {
            self.bodies.step(&mut self.world, &mut self.physics).unwrap();
            characters::step(&mut self.world, [&mut self.hero]).unwrap();
            self.world.step(None, 1).and_then(|()| self.world.wait()).unwrap();
            self.trail.push((self.hero.position(), self.hero.contacts().clone()));
            if let Some(bitmap) = self.world.bitmap().filter(|_| {
                self.trail.len() % 10 == 1 && std::env::var_os("GRAINFALL_STRIPS").is_some()
            }) {
                let color = |at| match self.hero.bounds().contains(at) {
                    true => [255, 60, 200],
                    false => bitmap.materials().get(bitmap.material(at)).unwrap().color,
                };
                self.frames.push(bitmap.grid().bounds().cells().map(color).collect());
            }
        }
        &self.trail[self.trail.len() - ticks..]
    }

    fn film(&self, name: &str) {
        let Some(folder) = std::env::var_os("GRAINFALL_STRIPS").filter(|_| !self.frames.is_empty())
        else {
            return;
        };
        let file =
            std::fs::File::create(std::path::Path::new(&folder).join(name).with_extension("png"))
                .unwrap();
        let mut encoder = png::Encoder::new(file, 256, 128 * 8);
        encoder.set_color(png::ColorType::Rgb);
        let pixels =
            (0..8).flat_map(|at| self.frames[at * (self.frames.len() - 1) / 7].as_flattened());
        encoder.write_header().unwrap().write_image_data(&Vec::from_iter(pixels.copied())).unwrap();
    }

    fn add(&mut self, cells: Stamp, x: i32, y: i32) -> BodyId {
        self.bodies.add(&mut self.world, &mut self.physics, cells, CellPos::new(x, y)).unwrap()
    }

    fn x(&self) -> f64 {
        self.hero.position()[0]
    }
}

fn it_walks_over_dunes(backend: &Backend) {
    let dune = |x, height| {
        Edit::paint(Shape::polygon([(x - height, 100), (x, 100 - height), (x + height, 100)]), SAND)
    };
    let mut walk = Walk::new(backend, [dune(70, 30), dune(130, 20)], 20.0);
    let trail = walk.run(RIGHT, 200).to_vec();
    walk.film("dunes");
    let highest = trail.iter().map(|(at, _)| at[1]).fold(f64::MAX, f64::min);
    assert!(walk.x() > 190.0 && highest < 66.0, "{}, {highest}", walk.x());
    assert!(trail[3..].iter().all(|(_, met)| met.ground.is_some() && met.buried == 0.0));
    assert!(trail.iter().filter(|(_, met)| met.ground == Some(SAND)).count() > 90);
}

fn pond() -> Edit {
    Edit::paint(Rect::new(60, 100, 120, 26), WATER)
}

fn it_swims_through_a_pond_and_makes_waves(backend: &Backend) {
    let mut walk = Walk::new(backend, [pond()], 40.0);
    let water = |world: &mut World| {
        world
            .wait_snapshot()
            .unwrap()
            .bitmap
            .totals()
            .into_iter()
            .find(|one| one.material == WATER)
            .unwrap()
            .mass
    };
    let before = water(&mut walk.world);
    walk.run(RIGHT, 50);
    assert!(walk.world.wait_snapshot().unwrap().bitmap.flying_cells().count() > 20);
    let (_, floating) = walk.run(RIGHT, 60).last().unwrap().clone();
    assert!(floating.ground.is_none() && (0.5..1.0).contains(&floating.submerged), "{floating:?}");
    let dived = walk
        .run(Controls { down: true, ..RIGHT }, 70)
        .iter()
        .any(|(_, met)| met.head == WATER && met.submerged > 0.9);
    walk.run(Controls { up: true, ..RIGHT }, 170);
    walk.run(STILL, 50);
    walk.film("pond");
    assert!(
        dived && walk.x() > 185.0 && walk.hero.contacts().ground == Some(STONE),
        "{:?}",
        walk.hero
    );
    let end = walk.world.wait_snapshot().unwrap().bitmap;
    assert_eq!((water(&mut walk.world), end.bodies().count()), (before, 0));
}

fn it_boards_a_raft_and_weighs_on_it(backend: &Backend) {
    let mut walk = Walk::new(
        backend,
        [
            Edit::paint(Rect::new(60, 100, 120, 26), AIR),
            Edit::paint(Rect::new(60, 104, 120, 22), WATER),
        ],
        30.0,
    );
    let raft = walk.add(block(50, 8, WOOD), 64, 96);
    let depth = |walk: &Walk| walk.world.body_pose(raft).unwrap().to_world([25.0, 4.0])[1];
    walk.run(STILL, 120);
    let empty = depth(&walk);
    while walk.x() < walk.world.body_pose(raft).unwrap().to_world([23.0, 0.0])[0]
        && walk.trail.len() < 300
    {
        walk.run(RIGHT, 1);
    }
    let aboard = walk
        .run(STILL, 200)
        .iter()
        .filter(|(_, met)| met.riding == Some(raft) && met.ground == Some(WOOD))
        .count();
    walk.film("raft");
    assert!(
        aboard > 190 && depth(&walk) > empty + 0.4,
        "{aboard}, from {empty} to {}",
        depth(&walk)
    );
}

fn it_is_buried_by_a_slide_and_digs_out(backend: &Backend) {
    let mut walk = Walk::new(
        backend,
        [Edit::paint(Rect::new(0, 20, 50, 80), SAND), Edit::paint(Rect::new(90, 60, 4, 40), STONE)],
        62.0,
    );
    walk.run(STILL, 160);
    let (under, met) = walk.trail.last().unwrap().clone();
    assert!(met.buried == 1.0 && met.head == SAND, "{met:?}");
    assert_eq!(walk.run(Controls { up: true, ..RIGHT }, 20).last().unwrap().0, under);
    while walk.hero.contacts().buried > 0.0 && walk.trail.len() < 800 {
        walk.run(Controls { up: true, dig: true, ..STILL }, 1);
    }
    let (out, met) = walk.run(STILL, 30).last().unwrap().clone();
    walk.film("slide");
    assert!(
        out[1] < under[1] - 14.0 && met.buried < 0.2 && met.ground == Some(SAND),
        "{out:?}, {met:?}"
    );
}

/// It goes exactly as far as on the CPU, so both backends measure the same currents.
fn a_flood_carries_it(backend: &Backend) {
    let [here, on_cpu] = [backend, &Backend::Cpu].map(|backend| {
        let mut walk = Walk::new(backend, [Edit::paint(Rect::new(0, 30, 60, 70), WATER)], 90.0);
        walk.run(STILL, 70);
        walk.film("flood");
        walk.x()
    });
    assert!(here > 130.0 && here == on_cpu, "{here}, {on_cpu}");
}

fn an_explosion_throws_it_unless_a_wall_is_between(backend: &Backend) {
    let materials = Materials::builder()
        .change("wood", |m| m.explodes = Some(Explosion::new(24, 40)))
        .change("stone", |m| m.hardness = 90);
    let materials = materials.build().unwrap();
    for wall in [STONE, AIR] {
        let edits = [
            Edit::paint(Rect::new(100, 98, 2, 2), WOOD),
            Edit::paint(Rect::new(106, 60, 2, 40), wall),
        ];
        let mut walk = Walk::in_level(backend, level(materials.clone(), edits), [115.0, 93.0]);
        walk.world.edit(Edit::paint(Rect::new(99, 97, 3, 3), MaterialId::FIRE).only_air()).unwrap();
        let worst = walk.run(STILL, 90).iter().map(|(_, met)| met.blasted).fold(0.0, f32::max);
        walk.film(&format!("blast-{}", wall.index()));
        assert_eq!(
            (walk.x() > 135.0, worst > 0.5),
            (wall == AIR, wall == AIR),
            "{}, {worst}",
            walk.x()
        );
    }
}

fn it_pushes_a_crate(backend: &Backend) {
    let mut walk = Walk::new(backend, [], 40.0);
    let [light, heavy] =
        [(block(14, 14, WOOD), 60), (block(30, 30, STONE), 150)].map(|(cells, x)| {
            let y = 100 - cells.height() as i32;
            walk.add(cells, x, y)
        });
    walk.run(STILL, 80);
    walk.run(RIGHT, 220);
    walk.film("crate");
    let x = |body| walk.world.body_pose(body).unwrap().position()[0];
    assert!(
        (x(light) - 136.0).abs() < 2.0 && (x(heavy) - 150.0).abs() < 2.0,
        "{}, {}",
        x(light),
        x(heavy)
    );
    assert!((walk.x() - 133.0).abs() < 3.0 && walk.trail.iter().all(|(_, met)| met.buried == 0.0));
}

fn it_travels_with_a_window(backend: &Backend) {
    fn ground(region: &mut Bitmap) -> Result<(), BoxError> {
        let here = region.grid().bounds();
        Ok(region.apply(&Edit::paint(Rect { y: here.y.max(0), ..here }, STONE)).map(drop)?)
    }
    let far = 999_000_000;
    let first = Bitmap::new(
        Grid::new(256, 128).unwrap().window_at((far - 128, -64)).unwrap(),
        Materials::default(),
    );
    let (mut stream, start) = Stream::open(MemoryStore::new(), ground, &first).unwrap();
    let mut world = backend.world(start);
    let options = CharacterOptions { speed: 4.0, ..Default::default() };
    let mut hero = Character::new(options, [far.into(), -7.0]).unwrap();
    hero.controls = RIGHT;
    for tick in 0..160 {
        // At first the window stays behind, and the character waits at its rim.
        if tick >= 60 {
            assert!(tick > 60 || hero.contacts().waiting && hero.velocity().x == 4.0);
            stream.wait_follow(&mut world, (hero.bounds().x, 0)).unwrap();
        }
        characters::step(&mut world, [&mut hero]).unwrap();
        world.step(None, 1).and_then(|()| world.wait()).unwrap();
    }
    assert!(hero.position()[0] > f64::from(far) + 490.0 && hero.position()[1] == -7.0, "{hero:?}");
}

fn it_climbs_steps_and_slopes_up_to_its_limits() {
    let step = |height: i32| Shape::from(Rect::new(100, 100 - height, 60, height as u32));
    let slope = |run: i32| Shape::polygon([(100, 100), (100 + run, 52), (160, 52), (160, 100)]);
    for (index, (shape, climbs)) in
        [(step(3), true), (step(4), false), (slope(34), true), (slope(24), false)]
            .into_iter()
            .enumerate()
    {
        let mut walk = Walk::new(&Backend::Cpu, [Edit::paint(shape, STONE)], 80.0);
        let trail = walk.run(RIGHT, 80);
        let [a, b] = [78, 79].map(|tick| trail[tick].0);
        assert_eq!(
            (b[0] > 140.0, a == b && b[1] > 87.0),
            (climbs, !climbs),
            "{index}: {a:?}, {b:?}"
        );
    }
}

fn it_jumps_as_high_as_it_is_told_and_no_speed_takes_it_through_a_wall() {
    let mut walk =
        Walk::new(&Backend::Cpu, [Edit::paint(Shape::line((150, 0), (150, 99), 0), STONE)], 80.0);
    walk.run(STILL, 3);
    walk.run(Controls { up: true, ..STILL }, 1);
    let trail = walk.run(STILL, 50);
    let height = 93.0 - trail.iter().map(|(at, _)| at[1]).fold(f64::MAX, f64::min);
    let landings =
        Vec::from_iter(trail.iter().map(|(_, met)| met.landed).filter(|&speed| speed > 0.0));
    assert!(
        (17.5..19.5).contains(&height) && matches!(landings[..], [1.9..2.3]),
        "{height}, {landings:?}"
    );
    walk.hero.set_velocity([50.0, -1.0]).unwrap();
    assert_eq!(walk.run(STILL, 30).last().unwrap().0, [147.0, 93.0]);
}

fn it_floats_to_rest_and_lets_the_lake_sleep() {
    let mut walk =
        Walk::in_level(&Backend::Cpu, level(Materials::default(), [pond()]), [120.0, 60.0]);
    let trail = walk.run(STILL, 2500);
    let (at, met) = trail.last().unwrap().clone();
    assert!(
        trail[2400].0 == at && (met.submerged - 0.8).abs() < 0.03 && met.head == AIR,
        "{met:?}"
    );
    assert!(walk.world.is_settled());
}

fn it_feels_heat_and_knows_what_it_breathes() {
    let hot = Edit::paint(Rect::new(60, 100, 40, 4), STONE).with_temperature(500.0);
    let gas = Edit::paint(Rect::new(0, 0, 256, 90), MaterialId::GAS);
    let mut walk = Walk::new(&Backend::Cpu, [hot, gas], 60.0);
    let (_, met) = &walk.run(STILL, 1)[0];
    let floor = met.touches[0];
    assert_eq!(
        (floor.material, floor.cells, floor.coldest, floor.hottest),
        (STONE, 8, 20.0, 500.0)
    );
    assert_eq!((met.head, met.touches[1].cells), (MaterialId::GAS, 40));
}

fn it_leaves_by_an_open_edge() {
    let level = level(Materials::default(), []).with_open_edges(Edges::RIGHT | Edges::BOTTOM);
    let mut walk = Walk::in_level(&Backend::Cpu, level, [240.0, 93.0]);
    assert!(walk.run(RIGHT, 100).last().unwrap().0[1] > 300.0);
}

fn bad_input_is_an_error() {
    let usual = CharacterOptions::default();
    for options in
        [CharacterOptions { size: [25, 9], ..usual }, CharacterOptions { speed: f32::NAN, ..usual }]
    {
        assert!(Character::new(options, [0.0; 2]).is_err());
    }
    assert!(
        Character::new(usual, [f64::NAN, 0.0]).is_err()
            && Character::new(usual, [2e9, 0.0]).is_err()
    );
    let mut walk = Walk::new(&Backend::Cpu, [], 60.0);
    assert_eq!(walk.run(Controls { walk: f32::NAN, ..STILL }, 5)[4].0, [60.0, 93.0]);
    for corner in [[-1e9, 1e9], [1e9, -1e9], [100.0, 120.0]] {
        walk.hero.set_position(corner).unwrap();
        assert_eq!(walk.run(RIGHT, 2)[1].1.buried, 1.0);
    }
    let error = characters::step(&mut walk.world, &mut vec![walk.hero.clone(); 257]).unwrap_err();
    assert!(error.to_string().contains("256"));
}

/// Steps are submitted in threes, so the mirror is from no ticks to two behind.
fn it_rides_steadily_though_the_mirror_is_late(gpu: &Gpu) {
    let [on_cpu, on_gpu] = [Backend::Cpu, Backend::Gpu(gpu.clone())].map(|backend| {
        let (mut world, lift) = (backend.world(level(Materials::default(), [])), BodyId::new(0));
        let mut hero = Character::new(Default::default(), [40.0, 83.0]).unwrap();
        world.edit(Edit::add_body(lift, block(40, 4, WOOD), CellPos::new(20, 90))).unwrap();
        characters::step(&mut world, [&mut hero]).and_then(|()| world.wait()).unwrap();
        characters::step(&mut world, [&mut hero]).unwrap();
        let mut places = Vec::new();
        for first in (0..90).step_by(3) {
            let mut encoder = gpu.device.create_command_encoder(&Default::default());
            for tick in (first..first + 3).map(f64::from) {
                let pose =
                    Pose::new([20.0 + 1.3 * tick, 90.0 - 0.7 * (45.0 - (tick - 45.0).abs())], 0.0)
                        .unwrap();
                world.edit(Edit::move_bodies([(lift, pose)])).unwrap();
                characters::step(&mut world, [&mut hero]).unwrap();
                let on_deck = pose.to_body(hero.position());
                assert!(
                    (on_deck[0] - 20.0).abs() < 0.1 && (on_deck[1] + 7.0).abs() <= 0.5,
                    "{on_deck:?} at {tick}"
                );
                places.push(hero.position());
                world.step(&mut encoder, 1).unwrap();
            }
            gpu.queue.submit([encoder.finish()]);
            world.wait().unwrap();
        }
        places
    });
    assert_eq!(on_cpu, on_gpu);
}

fn many_watch_their_own_regions(gpu: &Gpu) {
    let mut level = Bitmap::new(Grid::new(2048, 256).unwrap(), Materials::classic());
    level.apply(&Edit::paint(Rect::new(0, 240, 2048, 16), SAND)).unwrap();
    let mut world = Backend::Gpu(gpu.clone()).world(level);
    world.watch(&[Rect::new(0, 0, 1, 1); 64]).unwrap();
    let place =
        |at| Character::new(Default::default(), [20.0 * f64::from(at) + 9.0, 225.0]).unwrap();
    let mut all = Vec::from_iter((0..100).map(place));
    for _ in 0..20 {
        characters::step(&mut world, &mut all).unwrap();
        world.step(None, 1).and_then(|()| world.wait()).unwrap();
    }
    assert!(
        all.iter().all(|one| one.contacts().ground == Some(SAND) && one.position()[1] == 233.0)
    );
    assert!(
        world.mirror().is_whole(Rect::new(0, 0, 1, 1))
            && !world.mirror().is_whole(Rect::new(99, 99, 1, 1))
    );
}

fn it_walks_through_what_it_is_told_to(backend: &Backend) {
    let hedge = || [Edit::paint(Rect::new(40, 40, 20, 60), WOOD)];
    let (mut stopped, mut passing) =
        (Walk::new(backend, hedge(), 20.0), Walk::new(backend, hedge(), 20.0));
    let options = CharacterOptions { passes_through: WOOD.into(), ..Default::default() };
    passing.hero.set_options(options).unwrap();
    stopped.run(RIGHT, 80);
    let trail = passing.run(RIGHT, 80);
    assert!(trail.iter().any(|(_, met)| met.head == WOOD));
    assert!(trail.iter().all(|(at, met)| at[1] == 93.0 && met.buried == 0.0));
    assert!(stopped.x() == 37.0 && passing.x() > 80.0, "{}, {}", stopped.x(), passing.x());
}

fn it_flies_at_its_speed_while_up_is_held() {
    let mut walk = Walk::new(&Backend::Cpu, [], 20.0);
    walk.hero.set_options(CharacterOptions { fly_speed: 0.5, ..Default::default() }).unwrap();
    let trail = walk.run(Controls { up: true, ..STILL }, 80);
    assert_eq!(trail[39].0[1] - trail[79].0[1], 20.0);
    assert!(walk.run(STILL, 60)[59].1.ground.is_some());
    let too_fast = CharacterOptions { fly_speed: 4.5, ..Default::default() };
    assert!(walk.hero.set_options(too_fast).is_err());
}

fn it_carries_on_from_its_bytes_in_a_loaded_world() {
    let mut walk = Walk::new(&Backend::Cpu, [Edit::paint(Rect::new(60, 40, 9, 60), WOOD)], 20.0);
    let passes_through = WOOD.into();
    let options =
        CharacterOptions { size: [5, 9], fly_speed: 0.3, passes_through, ..Default::default() };
    walk.hero.set_options(options).unwrap();
    let leap = Controls { up: true, ..RIGHT };
    walk.run(leap, 10);
    let save = files::encode(&walk.world.wait_snapshot().unwrap());
    let start = files::decode(&save, "walk.grain".as_ref()).unwrap().snapshot;
    let mut loaded = Walk::in_level(&Backend::Cpu, start.bitmap, [0.0; 2]);
    loaded.hero = Character::from_bytes(&walk.hero.to_bytes()).unwrap();
    assert_eq!((loaded.hero.options(), loaded.hero.controls), (options, leap));
    assert_eq!(loaded.run(leap, 90), walk.run(leap, 90));
    assert!(loaded.x() > 80.0);
}

fn its_bytes_keep_their_meaning_and_damage_is_an_error() {
    let bytes = [
        1, 255, 159, 1, 128, 192, 2, 128, 16, 255, 31, 12, 254, 1, 140, 56, 6, 128, 128, 128, 248,
        7, 128, 128, 128, 152, 8, 128, 128, 128, 128, 8, 128, 128, 128, 240, 7, 128, 128, 128, 244,
        7, 128, 128, 128, 232, 7, 128, 128, 128, 136, 8, 128, 128, 128, 252, 7, 8, 0, 0, 0, 0, 0,
        0, 0,
    ];
    let read = Character::from_bytes(&bytes).unwrap();
    let options = CharacterOptions {
        size: [6, 14],
        speed: 1.0,
        jump_height: 16.0,
        step_height: 3,
        max_slope: 2.0,
        density: 0.5,
        swim_speed: 0.75,
        dig_speed: 0.25,
        strength: 4.0,
        fly_speed: 1.5,
        passes_through: WOOD.into(),
    };
    assert_eq!((read.position(), read.velocity()), ([-7.0, 27.0], [1.0, -2.0].into()));
    assert_eq!((read.options(), read.controls, read.to_bytes()), (options, RIGHT, bytes.into()));
    assert!((0..bytes.len()).all(|length| Character::from_bytes(&bytes[..length]).is_err()));
    for wrong in [[&bytes[..], &[0]].concat(), [&[2], &bytes[1..]].concat()] {
        assert!(matches!(
            Character::from_bytes(&wrong),
            Err(grainfall::Error::UnreadableCharacter(_))
        ));
    }
    // Whatever is accepted can be stepped.
    let mut world = Backend::Cpu.world(level(Materials::default(), []));
    for (place, byte) in (0..bytes.len()).flat_map(|place| [0, 127, 255].map(|byte| (place, byte)))
    {
        let mut damaged = bytes;
        damaged[place] = byte;
        characters::step(&mut world, &mut Character::from_bytes(&damaged).ok()).unwrap();
    }
}

//! What a game hears of blasts and impacts, and brittle bodies.

use super::{STONE, WATER, WOOD};
use crate::harness::{Backend, Suite};
use grainfall::bodies::{Impact, Motion};
use grainfall::colliders::rapier::rapier2d::prelude::PhysicsWorld;
use grainfall::colliders::rapier::{Bodies, Terrain};
use grainfall::{
    Bitmap, CellPos, Edit, Explosion, Grid, MaterialId, Materials, Rect, ScheduledEdit, Stamp,
    Velocity, World,
};

pub fn register(suite: &mut Suite) {
    cases!(suite.both: each_blast_has_its_own_event, dropped_glass_shatters_and_loses_no_cell);
    cases!(suite.plain: only_a_hard_landing_is_an_impact, a_thrown_crate_breaks_a_pane);
}

fn each_blast_has_its_own_event(backend: &Backend) {
    let materials = Materials::builder()
        .change("wood", |m| (m.explodes, m.ignite_chance) = (Some(Explosion::new(9, 40)), None));
    let grid = Grid::new(320, 64).unwrap().window_at((-64, 640)).unwrap();
    let mut world = backend.world(Bitmap::new(grid, materials.build().unwrap()));
    for x in [200, -50] {
        world.edit(Edit::paint(CellPos::new(x, 670), WOOD)).unwrap();
        world.edit(Edit::paint(CellPos::new(x + 1, 670), MaterialId::FIRE)).unwrap();
    }
    world.edit(Edit::blast((70, 650), 20, 99)).unwrap();
    world.schedule(ScheduledEdit::new(Edit::blast((80, 650), 3, 7), 4..5)).unwrap();
    world.step(None, 9).and_then(|()| world.step(None, 9)).and_then(|()| world.wait()).unwrap();
    let blasts = world
        .take_blasts()
        .into_iter()
        .map(|one| (one.tick, one.center.x, one.center.y, one.radius, one.power, one.material));
    let expected = [
        (0, 70, 650, 20, 99, None),
        (0, -50, 670, 9, 40, Some(WOOD)),
        (0, 200, 670, 9, 40, Some(WOOD)),
        (4, 80, 650, 3, 7, None),
    ];
    assert_eq!((Vec::from_iter(blasts), world.take_blasts()), (expected.into(), vec![]));
}

struct Yard {
    world: World,
    physics: PhysicsWorld,
    bodies: Bodies,
}

impl Yard {
    /// The nature pack, with a floor at row 100 and a deep pond on the right.
    fn new(backend: &Backend) -> Self {
        let mut level = Bitmap::new(Grid::new(192, 160).unwrap(), Materials::nature());
        level.apply(&Edit::paint(Rect::new(0, 100, 192, 60), STONE)).unwrap();
        level.apply(&Edit::paint(Rect::new(130, 100, 60, 58), WATER)).unwrap();
        Self {
            world: backend.world(level),
            physics: PhysicsWorld::new(),
            bodies: Bodies::new(Terrain::new(0.05).unwrap()),
        }
    }

    fn throw(&mut self, material: &str, area: Rect, velocity: [f32; 2]) {
        let id = self.world.materials().id(material).unwrap();
        let cells = Stamp::from_fn(area.width, area.height, |_| id).unwrap();
        let body = self
            .bodies
            .add(&mut self.world, &mut self.physics, cells, CellPos::new(area.x, area.y))
            .unwrap();
        let mut motion = Motion::new(body);
        motion.velocity = Velocity::new(velocity[0], velocity[1]);
        self.bodies.set_motion(&mut self.physics, motion).unwrap();
    }

    fn run(&mut self, ticks: u32) -> Vec<Impact> {
        let tick = |_| {
            self.bodies.step(&mut self.world, &mut self.physics).unwrap();
            self.world.step(None, 1).and_then(|()| self.world.wait()).unwrap();
            self.bodies.tracker().impacts().to_vec()
        };
        (0..ticks).flat_map(tick).collect()
    }
}

fn dropped_glass_shatters_and_loses_no_cell(backend: &Backend) {
    let mut yard = Yard::new(backend);
    yard.throw("glass", Rect::new(50, 30, 24, 10), [0.0; 2]);
    yard.run(110);
    let end = yard.world.wait_snapshot().unwrap().bitmap;
    let glass =
        end.totals().into_iter().find(|one| Some(one.material) == end.materials().id("glass"));
    let xs = || end.bodies().map(|body| body.pose.position()[0] as i32);
    let spread = xs().max().unwrap() - xs().min().unwrap();
    assert!(
        end.bodies().count() >= 6 && spread > 28,
        "{} shards over {spread} cells",
        end.bodies().count()
    );
    assert_eq!(glass.unwrap().cells, 240);
}

fn only_a_hard_landing_is_an_impact() {
    let mut yard = Yard::new(&Backend::Cpu);
    yard.throw("wood", Rect::new(10, 26, 10, 10), [0.0; 2]);
    // One is set down, one lands too gently to break, and one falls in the pond.
    yard.throw("glass", Rect::new(40, 89, 10, 10), [0.0; 2]);
    yard.throw("glass", Rect::new(70, 90, 10, 10), [0.0, -1.5]);
    yard.throw("wood", Rect::new(155, 26, 10, 10), [0.0; 2]);
    let impacts = yard.run(200);
    let [gentle, hard] = impacts[..] else { panic!("{impacts:?}") };
    assert!((1.1..1.7).contains(&gentle.speed) && (3.7..4.2).contains(&hard.speed), "{impacts:?}");
    assert!(
        (hard.point[0] - 15.0).abs() < 1.0
            && (hard.point[1] - 100.0).abs() < 2.0
            && hard.other.is_none(),
        "{hard:?}"
    );
    assert_eq!(yard.bodies.handles().count(), 4);
}

fn a_thrown_crate_breaks_a_pane() {
    let mut yard = Yard::new(&Backend::Cpu);
    yard.throw("glass", Rect::new(80, 70, 4, 30), [0.0; 2]);
    yard.run(100);
    yard.throw("wood", Rect::new(40, 72, 12, 12), [4.0, -0.3]);
    let impacts = yard.run(14);
    assert!(impacts.iter().any(|one| one.other.is_some() && one.speed > 3.0), "{impacts:?}");
    assert!(yard.bodies.handles().count() > 4);
}

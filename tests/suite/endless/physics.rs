//! Rigid bodies in a window that moves.

use super::{FAR, Game, drawn, lively, window};
use crate::harness::{Backend, Suite};
use grainfall::bodies::{BodyId, Event, Motion};
use grainfall::colliders::rapier::rapier2d::prelude::{
    ColliderBuilder, PhysicsWorld, RigidBodyBuilder, Vector,
};
use grainfall::colliders::rapier::{Bodies, Terrain};
use grainfall::endless::{MemoryStore, Stream};
use grainfall::islands::Search;
use grainfall::{Bitmap, CellPos, Edit, Grid, MaterialId, Rect, Stamp, Velocity};

pub fn register(suite: &mut Suite) {
    cases!(suite.both: a_body_stands_still_at_the_rim_and_outside_and_then_goes_on);
    cases!(suite.plain: bodies_land_alike_anywhere_on_the_plane, only_a_window_keeps_a_body_that_is_far_out, rapiers_origin_follows_the_window, walls_keep_a_games_own_bodies_in);
}

struct Play {
    game: Game,
    physics: PhysicsWorld,
    bodies: Bodies,
    events: Vec<Event>,
}

impl Play {
    /// A floor runs along the row 200 below `home`, which is the first window's corner.
    fn open(backend: &Backend, store: &MemoryStore, home: CellPos) -> Self {
        let floor =
            Edit::paint(Rect::new(home.x - 20_000, home.y + 200, 40_000, 30), MaterialId::STONE);
        let first = window(Rect::new(home.x, home.y, 384, 384), lively());
        let (stream, start) = Stream::open(store.clone(), drawn(vec![floor]), &first).unwrap();
        let mut physics = PhysicsWorld { gravity: Vector::Y * 45.0, ..PhysicsWorld::new() };
        let bodies = Bodies::new(Terrain::new(0.1).unwrap()).with_delay(0).with_walls();
        let mut bodies = bodies.with_loose_pieces(Search::new());
        bodies.adopt(&start, &mut physics).unwrap();
        Self {
            game: Game { stream, world: backend.world(start) },
            physics,
            bodies,
            events: Vec::new(),
        }
    }

    fn throw(&mut self, at: CellPos, velocity: Velocity) -> BodyId {
        let cells = Stamp::from_fn(12, 12, |_| MaterialId::WOOD).unwrap();
        let body = self.bodies.add(&mut self.game.world, &mut self.physics, cells, at).unwrap();
        let mut motion = Motion::new(body);
        motion.velocity = velocity;
        self.bodies.set_motion(&mut self.physics, motion).unwrap();
        body
    }

    fn run(&mut self, ticks: u32) {
        for _ in 0..ticks {
            self.events.extend(self.bodies.step(&mut self.game.world, &mut self.physics).unwrap());
            self.game.run(1);
            self.game.world.wait().unwrap();
        }
    }

    fn place(&self, body: BodyId) -> Option<[f64; 2]> {
        self.game.world.body_pose(body).map(|pose| pose.position())
    }
}

fn a_body_stands_still_at_the_rim_and_outside_and_then_goes_on(backend: &Backend) {
    let store = MemoryStore::new();
    let mut play = Play::open(backend, &store, FAR);
    let body = play.throw(CellPos::new(FAR.x + 90, FAR.y + 100), Velocity::new(1.0, -1.0));
    play.run(5);
    let (place, motions) = (play.place(body), play.bodies.motions(&play.physics));

    play.game.go((FAR.x + 192 + 64, FAR.y + 192));
    play.run(20);
    assert_eq!((play.place(body), play.bodies.motions(&play.physics)), (place, motions.clone()));
    play.game.go((FAR.x + 192 + 128, FAR.y + 192));
    play.run(1);
    assert_eq!((play.place(body), play.physics.bodies.len()), (None, 0));
    assert_eq!(play.events, [Event::Parked(body)]);

    // Another takes its slot but not its id, and the game is closed and opened.
    let (returned, body) =
        (body, play.throw(CellPos::new(FAR.x + 250, FAR.y + 150), Velocity::default()));
    assert_ne!(body, returned);
    play.game.save();
    drop(play);
    let mut play = Play::open(backend, &store, FAR);
    play.game.go((FAR.x + 192, FAR.y + 192));
    assert_eq!(play.place(returned), place);
    assert_eq!(play.game.world.noted_motion(returned).unwrap().velocity, motions[0].velocity);
    play.run(150);
    assert_eq!(play.events.first(), Some(&Event::Returned(returned)));
    for [x, y] in [body, returned].map(|body| play.place(body).unwrap()) {
        assert!(
            x > f64::from(FAR.x + 130) && (187.0..201.0).contains(&(y - f64::from(FAR.y))),
            "{x}, {y}"
        );
    }
}

fn bodies_land_alike_anywhere_on_the_plane() {
    let [near, far] = [CellPos::new(8192, 0), FAR].map(|home| {
        let mut play = Play::open(&Backend::Cpu, &MemoryStore::new(), home);
        let body = play.throw(CellPos::new(home.x + 100, home.y + 100), Velocity::new(0.7, 0.0));
        play.run(200);
        let [x, y] = play.place(body).unwrap();
        [x - f64::from(home.x), y - f64::from(home.y)]
    });
    assert!(near == far && (far[1] - 188.0).abs() < 0.5, "{near:?}, {far:?}");
}

fn only_a_window_keeps_a_body_that_is_far_out() {
    let mut play = Play::open(&Backend::Cpu, &MemoryStore::new(), CellPos::default());
    let far = CellPos::new(0, 600_000);
    let body = play.throw(far, Velocity::default());
    play.run(2);
    assert_eq!(play.place(body), Some([0.0, 600_000.0]));

    let mut play = Play::open(&Backend::Cpu, &MemoryStore::new(), CellPos::default());
    play.game.world = Backend::Cpu.world(Bitmap::new(Grid::new(64, 64).unwrap(), lively()));
    let body = play.throw(far, Velocity::default());
    play.run(2);
    assert_eq!(play.place(body), None);
}

fn rapiers_origin_follows_the_window() {
    let mut play = Play::open(&Backend::Cpu, &MemoryStore::new(), CellPos::default());
    play.run(1);
    let ball =
        RigidBodyBuilder::dynamic().translation(play.bodies.terrain().to_physics([192.0, 195.0]));
    let (ball, _) =
        play.physics.insert(ball.lock_rotations(), ColliderBuilder::ball(0.5).friction(0.0));
    let place =
        |play: &Play| play.bodies.terrain().to_cells(play.physics.bodies[ball].translation());
    for tick in 1..=1200 {
        let fall = play.physics.bodies[ball].linvel().y;
        play.physics.bodies[ball].set_linvel(Vector::new(24.0, fall), true);
        let before = place(&play)[0];
        play.run(1);
        let [x, y] = place(&play);
        assert!(
            (x - before - 4.0).abs() < 0.2 && (y - 195.0).abs() < 0.5,
            "tick {tick}: from {before} to {x}, {y}"
        );
        play.game.go((x as i32, 192));
    }
    assert!(play.bodies.terrain().anchor().x > 4096 && play.physics.colliders.len() < 20);
}

fn walls_keep_a_games_own_bodies_in() {
    let mut play = Play::open(&Backend::Cpu, &MemoryStore::new(), FAR);
    play.game.go((FAR.x, FAR.y + 640));
    play.run(1);
    let start = play.bodies.terrain().to_physics([FAR.x, FAR.y + 640].map(f64::from));
    let (ball, _) = play
        .physics
        .insert(RigidBodyBuilder::dynamic().translation(start), ColliderBuilder::ball(0.5));
    play.run(200);
    let [_, y] = play.bodies.terrain().to_cells(play.physics.bodies[ball].translation());
    assert!((y - f64::from(FAR.y + 640 + 128 - 5)).abs() < 0.5, "{y}");
}

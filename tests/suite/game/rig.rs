//! A small game with rapier, for the tests of bodies.

use super::WATER;
use crate::harness::Backend;
use grainfall::bodies::{BodyId, Drive, Event, Motion};
use grainfall::colliders::rapier::rapier2d::prelude::*;
use grainfall::colliders::rapier::{Bodies, Terrain};
use grainfall::islands::Search;
use grainfall::{Bitmap, CellPos, Edit, Grid, MaterialId, Materials, Rect, Snapshot, Stamp, World};

pub struct Game {
    pub world: World,
    pub physics: PhysicsWorld,
    pub bodies: Bodies,
    pub events: Vec<Event>,
}

impl Game {
    /// Rapier's y is upward here, and downward in the command.
    pub fn on(
        backend: &Backend,
        base: &Materials,
        paints: &[(Rect, MaterialId)],
        delay: u64,
    ) -> Self {
        let mut level = Bitmap::new(Grid::new(160, 128).unwrap(), base.clone());
        paints.iter().for_each(|&(rect, id)| _ = level.apply(&Edit::paint(rect, id)).unwrap());
        Self::from_snapshot(backend, level, delay)
    }

    pub fn from_snapshot(backend: &Backend, start: impl Into<Snapshot>, delay: u64) -> Self {
        let bodies = Bodies::new(Terrain::new(0.05).unwrap().with_y_up());
        Self {
            world: backend.world(start),
            physics: PhysicsWorld::new(),
            bodies: bodies.with_delay(delay).with_loose_pieces(Search::new()),
            events: Vec::new(),
        }
    }

    pub fn new(base: &Materials, paints: &[(Rect, MaterialId)]) -> Self {
        Self::on(&Backend::Cpu, base, paints, 2)
    }

    pub fn add(&mut self, rect: Rect, material: impl FnMut(CellPos) -> MaterialId) -> BodyId {
        let cells = Stamp::from_fn(rect.width, rect.height, material).unwrap();
        self.bodies
            .add(&mut self.world, &mut self.physics, cells, CellPos::new(rect.x, rect.y))
            .unwrap()
    }

    pub fn edit(&mut self, edit: Edit) {
        self.world.edit(edit).unwrap();
    }

    pub fn run(&mut self, ticks: u32) {
        for _ in 0..ticks {
            self.events.extend(self.bodies.step(&mut self.world, &mut self.physics).unwrap());
            self.world.step(None, 1).and_then(|()| self.world.wait()).unwrap();
        }
    }

    pub fn sleeps_within(&mut self, ticks: u32) -> bool {
        (0..ticks / 10).any(|_| {
            self.run(10);
            self.world.is_settled() && self.bodies.is_asleep(&self.world, &self.physics)
        })
    }

    #[track_caller]
    pub fn settle(&mut self) {
        assert!(self.sleeps_within(3000), "still awake");
    }

    pub fn rigid(&self, body: BodyId) -> &RigidBody {
        &self.physics.bodies[self.bodies.handle(body).unwrap()]
    }

    pub fn center(&self, body: BodyId) -> [f32; 2] {
        self.bodies.terrain().to_cells(self.rigid(body).center_of_mass()).map(|along| along as f32)
    }

    /// A character of 8×16 cells, half as dense as water, with its centre at a point.
    pub fn add_character(
        &mut self,
        rigid: RigidBodyBuilder,
        at: [f64; 2],
    ) -> (BodyId, RigidBodyHandle) {
        let rigid = rigid.translation(self.bodies.terrain().to_physics(at)).lock_rotations();
        let (handle, _) =
            self.physics.insert(rigid, ColliderBuilder::capsule_y(0.2, 0.2).density(0.5));
        (self.bodies.add_wader(&mut self.world, &self.physics, handle, [8, 16]).unwrap(), handle)
    }

    pub fn position(&self, body: BodyId) -> [f64; 2] {
        self.world.body_pose(body).unwrap().position()
    }

    pub fn drive(&mut self, body: BodyId, spin: f32, drive: Drive) {
        let mut motion = Motion::new(body);
        (motion.spin, motion.drive) = (spin, drive);
        self.bodies.set_motion(&mut self.physics, motion).unwrap();
    }
}

pub const LAKE: (Rect, MaterialId) = (Rect::new(0, 88, 160, 40), WATER);

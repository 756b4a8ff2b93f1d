//! The game: a drill, the window that follows it, and the store.

use crate::{Result, caves};
use grainfall::bodies::{BodyId, Drive, Motion};
use grainfall::colliders::Colliders;
use grainfall::colliders::rapier::rapier2d::prelude::{PhysicsWorld, Vector};
use grainfall::colliders::rapier::{Bodies, Terrain};
use grainfall::endless::{Store, Stream};
use grainfall::{
    Bitmap, CellPos, Edit, Gpu, Grid, MaterialId, Shape, Stamp, Velocity, World, WorldOptions, wgpu,
};
use std::num::NonZeroUsize;

/// The cells in view, and those in the window. The difference gives new ground time to arrive.
pub const VIEW: [u32; 2] = [640, 360];
const WINDOW: [u32; 2] = [1024, 768];
/// In cells, and in cells a tick.
const RADIUS: i32 = 7;
const SPEED: f32 = 2.5;
const TICKS_BETWEEN_SAVES: u64 = 30 * 60;

pub struct Game {
    pub world: World,
    stream: Stream,
    physics: PhysicsWorld,
    bodies: Bodies,
    drill: BodyId,
    velocity: Vector,
}

impl Game {
    /// Carries on from the store's last save, if it has one.
    pub fn open(gpu: &Gpu, store: impl Store) -> Result<Self> {
        let grid = Grid::new(WINDOW[0], WINDOW[1])?.window_at((-512, -448))?;
        let first = Bitmap::new(grid, caves::materials()?).with_seed(1);
        let (stream, start) = Stream::open(store, caves::generate, &first)?;

        // A move brings a whole row of chunks, which the budget spreads over some ticks.
        let colliders = Colliders::new().with_budget(NonZeroUsize::MIN.saturating_add(3));
        let mut bodies = Bodies::new(Terrain::new(0.1)?.with_colliders(colliders));
        let mut physics = PhysicsWorld::new();
        bodies.adopt(&start, &mut physics)?;
        let options = WorldOptions::default();
        let mut world = World::on_gpu_with(&gpu.device, &gpu.queue, start, options)?;

        // The save has the drill, like any other body. The notes say which it is.
        let drill = match stream.notes() {
            Some(notes) => {
                BodyId::from_bits(notes.iter().rfold(0, |bits, &byte| bits << 8 | u64::from(byte)))
            }
            None => {
                let steel = world.materials().id("steel").ok_or("there is no steel")?;
                let disc = |at: CellPos| {
                    let inside =
                        (at.x - RADIUS).pow(2) + (at.y - RADIUS).pow(2) <= RADIUS * (RADIUS + 1);
                    if inside && (at.x != RADIUS || at.y % (2 * RADIUS) > 3) {
                        steel
                    } else {
                        MaterialId::AIR
                    }
                };
                let cells = Stamp::from_fn(2 * RADIUS as u32 + 1, 2 * RADIUS as u32 + 1, disc)?;
                bodies.add(&mut world, &mut physics, cells, CellPos::new(0, -70))?
            }
        };
        Ok(Self { world, stream, physics, bodies, drill, velocity: Vector::ZERO })
    }

    /// Where the drill is on the plane.
    pub fn place(&self) -> [f64; 2] {
        let pose = self.world.body_pose(self.drill).unwrap_or_default();
        pose.to_world([RADIUS as f32 + 0.5; 2])
    }

    pub fn cell(&self) -> CellPos {
        let [x, y] = self.place().map(|along| along.floor() as i32);
        CellPos::new(x, y)
    }

    /// Nothing here waits. If the ground ahead is late, the drill stands at the window's rim until it comes.
    pub fn tick(&mut self, heading: Vector, encoder: &mut wgpu::CommandEncoder) -> Result {
        let at = self.cell();
        self.stream.follow(&mut self.world, at)?;
        if self.world.tick() % TICKS_BETWEEN_SAVES == TICKS_BETWEEN_SAVES - 1 {
            self.stream.save(&mut self.world, &self.drill.to_bits().to_le_bytes())?;
        }

        self.velocity = self.velocity.lerp(heading.normalize_or_zero() * SPEED, 0.15);
        if self.velocity.length() < 0.01 {
            self.velocity = Vector::ZERO;
        } else {
            let ahead = (self.velocity * 2.0).round();
            let bite =
                Shape::circle((at.x + ahead.x as i32, at.y + ahead.y as i32), RADIUS as u32 + 4);
            self.world.edit(Edit::carve(bite, 254).replacing(self.diggable()))?;
        }
        let mut motion = Motion::new(self.drill);
        (motion.velocity, motion.spin) =
            (Velocity::new(self.velocity.x, self.velocity.y), self.velocity.length() / 12.0);
        motion.drive = Drive::Kinematic { until: None };
        self.bodies.set_motion(&mut self.physics, motion)?;
        self.bodies.step(&mut self.world, &mut self.physics)?;
        Ok(self.world.step(encoder, 1)?)
    }

    fn diggable(&self) -> grainfall::MaterialSet {
        self.world.materials().statics() | MaterialId::SAND.into()
    }

    pub fn wait_save(&mut self) -> Result {
        Ok(self.stream.wait_save(&mut self.world, &self.drill.to_bits().to_le_bytes())?)
    }
}

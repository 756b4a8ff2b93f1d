//! Between cells and ticks with y downward, and avian's units and seconds with y upward.

use crate::SandWorld;
use avian2d::prelude::{AngularVelocity, LinearVelocity, Position, Rotation};
use bevy::prelude::*;
use grainfall::bodies::{Motion, Pose, Push};
use grainfall::{Error, Result, Velocity};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Units {
    /// Where the world's top left corner is.
    pub origin: Vec3,
    /// How far the world is turned, anticlockwise.
    pub angle: f32,
    /// The side of a cell.
    pub cell: f32,
    /// Seconds in a tick.
    pub tick: f32,
}

impl Units {
    pub fn new(sand: &SandWorld, transform: &GlobalTransform, time: &Time<Fixed>) -> Result<Self> {
        let placement = sand.world_from_cells(transform);
        let (right, down) = (placement.x_axis.truncate(), placement.y_axis.truncate());
        let (origin, cell) = (Vec3::from(placement.translation), right.length());
        let square = right.perp().distance(-down) <= cell * 1e-3;
        if !(square && (1e-4..=1e4).contains(&cell) && origin.is_finite()) {
            return Err(Error::Unsupported(
                "physics needs square cells, from 0.0001 to 10,000 wide, that are not mirrored; \
                 give the world the same scale in x and y"
                    .into(),
            ));
        }
        Ok(Self { origin, angle: right.to_angle(), cell, tick: time.timestep().as_secs_f32() })
    }

    /// A vector in cells, in the axes of whatever holds those cells.
    pub fn local(self, cells: impl Into<Vec2>) -> Vec2 {
        cells.into() * Vec2::new(self.cell, -self.cell)
    }

    pub fn vector(self, cells: impl Into<Vec2>) -> Vec2 {
        Rot2::radians(self.angle) * self.local(cells)
    }

    pub fn point(self, cells: [f64; 2]) -> Vec2 {
        self.origin.truncate() + self.vector(cells.map(|along| along as f32))
    }

    pub fn gravity(self, sand: &SandWorld) -> Vec2 {
        self.vector([0.0, sand.mirror().gravity()]) / self.tick.powi(2)
    }

    fn vector_in_cells(self, vector: Vec2) -> Vec2 {
        Rot2::radians(-self.angle) * vector / Vec2::new(self.cell, -self.cell)
    }

    pub fn point_in_cells(self, point: Vec2) -> Vec2 {
        self.vector_in_cells(point - self.origin.truncate())
    }

    /// The mass of a cell of water.
    pub fn mass(self) -> f32 {
        self.cell.powi(2)
    }

    /// That of cells whose `middle`, counted from their top left, is at a rigid body's origin.
    pub fn pose(self, position: Vec2, angle: f32, middle: Vec2) -> Result<Pose> {
        let corner = self.point_in_cells(position - Rot2::radians(angle) * self.local(middle));
        Pose::new(corner.as_dvec2().into(), self.angle - angle)
    }

    /// The inverse of [`pose`](Self::pose).
    pub fn position(self, pose: Pose, middle: Vec2) -> (Position, Rotation) {
        let at = self.point(pose.to_world(middle.into()));
        (Position(at), Rotation::radians(self.angle - pose.angle()))
    }

    /// The velocity and the spin, in cells and ticks.
    pub fn pace(self, linear: Vec2, angular: f32) -> (Velocity, f32) {
        let velocity = self.vector_in_cells(linear) * self.tick;
        (Velocity::new(velocity.x, velocity.y), -angular * self.tick)
    }

    pub fn velocities(self, motion: Motion) -> (LinearVelocity, AngularVelocity) {
        let linear = self.vector([motion.velocity.x, motion.velocity.y]) / self.tick;
        (LinearVelocity(linear), AngularVelocity(-motion.spin / self.tick))
    }

    /// The force and the torque.
    pub fn push(self, push: Push) -> (Vec2, f32) {
        let each = self.mass() / self.tick.powi(2);
        (self.vector(push.force) * each, -push.torque * self.mass() * each)
    }
}

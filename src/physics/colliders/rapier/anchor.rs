//! Converts points to rapier's units, and keeps its origin near a window, since its numbers are `f32`.

use super::Terrain;
use crate::physics::bodies::TYPICAL_BODY_SIZE;
use crate::{CellPos, Grid};
use rapier2d::prelude::{PhysicsWorld, Vector};

/// How far a window's middle may be from the anchor. An `f32` has steps of 1/1024 at four times this.
const TETHER: u32 = 4096;

impl Terrain {
    /// The cell whose corner lies at rapier's origin. It is (0, 0), unless the world is a
    /// [window](Grid::window_at) that has gone over 4,096 cells from there. An update then takes the window's
    /// middle instead, and moves **every** rigid body and collider, so that each stays on its cell.
    pub fn anchor(&self) -> CellPos {
        self.anchor
    }

    /// A point of the plane, in rapier's units. In a window, call it after an update, and again after the next.
    pub fn to_physics(&self, point: [f64; 2]) -> Vector {
        self.vector_to_physics([0, 1].map(|i| point[i] - self.anchor.to_point()[i]))
    }

    /// The reverse of [`to_physics`](Self::to_physics).
    pub fn to_cells(&self, point: Vector) -> [f64; 2] {
        [0, 1].map(|i| self.anchor.to_point()[i] + f64::from(point[i] / self.scale[i]))
    }

    /// A size, a distance or a velocity in cells, in rapier's units.
    pub fn vector_to_physics(&self, cells: [f64; 2]) -> Vector {
        Vector::from(cells.map(|along| along as f32)) * self.scale
    }

    /// Readies a rapier world for the cells of `grid`.
    pub(super) fn prepare(&mut self, grid: Grid, physics: &mut PhysicsWorld) {
        // Rapier's tolerances and its top speed go by this. Any value but its default is the game's choice.
        let length_unit = &mut physics.integration_parameters.length_unit;
        if *length_unit == 1.0 {
            *length_unit = TYPICAL_BODY_SIZE * self.scale.x;
        }
        let [x, y] = grid.origin().plus(grid.width() as i32 / 2, grid.height() as i32 / 2);
        if !grid.is_window() || x.abs_diff(self.anchor.x).max(y.abs_diff(self.anchor.y)) <= TETHER {
            return;
        }
        let offset = self.to_physics([x.into(), y.into()]);
        self.anchor = CellPos::new(x, y);
        for (_, body) in physics.bodies.iter_mut() {
            let next = body.next_position().translation;
            body.set_translation(body.translation() - offset, false);
            body.set_next_kinematic_translation(next - offset);
        }
        for (_, collider) in physics.colliders.iter_mut().filter(|(_, one)| one.parent().is_none())
        {
            collider.set_translation(collider.translation() - offset);
        }
        physics.bodies.propagate_modified_body_positions_to_colliders(&mut physics.colliders);
    }
}

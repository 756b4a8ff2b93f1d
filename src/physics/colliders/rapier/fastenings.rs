//! Keeps pins and joints on the cells that hold them, as a body is damaged.

use super::Bodies;
use super::units::Units;
use crate::base::ids::BodyId;
use crate::physics::bodies::Event;
use crate::sim::bodies::motion::{Drive, Motion};
use crate::{CellPos, MaterialId, Result, Stamp, World};
use rapier2d::prelude::{PhysicsWorld, Pose, RigidBodyHandle, Vector};

/// A body with a pin or a joint, as it was before its damage was dealt with.
pub struct Fastened {
    body: BodyId,
    handle: RigidBodyHandle,
    cells: Stamp,
    /// The pin's position in the rigid body's own frame.
    pin: Option<Vector>,
}

/// A body, and what takes a point on the one that it came from to the same point on it.
type Holder = (BodyId, RigidBodyHandle, Pose);

impl Bodies {
    pub(super) fn fastened(&self, physics: &PhysicsWorld) -> Vec<Fastened> {
        let fastened = |(&body, link): (&BodyId, &super::link::Link)| {
            let rigid = physics.bodies.get(link.handle).filter(|_| link.collider.is_some())?;
            let pin = (link.drive == Drive::Pinned).then(|| rigid.local_center_of_mass());
            let joined = physics.impulse_joints.attached_joints(link.handle).next().is_some();
            let form = (joined || pin.is_some()).then(|| self.tracker.form(body))??;
            Some(Fastened { body, handle: link.handle, cells: form.cells().clone(), pin })
        };
        self.links.iter().filter_map(fastened).collect()
    }

    /// Once rapier has followed `events`: moves each pin and joint to the piece that has the cell which was
    /// nearest to its anchor, or removes it if that cell is gone.
    pub(super) fn refasten(
        &mut self,
        world: &World,
        physics: &mut PhysicsWorld,
        before: Vec<Fastened>,
        events: &[Event],
    ) -> Result<()> {
        let units = Units::new(&self.terrain, physics);
        for old in before.iter().filter(|old| events.contains(&Event::Reshaped(old.body))) {
            let attached = physics.impulse_joints.attached_joints(old.handle);
            for handle in Vec::from_iter(attached.map(|(_, _, handle, _)| handle)) {
                let Some(joint) = physics.impulse_joints.get(handle) else { continue };
                let mut ends = [joint.body1(), joint.body2()];
                let mut frames = [joint.data.local_frame1, joint.data.local_frame2];
                let end = usize::from(ends[0] != old.handle);
                let holder = self.holder(world, units, old, events, frames[end].translation);
                let Some((_, rigid, onto)) = holder else {
                    physics.impulse_joints.remove(handle, true);
                    continue;
                };
                (ends[end], frames[end]) = (rigid, onto * frames[end]);
                if let Some(joint) =
                    physics.impulse_joints.set_bodies(handle, ends[0], ends[1], true)
                {
                    [joint.data.local_frame1, joint.data.local_frame2] = frames;
                }
            }
            if let Some(pin) = old.pin {
                let holder = self.holder(world, units, old, events, pin);
                self.move_pin(physics, old, pin, holder)?;
            }
        }
        Ok(())
    }

    fn move_pin(
        &mut self,
        physics: &mut PhysicsWorld,
        old: &Fastened,
        pin: Vector,
        holder: Option<Holder>,
    ) -> Result<()> {
        let units = Units::new(&self.terrain, physics);
        let motion =
            self.links.get(&old.body).and_then(|link| link.motion(old.body, units, physics));
        let Some(Motion { spin, .. }) = motion else { return Ok(()) };
        // Its cells keep their velocities, unless it turns out to be the one that keeps the pin.
        let rigid = &physics.bodies[old.handle];
        let arm = rigid.center_of_mass() - rigid.position().transform_point(pin);
        let (velocity, _) = units.in_cells(arm.perp() * rigid.angvel(), 0.0);
        self.set_motion(physics, Motion { velocity, spin, ..Motion::new(old.body) })?;
        holder.map_or(Ok(()), |(body, _, onto)| {
            let pin = Some(units.in_cell_sides(onto.transform_point(pin)));
            self.set_motion(
                physics,
                Motion { spin, drive: Drive::Pinned, pin, ..Motion::new(body) },
            )
        })
    }

    /// The piece that has the cell which was nearest to `anchor`. An anchor may lie in a hole, or outside.
    fn holder(
        &self,
        world: &World,
        units: Units,
        old: &Fastened,
        events: &[Event],
        anchor: Vector,
    ) -> Option<Holder> {
        let middle = |at: CellPos| Vector::new(at.x as f32 + 0.5, at.y as f32 + 0.5);
        let anchor = Vector::from(units.in_cell_sides(anchor));
        let cells = old.cells.placed_at(CellPos::default()).cells();
        let solid = cells.filter(|&at| old.cells.material(at) != MaterialId::AIR).map(middle);
        let distance = |cell: &Vector| cell.distance_squared(anchor);
        let nearest = solid.min_by(|a, b| distance(a).total_cmp(&distance(b)))?;
        let position = |body| world.body_pose(body).map(|pose| units.position(pose));
        let pieces = events.iter().filter_map(|event| match *event {
            Event::Split { from, piece } if from == old.body => {
                Some((piece, position(piece)?.inverse() * position(from)?))
            }
            _ => None,
        });
        pieces.chain([(old.body, Pose::IDENTITY)]).find_map(|(body, onto)| {
            let [x, y] = units.in_cell_sides(onto.transform_point(units.point(nearest.into())));
            let material =
                self.tracker.form(body)?.cells().material((x.floor() as i32, y.floor() as i32));
            Some((body, self.handle(body)?, onto)).filter(|_| material != MaterialId::AIR)
        })
    }
}

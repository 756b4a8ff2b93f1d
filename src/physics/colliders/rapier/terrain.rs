//! The static cells, as colliders in a rapier world.

use crate::physics::colliders::{Chain, Colliders, Outline};
use crate::physics::islands::Island;
use crate::{Bitmap, CellPos, ChunkPos, Edit, Mirror, Rect, Result, World};
use rapier2d::parry::partitioning::{Bvh, BvhBuildStrategy};
use rapier2d::parry::shape::{Polyline, PolylineFlags};
use rapier2d::prelude::{
    Aabb, BoundingVolume, ColliderBuilder, ColliderHandle, PhysicsWorld, Pose, QueryFilter,
    RigidBodyBuilder, RigidBodyHandle, SharedShape, Vector,
};
use std::collections::HashMap;

/// One world's static cells, as one-sided polylines in one rapier world.
///
/// The corner of cell (0, 0), or of a window's [anchor](Self::anchor), lies at rapier's origin. The world's edges get no
/// [walls](crate::colliders::walls). An update sets rapier's `length_unit` to 20 cells, unless you have set it.
#[derive(Clone, Debug)]
pub struct Terrain {
    colliders: Colliders,
    /// Rapier's units to a cell along each axis. They differ at most in sign.
    pub(super) scale: Vector,
    pub(super) anchor: CellPos,
    template: ColliderBuilder,
    /// Each chain has its own collider, because rapier wakes whatever is near a collider that is removed.
    inserted: HashMap<ChunkPos, Vec<(Chain, ColliderHandle)>>,
}

impl Terrain {
    /// For cells that measure `cell_size` of rapier's units, with y downward as in the world.
    ///
    /// # Errors
    /// Unless the size is from 0.0001 to 10,000.
    pub fn new(cell_size: f32) -> Result<Self> {
        crate::base::error::check_range("cell_size", cell_size, 1e-4..=1e4)?;
        Ok(Self {
            colliders: Colliders::new(),
            scale: Vector::splat(cell_size),
            anchor: CellPos::default(),
            template: ColliderBuilder::default(),
            inserted: HashMap::new(),
        })
    }

    /// For a rapier world whose y is upward, as its default gravity has it. The cells then lie at
    /// negative y. Like the other options, it is for use before the first update.
    #[must_use]
    pub fn with_y_up(self) -> Self {
        Self { scale: Vector::new(self.scale.x, -self.scale.x), ..self }
    }

    /// Takes its materials and budget from `colliders`.
    #[must_use]
    pub fn with_colliders(self, colliders: Colliders) -> Self {
        let Colliders { materials, budget, .. } = colliders;
        Self { colliders: Colliders { materials, budget, ..Colliders::new() }, ..self }
    }

    /// Gives every collider the friction, groups, user data and so on of `template`, whose shape and
    /// position are not used.
    #[must_use]
    pub fn with_template(self, template: ColliderBuilder) -> Self {
        Self { template: template.position(Pose::IDENTITY), ..self }
    }

    /// Runs [`Colliders::update`], replaces the colliders whose chains changed, and returns the
    /// changed chunks. Call it before each physics step.
    ///
    /// It wakes only the bodies near a chain that came or went, and a chain spans at most 64 cells.
    /// A body that new cells have buried past its middle is raised to the surface. Both go by where
    /// bodies are now, even if they were inserted or moved since the last physics step.
    pub fn update(&mut self, world: &mut World, physics: &mut PhysicsWorld) -> Vec<ChunkPos> {
        let dirty = world.take_dirty_chunks();
        self.update_from(world.mirror(), dirty, physics)
    }

    /// Like [`update`](Self::update), for a caller that takes the dirty chunks itself or has no world.
    pub fn update_from<'a>(
        &mut self,
        cells: impl Into<Mirror<'a>>,
        dirty: impl IntoIterator<Item = ChunkPos>,
        physics: &mut PhysicsWorld,
    ) -> Vec<ChunkPos> {
        let cells @ Mirror { bitmap, .. } = cells.into();
        self.prepare(bitmap.grid(), physics);
        let changed = self.colliders.update_from(cells, dirty);
        // Chunks that a window has left have no cells, and only lose their colliders.
        let rects = changed.iter().map(|&chunk| bitmap.grid().chunk_rect(chunk));
        let area = rects.filter(|rect| !rect.is_empty()).reduce(Rect::hull);
        let parts = area.map(|area| self.parts_near(area, physics)).unwrap_or_default();
        let reaches: Vec<_> = parts.iter().map(|part| part.reach).collect();
        let tree = Bvh::from_leaves(BvhBuildStrategy::default(), &reaches);
        for &chunk in &changed {
            // Rapier wakes the bodies near a collider that goes, but not those near one that comes.
            for chain in self.replace_chains(chunk, physics) {
                let near = tree.intersect_aabb(&chain);
                near.for_each(|part| physics.wake_up(parts[part as usize].body, true));
            }
        }
        if !parts.is_empty() {
            self.unbury(bitmap, &changed, &parts, physics);
        }
        changed
    }

    /// The outlines that rapier holds, in cells.
    pub fn colliders(&self) -> &Colliders {
        &self.colliders
    }

    /// A dynamic body where an island was, and a collider of its triangles, ready to insert.
    pub fn island_body(&self, island: &Island) -> (RigidBodyBuilder, ColliderBuilder) {
        let body =
            RigidBodyBuilder::dynamic().translation(self.to_physics(island.origin().to_point()));
        (body, ColliderBuilder::new(self.solid(island.outline())))
    }

    /// The triangles of an outline that is not empty.
    pub(super) fn solid(&self, outline: &Outline) -> SharedShape {
        let triangle = |corners: [[f64; 2]; 3]| {
            let [a, b, c] = corners.map(|corner| self.vector_to_physics(corner));
            let [b, c] = if self.is_mirrored() { [c, b] } else { [b, c] };
            (Pose::IDENTITY, SharedShape::triangle(a, b, c))
        };
        SharedShape::compound(outline.triangles().into_iter().map(triangle).collect())
    }

    /// A collider that fills some cells, made from the template.
    pub(super) fn insert_wall(&self, wall: Rect, physics: &mut PhysicsWorld) -> ColliderHandle {
        let half = self.vector_to_physics([wall.width, wall.height].map(f64::from)) / 2.0;
        let mut collider =
            self.template.clone().translation(self.to_physics(wall.corner().to_point()) + half);
        collider.shape = SharedShape::cuboid(half.x, half.y.abs());
        physics.insert_collider(collider, None)
    }

    /// The edit that [puts an island back](Island::place) where its body has come to be.
    ///
    /// # Errors
    /// As for [`Island::place`].
    pub fn place_island(&self, island: &Island, body: &Pose) -> Result<Edit> {
        let angle = body.rotation.angle() * self.scale.y.signum();
        island.place(self.to_cells(body.translation), angle)
    }

    fn is_mirrored(&self) -> bool {
        self.scale.y < 0.0
    }

    /// Returns the box around each new chain.
    fn replace_chains(&mut self, chunk: ChunkPos, physics: &mut PhysicsWorld) -> Vec<Aabb> {
        let mut old = self
            .inserted
            .remove(&chunk)
            .unwrap_or_default()
            .into_iter()
            .map(Some)
            .collect::<Vec<_>>();
        let start = |chain: &Chain| [0, 1].map(|i| chain.points()[i].map(f64::to_bits));
        let by_start: HashMap<_, usize> =
            old.iter().flatten().map(|(chain, _)| start(chain)).zip(0..).collect();
        let (mut new, mut boxes) = (Vec::new(), Vec::new());
        for chain in self.colliders.outline(chunk).chains() {
            let unchanged =
                by_start.get(&start(chain)).and_then(|&i| old[i].take_if(|(old, _)| old == chain));
            new.push(unchanged.unwrap_or_else(|| {
                let handle = self.insert_chain(chain, physics);
                boxes.push(physics.colliders[handle].compute_aabb());
                (chain.clone(), handle)
            }));
        }
        for (_, handle) in old.into_iter().flatten() {
            physics.remove_collider(handle);
        }
        if !new.is_empty() {
            self.inserted.insert(chunk, new);
        }
        boxes
    }

    fn insert_chain(&self, chain: &Chain, physics: &mut PhysicsWorld) -> ColliderHandle {
        let segments = chain.points().len() - 1;
        // A loop shares its first vertex, so that rapier sees a corner there and not two ends.
        let points = &chain.points()[..segments + usize::from(!chain.is_closed())];
        let segment = |i: usize| {
            let ends = if self.is_mirrored() { [i + 1, i] } else { [i, i + 1] };
            ends.map(|end| (end % points.len()) as u32)
        };
        let polyline = Polyline::with_flags(
            points.iter().map(|&point| self.to_physics(point)).collect(),
            Some((0..segments).map(segment).collect()),
            PolylineFlags::ORIENTED,
        );
        let mut collider = self.template.clone();
        collider.shape = SharedShape::new(polyline);
        physics.insert_collider(collider, None)
    }

    /// Raises to the surface the bodies whose middle is in the solid. A one-sided chain cannot push
    /// those out, and they would fall through the world.
    fn unbury(
        &self,
        bitmap: &Bitmap,
        changed: &[ChunkPos],
        parts: &[Part],
        physics: &mut PhysicsWorld,
    ) {
        let statics = bitmap.materials().statics();
        // A budget can leave the colliders with cells that are gone, such as a lifted island's.
        let solid = |x, y| {
            let at = CellPos::new(x, y).counted_from(bitmap.grid().origin());
            self.colliders.solid.get(at.x, at.y) && statics.contains(bitmap.material((x, y)))
        };
        let rise = |&Part { body, collider, pose, aabb, .. }: &Part| {
            let middle = CellPos::containing(self.to_cells(aabb.center())).ok()?;
            let buried = solid(middle.x, middle.y)
                && changed.binary_search(&bitmap.grid().locate(middle).0).is_ok()
                && physics.colliders[collider].shape().contains_point(&pose, aabb.center());
            if !buried {
                return None;
            }
            let surface = (i32::MIN..=middle.y).rev().take_while(|&y| solid(middle.x, y)).last()?;
            let bottom = self.to_cells(aabb.mins)[1].max(self.to_cells(aabb.maxs)[1]);
            Some((body, f64::from(surface) - bottom))
        };
        let mut rises: Vec<_> = parts.iter().filter_map(rise).collect();
        // A body of several colliders rises once, by the most that one of them needs.
        rises.sort_by(|a, b| {
            a.0.into_raw_parts().cmp(&b.0.into_raw_parts()).then(a.1.total_cmp(&b.1))
        });
        rises.dedup_by_key(|(body, _)| *body);
        for (handle, rise) in rises {
            let body = &mut physics.bodies[handle];
            body.set_translation(body.translation() + self.vector_to_physics([0.0, rise]), true);
        }
        physics.bodies.propagate_modified_body_positions_to_colliders(&mut physics.colliders);
    }

    /// The dynamic bodies' colliders near some cells that can collide with the terrain. Rapier's own
    /// queries will not do, since they know only where things were at its last step.
    fn parts_near(&self, cells: Rect, physics: &PhysicsWorld) -> Vec<Part> {
        let corners = [[cells.x, cells.y], [cells.columns().end, cells.rows().end]];
        let area = Aabb::from_points(corners.map(|at| self.to_physics(at.map(f64::from))));
        // A chain can stray into the cells around its chunk.
        let area = area.loosened(self.scale.x);
        let filter =
            QueryFilter::only_dynamic().exclude_sensors().groups(self.template.collision_groups);
        let margin = physics.integration_parameters.prediction_distance();
        let bodies = physics.bodies.iter().filter(|(_, body)| body.is_enabled());
        let all = bodies.flat_map(|(handle, body)| {
            body.colliders().iter().filter_map(move |&collider| {
                let found = physics.colliders.get(collider).filter(|found| {
                    found.is_enabled() && filter.test(&physics.bodies, collider, found)
                })?;
                let pose = body.position() * found.position_wrt_parent()?;
                let aabb = found.shape().compute_aabb(&pose);
                let reach = aabb.loosened((margin + found.contact_skin()).max(0.0));
                Some(Part { body: handle, collider, pose, aabb, reach })
            })
        });
        all.filter(|part| part.reach.intersects(&area)).collect()
    }
}

/// One collider of a dynamic body, where it is now.
struct Part {
    body: RigidBodyHandle,
    collider: ColliderHandle,
    pose: Pose,
    aabb: Aabb,
    /// The box within which it makes contacts.
    reach: Aabb,
}

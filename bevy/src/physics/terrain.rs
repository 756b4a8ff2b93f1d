//! The static cells, as one-sided polylines.

use super::units::Units;
use super::{Link, SandPhysics};
use crate::SandWorld;
use avian2d::parry::math::Vector;
use avian2d::parry::shape::{Polyline, PolylineFlags, SharedShape};
use avian2d::prelude::*;
use bevy::ecs::entity::EntityHashMap;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use grainfall::colliders::{Chain, Colliders, walls};
use grainfall::{CellPos, ChunkPos, MaterialSet, Mirror};

/// Marks a static body that the plugin keeps for a stretch of a world's surface, or for one of its walls.
/// Such entities come and go as the cells change.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Reflect)]
#[reflect(Component, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SandTerrain {
    /// The entity of the world.
    pub world: Entity,
}

#[derive(Default)]
pub struct Terrain {
    /// `None` until the first update.
    colliders: Option<Colliders>,
    /// An entity to a chain, so that a change wakes only what is near it.
    chains: HashMap<ChunkPos, Vec<(Chain, Entity)>>,
    walls: Vec<Entity>,
}

impl Terrain {
    pub fn clear(&self, commands: &mut Commands) {
        for &entity in self.chains.values().flatten().map(|chain| &chain.1).chain(&self.walls) {
            commands.entity(entity).try_despawn();
        }
    }
}

pub(super) fn update(
    mut commands: Commands,
    mut worlds: Query<(Entity, &mut SandWorld, &SandPhysics, &mut Link)>,
    parts: Query<
        (Entity, &ColliderOf, &Collider, &ColliderAabb, &CollisionLayers),
        (Without<SandTerrain>, Without<Sensor>, Without<ColliderDisabled>),
    >,
    mut bodies: Query<(&RigidBody, &mut Position, &Rotation)>,
    offsets: Query<&ColliderTransform>,
) {
    for (world, mut sand, physics, link) in &mut worlds {
        let Link { units, terrain, .. } = link.into_inner();
        let (units, sand) = (*units, &mut sand.bypass_change_detection().world);
        let template = (SandTerrain { world }, RigidBody::Static, physics.layers, physics.friction);
        let fresh = terrain.colliders.is_none();
        if fresh && physics.walls {
            let walls = walls(sand.mirror()).map(|cells| wall(cells, units));
            terrain.walls = walls.map(|wall| commands.spawn((template, wall)).id()).collect();
        }
        let colliders = terrain.colliders.get_or_insert_with(|| {
            let colliders = Colliders::new().with_materials(physics.solid);
            physics.budget.into_iter().fold(colliders, Colliders::with_budget)
        });
        let changed = colliders.update(sand);
        if changed.is_empty() && !fresh {
            continue;
        }

        // After a fresh start, anything may have stood on the old terrain.
        let everywhere = ColliderAabb::from_min_max(Vec2::MIN, Vec2::MAX);
        let mut disturbed = Vec::from_iter(fresh.then_some(everywhere));
        for &chunk in &changed {
            let mut old = terrain.chains.remove(&chunk).unwrap_or_default();
            let mut new = Vec::new();
            for chain in colliders.outline(chunk).chains() {
                new.push(match old.iter().position(|(known, _)| known == chain) {
                    Some(unchanged) => old.swap_remove(unchanged),
                    None => {
                        disturbed.push(reach(chain, units));
                        (chain.clone(), commands.spawn((template, polyline(chain, units))).id())
                    }
                });
            }
            for (chain, entity) in old {
                disturbed.push(reach(&chain, units));
                commands.entity(entity).try_despawn();
            }
            terrain.chains.extend((!new.is_empty()).then_some((chunk, new)));
        }

        let solid = physics.solid & sand.materials().statics();
        let mut rises = EntityHashMap::<f32>::default();
        for (part, &ColliderOf { body }, collider, aabb, layers) in parts.iter() {
            let Ok((RigidBody::Dynamic, position, rotation)) = bodies.get(body) else { continue };
            if !layers.interacts_with(physics.layers) {
                continue;
            }
            // Avian wakes nothing for a collider that comes or goes.
            if disturbed.iter().any(|area| area.intersects(aabb)) {
                commands.queue_silenced(WakeBody(body));
            }
            let offset =
                offsets.get(part).ok().filter(|_| part != body).copied().unwrap_or_default();
            let at = position.0 + *rotation * offset.translation;
            let turn = Rot2::radians(rotation.as_radians() + offset.rotation.as_radians());
            if let Some(rise) = rise(sand.mirror(), solid, &changed, units, (collider, at, turn)) {
                // A body of several colliders rises once, by the most that one of them needs.
                rises.entry(body).and_modify(|most| *most = most.max(rise)).or_insert(rise);
            }
        }
        for (body, rise) in rises {
            if let Ok((_, mut position, _)) = bodies.get_mut(body) {
                position.0 += units.vector([0.0, -rise]);
            }
        }
    }
}

/// How many cells a collider must rise to the surface, if new cells have buried its middle. A one-sided
/// chain cannot push it out, and it would fall through the world.
fn rise(
    cells: Mirror<'_>,
    solid: MaterialSet,
    changed: &[ChunkPos],
    units: Units,
    (collider, at, turn): (&Collider, Vec2, Rot2),
) -> Option<f32> {
    // In the world's own axes, so that its bottom is toward the world's floor.
    let bounds = collider.aabb(Vec2::ZERO, Rot2::radians(-units.angle) * turn, 0.0);
    let center = at + Rot2::radians(units.angle) * bounds.center();
    let middle = units.point_in_cells(center);
    let cell = CellPos::containing(middle.as_dvec2().into()).ok()?;
    let is_solid = |y| {
        let found = cells.cell((cell.x, y));
        solid.contains(found.material) && !found.in_body
    };
    let buried = cells.grid().bounds().contains(cell)
        && changed.binary_search(&cells.grid().locate(cell).0).is_ok()
        && is_solid(cell.y)
        && collider.contains_point(at, turn, center);
    let surface = (0..=cell.y).rev().take_while(|&y| buried && is_solid(y)).last()?;
    Some(middle.y + bounds.half_size().y / units.cell - surface as f32)
}

/// The box around a chain, with a cell to spare.
fn reach(chain: &Chain, units: Units) -> ColliderAabb {
    let points = chain.points().iter().map(|&point| units.point(point));
    let Rect { min, max } = points.fold(Rect::EMPTY, |all, at| all.union_point(at));
    ColliderAabb::from_min_max(min - units.cell, max + units.cell)
}

fn polyline(chain: &Chain, units: Units) -> Collider {
    let segments = chain.points().len() - 1;
    // A loop shares its first vertex, so that parry sees a corner there and not two ends.
    let points = &chain.points()[..segments + usize::from(!chain.is_closed())];
    // Turning y over has reversed the winding.
    let segment = |i: usize| [i + 1, i].map(|end| (end % points.len()) as u32);
    let polyline = Polyline::with_flags(
        points.iter().map(|&point| Vector::from_array(units.point(point).into())).collect(),
        Some((0..segments).map(segment).collect()),
        PolylineFlags::ORIENTED,
    );
    SharedShape::new(polyline).into()
}

fn wall(cells: grainfall::Rect, units: Units) -> (Collider, Transform) {
    let size = UVec2::new(cells.width, cells.height).as_vec2();
    let middle = units.point([cells.x, cells.y].map(f64::from)) + units.vector(size / 2.0);
    (
        Collider::rectangle(size.x * units.cell, size.y * units.cell),
        Transform::from_translation(middle.extend(0.0))
            .with_rotation(Quat::from_rotation_z(units.angle)),
    )
}

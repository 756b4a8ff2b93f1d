//! The game's state and its tick: where the cells and the rigid bodies meet.

use crate::level::{self, BARK, BEDROCK, FLAME, HEIGHT, LEAVES, SANDSTONE, SMOKE, WIDTH};
use crate::worm::{NOT_THE_WORM, Worm};
use grainfall::colliders::Colliders;
use grainfall::colliders::rapier::Terrain;
use grainfall::colliders::rapier::rapier2d::prelude::{
    ColliderBuilder, PhysicsWorld, RigidBodyBuilder, RigidBodyHandle, Vector,
};
use grainfall::islands::{Island, Search};
use grainfall::limits::MAX_WATCHED_REGIONS;
use grainfall::{CellPos, Edit, Gpu, MaterialId, MaterialSet, Rect, Result, Shape, World};
use std::time::Duration;

pub const TICK: Duration = Duration::from_micros(16_667);
/// In metres.
pub const CELL: f32 = 0.1;
/// In metres a second squared.
pub const GRAVITY: f32 = 25.0;
const BLAST_RADIUS: u32 = 18;
/// Smaller pieces vanish instead of falling as bodies.
const LEAST_SLAB_CELLS: u64 = 24;

#[derive(Clone, Copy, PartialEq)]
pub enum Weapon {
    Grenade,
    Firebomb,
}

#[derive(Clone, Copy, Default)]
pub struct Input {
    pub left: bool,
    pub right: bool,
    pub up: bool,
    /// In cells.
    pub aim: Vector,
    pub throw: Option<Weapon>,
}

pub enum Thing {
    Crate,
    Bomb(Weapon),
    Slab(Island),
}

pub enum Effect {
    /// Of a grenade.
    Flash,
    /// Of a star that is found.
    Sparks,
}

/// The scene works out how it looks from its age.
pub struct Burst {
    /// In cells.
    pub at: Vector,
    pub born: u32,
    pub effect: Effect,
}

pub struct Game {
    pub world: World,
    pub physics: PhysicsWorld,
    terrain: Terrain,
    /// What bodies collide with: they pass in front of trees.
    pub solids: MaterialSet,
    pub worm: Worm,
    pub things: Vec<(RigidBodyHandle, Thing)>,
    pub bursts: Vec<Burst>,
    /// Those still to be collected.
    pub stars: Vec<Vector>,
    pub aim: Vector,
    /// What the camera looks at, in cells.
    pub focus: Vector,
    /// In ticks.
    pub age: u32,
    pub dug: u64,
    pub broken_off: u32,
}

impl Game {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        let world = World::on_gpu(&gpu.device, &gpu.queue, level::build()?)?;
        let solids = world.materials().statics() & !MaterialSet::from([BARK, LEAVES]);
        let terrain = Terrain::new(CELL)?.with_colliders(Colliders::new().with_materials(solids));
        let mut physics = PhysicsWorld { gravity: Vector::Y * GRAVITY, ..PhysicsWorld::new() };
        for x in [-10.0, WIDTH as f32 + 10.0] {
            let wall = ColliderBuilder::cuboid(10.0 * CELL, 4.0 * HEIGHT as f32 * CELL);
            physics.insert_collider(wall.translation(terrain.to_physics([x, 0.0])), None);
        }
        let things = level::CRATES.map(|at| {
            let body = RigidBodyBuilder::dynamic().translation(terrain.to_physics(at));
            let shape = ColliderBuilder::cuboid(0.5, 0.5).density(0.5).friction(0.9);
            (physics.insert(body, shape).0, Thing::Crate)
        });
        Ok(Self {
            worm: Worm::new(&mut physics, terrain.to_physics(level::START)),
            world,
            physics,
            terrain,
            solids,
            things: things.into(),
            bursts: Vec::new(),
            stars: level::STARS.map(Vector::from).into(),
            aim: Vector::ZERO,
            focus: level::START.into(),
            age: 0,
            dug: 0,
            broken_off: 0,
        })
    }

    /// Everything but the cells, which the frame steps in its encoder.
    pub fn tick(&mut self, input: Input) -> Result<()> {
        self.aim = input.aim;
        if let Some(weapon) = input.throw {
            self.throw(weapon);
        }
        self.land_things()?;
        self.follow_terrain()?;
        self.float_bodies()?;
        let wet = self.wetness(self.worm.body);
        self.worm.steer(&mut self.physics, input, wet);
        self.physics.step();

        let worm = self.place_of(self.worm.body);
        for at in self.stars.extract_if(.., |star| star.distance(worm) < 9.0) {
            self.bursts.push(Burst { at, born: self.age, effect: Effect::Sparks });
        }
        for removal in self.world.take_removals() {
            self.dug += removal.amounts.iter().map(|amount| amount.cells).sum::<u64>();
        }
        self.bursts.retain(|burst| self.age - burst.born < 90);
        self.focus += (worm - self.focus) * 0.08;
        self.age += 1;
        Ok(())
    }

    /// In cells.
    pub fn place_of(&self, body: RigidBodyHandle) -> Vector {
        self.terrain.to_cells(self.physics.bodies[body].translation()).into()
    }

    /// Where a bomb starts and its velocity, in cells, for an arc through the aim.
    pub fn launch(&self) -> (Vector, Vector) {
        let worm = self.place_of(self.worm.body);
        let way = (self.aim - worm).clamp_length_max(220.0);
        let seconds = 0.25 + way.length() / 220.0;
        (worm, way / seconds - Vector::Y * (GRAVITY / CELL * seconds / 2.0))
    }

    fn throw(&mut self, weapon: Weapon) {
        let (start, velocity) = self.launch();
        let body = RigidBodyBuilder::dynamic().translation(start * CELL).linvel(velocity * CELL);
        let shape = ColliderBuilder::ball(0.2).density(3.0).collision_groups(NOT_THE_WORM);
        self.things.push((self.physics.insert(body.angvel(9.0), shape).0, Thing::Bomb(weapon)));
    }

    /// Sets off the bombs that have hit something, and turns slabs at rest back into cells.
    fn land_things(&mut self) -> Result<()> {
        let physics = &self.physics;
        let landed = self.things.extract_if(.., |(body, thing)| {
            let body = &physics.bodies[*body];
            let mut touching = physics
                .contact_pairs_with(body.colliders()[0])
                .filter(|pair| pair.has_any_active_contact());
            let is_ground =
                |collider| physics.colliders.get(collider).is_some_and(|c| c.parent().is_none());
            match thing {
                Thing::Crate => false,
                Thing::Bomb(_) => touching.next().is_some(),
                Thing::Slab(_) => {
                    body.is_sleeping()
                        && touching
                            .any(|pair| is_ground(pair.collider1) || is_ground(pair.collider2))
                }
            }
        });
        for (body, thing) in landed.collect::<Vec<_>>() {
            let (at, mut pose) = (self.place_of(body), *self.physics.bodies[body].position());
            self.physics.remove_body(body);
            match thing {
                Thing::Bomb(weapon) => self.explode(weapon, at)?,
                Thing::Slab(island) => {
                    // Sunk by a cell, it is sure to join the ground.
                    pose.translation.y += CELL;
                    self.world.edit(self.terrain.place_island(&island, &pose)?)?;
                }
                Thing::Crate => {}
            }
        }
        Ok(())
    }

    fn explode(&mut self, weapon: Weapon, at: Vector) -> Result<()> {
        let centre = CellPos::containing(at.into())?;
        let circle = |radius| Shape::circle(centre, radius);
        if weapon == Weapon::Firebomb {
            let fuel = self.world.materials().matching(|material| material.flammable);
            self.world
                .edit(Edit::paint(circle(22), MaterialId::FIRE).replacing(fuel).fill(0.1, 0))?;
            self.world.edit(Edit::paint(circle(12), FLAME).only_air().fill(0.7, 1))?;
            return Ok(());
        }
        self.bursts.push(Burst { at, born: self.age, effect: Effect::Flash });
        for edit in [
            Edit::blast(centre, BLAST_RADIUS, 100).reported(),
            Edit::paint(circle(BLAST_RADIUS + 8), MaterialId::SAND).replacing(SANDSTONE),
            Edit::paint(circle(BLAST_RADIUS - 6), FLAME).only_air().fill(0.5, 1),
            Edit::paint(circle(BLAST_RADIUS), SMOKE).only_air().fill(0.2, 2),
        ] {
            self.world.edit(edit)?;
        }
        // A blast throws only cells.
        for body in self.bodies() {
            let body = &mut self.physics.bodies[body];
            let away = body.center_of_mass() / CELL - at;
            let speed = 14.0 * (1.0 - away.length() / (2.5 * BLAST_RADIUS as f32));
            if speed > 0.0 {
                body.apply_impulse(away.normalize_or_zero() * speed * body.mass(), true);
            }
        }
        Ok(())
    }

    /// Turns what blasts and fires have cut loose into bodies, and rebuilds the colliders.
    fn follow_terrain(&mut self) -> Result<()> {
        let search = Search::new().with_anchors(BEDROCK);
        // Every dirty chunk, since a cut through a tree changes no collider.
        let dirty = self.world.take_dirty_chunks();
        for &chunk in &dirty {
            for island in search.find(self.world.mirror(), self.world.grid().chunk_rect(chunk))? {
                self.world.edit(island.lift())?;
                if island.cell_count() >= LEAST_SLAB_CELLS {
                    let (body, shape) = self.terrain.island_body(&island);
                    // A slight spin, since nothing breaks off evenly.
                    let (body, _) =
                        self.physics.insert(body.angvel(0.5), shape.density(2.5).friction(0.8));
                    self.things.push((body, Thing::Slab(island)));
                    self.broken_off += 1;
                }
            }
        }
        // With the chunks that lifting dirtied, so that no slab starts inside its old colliders.
        let lifted = self.world.take_dirty_chunks();
        let dirty = dirty.into_iter().chain(lifted);
        self.terrain.update_from(self.world.mirror(), dirty, &mut self.physics);
        Ok(())
    }

    fn bodies(&self) -> Vec<RigidBodyHandle> {
        [self.worm.body].into_iter().chain(self.things.iter().map(|&(body, _)| body)).collect()
    }

    fn cells_around(&self, body: RigidBodyHandle) -> Rect {
        let aabb = self.physics.colliders[self.physics.bodies[body].colliders()[0]].compute_aabb();
        let (corner, size) = ((aabb.mins / CELL).round(), (aabb.extents() / CELL).ceil());
        Rect::new(corner.x as i32, corner.y as i32, size.x as u32, size.y as u32)
    }

    /// The share of the box around a body that holds liquid.
    fn wetness(&self, body: RigidBodyHandle) -> f32 {
        let rect = self.cells_around(body);
        let wet = self.world.mirror().count(rect, [MaterialId::WATER, MaterialId::OIL]);
        wet as f32 / (rect.width * rect.height) as f32
    }

    fn float_bodies(&mut self) -> Result<()> {
        // The mirror shows liquids only where the game watches.
        let bodies = self.bodies();
        let around = bodies.iter().take(MAX_WATCHED_REGIONS).map(|&body| self.cells_around(body));
        self.world.watch(&around.collect::<Vec<_>>())?;
        for handle in bodies {
            let (wet, body) = (self.wetness(handle), &mut self.physics.bodies[handle]);
            let density = self.physics.colliders[body.colliders()[0]].density();
            let lift = -self.physics.gravity * wet / density;
            if wet > 0.0 && (wet > density || !body.is_sleeping()) {
                let change = (lift - body.linvel() * 3.0 * wet) * TICK.as_secs_f32();
                body.set_linvel(body.linvel() + change, wet > density);
                body.set_angvel(body.angvel() * (1.0 - 0.05 * wet), false);
            }
        }
        Ok(())
    }
}

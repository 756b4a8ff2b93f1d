//! The game's state and its tick: where the cells and the rigid bodies meet.

use crate::level::{self, BARK, BEDROCK, FLAME, LEAVES, SANDSTONE};
use grainfall::characters::{self, Character, CharacterOptions, Controls};
use grainfall::colliders::Colliders;
use grainfall::colliders::rapier::rapier2d::prelude::{
    ColliderBuilder, PhysicsWorld, RigidBodyBuilder, RigidBodyHandle, Vector,
};
use grainfall::colliders::rapier::{Bodies, Terrain};
use grainfall::islands::Search;
use grainfall::{CellPos, Edit, Gpu, MaterialId, MaterialSet, Result, Shape, Stamp, World};

/// In metres.
pub const CELL: f32 = 0.1;
/// In metres a second squared.
pub const GRAVITY: f32 = 25.0;
const BLAST_RADIUS: u32 = 18;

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

/// The sparks of a star that is found. The scene works out how they look from their age.
pub struct Burst {
    /// In cells.
    pub at: Vector,
    pub born: u32,
}

pub struct Game {
    pub world: World,
    pub physics: PhysicsWorld,
    /// The ground, the crates, and whatever breaks off.
    pub bodies: Bodies,
    /// What bodies collide with: they pass in front of trees.
    pub solids: MaterialSet,
    pub worm: Character,
    pub bombs: Vec<(RigidBodyHandle, Weapon)>,
    pub bursts: Vec<Burst>,
    /// Those still to be collected.
    pub stars: Vec<Vector>,
    pub aim: Vector,
    /// What the camera looks at, in cells.
    pub focus: Vector,
    /// In ticks.
    pub age: u32,
    pub dug: u64,
}

/// The level is small, so an `f32` holds its points exactly enough.
pub fn vector(point: [f64; 2]) -> Vector {
    point.map(|along| along as f32).into()
}

impl Game {
    pub fn new(gpu: &Gpu) -> crate::Result<Self> {
        let mut world = World::on_gpu(&gpu.device, &gpu.queue, level::build()?)?;
        let trees = MaterialSet::from([BARK, LEAVES]);
        let solids = world.materials().statics() & !trees;
        let terrain = Terrain::new(CELL)?.with_colliders(Colliders::new().with_materials(solids));
        let mut physics = PhysicsWorld { gravity: Vector::Y * GRAVITY, ..PhysicsWorld::new() };
        let options = CharacterOptions {
            size: [8, 12],
            jump_height: 24.0,
            passes_through: trees,
            ..Default::default()
        };
        let worm = Character::new(options, level::START.map(f64::from))?;
        let mut bodies = Bodies::new(terrain)
            .with_template(ColliderBuilder::default().friction(0.9))
            .with_loose_pieces(Search::new().with_anchors(BEDROCK));
        let wooden_crate = Stamp::from_fn(10, 10, |_| MaterialId::WOOD)?;
        for corner in level::CRATES {
            bodies.add(&mut world, &mut physics, wooden_crate.clone(), corner)?;
        }
        Ok(Self {
            worm,
            world,
            physics,
            bodies,
            solids,
            bombs: Vec::new(),
            bursts: Vec::new(),
            stars: level::STARS.map(Vector::from).into(),
            aim: Vector::ZERO,
            focus: level::START.into(),
            age: 0,
            dug: 0,
        })
    }

    pub fn tick(&mut self, input: Input) -> Result<()> {
        self.world.collect()?;
        self.aim = input.aim;
        if let Some(weapon) = input.throw {
            self.throw(weapon);
        }
        self.set_off_bombs()?;
        self.bodies.step(&mut self.world, &mut self.physics)?;
        let walk = f32::from(input.right) - f32::from(input.left);
        self.worm.controls = Controls { walk, up: input.up, dig: true, ..Default::default() };
        characters::step(&mut self.world, [&mut self.worm])?;
        self.world.step(None, 1)?;

        let worm = vector(self.worm.position());
        for at in self.stars.extract_if(.., |star| star.distance(worm) < 9.0) {
            self.bursts.push(Burst { at, born: self.age });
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
        vector(self.bodies.terrain().to_cells(self.physics.bodies[body].translation()))
    }

    /// Where a bomb starts and its velocity, in cells, for an arc through the aim.
    pub fn launch(&self) -> (Vector, Vector) {
        let worm = vector(self.worm.position());
        let way = (self.aim - worm).clamp_length_max(220.0);
        let seconds = 0.25 + way.length() / 220.0;
        (worm, way / seconds - Vector::Y * (GRAVITY / CELL * seconds / 2.0))
    }

    fn throw(&mut self, weapon: Weapon) {
        let (start, velocity) = self.launch();
        let body = RigidBodyBuilder::dynamic().translation(start * CELL).linvel(velocity * CELL);
        let shape = ColliderBuilder::ball(0.2).density(3.0);
        self.bombs.push((self.physics.insert(body.angvel(9.0), shape).0, weapon));
    }

    /// Those that have hit something.
    fn set_off_bombs(&mut self) -> Result<()> {
        let physics = &self.physics;
        let landed = self.bombs.extract_if(.., |(body, _)| {
            let collider = physics.bodies[*body].colliders()[0];
            physics.contact_pairs_with(collider).any(|pair| pair.has_any_active_contact())
        });
        for (body, weapon) in landed.collect::<Vec<_>>() {
            let at = self.place_of(body);
            self.physics.remove_body(body);
            self.explode(weapon, at)?;
        }
        Ok(())
    }

    fn explode(&mut self, weapon: Weapon, at: Vector) -> Result<()> {
        let centre = CellPos::containing(at.as_dvec2().into())?;
        let circle = |radius| Shape::circle(centre, radius);
        if weapon == Weapon::Firebomb {
            let fuel = self.world.materials().matching(|material| material.flammable);
            self.world
                .edit(Edit::paint(circle(22), MaterialId::FIRE).replacing(fuel).fill(0.1, 0))?;
            self.world.edit(Edit::paint(circle(12), FLAME).only_air().fill(0.7, 1))?;
            return Ok(());
        }
        for edit in [
            Edit::blast(centre, BLAST_RADIUS, 100).reported(),
            Edit::paint(circle(BLAST_RADIUS + 8), MaterialId::SAND).replacing(SANDSTONE),
            Edit::paint(circle(BLAST_RADIUS - 6), FLAME).only_air().fill(0.5, 1),
        ] {
            self.world.edit(edit)?;
        }
        Ok(())
    }
}

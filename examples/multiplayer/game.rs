//! The game: its level, what a player may do, and a bot that plays it. Nothing here knows of sockets.

use grainfall::characters::{Character, CharacterOptions, Controls};
use grainfall::colliders::rapier::rapier2d::prelude::PhysicsWorld;
use grainfall::colliders::rapier::{Bodies, Terrain};
use grainfall::net::{Client, Host, HostEvent, PlayerId};
use grainfall::{Bitmap, CellPos, Edit, Grid, MaterialId, Materials, Rect, Shape, Stamp, World};
use std::collections::HashSet;

pub type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

const CRATES: usize = 20;
/// How far a player digs and shoots, in cells.
const DIG_REACH: f64 = 9.0;
const RANGE: f64 = 90.0;

/// A player's message is one of these, and then its aim as two `i8`.
const DIG: u8 = 0;
const SHOOT: u8 = 1;

pub fn level() -> Result<Bitmap> {
    let materials = Materials::builder().change("stone", |stone| stone.hardness = 100).build()?;
    let mut level = Bitmap::new(Grid::new(256, 128)?, materials);
    level.apply(&Edit::paint(Rect::new(0, 110, 256, 18), MaterialId::STONE))?;
    level.apply(&Edit::paint(Rect::new(170, 110, 60, 14), MaterialId::WATER))?;
    level
        .apply(&Edit::paint(Shape::polygon([(20, 110), (60, 85), (100, 110)]), MaterialId::SAND))?;
    Ok(level)
}

/// The host's side.
pub struct Game {
    pub world: World,
    pub host: Host,
    pub physics: PhysicsWorld,
    pub bodies: Bodies,
    /// The players that have used a tool in this tick.
    acted: HashSet<PlayerId>,
}

impl Game {
    pub fn new(mut world: World) -> Result<Self> {
        let (host, bodies) = (Host::new(&mut world), Bodies::new(Terrain::new(0.05)?));
        Ok(Self { world, host, physics: PhysicsWorld::new(), bodies, acted: HashSet::new() })
    }

    /// Takes in a packet from a player.
    pub fn receive(&mut self, player: PlayerId, packet: &[u8]) -> Result<Option<HostEvent>> {
        let event = self.host.receive(player, packet)?;
        match &event {
            Some(HostEvent::Joined) => {
                let start = [20.0 + 50.0 * (self.host.characters().len() % 5) as f64, 20.0];
                self.host
                    .characters_mut()
                    .insert(player, Character::new(CharacterOptions::default(), start)?);
            }
            Some(HostEvent::Message(wish)) if self.acted.insert(player) => {
                self.grant(player, wish)?
            }
            _ => {}
        }
        Ok(event)
    }

    /// A player only names a tool and an aim. The host decides where that leads, and how hard it hits.
    fn grant(&mut self, player: PlayerId, wish: &[u8]) -> Result {
        let (Some(character), &[tool, x, y]) = (self.host.characters().get(&player), wish) else {
            return Ok(());
        };
        let (from, aim) =
            (character.position(), [x, y].map(|along| f64::from(along as i8) / 128.0));
        let toward = |reach: f64| [0, 1].map(|k| from[k] + aim[k] * reach);
        let solid = self.world.materials().statics();
        let edit = match tool {
            DIG => Some(Edit::carve(Shape::circle(CellPos::containing(toward(DIG_REACH))?, 3), 50)),
            SHOOT => self
                .world
                .mirror()
                .cast_ray(from, toward(RANGE), solid)?
                .map(|hit| Edit::blast(hit.cell, 5, 50)),
            _ => None,
        };
        edit.map(|edit| self.world.edit(edit)).transpose()?;
        Ok(())
    }

    pub fn tick(&mut self) -> Result {
        self.acted.clear();
        let tick = self.world.tick();
        // What the players destroy is made good from above.
        let x = 8 + (tick * 37 % 230) as i32;
        if tick.is_multiple_of(5) && self.bodies.handles().count() < CRATES {
            let cells = Stamp::from_fn(8, 8, |_| MaterialId::WOOD)?;
            self.bodies.add(&mut self.world, &mut self.physics, cells, CellPos::new(x, 2))?;
        }
        if tick.is_multiple_of(90) {
            self.world
                .edit(Edit::paint(Shape::circle((x / 2, 30), 5), MaterialId::SAND).only_air())?;
        }
        self.bodies.step(&mut self.world, &mut self.physics)?;
        Ok(self.host.step(&mut self.world)?)
    }
}

/// What a bot does in one update. It digs ten times a second, and shoots twice.
pub fn play_bot(client: &mut Client, update: u64) -> Result<Controls> {
    let time = update + client.player().map_or(0, |player| player.0 % 1000 * 61);
    let heading: i8 = if time % 400 < 200 { 1 } else { -1 };
    if time % 30 == 1 {
        client.send(&[SHOOT, (heading * 100) as u8, 30])?;
    } else if time.is_multiple_of(6) {
        client.send(&[DIG, (heading * 100) as u8, 40])?;
    }
    Ok(Controls { walk: heading.into(), up: time % 90 < 10, dig: true, ..Controls::default() })
}

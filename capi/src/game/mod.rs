//! A world with all that a Rust game would keep beside it, so that C has one handle and one step.

mod mail;
pub mod physics;
pub mod role;
pub mod shading;

use crate::boundary::error::{Result, invalid};
use grainfall::characters::{self, Character};
use grainfall::colliders::Colliders;
use grainfall::limits::MAX_CHARACTERS;
use grainfall::net::PlayerId;
use grainfall::{ChunkPos, EditId, Snapshot, World};
use mail::Mail;
use physics::Physics;
use role::{FIRST_UNPLAYED, Role};
use std::collections::{BTreeMap, BTreeSet};

/// A device of the world's own has no display to hold it back, so a step waits once the GPU is this many ticks behind.
const MOST_LAG: u64 = 8;

pub struct Game {
    pub world: World,
    /// Made with the first body, since it keeps colliders for the whole terrain.
    pub physics: Option<Physics>,
    pub role: Role,
    pub mail: Mail,
    /// The game's numbers for the edits whose reports it has yet to take.
    pub tags: BTreeMap<EditId, u64>,
    pub outlines: Colliders,
    /// The dirty chunks that the physics has taken since the outlines were updated.
    dirty: BTreeSet<ChunkPos>,
    /// Whether the game has said what to watch. Until then a GPU world watches everything.
    pub chose_regions: bool,
    /// Whether every pixel is new.
    pub replaced: bool,
    /// Whether the game has changed the world or a body since the last tick.
    changed: bool,
    next_character: u64,
}

impl Game {
    pub fn new(
        start: Snapshot,
        run: impl FnOnce(Snapshot) -> grainfall::Result<World>,
    ) -> Result<Self> {
        let physics = Physics::of(&start)?;
        let (mail, tags, outlines, dirty) = Default::default();
        Ok(Self {
            world: run(start)?,
            physics,
            role: Role::Alone(BTreeMap::new()),
            mail,
            tags,
            outlines,
            dirty,
            chose_regions: false,
            replaced: true,
            changed: false,
            next_character: FIRST_UNPLAYED,
        })
    }

    /// The world, unless it is a client's, which only the host may change.
    pub fn editable(&mut self) -> Result<&mut World> {
        self.role.characters_mut()?;
        self.changed = true;
        Ok(&mut self.world)
    }

    pub fn physics(&mut self) -> Result<(&mut Physics, &mut World)> {
        self.editable()?;
        let physics = self.physics.take().map_or_else(Physics::new, Ok)?;
        Ok((self.physics.insert(physics), &mut self.world))
    }

    pub fn step(&mut self, ticks: u32) -> Result<()> {
        for _ in 0..ticks {
            self.world.collect()?;
            if self.world.tick().saturating_sub(self.world.mirror().tick()) > MOST_LAG {
                self.world.wait()?;
            }
            let needed = std::mem::take(&mut self.changed) || !self.role.characters().is_empty();
            if let Some(physics) = &mut self.physics
                && (needed || !physics.is_idle(&self.world))
            {
                physics.step(&mut self.world)?;
                self.dirty.extend(physics.bodies.dirty_chunks());
            }
            match &mut self.role {
                Role::Alone(all) => {
                    characters::step(&mut self.world, all.values_mut())?;
                    self.world.step(None, 1)?;
                }
                Role::Host(host) => host.step(&mut self.world)?,
                Role::Client(..) => self.update_client()?,
            }
        }
        Ok(self.world.collect()?)
    }

    pub fn restore(&mut self, start: Snapshot) -> Result<()> {
        // With new physics, the bodies can be used at once, and go on as in a new world.
        let physics = Physics::of(&start)?;
        self.editable()?.restore(start)?;
        self.physics = physics;
        self.note_replaced()
    }

    fn note_replaced(&mut self) -> Result<()> {
        self.replaced = true;
        self.tags.clear();
        if !self.chose_regions && self.world.bitmap().is_none() {
            self.world.watch(&[self.world.grid().bounds()])?;
        }
        Ok(())
    }

    pub fn update_outlines(&mut self) -> Vec<ChunkPos> {
        match self.physics {
            // The physics has yet to see these.
            Some(_) => self.dirty.extend(self.world.mirror().dirty_chunks()),
            None => self.dirty.extend(self.world.take_dirty_chunks()),
        }
        self.outlines.update_from(self.world.mirror(), std::mem::take(&mut self.dirty))
    }

    /// Returns its number, which is new unless it is a player's.
    pub fn add_character(
        &mut self,
        player: Option<PlayerId>,
        character: Character,
    ) -> Result<PlayerId> {
        if player.is_some() {
            self.role.as_host()?;
        }
        let (all, number) =
            (self.role.characters_mut()?, player.unwrap_or(PlayerId(self.next_character)));
        if all.contains_key(&number) {
            return Err(invalid(format!("player {} has a character already", number.0)));
        }
        if all.len() >= MAX_CHARACTERS {
            return Err(invalid(format!("a world has at most {MAX_CHARACTERS} characters")));
        }
        all.insert(number, character);
        self.next_character += 1;
        Ok(number)
    }
}

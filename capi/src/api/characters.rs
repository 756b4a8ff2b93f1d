//! Adds, steers and reads characters.

use super::status::Status;
use super::values::{BodyId, CellRect, CharacterId, MaterialId, Vec2, WorldId, narrow};
use crate::boundary::error::{Result, guard, invalid};
use crate::boundary::handles::{Handle, stale};
use crate::boundary::pointers::{COOKIE, Out, check_cookie, give, lend, required};
use crate::game::role::Role;
use grainfall::characters::{self as gf, Character, CharacterOptions};
use grainfall::net::PlayerId;

/// What a character is like.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct CharacterDef {
    /// From 2 to 24 cells.
    pub width: i32,
    /// From 2 to 64 cells.
    pub height: i32,
    /// How fast it walks, up to 4.
    pub speed: f32,
    /// Up to 100 cells.
    pub jump_height: f32,
    /// The highest step that it walks up, up to 16 cells.
    pub step_height: i32,
    /// The steepest slope that it walks up, as rise over run, up to 4.
    pub max_slope: f32,
    /// From 0.1 to 10. Below 1 it floats in water.
    pub density: f32,
    /// Up to 4.
    pub swim_speed: f32,
    /// Through sand, up to 1.
    pub dig_speed: f32,
    /// How hard it pushes bodies, in its own weights, up to 100.
    pub strength: f32,
    /// Leave this as it is.
    cookie: u32,
}

/// What a player is holding down.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Controls {
    /// From -1, for left at full speed, to 1.
    pub walk: f32,
    /// Jumps, swims up, climbs out at a bank, or digs up.
    pub up: bool,
    /// Dives, or digs down.
    pub down: bool,
    /// Works its way through sand, in the direction of the other controls.
    pub dig: bool,
}

/// Where a character is, and what it met in its last tick.
#[repr(C)]
pub struct CharacterState {
    /// Of its centre.
    pub position: Vec2,
    pub velocity: Vec2,
    /// The cells that it takes up.
    pub bounds: CellRect,
    /// What it stands on, or air if it does not stand.
    pub ground: MaterialId,
    /// What fills most of its top row. It can breathe if that is air.
    pub head: MaterialId,
    /// The body that it stands on, or null.
    pub riding: BodyId,
    /// The speed at which it has just landed, or 0.
    pub landed: f32,
    /// The share of it that is in liquid.
    pub submerged: f32,
    /// The share of it that is in sand or solid cells. From a half up it can only dig.
    pub buried: f32,
    /// How near it was to a blast: 1 at the centre, and 0 out of reach.
    pub blasted: f32,
    /// Whether it stood still because its surroundings have yet to come from the GPU.
    pub waiting: bool,
}

/// One material in a character's box or beside it.
#[repr(C)]
pub struct Contact {
    pub material: MaterialId,
    pub cells: i32,
    /// The temperatures of those cells, in Celsius.
    pub coldest: f64,
    pub hottest: f64,
}

impl CharacterDef {
    fn checked(def: Option<&Self>) -> Result<CharacterOptions> {
        let def = required(def, "the definition")?;
        check_cookie(def.cookie, "gfDefaultCharacterDef")?;
        Ok(CharacterOptions {
            size: [narrow(def.width, "a width")?, narrow(def.height, "a height")?],
            step_height: narrow(def.step_height, "a step's height")?,
            speed: def.speed,
            jump_height: def.jump_height,
            max_slope: def.max_slope,
            density: def.density,
            swim_speed: def.swim_speed,
            dig_speed: def.dig_speed,
            strength: def.strength,
            ..Default::default()
        })
    }
}

impl CharacterId {
    fn read<T>(self, read: impl FnOnce(&Character) -> T) -> Result<T> {
        self.world.with(|game| {
            game.role
                .characters()
                .get(&PlayerId(self.number))
                .map(read)
                .ok_or_else(|| stale("character"))
        })
    }

    fn change(self, change: impl FnOnce(&mut Character) -> Result<()>) -> Status {
        guard(|| self.world.with(|game| change(self.of(&mut game.role)?)))
    }

    fn of(self, role: &mut Role) -> Result<&mut Character> {
        role.characters_mut()?.get_mut(&PlayerId(self.number)).ok_or_else(|| stale("character"))
    }
}

/// A new character, for a player or for the game to steer.
pub(crate) fn create(
    world: WorldId,
    player: Option<PlayerId>,
    def: Option<&CharacterDef>,
    position: Vec2,
) -> Result<CharacterId> {
    let character = Character::new(CharacterDef::checked(def)?, position.into())?;
    Ok(CharacterId { world, number: world.with(|game| game.add_character(player, character))?.0 })
}

/// 6 by 14 cells, and light enough to float.
#[unsafe(no_mangle)]
pub extern "C" fn gfDefaultCharacterDef() -> CharacterDef {
    let options = CharacterOptions::default();
    CharacterDef {
        width: options.size[0] as i32,
        height: options.size[1] as i32,
        speed: options.speed,
        jump_height: options.jump_height,
        step_height: options.step_height as i32,
        max_slope: options.max_slope,
        density: options.density,
        swim_speed: options.swim_speed,
        dig_speed: options.dig_speed,
        strength: options.strength,
        cookie: COOKIE,
    }
}

/// Adds a character with its centre at a position. A world has up to 256.
#[unsafe(no_mangle)]
pub extern "C" fn gfWorld_CreateCharacter(
    world: WorldId,
    def: Option<&CharacterDef>,
    position: Vec2,
    character: Out<CharacterId>,
) -> Status {
    give(character, || create(world, None, def, position))
}

/// Takes a character out of its world.
#[unsafe(no_mangle)]
pub extern "C" fn gfDestroyCharacter(character: CharacterId) -> Status {
    guard(|| {
        character.world.with(|game| {
            let removed = game.role.characters_mut()?.remove(&PlayerId(character.number));
            removed.map(drop).ok_or_else(|| stale("character"))
        })
    })
}

/// Every character, in order of number.
#[unsafe(no_mangle)]
pub extern "C" fn gfWorld_GetCharacters(
    world: WorldId,
    characters: Out<*const CharacterId>,
    count: Out<usize>,
) -> Status {
    let id = |player: &PlayerId| CharacterId { world, number: player.0 };
    lend(characters, count, || {
        world.with(|game| Ok(game.role.characters().keys().map(id).collect()))
    })
}

/// Steers a character, until the next call. A client can steer only its own.
#[unsafe(no_mangle)]
pub extern "C" fn gfCharacter_SetControls(character: CharacterId, controls: Controls) -> Status {
    guard(|| {
        let Controls { walk, up, down, dig } = controls;
        if !walk.is_finite() {
            return Err(invalid(format!("walk cannot be {walk}")));
        }
        character.world.with(|game| {
            let held = match &mut game.role {
                Role::Client(client, held)
                    if client.player() == Some(PlayerId(character.number)) =>
                {
                    held
                }
                role => &mut character.of(role)?.controls,
            };
            *held = gf::Controls { walk, up, down, dig };
            Ok(())
        })
    })
}

/// Changes what a character is like, as for a crouch. Its feet stay where they are.
#[unsafe(no_mangle)]
pub extern "C" fn gfCharacter_SetDef(character: CharacterId, def: Option<&CharacterDef>) -> Status {
    character.change(|character| Ok(character.set_options(CharacterDef::checked(def)?)?))
}

/// Puts a character's centre somewhere else.
#[unsafe(no_mangle)]
pub extern "C" fn gfCharacter_SetPosition(character: CharacterId, position: Vec2) -> Status {
    character.change(|character| Ok(character.set_position(position.into())?))
}

/// Throws a character, at up to 10 cells a tick along each axis.
#[unsafe(no_mangle)]
pub extern "C" fn gfCharacter_SetVelocity(character: CharacterId, velocity: Vec2) -> Status {
    character.change(|character| Ok(character.set_velocity(velocity)?))
}

/// A character's place, footing and surroundings.
#[unsafe(no_mangle)]
pub extern "C" fn gfCharacter_GetState(
    character: CharacterId,
    state: Out<CharacterState>,
) -> Status {
    give(state, || {
        character.read(|one| {
            let contacts = one.contacts();
            CharacterState {
                position: one.position().into(),
                velocity: one.velocity().into(),
                bounds: one.bounds().into(),
                ground: contacts.ground.unwrap_or_default().index(),
                head: contacts.head.index(),
                riding: character.world.body(contacts.riding),
                landed: contacts.landed,
                submerged: contacts.submerged,
                buried: contacts.buried,
                blasted: contacts.blasted,
                waiting: contacts.waiting,
            }
        })
    })
}

/// Each material but air that a character touches, for the harm of acid, fire and cold.
#[unsafe(no_mangle)]
pub extern "C" fn gfCharacter_GetContacts(
    character: CharacterId,
    contacts: Out<*const Contact>,
    count: Out<usize>,
) -> Status {
    let contact = |&gf::Touch { material, cells, coldest, hottest, .. }: &gf::Touch| Contact {
        material: material.index(),
        cells: cells as i32,
        coldest,
        hottest,
    };
    lend(contacts, count, || {
        character.read(|one| one.contacts().touches.iter().map(contact).collect())
    })
}

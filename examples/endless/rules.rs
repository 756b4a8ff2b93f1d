//! What hurts a player, what heals one, and how gems are found.

use crate::state::{GEMS, Player, State};
use crate::{DVec2, Result, level};
use grainfall::characters::{Character, CharacterOptions};
use grainfall::net::PlayerId;
use grainfall::{Materials, World};
use std::collections::BTreeMap;

/// Where a game starts, in the air above the hills.
pub const CAMP: [f64; 2] = [260.0, -45.0];

/// A player who is down cannot move.
pub fn build(materials: &Materials, is_up: bool) -> CharacterOptions {
    let passes_through = materials.tagged("foliage");
    let [speed, jump_height, swim_speed, fly_speed] =
        if is_up { [1.0, 10.0, 0.8, 1.2] } else { [0.0; 4] };
    CharacterOptions {
        speed,
        jump_height,
        swim_speed,
        fly_speed,
        passes_through,
        ..Default::default()
    }
}

pub fn apply(
    state: &mut State,
    characters: &mut BTreeMap<PlayerId, Character>,
    world: &World,
) -> Result {
    let (materials, is_won) = (world.materials(), state.is_won());
    let retry = state.is_lost() && state.players.values().any(|player| player.input.retry);
    let is_up = |id: &PlayerId| state.players.get(&id.0).is_some_and(|player| player.health > 0.0);
    let helpers =
        Vec::from_iter(characters.iter().filter(|one| is_up(one.0)).map(|one| one.1.position()));
    for (id, character) in characters {
        let (player, at) = (state.players.entry(id.0).or_default(), character.position());
        let is_near = |other: DVec2| other.distance(at.into()) < 14.0;
        if retry {
            (*player, *character) = (Player::default(), Character::new(character.options(), CAMP)?);
        } else if is_won {
            (player.health, player.breath) = (1.0, 1.0);
        } else if player.health > 0.0 {
            suffer(player, character, world);
        } else if helpers.iter().any(|&helper| is_near(helper.into())) {
            (player.health, player.breath) = (0.3, 1.0);
        }
        character.set_options(build(materials, player.health > 0.0))?;

        for (gem, found) in GEMS.iter().zip(&mut state.found).filter(|one| is_near(one.0.place())) {
            let cover = level::ground(materials) | materials.tagged("harmful");
            let is_bare = world.mirror().cast_ray(at, gem.place().into(), cover)?.is_none();
            if is_bare && !*found && player.health > 0.0 {
                (*found, player.health) = (true, 1.0);
            }
        }
    }
    Ok(())
}

fn suffer(player: &mut Player, character: &Character, world: &World) {
    let (met, materials) = (character.contacts(), world.materials());
    let smothered = (materials.liquids() | level::ground(materials)).contains(met.head);
    player.breath = (player.breath + if smothered { -1.0 / 600.0 } else { 0.02 }).clamp(0.0, 1.0);

    let mut harms = vec![
        ("a blast", 0.7 * met.blasted),
        ("a fall", 0.15 * (met.landed - 5.0)),
        ("lack of air", if player.breath == 0.0 { 0.004 } else { 0.0 }),
    ];
    for touch in &met.touches {
        let Some(material) = materials.get(touch.material) else { continue };
        let heat = ((touch.hottest as f32 - 200.0) / 1000.0).clamp(0.0, 1.0);
        let poison = f32::from(material.tags.iter().any(|tag| tag == "harmful")) / 2.0;
        harms.push((&material.name, (heat + poison) * touch.cells.min(30) as f32 / 4000.0));
    }
    for (cause, harm) in harms.into_iter().filter(|harm| harm.1 > 0.0) {
        (player.health, player.hurt) =
            (player.health - harm, (cause.replace('_', " "), world.tick()));
    }
    if world.tick() > player.hurt.1 + 240 {
        player.health = (player.health + 0.0005).min(1.0);
    }
}

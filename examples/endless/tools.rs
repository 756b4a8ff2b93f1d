//! What the tools do. Only the host runs this, and its edits reach the guests by themselves.

use crate::level::{self, id};
use crate::state::Player;
use crate::{DVec2, Result};
use grainfall::bodies::{Motion, Pose};
use grainfall::colliders::rapier::{Bodies, rapier2d::prelude::PhysicsWorld};
use grainfall::{CellPos, Edit, EditId, Removal, Shape, Stamp, World};
use serde::{Deserialize, Serialize};

/// The greatest hardness that digging cuts, and the radius of its bite.
pub const DIG_POWER: u8 = 85;
const DIG_RADIUS: u32 = 9;
pub const FLASK_MASS: f64 = 600.0;
/// How far the flame and the scoop reach, in cells.
pub const REACH: f64 = 44.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Tool {
    #[default]
    Dig,
    Bomb,
    Flask,
    Flame,
}

/// In the order of the number keys.
pub const TOOLS: &[Tool] = &[Tool::Dig, Tool::Bomb, Tool::Flask, Tool::Flame];

/// Uses the tool of a player who is at `at`. Returns the edit whose report is for [`collect`], if there is one.
pub fn wield(
    player: &mut Player,
    at: DVec2,
    world: &mut World,
    (bodies, physics): &mut (Bodies, PhysicsWorld),
) -> Result<Option<EditId>> {
    let (input, materials, tick) = (player.input, world.materials().clone(), world.tick());
    if !(input.using || input.scooping) || tick < player.ready || player.health <= 0.0 {
        return Ok(None);
    }
    let (heading, liquids) = (input.heading(), materials.liquids());
    let toward = |cells: f64| CellPos::containing((at + heading * cells).into());
    let (solid, (liquid, mass)) = (level::ground(&materials), &player.flask);
    let hit = world.mirror().cast_ray(at.into(), (at + heading * REACH).into(), solid | liquids)?;
    let clear = hit.map_or(REACH, |hit| hit.distance);

    let (edit, ticks) = match input.tool {
        _ if input.scooping => {
            let mixes = |found| *mass < 1.0 || materials.id(liquid) == Some(found);
            let Some(hit) = hit.filter(|hit| liquids.contains(hit.material) && mixes(hit.material))
            else {
                return Ok(None);
            };
            let gulp = (FLASK_MASS - mass).clamp(0.0, 12.0);
            (Edit::take(Shape::circle(hit.cell, 5), gulp).replacing(hit.material), 3)
        }
        Tool::Dig => {
            let bite = Shape::line(toward(1.0)?, toward(4.0)?, DIG_RADIUS);
            let struck = hit.filter(|_| clear < 14.0).and_then(|hit| materials.get(hit.material));
            if let Some(debris) = struck.and_then(|material| material.debris.as_ref()) {
                let chips = Edit::paint(Shape::circle(toward(2.0)?, 3), id(&materials, debris)?);
                let back = [-1.5 * heading.x as f32 + (tick % 3) as f32 - 1.0, -1.2];
                world.edit(chips.fill(0.12, tick as u32).with_velocity(back))?;
            }
            let ticks = 4 + struck.map_or(0, |material| u64::from(material.hardness) / 10);
            (Edit::carve(bite, DIG_POWER).replacing(materials.statics() | solid), ticks)
        }
        Tool::Bomb => {
            let [charge, wick] = [id(&materials, "charge")?, id(&materials, "wick")?];
            let cells = Stamp::from_fn(5, 5, |at| if at == (2, 2).into() { wick } else { charge })?;
            let corner = at + heading * (clear - 4.0).clamp(0.0, 11.0) - 2.5;
            let mut motion =
                Motion::new(bodies.add(world, physics, cells, Pose::new(corner.into(), 0.0)?)?);
            let speed = (DVec2::from(input.aim.map(f64::from)).length() / 25.0).clamp(1.0, 4.0);
            motion.velocity = (heading * speed).as_vec2().to_array().into();
            bodies.set_motion(physics, motion)?;
            player.ready = tick + 45;
            return Ok(None);
        }
        Tool::Flask if *mass < 1.0 => return Ok(None),
        Tool::Flask => {
            let spout = Shape::circle(toward(clear.min(10.0))?, u32::from(*mass >= 5.0));
            let drops = Edit::paint(spout, id(&materials, liquid)?);
            (drops.with_velocity((heading * 2.5).as_vec2().to_array()), 1)
        }
        Tool::Flame => {
            world.edit(Edit::heat(Shape::circle(toward(clear)?, 6), 24.0))?;
            let jet = Shape::line(toward(clear.min(11.0))?, toward(clear)?, 2);
            let flames = Edit::paint(jet, id(&materials, "flame")?).only_air();
            (flames.fill(0.2, tick as u32), 1)
        }
    };
    player.ready = tick + ticks;
    Ok(Some(world.edit(edit.reported())?))
}

/// Keeps the flask in step with what an edit took or poured, and returns the gold that it dug.
pub fn collect(player: &mut Player, report: &Removal, world: &World) -> u64 {
    let (materials, mut gold) = (world.materials(), 0);
    let liquids = materials.liquids();
    for (amounts, sign) in [(&report.amounts, 1.0), (&report.written, -1.0)] {
        for amount in amounts {
            let name = materials.get(amount.material).map_or("", |material| &material.name);
            if liquids.contains(amount.material) {
                player.flask = (name.into(), (player.flask.1 + sign * amount.mass).max(0.0));
            } else if name == "gold_ore" {
                gold += amount.cells;
            }
        }
    }
    gold
}

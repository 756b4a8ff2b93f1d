//! A player for scripted runs. It sees what a player sees, and has only a player's controls.

use crate::state::{Input, View};
use crate::tools::{DIG_POWER, FLASK_MASS, REACH, Tool};
use crate::{DVec2, Result, level};
use grainfall::Rect;
use grainfall::characters::Controls;

/// Flies and digs to a point above the nearest gem, deals with its guard from there, and then drops onto it.
pub fn play(view: &View) -> Result<(Controls, Input)> {
    let Some((gem, distance)) = view.nearest_gem() else { return Ok(Default::default()) };
    let (at, materials, mirror) = (view.me.at, view.world.materials(), view.world.mirror());
    let around = |point: DVec2, reach: u32| {
        Rect::new(
            point.x as i32 - reach as i32,
            point.y as i32 - reach as i32,
            2 * reach,
            2 * reach,
        )
    };
    let (deadly, gap) = (materials.tagged("harmful") & materials.liquids(), gem.place() - at);
    let is_over = gap.x.abs() < 6.0 && (0.0..46.0).contains(&gap.y);
    let mut way = if is_over { gap } else { gap - DVec2::Y * 36.0 };
    if distance > 80.0 {
        // It always turns the same way, and so goes round a lake.
        let turns = (0..12).map(|turn| DVec2::from_angle(-0.5 * f64::from(turn)).rotate(way));
        let danger = |way: &DVec2| mirror.count(around(at + way.normalize() * 20.0, 26), deadly);
        way = turns.min_by_key(|way| danger(way) / 20).unwrap_or(way);
    }

    let (mut aim, mut input) = (way, Input { using: true, retry: true, ..Input::default() });
    let end = at + way.clamp_length_max(if is_over { REACH } else { 20.0 });
    if let Some(hit) = mirror.cast_ray(at.into(), end.into(), level::ground(materials) | deadly)? {
        let material = materials.get(hit.material).ok_or("the ray hit no material")?;
        let (liquid, mass) = &view.me.player.flask;
        if deadly.contains(hit.material) {
            input.scooping = *mass < 1.0 || *liquid == material.name && *mass < FLASK_MASS - 1.0;
            (input.tool, aim) = (Tool::Flask, if input.scooping { way } else { DVec2::NEG_X });
        } else if material.hardness > DIG_POWER {
            input.tool = if material.name == "old_ice" { Tool::Flame } else { Tool::Bomb };
        }
        if input.tool != Tool::Dig {
            way = way.normalize_or_zero() * (hit.distance - 24.0);
        }
    }
    // It gets away from a bomb, and throws no other meanwhile.
    if mirror.count(around(at, 80), level::id(materials, "wick")?) > 0 {
        let rise =
            if mirror.count(around(at, 54), level::id(materials, "wick")?) > 0 { 9.0 } else { 0.0 };
        (input.tool, aim, way) = (Tool::Dig, DVec2::NEG_Y, DVec2::NEG_Y * rise);
    }

    input.aim = (aim.normalize_or_zero() * 40.0).to_array().map(|cells| cells as i16);
    let way = way.clamp_length_max(8.0) / 8.0;
    let up = f64::from(view.me.character.velocity().y) > way.y * 1.5 + 0.1;
    Ok((Controls { walk: (way.x * 1.4) as f32, up, down: way.y > 0.3, dig: true }, input))
}

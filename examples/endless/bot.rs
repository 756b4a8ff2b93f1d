//! A player for scripted runs. It sees what a player sees, and has only a player's controls.

use crate::state::{Input, View};
use crate::tools::{DIG_POWER, REACH, Tool};
use crate::{DVec2, Result, level};
use grainfall::characters::Controls;

/// Flies and digs to a point above the nearest gem, deals with its guard from there, and then drops onto it.
pub fn play(view: &View) -> Result<(Controls, Input)> {
    let Some(gem) = view.nearest_gem() else { return Ok(Default::default()) };
    let (at, materials, mirror) = (view.me.at, view.world.materials(), view.world.mirror());
    let (harmful, ground) = (level::tagged(materials, "harmful"), level::ground(materials));
    let first_toward = |point: DVec2| {
        let end = at + (point - at).clamp_length_max(REACH - 4.0);
        mirror.cast_ray(at.into(), end.into(), ground | harmful)
    };
    let above = |cells: f64| gem.place() - DVec2::Y * cells;
    let is_over =
        (at.x - gem.place().x).abs() < 6.0 && (-46.0..0.0).contains(&(at.y - gem.place().y));
    let (mut goal, mut input) = (above(if is_over { 0.0 } else { 36.0 }), Input::default());
    let mut aim = goal - at;
    (input.using, input.retry) = (true, true);

    if let Some(hit) = first_toward(goal)?.filter(|hit| is_over || hit.distance < 24.0) {
        let material = materials.get(hit.material).ok_or("the ray hit no material")?;
        let (liquid, mass) = &view.me.player.flask;
        let stand_off = DVec2::from(hit.point) - aim.normalize_or_zero() * 24.0;
        if level::liquids(materials).contains(hit.material) {
            input.scooping = *mass < 1.0 || *liquid == material.name && *mass < 290.0;
            (input.tool, goal) = (Tool::Flask, stand_off);
            aim = if input.scooping { aim } else { DVec2::new(-40.0, -10.0) };
        } else if material.hardness > DIG_POWER {
            input.tool = if material.name == "old_ice" { Tool::Flame } else { Tool::Bomb };
            goal = stand_off;
        }
    }
    // It gets away from a bomb, and throws no other meanwhile.
    let near = grainfall::Rect::new(at.x as i32 - 60, at.y as i32 - 60, 120, 140);
    if mirror.count(near, level::id(materials, "wick")?) > 0 {
        (input.tool, aim) = (Tool::Dig, DVec2::NEG_Y * 20.0);
        goal = DVec2::new(at.x, (at.y - 9.0).max(above(66.0).y.min(at.y)));
    }

    input.aim = aim.clamp_length(20.0, 60.0).to_array().map(|cells| cells as i16);
    let way = (goal - at).clamp_length_max(8.0) / 8.0;
    let up = f64::from(view.me.character.velocity().y) > way.y * 1.5 + 0.1;
    Ok((Controls { walk: (way.x * 1.4) as f32, up, down: way.y > 0.3, dig: true }, input))
}

//! Turns the game's lights, and what is left of recent blasts, into the shader's sources.

use super::Light;
use crate::base::limits::MAX_LIGHT_REACH;
use crate::{BlastEvent, CellPos};
use bytemuck::{Pod, Zeroable};
use std::f32::consts::PI;

pub const MOST_SOURCES: usize = 320;
/// The game's share of those, so that neither its lights nor blasts can crowd out the other.
const MOST_LIGHTS: usize = 192;

/// A spread that is wider than any cone, and marks a source as the trace of a blast.
pub const OF_BLAST: f32 = 4.0;

// How many ticks each trace of a blast lasts.
const FIREBALL: f32 = 12.0;
const FLASH: f32 = 24.0;
const SMOKE: f32 = BlastEvent::SMOKE_TICKS as f32;
const SCORCH: f32 = 3600.0;

/// The shader's `Source`.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Source {
    position: [f32; 2],
    direction: [f32; 2],
    color: [f32; 3],
    reach: f32,
    marks: [f32; 3],
    spread: f32,
}

/// Those that are among the `cells` in use, which count from `origin`. Any others do not reach the view.
pub fn sources(
    lights: &[Light],
    blasts: &[BlastEvent],
    tick: u64,
    origin: CellPos,
    [low, high]: [[f64; 2]; 2],
) -> Vec<Source> {
    let place = |point: [f64; 2]| {
        let at = [0, 1].map(|i| point[i] - origin.to_point()[i]);
        (0..2).all(|i| (low[i]..high[i]).contains(&at[i])).then(|| at.map(|v| v as f32))
    };
    let lights = lights.iter().filter_map(|light| Some(of_light(light, place(light.position)?)));
    let mut sources = Vec::from_iter(lights);
    if sources.len() > MOST_LIGHTS {
        let [x, y] = [0, 1].map(|i| low[i].midpoint(high[i]) as f32);
        sources.sort_by_key(|one| (one.position[0] - x).hypot(one.position[1] - y) as u32);
        sources.truncate(MOST_LIGHTS);
    }
    // The newest first, since the oldest are the ones to leave out.
    let traces = blasts.iter().rev().filter_map(|blast| {
        let position = place(blast.center.to_point().map(|v| v + 0.5))?;
        Some(of_blast(position, blast.radius as f32, tick.checked_sub(blast.tick)? as f32))
    });
    sources.extend(traces.flatten().take(MOST_SOURCES - MOST_LIGHTS));
    sources
}

fn of_light(light: &Light, position: [f32; 2]) -> Source {
    // Brighter than 1 at its centre, since the shader eases light toward white.
    let color = light.color.map(|channel| f32::from(channel) / 255.0 * 1.6 * light.intensity);
    let length = light.direction[0].hypot(light.direction[1]);
    let (direction, spread) = match length.is_normal() {
        true => (light.direction.map(|along| along / length), light.angle / 2.0),
        false => ([0.0; 2], PI),
    };
    Source { position, direction, color, reach: light.reach, marks: [0.0; 3], spread }
}

/// What shows of a blast that is `age` ticks old.
fn of_blast(position: [f32; 2], radius: f32, age: f32) -> impl Iterator<Item = Source> {
    let [fireball, flash, smoke, scorch] =
        [FIREBALL, FLASH, SMOKE, SCORCH].map(|life| 1.0 - age / life);
    let trace = |left: f32, reach: f32, color, marks| {
        let (reach, direction) = (reach.min(MAX_LIGHT_REACH), [0.0; 2]);
        (left > 0.0).then_some(Source {
            position,
            direction,
            color,
            reach,
            marks,
            spread: OF_BLAST,
        })
    };
    // In steps, so that a scorch is seldom a reason to draw again.
    let soot = ((scorch * 2.0).min(1.0) * 16.0).ceil() / 16.0;
    let none = [0.0; 3];
    [
        trace(
            fireball,
            (radius + 3.0) * (1.7 - 0.6 * fireball.powi(2)),
            none,
            [0.0, fireball, 0.0],
        ),
        trace(flash, 30.0 + 5.0 * radius, [3.2, 2.3, 1.4].map(|full| full * flash.powi(2)), none),
        trace(smoke, (radius + 3.0) * (2.2 - 1.1 * smoke.powi(4)), none, [smoke.powi(2), 0.0, 0.0]),
        trace(scorch, 1.6 * radius + 5.0, none, [0.0, 0.0, soot]),
    ]
    .into_iter()
    .flatten()
}

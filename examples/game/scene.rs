//! Turns the game's state into sprites.

use crate::art::{self, sprite};
use crate::level::{self, HEIGHT, WIDTH};
use crate::play::{Burst, CELL, GRAVITY, Game, Weapon};
use grainfall::colliders::rapier::rapier2d::prelude::Vector;
use grainfall::desktop::TICK;
use grainfall::endless::Noise;
use grainfall::render::Sprite;
use std::f32::consts::TAU;

const HELP: &str = "A/D: WALK   W: JUMP/SWIM   CLICK: GRENADE   RIGHT CLICK: FIREBOMB   R: RESTART";

/// What is drawn behind the cells, so that water covers it and the dark dims it, and what in front of them.
pub fn sprites(game: &Game) -> [Vec<Sprite>; 2] {
    // The far wall of craters and caves.
    let mut behind = Vec::from_iter((0..WIDTH as i32).map(|x| {
        let top = level::surface(x) as f32 + 4.0;
        let middle = Vector::new(x as f32 + 0.5, (top + HEIGHT as f32) / 2.0);
        Sprite::rect([1.0, HEIGHT as f32 - top], [0x2c, 0x20, 0x28]).at(middle.as_dvec2()).unlit()
    }));
    let mut in_front = Vec::from_iter(game.bombs.iter().map(|&(body, weapon)| {
        let rows = if weapon == Weapon::Grenade { art::GRENADE } else { art::FIREBOMB };
        let angle = game.physics.bodies[body].rotation().angle();
        sprite(rows).turned(angle).at(game.place_of(body).as_dvec2())
    }));
    let bob = Vector::Y * (game.age as f32 / 15.0).sin();
    let star = sprite(art::STAR).unlit();
    in_front.extend(game.stars.iter().map(|&at| star.clone().at((at + bob).as_dvec2())));

    // It faces the aim and rocks as it goes. It is faintly in front too, so that it shows through trees and sand.
    let at @ [x, _] = game.worm.position();
    let rocking = (x as f32 / 2.0).sin() * game.worm.velocity().x / 6.0;
    let worm = sprite(art::WORM).flipped(game.aim.x < x as f32).turned(rocking).at(at).unlit();
    behind.push(worm.clone());
    in_front.push(worm.with_opacity(0.5));
    in_front.extend(arc(game).chain([sprite(art::SIGHT).at(game.aim.as_dvec2()).unlit()]));
    in_front.extend(game.bursts.iter().flat_map(|burst| sparks(burst, game.age - burst.born)));

    let all = level::STARS.len();
    let score = match all - game.stars.len() {
        found if found < all => format!("STARS {found}/{all}   DUG {}", game.dug),
        _ => format!("ALL STARS FOUND!   DUG {}", game.dug),
    };
    for (text, scale, y) in [(&*score, 4.0 / 3.0, 6.0), (HELP, 2.0 / 3.0, 17.0)] {
        let line = Sprite::text(text, [0xff, 0xf4, 0xe0]).scaled(scale);
        in_front.push(line.on_screen([0.0; 2], [6.0, y]));
    }
    [behind, in_front]
}

fn dot(at: Vector, size: f32, color: [u8; 3], opacity: f32) -> Sprite {
    Sprite::rect([size; 2], color).at(at.as_dvec2()).with_opacity(opacity).unlit()
}

/// Dots along a bomb's way, up to the ground.
fn arc(game: &Game) -> impl Iterator<Item = Sprite> {
    let ((start, velocity), cells) = (game.launch(), game.world.mirror());
    let point = move |step: u32| fly(start, velocity, step as f32 * 0.05);
    let clear = move |&step: &u32| {
        let [from, to] = [step - 1, step].map(|step| point(step).as_dvec2().into());
        matches!(cells.cast_ray(from, to, game.solids), Ok(None))
    };
    let steps = (1..14).take_while(clear).skip(1);
    steps.map(move |step| dot(point(step), 1.0, [0xff; 3], 1.0 - step as f32 / 15.0))
}

fn fly(start: Vector, velocity: Vector, seconds: f32) -> Vector {
    start + (velocity + Vector::Y * GRAVITY / CELL * seconds / 2.0) * seconds
}

fn sparks(burst: &Burst, age: u32) -> impl Iterator<Item = Sprite> {
    let (seconds, noise) = (age as f32 * TICK.as_secs_f32(), Noise::new(burst.born.into()));
    (0..24).map(move |i| {
        let [turn, speed, size, _] =
            noise.bits(i, 0, 0).to_le_bytes().map(|byte| f32::from(byte) / 256.0);
        let velocity = Vector::from_angle(turn * TAU) * (20.0 + 110.0 * speed) - Vector::Y * 70.0;
        dot(fly(burst.at, velocity, seconds), 1.0 + size, [0xff, 0xe0, 0x60], 3.0 - 3.0 * seconds)
    })
}

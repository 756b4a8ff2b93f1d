//! Turns the game's state into quads.

use crate::art::{self, Sprite};
use crate::level::{self, HEIGHT, WIDTH};
use crate::play::{Burst, CELL, Effect, GRAVITY, Game, TICK, Weapon};
use crate::quads::Quad;
use grainfall::colliders::rapier::rapier2d::prelude::Vector;
use grainfall::render::Camera;
use std::f32::consts::TAU;

const HELP: &str = "A/D: WALK   W: JUMP/SWIM   CLICK: GRENADE   RIGHT CLICK: FIREBOMB   R: RESTART";

/// What is drawn behind the cells, so that water covers it, and what in front of them.
pub fn quads(game: &Game, camera: &Camera) -> [Vec<Quad>; 2] {
    let (mut behind, mut in_front) = (Vec::new(), Vec::new());
    // The far wall of craters and caves.
    behind.extend((0..WIDTH as i32).map(|x| {
        let top = level::surface(x) as f32 + 4.0;
        let middle = Vector::new(x as f32 + 0.5, (top + HEIGHT as f32) / 2.0);
        Quad::new(middle, [1.0, HEIGHT as f32 - top], 0x2c2028ff)
    }));
    for &(body, weapon) in &game.bombs {
        let rows = if weapon == Weapon::Grenade { art::GRENADE } else { art::FIREBOMB };
        in_front.extend(sprite(
            rows,
            game.place_of(body),
            game.physics.bodies[body].rotation().angle(),
        ));
    }
    let bob = Vector::Y * (game.age as f32 / 15.0).sin();
    in_front.extend(game.stars.iter().flat_map(|&star| sprite(art::STAR, star + bob, 0.0)));

    // Faintly in front too, so that it shows through trees and sand.
    behind.extend(worm(game));
    in_front.extend(worm(game).map(|quad| faded(quad, 0.5)));
    in_front.extend(arc(game).chain(sprite(art::SIGHT, game.aim, 0.0)));
    for burst in &game.bursts {
        match burst.effect {
            Effect::Flash => in_front.extend(flash(burst.at, game.age - burst.born)),
            Effect::Sparks => in_front.extend(sparks(burst, game.age - burst.born)),
        }
    }

    let all = level::STARS.len();
    let score = match all - game.stars.len() {
        found if found < all => format!("STARS {found}/{all}   DUG {}", game.dug),
        _ => format!("ALL STARS FOUND!   DUG {}", game.dug),
    };
    let corner = crate::play::vector(camera.to_world([0.0; 2])) + 6.0;
    in_front.extend(text(&score, corner, 4.0 / 3.0));
    in_front.extend(text(HELP, corner + Vector::Y * 11.0, 2.0 / 3.0));
    [behind, in_front]
}

fn faded(mut quad: Quad, opacity: f32) -> Quad {
    quad.color[3] = (f32::from(quad.color[3]) * opacity) as u8;
    quad
}

/// From 0 to 1, the same for the same arguments.
fn noise(a: u32, b: u32) -> f32 {
    let mixed = (a.wrapping_mul(0x9e37_79b9) ^ b.wrapping_mul(0x85eb_ca6b)).wrapping_add(1);
    ((mixed ^ mixed >> 15).wrapping_mul(0x2c1b_3c6d) >> 16) as f32 / 65_536.0
}

/// One cell of something turned about `at`. It is a little large, to leave no cracks.
fn cell(at: Vector, angle: f32, offset: Vector, color: [u8; 4]) -> Quad {
    let center = (at + Vector::from_angle(angle).rotate(offset + 0.5)).into();
    Quad { center, size: [1.02; 2], angle, color }
}

fn sprite(rows: Sprite, middle: Vector, angle: f32) -> impl Iterator<Item = Quad> {
    let half = Vector::new(rows[0].len() as f32, rows.len() as f32) / 2.0;
    rows.iter().enumerate().flat_map(move |(y, row)| {
        row.chars().enumerate().filter_map(move |(x, character)| {
            let offset = Vector::new(x as f32, y as f32) - half;
            Some(cell(middle, angle, offset, art::color(character)?.to_be_bytes()))
        })
    })
}

/// It faces the aim, and wriggles as it goes.
fn worm(game: &Game) -> impl Iterator<Item = Quad> {
    let at = game.place_of(game.worm.body);
    let facing = (game.aim.x - at.x).signum();
    sprite(art::WORM, Vector::ZERO, 0.0).map(move |quad| {
        let [x, y] = quad.center;
        let sway = (game.worm.travelled * 5.0 + y * 0.5).sin() * 0.6;
        Quad { center: [at.x + x * facing + sway, at.y + y], ..quad }
    })
}

/// Dots along a bomb's way, up to the ground.
fn arc(game: &Game) -> impl Iterator<Item = Quad> {
    let ((start, velocity), cells) = (game.launch(), game.world.mirror());
    let point = move |step: u32| fly(start, velocity, step as f32 * 0.05);
    let clear = move |&step: &u32| {
        matches!(
            cells.cast_ray(
                point(step - 1).as_dvec2().into(),
                point(step).as_dvec2().into(),
                game.solids
            ),
            Ok(None)
        )
    };
    (1..14).take_while(clear).skip(1).map(move |step| {
        faded(Quad::new(point(step), [1.0; 2], 0xffffffff), 1.0 - step as f32 / 15.0)
    })
}

fn fly(start: Vector, velocity: Vector, seconds: f32) -> Vector {
    start + (velocity + Vector::Y * GRAVITY / CELL * seconds / 2.0) * seconds
}

fn sparks(burst: &Burst, age: u32) -> impl Iterator<Item = Quad> {
    let seconds = age as f32 * TICK.as_secs_f32();
    (0..24).map(move |i| {
        let [turn, speed, size] = [1, 2, 3].map(|salt| noise(i, burst.born * 4 + salt));
        let velocity = Vector::from_angle(turn * TAU) * (20.0 + 110.0 * speed) - Vector::Y * 70.0;
        let spark = Quad::new(fly(burst.at, velocity, seconds), [1.0 + size; 2], 0xffe060ff);
        faded(spark, (3.0 - 3.0 * seconds).min(1.0))
    })
}

/// Two discs, drawn in rows.
fn flash(at: Vector, age: u32) -> impl Iterator<Item = Quad> {
    let discs = [(1.0, 0xff9030d0), (0.7, 0xfff4c0ff)].into_iter();
    discs.filter(move |_| age < 12).flat_map(move |(share, color)| {
        let radius = (share * (14.0 + age as f32)) as i32;
        (-radius..=radius).map(move |y| {
            let width = 2.0 * ((radius * radius - y * y) as f32).sqrt().round();
            let row = Quad::new(at.round() + Vector::Y * (y as f32 + 0.5), [width, 1.0], color);
            faded(row, 1.0 - age as f32 / 12.0)
        })
    })
}

fn text(text: &str, corner: Vector, size: f32) -> impl Iterator<Item = Quad> {
    [(size / 2.0, 0x181428c0), (0.0, 0xfff4e0ff)].into_iter().flat_map(move |(shadow, color)| {
        text.chars().enumerate().flat_map(move |(i, character)| {
            (0..15).filter(move |bit| art::glyph(character) >> (14 - bit) & 1 != 0).map(
                move |bit| {
                    let at = Vector::new((i * 4 + bit % 3) as f32, (bit / 3) as f32);
                    Quad::new(corner + (at + 0.5) * size + shadow, [size; 2], color)
                },
            )
        })
    })
}

//! A scripted run, which needs no display.

use crate::Result;
use crate::play::{Game, VIEW};
use grainfall::colliders::rapier::rapier2d::prelude::Vector;
use grainfall::endless::Store;
use grainfall::render::{Photographer, Picture};
use grainfall::{Gpu, Rect};
use std::path::Path;

const TICKS_A_FRAME: u64 = 4;

/// Down, and then round and ever farther out.
fn heading(tick: u64) -> Vector {
    Vector::from(
        [[0.5, 1.0], [1.0, 0.6], [0.3, 1.0], [-1.0, 0.1], [-0.6, -0.5]][tick as usize / 120 % 5],
    )
}

pub fn play(store: impl Store, frames: u64, screenshot: &Path) -> Result {
    let gpu = Gpu::wait_open()?;
    let mut game = Game::open(&gpu, store)?;
    println!("starting at {:?}, tick {}", game.cell(), game.world.tick());
    for _ in 0..frames.saturating_mul(TICKS_A_FRAME) {
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        game.tick(heading(game.world.tick()), &mut encoder)?;
        gpu.queue.submit([encoder.finish()]);
        // In place of the display, which would keep it from running ahead.
        game.world.wait()?;
    }
    game.wait_save()?;
    println!("stopping at {:?}, tick {}", game.cell(), game.world.tick());

    let (at, [width, height]) = (game.cell(), VIEW);
    let view = Rect::new(at.x - width as i32 / 2, at.y - height as i32 / 2, width, height);
    let mut photographer = Photographer::new(&gpu.device, &gpu.queue, &game.world)?;
    let Picture { width, height, rgba, .. } = photographer.wait_picture_of(&game.world, view, 2)?;
    let file = std::fs::File::create(screenshot)
        .map_err(|error| format!("{}: {error}", screenshot.display()))?;
    let mut png = png::Encoder::new(file, width, height);
    png.set_color(png::ColorType::Rgba);
    Ok(png.write_header()?.write_image_data(&rgba)?)
}

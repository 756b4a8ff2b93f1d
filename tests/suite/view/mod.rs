//! The renderer, the shipped scenes and the viewer.

pub mod cell_reader;
mod desktop;
mod image;
mod light;
mod redraw;
mod render;
mod render_bodies;
mod render_content;
mod render_flight;
mod render_heat;
mod scenes;
mod sprites;
mod window;

use crate::harness::Suite;

pub fn register(suite: &mut Suite) {
    cell_reader::register(suite);
    light::register(suite);
    redraw::register(suite);
    render::register(suite);
    render_flight::register(suite);
    render_bodies::register(suite);
    render_content::register(suite);
    render_heat::register(suite);
    scenes::register(suite);
    sprites::register(suite);
    window::register(suite);
}

//! Draws a world into a render pass of yours. No cell of a GPU world goes through the CPU, and a CPU world
//! sends only what changed, once it is [shown](crate::World::show_on) on your device.
//!
//! ```no_run
//! use grainfall::render::{Camera, Options, Renderer};
//! # use grainfall::{World, wgpu};
//! # fn frame(
//! #     world: &mut World, queue: &wgpu::Queue, mut encoder: wgpu::CommandEncoder,
//! #     format: wgpu::TextureFormat, descriptor: &wgpu::RenderPassDescriptor,
//! # ) -> grainfall::Result<()> {
//! let mut renderer = Renderer::new(world, Options::new(format).with_transparent_air())?;
//!
//! // Each frame:
//! let camera = Camera::fit(world.grid().bounds(), [1280, 720]);
//! world.step(&mut encoder, 1)?;
//! renderer.prepare(queue, &mut encoder, world, &camera)?;
//! renderer.draw(&mut encoder.begin_render_pass(descriptor));
//! queue.submit([encoder.finish()]);
//! # Ok(())
//! # }
//! ```
//!
//! [`Photographer`] draws into memory instead, and [`CellReader`] lets your own shaders read cells.
//! All three also work from a [`WorldView`](crate::WorldView), on a thread that does not own the world.

mod camera;
mod canvas;
mod capture;
mod cell_reader;
mod font;
mod frame;
mod inputs;
mod light;
mod light_reader;
mod looks;
mod passes;
mod photographer;
mod pipelines;
mod renderer;
mod sources;
mod sprite;
mod sprite_renderer;

pub use camera::Camera;
pub use cell_reader::CellReader;
pub use light::{Light, Lighting};
pub use photographer::{Photographer, Picture};
pub use renderer::{Options, Renderer};
pub use sprite::Sprite;
pub use sprite_renderer::SpriteRenderer;

//! The files that a run writes. None is touched until the run has ended.

use super::Args;
use super::animation::Animation;
use super::camera::{Camera, Image};
use crate::picture::png;
use anyhow::{Context, Result, bail, ensure};
use grainfall::{Bitmap, Gpu, Snapshot, World};
use std::fs::{self, File};
use std::path::{Path, PathBuf};

/// The longer side, in pixels, up to which small worlds are enlarged when shaded.
const STILL_SIDE: u32 = 1280;
const FILM_SIDE: u32 = 640;

#[derive(Clone, Copy, PartialEq)]
enum Format {
    Text,
    Png,
    Gif,
    Save,
}

/// A file that could be written when it was checked.
pub struct Target {
    path: PathBuf,
    format: Format,
}

impl Target {
    pub fn check(path: &Path) -> Result<Self> {
        let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let format = match extension.as_str() {
            "txt" => Format::Text,
            "png" => Format::Png,
            "gif" => Format::Gif,
            "grain" => Format::Save,
            _ => {
                bail!("{}: an output's name must end in .txt, .png, .gif or .grain", path.display())
            }
        };
        let target = Self { path: path.into(), format };
        target.try_out().with_context(|| target.unwritable())?;
        Ok(target)
    }

    pub fn is_picture(&self) -> bool {
        matches!(self.format, Format::Png | Format::Gif)
    }

    fn unwritable(&self) -> String {
        format!("{}: cannot be written", self.path.display())
    }

    /// Asks the system what writing will ask of it, and leaves everything as it was.
    fn try_out(&self) -> Result<()> {
        let old = self.path.metadata().ok();
        ensure!(old.as_ref().is_none_or(fs::Metadata::is_file), "it is not an ordinary file");
        File::options().append(true).create(true).open(&self.path)?;
        let real = self.path.canonicalize()?;
        if old.is_none() {
            fs::remove_file(&real)?;
        } else if self.format == Format::Save {
            // A save is written beside the old one, and then takes its place.
            tempfile::tempfile_in(real.parent().unwrap_or(&real))?;
        }
        Ok(())
    }
}

pub struct Outputs {
    targets: Vec<Target>,
    camera: Camera,
    still_scale: u32,
    film_scale: u32,
    animation: Option<Animation>,
}

impl Outputs {
    pub fn new(
        targets: Vec<Target>,
        args: &Args,
        world: &World,
        gpu: Option<&Gpu>,
        on_gpu: bool,
    ) -> Result<Self> {
        let shaded = !args.flat && targets.iter().any(Target::is_picture);
        let camera = Camera::new(gpu.filter(|_| shaded), world, on_gpu)?;
        let scale = |format, side| match targets.iter().find(|target| target.format == format) {
            Some(target) => {
                camera.scale(world.grid(), args.scale, side).with_context(|| target.unwritable())
            }
            None => Ok(1),
        };
        let (still_scale, film_scale) =
            (scale(Format::Png, STILL_SIDE)?, scale(Format::Gif, FILM_SIDE)?);
        let filming = targets.iter().any(|target| target.format == Format::Gif);
        let size = [world.grid().width(), world.grid().height()].map(|side| side * film_scale);
        let animation =
            filming.then(|| Animation::new(size, camera.is_flat(), args)).transpose()?;
        Ok(Self { targets, camera, still_scale, film_scale, animation })
    }

    /// Takes a frame if one is due after `done` ticks, and returns the ticks until the next.
    pub fn film(&mut self, world: &mut World, done: u64) -> Result<u64> {
        let Some(animation) = &mut self.animation else { return Ok(u64::MAX) };
        if done == animation.due() {
            animation.add(&self.camera.wait_image(world, self.film_scale)?)?;
        }
        Ok(animation.due() - done)
    }

    /// Writes every file, even if one of them fails.
    pub fn finish(mut self, world: &mut World, end: &Snapshot) -> Result<()> {
        // Saves first: they need nothing more from the device, and hold the most.
        self.targets.sort_by_key(|target| target.format != Format::Save);
        let (mut gif, mut failures) = (Vec::new(), Vec::new());
        for target in &self.targets {
            let mut write = || -> Result<()> {
                let bytes = match target.format {
                    Format::Save => return Ok(grainfall::files::save(end, &target.path)?),
                    Format::Text => text(&end.bitmap).into(),
                    Format::Png => {
                        let Image { width, height, pixels } =
                            self.camera.wait_image(world, self.still_scale)?;
                        png(width, height, pixels.as_flattened())?
                    }
                    Format::Gif => {
                        if let Some(animation) = self.animation.take() {
                            gif = animation
                                .finish(&self.camera.wait_image(world, self.film_scale)?)?;
                        }
                        ensure!(!gif.is_empty(), "its last frame is missing");
                        gif.clone()
                    }
                };
                Ok(fs::write(&target.path, bytes)?)
            };
            match write() {
                Ok(()) => {}
                Err(error) if target.format == Format::Save => failures.push(error.to_string()),
                Err(error) => failures.push(format!("{}: {error:#}", target.unwritable())),
            }
        }
        ensure!(failures.is_empty(), failures.join("\nerror: "));
        Ok(())
    }
}

fn text(bitmap: &Bitmap) -> String {
    let symbols: Vec<_> = bitmap.materials().iter().map(|(_, m)| m.symbol.unwrap_or('?')).collect();
    let (width, height) = (bitmap.grid().width() as i32, bitmap.grid().height() as i32);
    let mut text = String::new();
    for y in 0..height {
        text.extend((0..width).map(|x| symbols[usize::from(bitmap.material((x, y)).index())]));
        text.push('\n');
    }
    text
}

//! The files that a run writes. None is touched until the run has ended.

use super::Args;
use super::camera::{Camera, Image};
use super::film::{Film, Repainted};
use crate::picture::write_png;
use anyhow::{Context, Result, bail, ensure};
use grainfall::{Bitmap, Gpu, Snapshot, World, files};
use std::io::{self, Write};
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
        files::check_writable(path)?;
        Ok(Self { path: path.into(), format })
    }

    /// Refuses a run from `start` whose end this file could not hold.
    pub fn check_run(&self, start: &Snapshot, args: &Args) -> Result<()> {
        if self.format != Format::Save {
            return Ok(());
        }
        files::check_savable(start, &self.path)?;
        let most = i64::MAX as u64 - start.bitmap.tick();
        ensure!(
            args.ticks <= most || args.until_settled,
            "{}: cannot be saved: a save's last tick is {}, so --ticks must be at most {most}",
            self.path.display(),
            i64::MAX
        );
        Ok(())
    }

    pub fn is_picture(&self) -> bool {
        matches!(self.format, Format::Png | Format::Gif)
    }

    fn unwritable(&self) -> String {
        format!("{}: cannot be written", self.path.display())
    }
}

pub struct Outputs {
    targets: Vec<Target>,
    camera: Camera,
    still_scale: u32,
    film: Option<Film>,
    pub repainted: Repainted,
}

impl Outputs {
    pub fn new(
        targets: Vec<Target>,
        args: &Args,
        world: &World,
        gpu: Option<&Gpu>,
    ) -> Result<Self> {
        let shaded = !args.flat && targets.iter().any(Target::is_picture);
        let camera = Camera::new(gpu.filter(|_| shaded));
        let scale = |format, side| match targets.iter().find(|target| target.format == format) {
            Some(target) => {
                camera.scale(world.grid(), args.scale, side).with_context(|| target.unwritable())
            }
            None => Ok(1),
        };
        let (still_scale, film_scale) =
            (scale(Format::Png, STILL_SIDE)?, scale(Format::Gif, FILM_SIDE)?);
        let filming = targets.iter().any(|target| target.format == Format::Gif);
        let film =
            filming.then(|| Film::new(world.grid(), film_scale, &camera, args)).transpose()?;
        Ok(Self { targets, camera, still_scale, film, repainted: Repainted::new(world.grid()) })
    }

    /// Takes a frame if one is due after `done` ticks, and returns the ticks until the next.
    pub fn film(&mut self, world: &mut World, done: u64) -> Result<u64> {
        let Some(film) = &mut self.film else { return Ok(u64::MAX) };
        if done == film.due() {
            film.wait_frame(world, &mut self.camera, &mut self.repainted)?;
        }
        Ok(film.due() - done)
    }

    /// Writes every file, even if one of them fails.
    pub fn finish(&mut self, world: &mut World, end: &Snapshot) -> Result<()> {
        // Saves first: they need nothing more from the device, and hold the most.
        self.targets.sort_by_key(|target| target.format != Format::Save);
        let (mut gif, mut failures) = (Vec::new(), Vec::new());
        for target in &self.targets {
            let path = &target.path;
            let mut write = || -> Result<()> {
                match target.format {
                    Format::Save => files::save(end, path)?,
                    Format::Text => files::replace(path, |out| text(&end.bitmap, out))?,
                    Format::Png => {
                        let image = self.camera.wait_image(world, self.still_scale);
                        let Image { width, height, pixels } =
                            image.with_context(|| target.unwritable())?;
                        write_png(path, width, height, pixels.as_flattened())?;
                    }
                    Format::Gif => {
                        if let Some(film) = self.film.take() {
                            let finished =
                                film.wait_finish(world, &mut self.camera, &mut self.repainted);
                            gif = finished.with_context(|| target.unwritable())?;
                        }
                        ensure!(!gif.is_empty(), "{}: it has no last frame", target.unwritable());
                        files::replace(path, |out| out.write_all(&gif))?;
                    }
                }
                Ok(())
            };
            failures.extend(write().err().map(|error| format!("{error:#}")));
        }
        ensure!(failures.is_empty(), failures.join("\nerror: "));
        Ok(())
    }
}

fn text(bitmap: &Bitmap, out: &mut dyn Write) -> io::Result<()> {
    let symbols: Vec<_> = bitmap.materials().iter().map(|(_, m)| m.symbol.unwrap_or('?')).collect();
    let (width, height) = (bitmap.grid().width() as i32, bitmap.grid().height() as i32);
    (0..height).try_for_each(|y| {
        let row = (0..width).map(|x| symbols[usize::from(bitmap.material((x, y)).index())]);
        writeln!(out, "{}", row.collect::<String>())
    })
}

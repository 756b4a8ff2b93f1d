//! Writes the pictures that the commands take.

use grainfall::files::{self, FileError};
use std::io::{self, Write};
use std::path::Path;

/// Writes row-major sRGB pixels, three bytes each.
pub fn write_png(path: &Path, width: u32, height: u32, rgb: &[u8]) -> Result<(), FileError> {
    files::replace(path, |out| encode_png(out, width, height, rgb))
}

pub fn encode_png(out: impl Write, width: u32, height: u32, rgb: &[u8]) -> io::Result<()> {
    let mut encoder = png::Encoder::new(out, width, height);
    encoder.set_color(png::ColorType::Rgb);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(rgb)?;
    Ok(writer.finish()?)
}

//! A screenshot.

use bevy::math::{UVec2, Vec2};
use std::path::Path;

pub type Rgb = [u8; 3];

pub struct Photo {
    pub width: u32,
    pub rgba: Vec<u8>,
}

pub fn near(a: Rgb, b: Rgb) -> bool {
    (0..3).all(|i| a[i].abs_diff(b[i]) <= 3)
}

impl Photo {
    pub fn at(&self, x: u32, y: u32) -> Rgb {
        let start = 4 * (y * self.width + x) as usize;
        [0, 1, 2].map(|i| self.rgba[start + i])
    }

    pub fn pixels(&self) -> impl Iterator<Item = Rgb> {
        self.rgba.chunks(4).map(|pixel| [pixel[0], pixel[1], pixel[2]])
    }

    /// Whether each point has its colour.
    pub fn shows(&self, points: impl IntoIterator<Item = (Vec2, Rgb)>) -> Result<(), String> {
        points.into_iter().try_for_each(|(point, wanted)| {
            let UVec2 { x, y } = point.as_uvec2();
            let found = self.at(x, y);
            near(found, wanted)
                .then_some(())
                .ok_or(format!("({x}, {y}) is {found:?}, not {wanted:?}"))
        })
    }

    /// Writes it under `target/tmp`, to be looked at.
    pub fn keep(&self, name: &str) {
        let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name).with_extension("png");
        write_png(&path, self.width, &self.rgba);
    }
}

pub fn write_png(path: &Path, width: u32, rgba: &[u8]) {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width, rgba.len() as u32 / 4 / width);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_compression(png::Compression::Fastest);
    encoder.write_header().unwrap().write_image_data(rgba).unwrap();
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    std::fs::write(path, bytes).unwrap();
}

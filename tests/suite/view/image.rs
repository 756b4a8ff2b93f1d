//! Pictures to make assertions about.

use grainfall::{CellPos, Gpu, Rect, wgpu};

pub type Rgb = [u8; 3];

#[derive(Clone, PartialEq)]
pub struct Image {
    pub width: u32,
    pub height: u32,
    pub pixels: Vec<Rgb>,
}

impl Image {
    pub fn from_rgba(width: u32, height: u32, rgba: &[u8]) -> Self {
        Self { width, height, pixels: rgba.chunks(4).map(|p| [p[0], p[1], p[2]]).collect() }
    }

    pub fn from_png(path: &std::path::Path) -> Self {
        let bytes = std::io::Cursor::new(std::fs::read(path).unwrap());
        let mut reader = png::Decoder::new(bytes).read_info().unwrap();
        let mut data = vec![0; reader.output_buffer_size().unwrap()];
        let info = reader.next_frame(&mut data).unwrap();
        let pixels = data.chunks(info.color_type.samples()).map(|p| [p[0], p[1], p[2]]).collect();
        Self { width: info.width, height: info.height, pixels }
    }

    pub fn at(&self, at: impl Into<CellPos>) -> Rgb {
        let CellPos { x, y } = at.into();
        self.pixels[y as usize * self.width as usize + x as usize]
    }

    pub fn bounds(&self) -> Rect {
        Rect::new(0, 0, self.width, self.height)
    }

    /// The mean of all channels in an area, from 0 to 255.
    pub fn brightness(&self, area: Rect) -> f64 {
        let sum: f64 = area.cells().flat_map(|at| self.at(at)).map(f64::from).sum();
        sum / f64::from(3 * area.width * area.height)
    }

    /// The smallest rectangle around the pixels of `area` that pass a test.
    pub fn extent(&self, area: Rect, test: impl Fn(Rgb) -> bool) -> Option<Rect> {
        let found: Vec<CellPos> = area.cells().filter(|&at| test(self.at(at))).collect();
        let xs = || found.iter().map(|at| at.x);
        let (left, right, top, bottom) = (xs().min()?, xs().max()?, found[0].y, found.last()?.y);
        Some(Rect::new(left, top, right.abs_diff(left) + 1, bottom.abs_diff(top) + 1))
    }

    /// The greatest difference in any channel of any pixel.
    pub fn distance(&self, other: &Self) -> u8 {
        assert_eq!(self.bounds(), other.bounds());
        let pairs = self.pixels.as_flattened().iter().zip(other.pixels.as_flattened());
        pairs.map(|(a, b)| a.abs_diff(*b)).max().unwrap()
    }
}

pub fn is_red([red, green, blue]: Rgb) -> bool {
    red > 90 && green < red / 3 && blue < red / 3
}

/// Submits `encoder`, and returns the `size` bytes that `copy` has it put in a buffer.
pub fn wait_bytes(
    gpu: &Gpu,
    mut encoder: wgpu::CommandEncoder,
    size: u64,
    copy: impl FnOnce(&mut wgpu::CommandEncoder, &wgpu::Buffer),
) -> Vec<u8> {
    let usage = wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST;
    let descriptor = wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false };
    let buffer = gpu.device.create_buffer(&descriptor);
    copy(&mut encoder, &buffer);
    gpu.queue.submit([encoder.finish()]);
    let (sender, mapped) = std::sync::mpsc::channel();
    buffer.map_async(wgpu::MapMode::Read, .., move |outcome| sender.send(outcome).unwrap());
    gpu.device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
    mapped.recv().unwrap().unwrap();
    buffer.get_mapped_range(..).unwrap().to_vec()
}

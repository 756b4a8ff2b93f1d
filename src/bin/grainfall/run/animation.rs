//! A run as a GIF, in which each frame holds only what changed.

use super::Args;
use super::camera::{Color, Image};
use super::palette::{Palette, distance};
use anyhow::Result;

/// The frames in a run of known length, unless `--every` says otherwise.
const FRAMES: u64 = 150;
/// How far, as a squared distance, a shaded pixel may be from its true colour. Exact pixels cost
/// several times the bytes.
const TOLERANCE: u32 = 36;
/// Hundredths of a second for which the end is held.
const HOLD: u16 = 100;

pub struct Animation {
    encoder: gif::Encoder<Vec<u8>>,
    tolerance: u32,
    /// The last frame's true colours, and those that a player shows for it. Empty at first.
    last: Vec<Color>,
    shown: Vec<Color>,
    /// Ticks between frames.
    every: u64,
    /// Whether the run may end at any time, so that frames start out close and then spread.
    open_ended: bool,
    due: u64,
}

impl Animation {
    /// `size` is within the limits of a world, and so of a GIF.
    pub fn new([width, height]: [u32; 2], exact: bool, args: &Args) -> Result<Self> {
        let mut encoder = gif::Encoder::new(Vec::new(), width as u16, height as u16, &[])?;
        encoder.set_repeat(gif::Repeat::Infinite)?;
        Ok(Self {
            encoder,
            tolerance: if exact { 0 } else { TOLERANCE },
            last: Vec::new(),
            shown: Vec::new(),
            every: args.every.unwrap_or(args.ticks.div_ceil(FRAMES)).max(1),
            open_ended: args.until_settled && args.every.is_none(),
            due: 0,
        })
    }

    /// The tick of the next frame, counted from the start of the run.
    pub fn due(&self) -> u64 {
        self.due
    }

    /// Adds the frame that is due.
    pub fn add(&mut self, image: &Image) -> Result<()> {
        let most = if self.open_ended { (self.due / 40).max(2) } else { u64::MAX };
        let ticks = self.every.min(most);
        self.due = self.due.saturating_add(ticks);
        // 60 ticks a second where that can be had: players slow down delays under 2, and delays
        // over 5 look jerky.
        self.write(image, (ticks.min(3) * 5 / 3).max(2) as u16)
    }

    /// Adds the last frame, and returns the file.
    pub fn finish(mut self, image: &Image) -> Result<Vec<u8>> {
        self.write(image, HOLD)?;
        Ok(self.encoder.into_inner()?)
    }

    fn write(&mut self, image: &Image, delay: u16) -> Result<()> {
        let (pixels, width, first) = (&image.pixels, image.width as usize, self.last.is_empty());
        let stale = |i: usize| {
            first
                || (pixels[i] != self.last[i]
                    && distance(pixels[i], self.shown[i]) > self.tolerance)
        };
        let changed: Vec<bool> = (0..pixels.len()).map(stale).collect();
        let places = || (0..pixels.len()).filter(|&i| changed[i]);
        // What is written is held closer than what may stay, or a smooth sky fills with specks. Most
        // of the first frame stays to the end, so it is as close as a palette allows.
        let close = if first { 0 } else { self.tolerance / 3 };
        // One index is kept for transparency, unless exact colours need all 256.
        let most = if self.tolerance == 0 { 256 } else { 255 };
        let mut palette = Palette::new(places().map(|i| pixels[i]), most, close);
        let span = |of: &dyn Fn(usize) -> usize| {
            places().map(of).min().unwrap_or(0)..places().map(of).max().unwrap_or(0) + 1
        };
        let (columns, rows) = (span(&|i| i % width), span(&|i| i / width));
        let transparent = u8::try_from(palette.colors.len()).ok();

        self.shown.resize(pixels.len(), Color::default());
        let mut indices = Vec::with_capacity(columns.len() * rows.len());
        for i in rows.clone().flat_map(|y| columns.clone().map(move |x| y * width + x)) {
            // Repeating the last index packs best, wherever that does no harm.
            let slack = if changed[i] { close } else { distance(pixels[i], self.shown[i]) };
            let repeat = indices.last().copied().filter(|&index| {
                let color = palette.colors.get(usize::from(index));
                color.is_some_and(|&color| distance(color, pixels[i]) <= slack)
            });
            let index = repeat.or(transparent.filter(|_| !changed[i]));
            let index = index.unwrap_or_else(|| palette.index(pixels[i]));
            if let Some(&color) = palette.colors.get(usize::from(index)) {
                self.shown[i] = color;
            }
            indices.push(index);
        }
        self.last.clone_from(pixels);

        palette.colors.extend(transparent.map(|_| Color::default()));
        Ok(self.encoder.write_frame(&gif::Frame {
            delay,
            transparent,
            left: columns.start as u16,
            top: rows.start as u16,
            width: columns.len() as u16,
            height: rows.len() as u16,
            palette: Some(palette.colors.into_flattened()),
            buffer: indices.into(),
            ..Default::default()
        })?)
    }
}

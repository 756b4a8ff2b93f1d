//! A run as a GIF, in which each frame holds only what changed.

use super::Args;
use super::camera::{Color, Image};
use super::palette::{Palette, distance};
use anyhow::Result;
use std::ops::Range;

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

    /// Adds the frame that is due, which differs from the last only in some `runs` of pixels along rows.
    pub fn add(&mut self, image: &Image, runs: &[Range<usize>]) -> Result<()> {
        let most = if self.open_ended { (self.due / 40).max(2) } else { u64::MAX };
        let ticks = self.every.min(most);
        self.due = self.due.saturating_add(ticks);
        // 60 ticks a second where that can be had: players slow down delays under 2, and delays
        // over 5 look jerky.
        self.write(image, runs, (ticks.min(3) * 5 / 3).max(2) as u16)
    }

    /// Adds the last frame, and returns the file.
    pub fn finish(mut self, image: &Image, runs: &[Range<usize>]) -> Result<Vec<u8>> {
        self.write(image, runs, HOLD)?;
        Ok(self.encoder.into_inner()?)
    }

    fn is_stale(&self, at: usize, color: Color) -> bool {
        color != self.last[at] && distance(color, self.shown[at]) > self.tolerance
    }

    fn write(&mut self, image: &Image, runs: &[Range<usize>], delay: u16) -> Result<()> {
        let (pixels, width, first) = (&image.pixels, image.width as usize, self.last.is_empty());
        let changed = Vec::from_iter(
            runs.iter().cloned().flatten().filter(|&i| first || self.is_stale(i, pixels[i])),
        );
        // What is written is held closer than what may stay, or a smooth sky fills with specks. Most
        // of the first frame stays to the end, so it is as close as a palette allows.
        let close = if first { 0 } else { self.tolerance / 3 };
        // One index is kept for transparency, unless exact colours need all 256.
        let most = if self.tolerance == 0 { 256 } else { 255 };
        let mut palette = Palette::new(changed.iter().map(|&i| pixels[i]), most, close);
        let span = |of: &dyn Fn(usize) -> usize| {
            let bounds = changed.iter().map(|&i| (of(i), of(i)));
            let (low, high) =
                bounds.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or_default();
            low..high + 1
        };
        let (columns, rows) = (span(&|i| i % width), span(&|i| i / width));
        let transparent = u8::try_from(palette.colors.len()).ok();
        // With no index to spare for that, what has not changed is written too.
        let boxed = Vec::from_iter(
            rows.clone().map(|y| y * width + columns.start..y * width + columns.end),
        );
        let written = if transparent.is_some() { runs } else { &boxed };

        self.last.resize(pixels.len(), Color::default());
        self.shown.resize(pixels.len(), Color::default());
        let mut indices = vec![transparent.unwrap_or(0); columns.len() * rows.len()];
        for run in written.iter().filter(|run| rows.contains(&(run.start / width))) {
            let row = run.start / width - rows.start;
            let mut last_index = None;
            for i in run.start.max(boxed[row].start)..run.end.min(boxed[row].end) {
                let changed = first || self.is_stale(i, pixels[i]);
                // Repeating the last index packs best, wherever that does no harm.
                let slack = if changed { close } else { distance(pixels[i], self.shown[i]) };
                let repeat = last_index.filter(|&index| {
                    let color = palette.colors.get(usize::from(index));
                    color.is_some_and(|&color| distance(color, pixels[i]) <= slack)
                });
                let index = repeat.or(transparent.filter(|_| !changed));
                let index = *last_index.insert(index.unwrap_or_else(|| palette.index(pixels[i])));
                if let Some(&color) = palette.colors.get(usize::from(index)) {
                    self.shown[i] = color;
                }
                indices[row * columns.len() + i - boxed[row].start] = index;
            }
        }
        runs.iter().for_each(|run| self.last[run.clone()].copy_from_slice(&pixels[run.clone()]));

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

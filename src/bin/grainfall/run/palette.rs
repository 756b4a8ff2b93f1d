//! As few colours as will do for a frame. The gif crate's own quantiser always spends 256, which
//! packs badly, and treats transparency as a colour.

use super::camera::Color;
use std::collections::{BTreeMap, HashMap};

pub struct Palette {
    pub colors: Vec<Color>,
    indices: HashMap<Color, u8>,
}

/// Squared.
pub fn distance(a: Color, b: Color) -> u32 {
    a.into_iter().zip(b).map(|(a, b)| u32::from(a.abs_diff(b)).pow(2)).sum()
}

impl Palette {
    /// Splits the worst group of colours until all are within `tolerance` of their group's mean,
    /// or there are `most` groups, 256 at the outside.
    pub fn new(pixels: impl Iterator<Item = Color>, most: usize, tolerance: u32) -> Self {
        let mut counts = BTreeMap::new();
        // Most pixels are like the last, and need no search.
        let mut pixels = pixels.peekable();
        while let Some(color) = pixels.next() {
            let more = std::iter::from_fn(|| pixels.next_if_eq(&color)).count() as u64;
            *counts.entry(color).or_default() += 1 + more;
        }
        let mut groups = Vec::from_iter(Group::new(counts.into_iter().collect()));
        while groups.len() < most {
            let loose = (0..groups.len()).filter(|&i| groups[i].furthest > tolerance);
            let Some(worst) = loose.max_by_key(|&i| groups[i].error) else { break };
            let halves = groups.swap_remove(worst).split();
            groups.extend(halves.into_iter().flatten());
        }
        let members = groups
            .iter()
            .zip(0..=u8::MAX)
            .flat_map(|(group, index)| group.members.iter().map(move |&(color, _)| (color, index)));
        Self { colors: groups.iter().map(|group| group.mean).collect(), indices: members.collect() }
    }

    /// The index for one of the colours that it was made from.
    pub fn index(&self, color: Color) -> u8 {
        self.indices[&color]
    }
}

struct Group {
    /// Different colours, each with its number of pixels.
    members: Vec<(Color, u64)>,
    mean: Color,
    furthest: u32,
    /// The sum of every pixel's distance from the mean.
    error: u64,
}

impl Group {
    fn new(members: Vec<(Color, u64)>) -> Option<Self> {
        let pixels = members.iter().map(|&(_, count)| count).reduce(|a, b| a + b)?;
        let mean = std::array::from_fn(|channel| {
            let sum: u64 = members.iter().map(|(color, n)| u64::from(color[channel]) * n).sum();
            ((sum + pixels / 2) / pixels) as u8
        });
        let furthest = members.iter().map(|&(color, _)| distance(color, mean)).max()?;
        let error = members.iter().map(|&(color, n)| u64::from(distance(color, mean)) * n).sum();
        Some(Self { members, mean, furthest, error })
    }

    /// Cuts across the middle of the widest channel, which leaves colours on both sides.
    fn split(self) -> [Option<Self>; 2] {
        let range = |channel: usize| {
            let values = || self.members.iter().map(|(color, _)| color[channel]);
            (channel, values().min().unwrap_or(0), values().max().unwrap_or(0))
        };
        let wider =
            |a: (usize, u8, u8), b: (usize, u8, u8)| if b.2 - b.1 > a.2 - a.1 { b } else { a };
        let (channel, low, high) = wider(wider(range(0), range(1)), range(2));
        let (lower, upper) =
            self.members.iter().partition(|(color, _)| color[channel] <= low.midpoint(high));
        [lower, upper].map(Self::new)
    }
}

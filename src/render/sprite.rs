//! Small pictures made of coloured cells, and where they go on the screen.

use super::{Camera, font};

const TEXT_SHADOW: [u8; 3] = [16, 12, 24];

/// A rectangle of one colour, in cells from its sprite's top left.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Patch {
    pub corner: [f32; 2],
    pub size: [f32; 2],
    pub color: [u8; 3],
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Place {
    World([f64; 2]),
    Screen { anchor: [f32; 2], offset: [f32; 2] },
}

/// Pixel art, a line of text or a plain rectangle, for a [`SpriteRenderer`](super::SpriteRenderer). Sizes are in cells,
/// and colours in sRGB. It starts with its centre at the world's point (0, 0).
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Sprite {
    pub(super) patches: Vec<Patch>,
    size: [f32; 2],
    place: Place,
    scale: f32,
    angle: f32,
    flipped: bool,
    pub(super) opacity: f32,
    pub(super) lit: bool,
}

impl Sprite {
    fn new(size: [f32; 2], patches: Vec<Patch>) -> Self {
        let place = Place::World([0.0; 2]);
        Self {
            patches,
            size,
            place,
            scale: 1.0,
            angle: 0.0,
            flipped: false,
            opacity: 1.0,
            lit: true,
        }
    }

    /// A rectangle of one colour.
    pub fn rect(size: [f32; 2], color: [u8; 3]) -> Self {
        Self::new(size, vec![Patch { corner: [0.0; 2], size, color }])
    }

    /// Pixel art, with a character for each cell and white space between the rows. A character that is not in
    /// `palette` is clear.
    pub fn art(rows: &str, palette: &[(char, [u8; 3])]) -> Self {
        let (mut size, mut patches) = ([0.0f32; 2], Vec::new());
        for (y, row) in rows.split_whitespace().enumerate() {
            for (x, symbol) in row.chars().enumerate() {
                let corner = [x as f32, y as f32];
                size = [0, 1].map(|k| size[k].max(corner[k] + 1.0));
                let found = palette.iter().find(|entry| entry.0 == symbol);
                patches.extend(found.map(|&(_, color)| Patch { corner, size: [1.0; 2], color }));
            }
        }
        Self::new(size, patches)
    }

    /// A line of capitals five cells tall, with a dark shadow. The font has `A` to `Z`, the digits and `.,:!?'/-+_%()`.
    pub fn text(text: &str, color: [u8; 3]) -> Self {
        let pitch = (font::SIZE[0] + 1) as f32;
        let mut patches = Vec::new();
        for (shift, color) in [(0.5, TEXT_SHADOW), (0.0, color)] {
            for (place, character) in text.chars().enumerate() {
                patches.extend(font::cells(character).map(|[x, y]| {
                    let corner = [place as f32 * pitch + x as f32 + shift, y as f32 + shift];
                    Patch { corner, size: [1.0; 2], color }
                }));
            }
        }
        Self::new([text.chars().count() as f32 * pitch - 1.0, font::SIZE[1] as f32], patches)
    }

    /// Puts its centre at a point of the world.
    pub fn at(self, point: impl Into<[f64; 2]>) -> Self {
        Self { place: Place::World(point.into()), ..self }
    }

    /// Fixes it to the viewport, unlit. An `anchor` of `[0.0, 0.0]` lines it up with the top left corner, `[0.5, 0.5]`
    /// centres it and `[1.0, 1.0]` lines it up with the bottom right. `offset` then moves it by some cells.
    pub fn on_screen(self, anchor: [f32; 2], offset: [f32; 2]) -> Self {
        Self { place: Place::Screen { anchor, offset }, ..self.unlit() }
    }

    /// Makes each of its cells this many of the world's.
    pub fn scaled(self, scale: f32) -> Self {
        Self { scale, ..self }
    }

    /// Turns it clockwise about its centre, by an angle in radians.
    pub fn turned(self, angle: f32) -> Self {
        Self { angle, ..self }
    }

    /// Whether left and right change places, before any turn.
    pub fn flipped(self, flipped: bool) -> Self {
        Self { flipped, ..self }
    }

    /// From 0, for clear, to 1.
    pub fn with_opacity(self, opacity: f32) -> Self {
        Self { opacity, ..self }
    }

    /// Shows its own colours, whatever the light around it.
    pub fn unlit(self) -> Self {
        Self { lit: false, ..self }
    }

    /// In pixels: its top left corner, and the step to the next cell across and to the next one down.
    pub(super) fn on_viewport(&self, camera: &Camera) -> [[f32; 2]; 3] {
        let cell = camera.pixels_per_cell * self.scale;
        let center = match self.place {
            Place::World(point) => camera.to_screen(point),
            Place::Screen { anchor, offset } => [0, 1].map(|k| {
                let size = self.size[k] * cell;
                let free = camera.viewport[k] as f32 - size;
                // A whole pixel keeps the strokes of letters even.
                (anchor[k] * free + offset[k] * camera.pixels_per_cell).round() + size / 2.0
            }),
        };
        let (sin, cos) = self.angle.sin_cos();
        let across = [cos, sin].map(|along| along * if self.flipped { -cell } else { cell });
        let down = [-sin * cell, cos * cell];
        let corner =
            [0, 1].map(|k| center[k] - (across[k] * self.size[0] + down[k] * self.size[1]) / 2.0);
        [corner, across, down]
    }
}

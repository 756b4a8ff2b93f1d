//! A cell's own colour, packed into a word.

/// A cell's own colour: red, green and blue from the lowest byte, and then 255. Air, and a cell that has
/// none, has 0. It lies apart from the sidecar, so that no rule can tell whether a cell has one.
pub type Color = u32;

pub fn color_word(color: Option<[u8; 3]>) -> Color {
    color.map_or(0, |[red, green, blue]| u32::from_le_bytes([red, green, blue, u8::MAX]))
}

pub fn color_of(word: Color) -> Option<[u8; 3]> {
    let [color @ .., given] = word.to_le_bytes();
    (given != 0).then_some(color)
}

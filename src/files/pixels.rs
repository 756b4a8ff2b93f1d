//! The pixels of a PNG picture, of any depth and colour type.

use super::FileError;
use std::path::Path;

/// A colour in sRGB, or none where the picture is less than half opaque.
pub type Pixel = Option<[u8; 3]>;

/// The first column and row of each pass over the pixels, and its steps across and down.
const PROGRESSIVE: [[u32; 4]; 1] = [[0, 0, 1, 1]];
const INTERLACED: [[u32; 4]; 7] = [
    [0, 0, 8, 8],
    [4, 0, 8, 8],
    [0, 4, 4, 8],
    [2, 0, 4, 4],
    [0, 2, 2, 4],
    [1, 0, 2, 2],
    [0, 1, 1, 2],
];

/// Returns the size, and what `convert` makes of each pixel and its place, in row-major order. It may
/// meet them in another order. `admit` can refuse a size before anything is allocated.
///
/// It works a row at a time, so that memory follows the pixels that are there, not those claimed.
pub fn decode<T: Clone + Default>(
    bytes: &[u8],
    name: &Path,
    admit: impl FnOnce([u32; 2]) -> Result<(), String>,
    mut convert: impl FnMut(Pixel, [u32; 2]) -> T,
) -> Result<([u32; 2], Vec<T>), FileError> {
    let damaged = |why: &dyn std::fmt::Display| {
        FileError::new(name, format!("it is not a PNG picture, or is damaged or cut short ({why})"))
    };
    let mut decoder = png::Decoder::new(std::io::Cursor::new(bytes));
    decoder.set_transformations(png::Transformations::normalize_to_color8());
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);
    let (width, height) = decoder.read_header_info().map_err(|error| damaged(&error))?.size();
    admit([width, height]).map_err(|problem| FileError::new(name, problem))?;
    let mut reader = decoder.read_info().map_err(|error| damaged(&error))?;
    let samples = reader.output_color_type().0.samples();
    let passes: &[_] = if reader.info().interlaced { &INTERLACED } else { &PROGRESSIVE };

    let mut all = vec![T::default(); width as usize * height as usize];
    for &[left, top, across, down] in passes.iter().filter(|pass| pass[0] < width) {
        for y in (top..height).step_by(down as usize) {
            let row = reader.next_row().map_err(|error| damaged(&error))?;
            let row = row.ok_or_else(|| damaged(&"rows are missing"))?;
            let columns = (left..width).step_by(across as usize);
            for (x, samples) in columns.zip(row.data().chunks_exact(samples)) {
                all[y as usize * width as usize + x as usize] = convert(pixel(samples), [x, y]);
            }
        }
    }
    reader.finish().map_err(|error| damaged(&error))?;
    Ok(([width, height], all))
}

fn pixel(samples: &[u8]) -> Pixel {
    let [color @ .., alpha] = match *samples {
        [grey] => [grey, grey, grey, u8::MAX],
        [grey, alpha] => [grey, grey, grey, alpha],
        [red, green, blue] => [red, green, blue, u8::MAX],
        _ => std::array::from_fn(|i| samples[i]),
    };
    (alpha >= 128).then_some(color)
}

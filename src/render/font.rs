//! Letters three cells wide and five tall.

pub const SIZE: [u32; 2] = [3, 5];

/// An octal digit for each row, from the top. What the font lacks is a question mark.
fn glyph(character: char) -> u16 {
    const DIGITS: [u16; 10] =
        [0o75557, 0o26227, 0o71747, 0o71317, 0o55711, 0o74717, 0o74757, 0o71122, 0o75757, 0o75717];
    const LETTERS: [u16; 26] = [
        0o25755, 0o65656, 0o34443, 0o65556, 0o74647, 0o74644, 0o34553, 0o55755, 0o72227, 0o11152,
        0o55655, 0o44447, 0o57755, 0o65555, 0o25552, 0o65644, 0o25563, 0o65655, 0o34216, 0o72222,
        0o55557, 0o55552, 0o55775, 0o55255, 0o55222, 0o71247,
    ];
    match character.to_ascii_uppercase() {
        digit @ '0'..='9' => DIGITS[digit as usize - '0' as usize],
        letter @ 'A'..='Z' => LETTERS[letter as usize - 'A' as usize],
        ' ' => 0,
        '.' => 0o00002,
        ',' => 0o00024,
        ':' => 0o02020,
        '!' => 0o22202,
        '\'' => 0o22000,
        '/' => 0o11244,
        '-' => 0o00700,
        '+' => 0o02720,
        '_' => 0o00007,
        '%' => 0o51245,
        '(' => 0o12221,
        ')' => 0o42224,
        _ => 0o61202,
    }
}

/// The column and row of each cell that a character fills.
pub fn cells(character: char) -> impl Iterator<Item = [u32; 2]> {
    let bits = glyph(character);
    (0..15).filter(move |bit| bits >> (14 - bit) & 1 != 0).map(|bit| [bit % 3, bit / 3])
}

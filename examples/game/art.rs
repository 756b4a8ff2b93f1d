//! Sprites and letters, a character to a cell.

pub type Sprite = &'static [&'static str];

#[rustfmt::skip]
pub const WORM: Sprite = &[
    "....kkkkk..",
    "...kGGgggk.",
    "..kgggggggk",
    "..kppwkpwk.",
    "..kppwkpwk.",
    "..kPpppppk.",
    "..kPppkkpk.",
    "...kPpppk..",
    "...kPpppk..",
    ".k.kPPPPk..",
    "kpkPppppk..",
    "kPpppppk...",
    ".kkkkkk....",
];

pub const GRENADE: Sprite = &["..ww.", ".kkk.", "kGggk", "kgggk", ".kkk."];
pub const FIREBOMB: Sprite = &["..s..", ".kwk.", "ksrrk", "krrrk", ".kkk."];
pub const SIGHT: Sprite = &["..w..", ".....", "w.r.w", ".....", "..w.."];

#[rustfmt::skip]
pub const STAR: Sprite = &[
    "...s...",
    "..sws..",
    "ssswsss",
    ".sssss.",
    "..sss..",
    ".ss.ss.",
    ".y...y.",
];

/// A sprite's character as 0xRRGGBBAA.
pub fn color(character: char) -> Option<u32> {
    Some(match character {
        'k' => 0x2a1c24ff,
        'w' => 0xffffffff,
        'p' => 0xffb0a4ff,
        'P' => 0xe07c80ff,
        'g' => 0x4c7838ff,
        'G' => 0x88b858ff,
        'y' => 0xe8b060ff,
        'r' => 0xe84828ff,
        's' => 0xffe060ff,
        _ => return None,
    })
}

/// A letter three cells wide and five tall, as an octal digit for each row from the top.
pub fn glyph(character: char) -> u16 {
    const DIGITS: [u16; 10] =
        [0o75557, 0o26227, 0o71747, 0o71317, 0o55711, 0o74717, 0o74757, 0o71122, 0o75757, 0o75717];
    const LETTERS: [u16; 26] = [
        0o25755, 0o65656, 0o34443, 0o65556, 0o74647, 0o74644, 0o34553, 0o55755, 0o72227, 0o11152,
        0o55655, 0o44447, 0o57755, 0o65555, 0o25552, 0o65644, 0o25563, 0o65655, 0o34216, 0o72222,
        0o55557, 0o55552, 0o55775, 0o55255, 0o55222, 0o71247,
    ];
    match character {
        '0'..='9' => DIGITS[character as usize - '0' as usize],
        'A'..='Z' => LETTERS[character as usize - 'A' as usize],
        '/' => 0o11244,
        ':' => 0o02020,
        '!' => 0o22202,
        _ => 0,
    }
}

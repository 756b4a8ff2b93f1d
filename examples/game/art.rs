//! Sprites, a character to a cell.

use grainfall::render::Sprite;

#[rustfmt::skip]
pub const WORM: &[&str] = &[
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

pub const GRENADE: &[&str] = &["..ww.", ".kkk.", "kGggk", "kgggk", ".kkk."];
pub const FIREBOMB: &[&str] = &["..s..", ".kwk.", "ksrrk", "krrrk", ".kkk."];
pub const SIGHT: &[&str] = &["..w..", ".....", "w.r.w", ".....", "..w.."];

#[rustfmt::skip]
pub const STAR: &[&str] = &[
    "...s...",
    "..sws..",
    "ssswsss",
    ".sssss.",
    "..sss..",
    ".ss.ss.",
    ".y...y.",
];

pub fn sprite(rows: &[&str]) -> Sprite {
    let palette = [
        ('k', [0x2a, 0x1c, 0x24]),
        ('w', [0xff, 0xff, 0xff]),
        ('p', [0xff, 0xb0, 0xa4]),
        ('P', [0xe0, 0x7c, 0x80]),
        ('g', [0x4c, 0x78, 0x38]),
        ('G', [0x88, 0xb8, 0x58]),
        ('y', [0xe8, 0xb0, 0x60]),
        ('r', [0xe8, 0x48, 0x28]),
        ('s', [0xff, 0xe0, 0x60]),
    ];
    Sprite::art(&rows.join(" "), &palette)
}

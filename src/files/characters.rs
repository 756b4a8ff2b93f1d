//! Characters that cannot be seen, or that pass for others.

use unicode_width::UnicodeWidthChar;

/// Whether it leaves no mark of its own: a space, a control, a joiner, a lone accent or a filler.
pub fn is_invisible(c: char) -> bool {
    // These take up room, and are not spaces: a Hangul filler, and the Braille cell with no dots.
    const BLANKS: [char; 2] = ['\u{115f}', '\u{2800}'];
    c.is_whitespace() || c.width().unwrap_or(0) == 0 || BLANKS.contains(&c)
}

/// Whether it is drawn on the character before it, as an accent is.
pub fn is_mark(c: char) -> bool {
    // The standard library escapes these only at the start of a string.
    c.escape_debug().len() > 1 && !c.is_ascii() && format!("a{c}").escape_debug().count() == 2
}

/// Whether it is something other than what a plain keyboard types, however alike they look.
#[cfg(feature = "scene")]
pub fn is_unusual(c: char) -> bool {
    !c.is_ascii_graphic() && !matches!(c, ' ' | '\t' | '\r' | '\n')
}

/// The quotes that word processors put in place of straight ones.
#[cfg(feature = "scene")]
pub fn is_curly_quote(c: char) -> bool {
    matches!(c, '\u{2018}'..='\u{201f}' | '«' | '»')
}

/// Names a character so that it cannot be taken for another.
#[cfg(feature = "scene")]
pub fn describe(c: char) -> String {
    let what = match c {
        ' ' => "a space",
        '\t' => "a tab",
        '\u{a0}' | '\u{2007}' | '\u{202f}' => "a no-break space",
        '\u{200b}' => "a zero-width space",
        '\u{feff}' => "a byte order mark",
        '\u{2010}'..='\u{2015}' | '\u{2212}' => "a typographic dash",
        _ if c.is_ascii_graphic() => return format!("\"{c}\""),
        _ if is_curly_quote(c) => "a curly quote",
        _ if c.is_control() => "a control character",
        _ if c.is_whitespace() => "an unusual space",
        _ if is_invisible(c) => "an invisible character",
        _ => &format!("\"{c}\""),
    };
    format!("{what} (U+{:04X})", u32::from(c))
}

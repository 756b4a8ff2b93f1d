//! Guesses what a mistyped name was meant to be.

use crate::base::error::brief;
use crate::files::characters::{describe, is_invisible, is_unusual};

/// The characters of a name that are compared. Comparing long ones whole would take too long.
const LONGEST: usize = 64;

/// The likely name among `known`, or else a list of them.
pub fn hint(typed: &str, known: &[&str]) -> String {
    const LISTED: usize = 24;
    if let Some(name) = nearest(typed, known) {
        return question(typed, name);
    }
    let listed: Vec<_> = known.iter().take(LISTED).map(|name| brief(name)).collect();
    let more = if known.len() > LISTED { ", …" } else { "" };
    format!("expected one of {}{more}{}", listed.join(", "), oddity(typed, ""))
}

/// The name that a slip or two would turn into `typed`.
pub fn nearest<'a>(typed: &str, known: &[&'a str]) -> Option<&'a str> {
    let typed = plain(typed);
    let scored = known.iter().map(|&name| (strsim::osa_distance(&typed, &plain(name)), name));
    let (distance, name) = scored.min_by_key(|&(distance, _)| distance)?;
    (distance <= typed.chars().count().div_ceil(4)).then_some(name)
}

/// Whether a reader would take `typed` for the ASCII `name`: they differ only in letter case, in
/// what cannot be seen, or in letters from another alphabet.
pub fn passes_for(typed: &str, name: &str) -> bool {
    let typed = plain(typed);
    let alike = |(a, b): (char, char)| a == b || !a.is_ascii();
    typed.chars().count() == name.len() && typed.chars().zip(name.chars()).all(alike)
}

/// Asks whether `name` was meant, and points out a difference that is easy to miss.
pub fn question(typed: &str, name: &str) -> String {
    let case = if typed.eq_ignore_ascii_case(name) { " [letter case matters]" } else { "" };
    format!("did you mean \"{}\"?{case}{}", brief(name), oddity(typed, name))
}

/// An aside on the first unusual character of `typed` that `meant` lacks, if there is one.
pub fn oddity(typed: &str, meant: &str) -> String {
    let odd = typed.chars().take(LONGEST).find(|&c| is_unusual(c) && !meant.contains(c));
    odd.map(|c| format!(" [what was typed has {}]", describe(c))).unwrap_or_default()
}

/// The start of a name, as a reader sees it.
fn plain(name: &str) -> String {
    name.chars().take(LONGEST).filter(|&c| !is_invisible(c)).flat_map(char::to_lowercase).collect()
}

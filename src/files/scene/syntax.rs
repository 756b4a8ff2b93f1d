//! Why text is not TOML. The parser says what it expected, which misses the cause when that came in
//! with pasted text and is hard to see.

use super::value::Fault;
use crate::files::characters::{describe, is_curly_quote, is_unusual};
use toml_parser::Source;
use toml_parser::lexer::{Token, TokenKind};

pub fn fault(text: &str, error: &toml::de::Error) -> Fault {
    let offset = error.span().map(|span| text.floor_char_boundary(span.start));
    let start = offset.unwrap_or(0);
    let line_end = text[start..].find('\n').map_or(text.len(), |length| start + length);
    let tokens = || Source::new(text).lex();
    // A fence explains any prose above it too, so it counts wherever it is.
    let fence = tokens().find_map(|token| fence(text, token));
    let so_far = || tokens().take_while(|token| token.span().start() <= line_end);
    let cause = fence.or_else(|| so_far().find_map(|token| stray_character(text, token)));
    let cause = cause.unwrap_or_else(|| Fault { offset, problem: error.message().into() });
    cause.within("this is not valid TOML: ")
}

fn typed(text: &str, token: Token) -> &str {
    text.get(token.span().start()..token.span().end()).unwrap_or_default()
}

fn fence(text: &str, token: Token) -> Option<Fault> {
    let (start, typed) = (token.span().start(), typed(text, token));
    let mark = ["```", "~~~"].into_iter().find(|mark| typed.starts_with(mark))?;
    let before = text[..start].trim_end_matches([' ', '\t']);
    (before.is_empty() || before.ends_with('\n')).then(|| Fault {
        offset: Some(start),
        problem: format!(
            "{mark} is a Markdown code fence; remove the fences, and any text outside them"
        ),
    })
}

/// Outside quotes and comments, TOML has only ASCII.
fn stray_character(text: &str, token: Token) -> Option<Fault> {
    let typed = typed(text, token);
    let suspect = match token.kind() {
        TokenKind::Atom => is_unusual,
        TokenKind::BasicString if !typed.ends_with('"') => is_curly_quote,
        TokenKind::LiteralString if !typed.ends_with('\'') => is_curly_quote,
        _ => return None,
    };
    let (at, stray) = typed.char_indices().find(|&(_, c)| suspect(c))?;
    let remedy = match stray {
        '\0' => "save the scene with the encoding UTF-8",
        _ if stray.is_whitespace() => "type an ordinary space",
        _ if is_curly_quote(stray) => "type a straight quote",
        _ if stray.is_alphabetic() => "retype it, or put the name in quotes",
        _ => "delete it, or retype it in plain ASCII",
    };
    let problem = format!("there is {} here; {remedy}", describe(stray));
    Some(Fault { offset: Some(token.span().start() + at), problem })
}

//! Standard output and standard error, either of which may be closed or full. `println!` and
//! `eprintln!` would panic then, and lose the files that were still to be written.

use std::io::{self, BufWriter, ErrorKind, Write};
use std::sync::atomic::{AtomicBool, Ordering};

static FAILED: AtomicBool = AtomicBool::new(false);

/// `eprintln!` that carries on if it cannot be heard.
macro_rules! note {
    ($($text:tt)*) => {
        $crate::host::note(format_args!($($text)*))
    };
}

/// `println!` through [`print`].
macro_rules! say {
    ($($text:tt)*) => {
        $crate::console::print(format_args!($($text)*))
    };
}

/// Writes a line of a result to standard output. If that fails, the command carries on and fails
/// at its end.
pub fn print(line: std::fmt::Arguments<'_>) {
    let mut out = BufWriter::new(io::stdout().lock());
    let Err(error) = writeln!(out, "{line}").and_then(|()| out.flush()) else { return };
    // A reader that has gone, such as `head`, has seen all that it wants.
    if error.kind() != ErrorKind::BrokenPipe && !FAILED.swap(true, Ordering::Relaxed) {
        note!("error: standard output cannot be written: {error}");
    }
}

/// Whether a result was lost.
pub fn has_failed() -> bool {
    FAILED.load(Ordering::Relaxed)
}

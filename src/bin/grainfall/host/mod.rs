//! What the viewer runs in: a desktop or a browser. All that differs between them is here, under the
//! same names.

// Not in a `cfg_select!`, where rustfmt would not find them.
#[cfg(target_family = "wasm")]
mod browser;
#[cfg(not(target_family = "wasm"))]
mod desktop;
#[cfg(target_family = "wasm")]
mod page;

#[cfg(target_family = "wasm")]
pub use browser::*;
#[cfg(not(target_family = "wasm"))]
pub use desktop::*;

pub const IN_BROWSER: bool = cfg!(target_family = "wasm");

//! What the library does differently in a browser. `page.test.js` loads this, and hears how it went
//! on the console.

#[cfg(target_family = "wasm")]
mod checks;

fn main() {
    #[cfg(target_family = "wasm")]
    checks::start();
}

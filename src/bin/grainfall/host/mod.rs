//! What the viewer runs in: a desktop or a browser. All that differs between them is here, under the
//! same names.

cfg_select! {
    target_family = "wasm" => {
        mod browser;
        mod page;
        pub use browser::*;
    }
    _ => {
        mod desktop;
        pub use desktop::*;
    }
}

pub const IN_BROWSER: bool = cfg!(target_family = "wasm");

//! The vector instructions that are worth a copy of every pass, and whether this CPU has them.

use fearless_simd::{Level, SimdFrom, u32x8};

cfg_select! {
    any(target_arch = "x86", target_arch = "x86_64") => {
        pub type Simd = fearless_simd::x86::Avx2;
        pub const DETECT: fn(Level) -> Option<Simd> = Level::as_avx2;
    }
    target_arch = "aarch64" => {
        pub type Simd = fearless_simd::aarch64::Neon;
        pub const DETECT: fn(Level) -> Option<Simd> = Level::as_neon;
    }
    all(target_arch = "wasm32", target_feature = "simd128") => {
        pub type Simd = fearless_simd::wasm32::WasmSimd128;
        pub const DETECT: fn(Level) -> Option<Simd> = Level::as_wasm_simd128;
    }
    _ => {
        pub type Simd = fearless_simd::Fallback;
        pub const DETECT: fn(Level) -> Option<Simd> = |_| None;
    }
}

pub type Vector = u32x8<Simd>;

pub fn vector() -> Option<Vector> {
    DETECT(Level::new()).map(|simd| Vector::simd_from(simd, 0))
}

cfg_select! {
    any(target_arch = "x86", target_arch = "x86_64") => {
        pub type WideVector = fearless_simd::u32x16<fearless_simd::x86::Avx512>;

        pub fn wide_vector() -> Option<WideVector> {
            Level::new().as_avx512().map(|simd| WideVector::simd_from(simd, 0))
        }
    }
    _ => {
        pub type WideVector = Vector;

        pub fn wide_vector() -> Option<WideVector> {
            None
        }
    }
}

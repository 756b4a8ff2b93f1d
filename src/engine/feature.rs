//! What a feature tells the GPU's engine, so that the engine need know none of them.

use super::gpu::sizes::Sizes;
use super::needs::Needs;
use super::pass::{Buffer, Kernel};

/// A feature's share of a GPU world. `Needs` says which parts of it a world has a use for.
pub struct Feature {
    /// WGSL that declares the numbers which its shaders share with their twins.
    pub constants: fn() -> String,
    /// The buffers that a world keeps for it, each with its words.
    pub buffers: fn(&Sizes, Needs) -> Vec<(Buffer, u32)>,
    /// Lists the feature's kernels that a world with the given needs may run.
    pub kernels: fn(Needs) -> Vec<&'static Kernel>,
}

impl Feature {
    pub const NONE: Self =
        Self { constants: String::new, buffers: |_, _| Vec::new(), kernels: |_| Vec::new() };
}

/// Every feature that a world can have.
#[derive(Clone, Copy)]
pub struct Features(pub &'static [Feature]);

impl PartialEq for Features {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.0, other.0)
    }
}

/// Prints WGSL constants of the type with this suffix. Each is a Rust constant, or a name with its value.
macro_rules! constants {
    (@value $name:ident) => { $name };
    (@value $name:ident $value:expr) => { $value };
    ($suffix:literal: $($name:ident $(= $value:expr)?),* $(,)?) => {
        [$(format!(
            "const {} = {}{};\n",
            stringify!($name),
            $crate::engine::feature::constants!(@value $name $($value)?) as i64,
            $suffix
        )),*]
        .concat()
    };
}

pub(crate) use constants;

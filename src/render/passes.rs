//! The table of the passes that draw over a canvas: what each reads and writes, and how far it looks.

use super::frame::{PANEL_REACH, ZONE};
use Layer::*;
use wgpu::TextureFormat;

/// The most textures that a pass reads.
pub const INPUTS: usize = 5;

/// A texture of a canvas. The shader that writes it says what it holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Layer {
    Contents,
    Haze,
    Emission,
    Clarity,
    SoftContents,
    SoftHaze,
    Cover,
    Depth,
    Paint,
    Traits,
    FarCascade,
    MiddleCascade,
    NearCascade,
    Arrived,
    Ground,
    Marks,
    LooseSums,
    FixedSums,
    Weights,
    LooseLight,
    FixedLight,
    Picture,
}

impl Layer {
    pub fn format(self) -> TextureFormat {
        match self {
            Contents | Haze | SoftContents | SoftHaze | FarCascade | MiddleCascade
            | NearCascade | LooseSums | FixedSums | Weights => TextureFormat::Rgba16Float,
            Cover | Depth => TextureFormat::R16Float,
            _ => TextureFormat::Rgba8Unorm,
        }
    }

    /// How many of the view's texels one of its own spans.
    pub fn texels(self) -> u32 {
        if matches!(self, Paint | Traits | Picture) { 1 } else { ZONE }
    }
}

pub struct Pass {
    /// Its entry point.
    pub name: &'static str,
    pub inputs: &'static [Layer],
    pub outputs: &'static [Layer],
    /// How many panels beyond the view it must draw, for the passes that read it.
    margin: u32,
    /// Within how many panels a change of cells, of daylight and of sources can alter what it draws.
    reach: [Option<u32>; 3],
}

const fn pass(
    name: &'static str,
    inputs: &'static [Layer],
    outputs: &'static [Layer],
    margin: u32,
    reach: [Option<u32>; 3],
) -> Pass {
    Pass { name, inputs, outputs, margin, reach }
}

/// Painting also looks two panels up, for the depth. [`wgsl`] adds that.
const PAINTING: [Option<u32>; 3] = [Some(1), None, None];
const CASCADING: [Option<u32>; 3] = [Some(4), Some(4), None];
const FACING: [Option<u32>; 3] = [Some(PANEL_REACH), Some(PANEL_REACH), Some(1)];

#[rustfmt::skip]
pub const PASSES: [Pass; 12] = [
    pass("survey", &[], &[Contents, Haze, Emission, Clarity], PANEL_REACH, [Some(1), Some(0), None]),
    pass("soften", &[Contents, Haze], &[SoftContents, SoftHaze], 2, PAINTING),
    pass("cover_across", &[SoftContents], &[Cover], 2, PAINTING),
    pass("cover_down", &[Cover], &[Depth], 1, PAINTING),
    pass("shade", &[SoftContents, SoftHaze, Depth], &[Paint, Traits], 0, PAINTING),
    pass("cascade_far", &[Emission, Clarity], &[FarCascade], 2, CASCADING),
    pass("cascade_middle", &[Emission, Clarity, FarCascade], &[MiddleCascade], 1, CASCADING),
    pass("cascade_near", &[Emission, Clarity, MiddleCascade], &[NearCascade], 1, CASCADING),
    pass("arrive", &[Emission, Clarity, NearCascade, Contents], &[Arrived, Ground, Marks], 1, [Some(4), Some(4), Some(0)]),
    pass("faces_across", &[Arrived, Ground], &[LooseSums, FixedSums, Weights], 1, FACING),
    pass("faces_down", &[Arrived, Ground, LooseSums, FixedSums, Weights], &[LooseLight, FixedLight], 1, FACING),
    pass("compose", &[Paint, Traits, LooseLight, FixedLight, Marks], &[Picture], 0, FACING),
];

/// The table as `changes.wgsl` reads it, in sets that have a bit for each pass.
pub fn wgsl() -> String {
    let set = |test: &dyn Fn(&Pass) -> bool| {
        format!("{}u", PASSES.iter().rev().fold(0, |set, pass| set << 1 | u32::from(test(pass))))
    };
    let by_distance =
        |entry: &dyn Fn(u32) -> String| Vec::from_iter((0..=PANEL_REACH).map(entry)).join(", ");
    let needed = by_distance(&|panels| set(&|pass| pass.margin >= panels));
    let readers = by_distance(&|panels| {
        let by_cause = [0, 1, 2].map(|cause| set(&|pass| pass.reach[cause] >= Some(panels)));
        format!("vec3({})", by_cause.join(", "))
    });
    let [shade, compose] = [Paint, Picture].map(|layer| set(&|pass| pass.outputs.contains(&layer)));
    let depth = set(&|pass| pass.outputs.contains(&Depth) || pass.inputs.contains(&Depth));
    format!(
        "const NEEDED = array({needed});\nconst READERS = array({readers});\n\
         const SHADE = {shade};\nconst COMPOSE = {compose};\nconst READ_DEPTH = {depth};\n"
    )
}

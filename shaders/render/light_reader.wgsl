// Reads the light that a renderer has prepared. Names that start with `grainfall_own_` may change in any release.

struct grainfall_own_Lighting {
    // From pixels to the texture, and the part of that which is in view.
    scale: vec2<f32>,
    offset: vec2<f32>,
    low: vec2<f32>,
    high: vec2<f32>,
    daylight: f32,
    least: f32,
    // 0 if no cell is in view, and the texture holds nothing.
    @size(8) prepared: f32,
}

@group(grainfall_own_LIGHT_GROUP) @binding(0) var<uniform> grainfall_own_lighting: grainfall_own_Lighting;
@group(grainfall_own_LIGHT_GROUP) @binding(1) var grainfall_own_light: texture_2d<f32>;
@group(grainfall_own_LIGHT_GROUP) @binding(2) var grainfall_own_light_sampler: sampler;

// What to multiply an sRGB-encoded colour by, at a point that is in pixels from the viewport's top left.
fn grainfall_light(pixel: vec2<f32>) -> vec3<f32> {
    let own = grainfall_own_lighting;
    let at = clamp(pixel * own.scale + own.offset, own.low, own.high);
    let light = textureSampleLevel(grainfall_own_light, grainfall_own_light_sampler, at, 0.0);
    return grainfall_own_brightness(mix(vec4(0.0, 0.0, 0.0, 1.0), light, own.prepared), own.daylight, own.least);
}

// The same, for a colour in linear light.
fn grainfall_linear_light(pixel: vec2<f32>) -> vec3<f32> {
    return pow(max(grainfall_light(pixel), vec3(0.001)), vec3(2.2));
}

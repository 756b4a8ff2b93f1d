// What cells and sprites are multiplied by, given the glow and in alpha the share of daylight that reach them.
fn grainfall_own_brightness(light: vec4<f32>, daylight: f32, least: f32) -> vec3<f32> {
    let day = max(light.a * daylight, least);
    return day + light.rgb * (1.6 - 1.15 * day);
}

// How temperatures look.

#import render/common

// In °C. Nothing colder looks any different, except in the heat view.
const FIRST_GLOW = 400.0;

// A cell's temperature as far as drawing tells it apart, so that a change which cannot be seen redraws nothing.
fn drawn_temperature(material: u32, heat: u32) -> f32 {
    let celsius = round(grainfall_own_temperature(material, heat));
    return select(max(celsius, FIRST_GLOW), celsius, (frame.flags & HEAT_VIEW) != 0u);
}

// The colour of something hot, from dull red to white, and in alpha how bright that is.
fn incandescence(celsius: f32) -> vec4<f32> {
    let color = vec3(0.5, 0.04, 0.02) + vec3(0.5, 0.9, 0.8) * smoothstep(vec3(450.0, 620.0, 1100.0), vec3(900.0, 1750.0, 2400.0), vec3(celsius));
    return vec4(color, 0.92 * smoothstep(FIRST_GLOW, 900.0, celsius));
}

// The heat view's colour for a temperature.
fn false_color(celsius: f32) -> vec3<f32> {
    var color = mix(vec3(0.75, 0.95, 1.0), vec3(0.15, 0.4, 0.95), smoothstep(-120.0, -5.0, celsius));
    color = mix(color, vec3(0.24, 0.25, 0.3), saturate(celsius / 20.0));
    color = mix(color, vec3(0.55, 0.15, 0.6), saturate((celsius - 20.0) / 80.0));
    color = mix(color, vec3(0.92, 0.16, 0.12), saturate((celsius - 100.0) / 300.0));
    color = mix(color, vec3(1.0, 0.85, 0.2), saturate((celsius - 400.0) / 800.0));
    return mix(color, vec3(1.0), saturate((celsius - 1200.0) / 800.0));
}

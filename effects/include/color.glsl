// Colour spaces and compositing, on gamma-encoded colour with straight alpha.
#pragma once

float luma(vec3 color) {
    return dot(color, vec3(0.299, 0.587, 0.114));
}

// Hue, saturation and value, each 0..1.
vec3 rgbToHsv(vec3 color) {
    float value = max(color.r, max(color.g, color.b));
    float chroma = value - min(color.r, min(color.g, color.b));
    vec3 sectors = (color.gbr - color.brg) / max(chroma, 1e-6) + vec3(0.0, 2.0, 4.0);
    float sector = value == color.r ? sectors.r : value == color.g ? sectors.g : sectors.b;
    return vec3(fract(sector / 6.0), chroma / max(value, 1e-6), value);
}

vec3 hsvToRgb(vec3 hsv) {
    vec3 sector = mod(hsv.x * 6.0 + vec3(5.0, 3.0, 1.0), 6.0);
    return hsv.z * (1.0 - hsv.y * clamp(min(sector, 4.0 - sector), 0.0, 1.0));
}

// Average colours in this form, so that clear texels add nothing.
vec4 premultiply(vec4 color) {
    return vec4(color.rgb * color.a, color.a);
}

vec4 unpremultiply(vec4 color) {
    return vec4(color.rgb / max(color.a, 1e-6), color.a);
}

// `top` laid over `bottom`.
vec4 over(vec4 top, vec4 bottom) {
    return unpremultiply(premultiply(top) + premultiply(bottom) * (1.0 - top.a));
}

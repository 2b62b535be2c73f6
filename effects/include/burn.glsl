// What dissolves share: a pattern that burns evenly, and the glowing rim.
#pragma once
#include <spritefx/pattern.glsl>

// The most that a pattern is taken to change in a pixel.
const float BURN_STEP = 0.1;

// Ragged noise in 0..1, with one blotch for each unit of `position`.
float burnNoise(vec2 position) {
    return 0.7 * evenNoise(position) + 0.3 * valueNoise(position * 2.6 + 17.0);
}

// The level that this share of `burnNoise` lies below: a logistic curve, fitted to its histogram.
// At 0 and 1 it is over `BURN_STEP` outside the noise's range.
float burnLevel(float share) {
    return 0.5 + 0.088 * log((share + 0.001) / (1.001 - share));
}

// A front that is at `level`, but clear of any pattern in 0..1 at both ends of the amount.
float burnFront(float level, float amount) {
    return amount <= 0.0 ? -1.0 : amount >= 1.0 ? 2.0 : level;
}

// The inverse of the rim's width. The rim grows in with the amount, so it does not pop up.
float rimSharpness(float width, float amount) {
    return 1.0 / max(width * min(8.0 * amount, 1.0), 1e-4);
}

// The sprite where a pattern is `ahead` of the front, and changes by `change` in a pixel.
vec4 burn(vec4 sprite, float ahead, float change, float sharpness, vec3 color) {
    float keep = clamp(ahead / clamp(change, 1e-4, BURN_STEP) + 0.5, 0.0, 1.0);
    float heat = clamp(1.0 - ahead * sharpness, 0.0, 1.0);
    vec3 ember = color + 0.7 * heat * heat * heat;
    return vec4(mix(sprite.rgb, ember, min(1.8 * heat, 1.0)), sprite.a * keep);
}

// Lines, halos and shadows behind a sprite that may be translucent.
#pragma once
#include <spritefx/color.glsl>

// The share by which the alpha of an even, translucent area may vary, as it does in resized art.
const float ALPHA_RIPPLE = 0.1;

// Lays `color` behind the sprite, in a shape that has this `alpha` here. Only what the shape has
// more than the sprite is drawn, so the inside of a translucent sprite stays as it is.
vec4 underlay(vec4 sprite, vec4 color, float alpha) {
    float more = alpha - sprite.a;
    float ripple = ALPHA_RIPPLE * min(sprite.a, 1.0 - alpha);
    float added = color.a * clamp(min(more, 2.0 * (more - ripple)), 0.0, 1.0);
    float total = sprite.a + added;
    return vec4(sprite.rgb + (color.rgb - sprite.rgb) * (added / max(total, 1e-6)), total);
}

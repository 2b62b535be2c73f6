// Ways to put colours together, on gamma-encoded colour with straight alpha.
#pragma once
#include <spritefx/color.glsl>

// As `mix`, with each colour counting by its alpha. At 0 it is exactly `from`.
vec4 mixColors(vec4 from, vec4 to, float share) {
    return share <= 0.0 ? from : unpremultiply(mix(premultiply(from), premultiply(to), share));
}

// Lightens towards white, and never past it.
vec3 lighten(vec3 color, vec3 light) {
    return color + min(light, 1.0) * max(1.0 - color, 0.0);
}

// Light in front of a sprite. Where that is clear, it brings as much alpha as it needs to be seen.
vec4 addLight(vec4 sprite, vec3 light) {
    float most = min(max(light.r, max(light.g, light.b)), 1.0);
    vec4 lit = vec4(lighten(sprite.rgb * sprite.a, light), mix(sprite.a, 1.0, most));
    return most > 0.0 ? unpremultiply(lit) : sprite;
}

// One channel from each of three premultiplied colours. The shape is the green one's, and beyond
// it the others are light: with their own alphas they would be dark copies.
vec4 joinChannels(vec4 red, vec4 green, vec4 blue) {
    float alpha = max(green.a, min(max(red.r, blue.b), 1.0));
    return unpremultiply(vec4(red.r, green.g, blue.b, alpha));
}

// The modes are 0 normal, 1 add, 2 screen, 3 multiply, 4 overlay and 5 soft light.
vec3 blendColors(int mode, vec3 base, vec3 top) {
    if (mode == 1) return base + top;
    if (mode == 2) return lighten(base, top);
    if (mode == 3) return base * top;
    if (mode == 4) {
        return mix(2.0 * base * top, 1.0 - 2.0 * (1.0 - base) * (1.0 - top), step(0.5, base));
    }
    return mode == 5 ? base + (2.0 * top - 1.0) * base * (1.0 - base) : top;
}

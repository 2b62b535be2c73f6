// Reads of channel 0 by position in texels, the unit of `fragCoord`.
#pragma once

const float TAU = 6.28318531;

vec4 texelAt(vec2 position) {
    return texture(iChannel0, position / iResolution.xy);
}

// The least and the greatest alpha of eight points round a position. With `corners`, the diagonal
// ones reach as far along each axis as the others; without, they lie on a circle.
vec2 alphaAround(vec2 position, float radius, bool corners) {
    // Thinner than two texels, a circle has no diagonals: pixel art's usual outline.
    float diagonal = corners ? radius : floor(radius * 0.75);
    vec2 range = vec2(1.0, 0.0), straight = vec2(radius, 0.0), slanted = vec2(diagonal);
    for (int quarter = 0; quarter < 4; quarter++) {
        float first = texelAt(position + straight).a, second = texelAt(position + slanted).a;
        range = vec2(min(range.x, min(first, second)), max(range.y, max(first, second)));
        straight = vec2(-straight.y, straight.x);
        slanted = vec2(-slanted.y, slanted.x);
    }
    return range;
}

// Point `index` of `count` that cover the unit disc evenly, as a sunflower's seeds do.
vec2 discPoint(int index, int count) {
    float angle = float(index) * 2.39996323;
    return sqrt((float(index) + 0.5) / float(count)) * vec2(cos(angle), sin(angle));
}

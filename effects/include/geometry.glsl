// Sizes and directions, for effects that fit themselves to any picture.
#pragma once
#include <spritefx/frame.glsl>

// The frame's shorter side in texels. It is a macro, so that a `@padding` can use it.
#define FRAME_SIZE min(iResolution.x, iResolution.y)

// The unit vector at this angle, anticlockwise from the right.
vec2 heading(float angleInDegrees) {
    return vec2(cos(radians(angleInDegrees)), sin(radians(angleInDegrees)));
}

// A vector in the axes whose x points along the unit vector `axis`.
vec2 inAxes(vec2 vector, vec2 axis) {
    return vec2(dot(vector, axis), dot(vector, vec2(-axis.y, axis.x)));
}

// How far across a box a position is, along a direction: 0 at the first corner, 1 at the last.
float across(vec2 position, vec4 box, vec2 direction) {
    return 0.5 + dot(position - 0.5 * (box.xy + box.zw), direction)
               / dot(box.zw - box.xy, abs(direction));
}

// How many times larger to draw a pattern, so that its `size` is at least `least`. It is a power of
// two, so that the pattern holds still under a small change of zoom.
float coarsening(float size, float least) {
    return exp2(max(ceil(log2(least / size) - 0.05), 0.0));
}

// The distance from a position to the farthest corner of a box.
float farthest(vec2 position, vec4 box) {
    return length(max(position - box.xy, box.zw - position));
}

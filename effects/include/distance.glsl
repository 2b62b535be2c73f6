// The shape of channel 0: all its texels that are not clear. Each function takes one read.
//
// Positions and distances are in texels, the unit of `fragCoord`. The *range* is the effect's
// `@distance`, rounded up, or 64 without one. With `corners`, a diagonal step counts as one texel,
// so that what lies at some distance from a rectangle has square corners.
#pragma once

uniform sampler2D shapeField; // @input distance

struct Shape {
    // How far off its edge is: negative inside, and at most half a texel more than the range.
    float distance;
    // The greatest alpha within the range.
    float alpha;
};

Shape shapeAt(vec2 position, bool corners) {
    vec4 field = texture(shapeField, position / iResolution.xy);
    return Shape(corners ? field.y : field.x, corners ? field.w : field.z);
}

Shape shapeAt(vec2 position) {
    return shapeAt(position, false);
}

float shapeDistance(vec2 position) {
    return shapeAt(position).distance;
}

// The share of a texel at this `distance` that lies within `reach` of the shape.
float withinReach(float distance, float reach) {
    return clamp(reach + 0.5 - distance, 0.0, 1.0);
}

// Textures that a program may leave unset.
#pragma once

// Whether an `optional` texture that is no companion has an image. Unset, it is one clear texel.
bool isSet(sampler2D image) {
    return textureSize(image, 0) != ivec2(1) || texelFetch(image, ivec2(0), 0).a > 0.0;
}

// What a transition leads to: channel 1 stretched over a box, or with none a flat colour.
vec4 nextScene(vec2 position, vec4 box, vec4 color) {
    vec4 scene = texture(iChannel1, (position - box.xy) / (box.zw - box.xy));
    return iChannelResolution[1].x > 0.0 ? scene : color;
}

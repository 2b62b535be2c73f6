// Reads of what is behind the sprite: the texture of `set_backdrop`, stretched over the viewport.
#pragma once

uniform sampler2D backdropImage; // @input backdrop clamp
uniform vec2 backdropUv;         // @input screen_uv

// What is behind this pixel.
vec4 behind() {
    return textureLod(backdropImage, backdropUv, 0.0);
}

// What is behind the spot that is `offset` texels from `fragCoord`. So a distortion turns, flips
// and zooms with its sprite. It takes derivatives: call it outside any branch.
vec4 behind(vec2 fragCoord, vec2 offset) {
    vec2 pixels = inverse(mat2(dFdx(fragCoord), dFdy(fragCoord))) * offset;
    vec2 shift = mat2(dFdx(backdropUv), dFdy(backdropUv)) * pixels;
    return textureLod(backdropImage, backdropUv + shift, 0.0);
}

// Reads of a whole 2D texture. Its rows are stored from the top, and a shader counts them from
// the bottom.

vec2 locate(sampler2D image, uint flags, vec2 uv) {
    if ((flags & TOP_DOWN) != 0u) return uv;
    // On a border between rows, the flip alone would choose the other one.
    if ((flags & NEAREST) != 0u) {
        float height = float(textureSize(image, 0).y);
        uv.y = (floor(uv.y * height) + 0.5) / height;
    }
    return vec2(uv.x, 1.0 - uv.y);
}

vec4 tap(sampler2D image, uint flags, vec2 uv, float level) {
    return decode(flags, textureLod(image, uv, level));
}

// The sampler still does the wrapping.
vec4 blend_level(sampler2D image, uint flags, vec2 uv, float level) {
    vec2 size = vec2(max(textureSize(image, 0) >> int(level), 1));
    vec2 position = uv * size - 0.5, weight = fract(position);
    vec4 at = (floor(position).xyxy + vec4(0.5, 0.5, 1.5, 1.5)) / size.xyxy;
    return mix(mix(tap(image, flags, at.xy, level), tap(image, flags, at.zy, level), weight.x),
               mix(tap(image, flags, at.xw, level), tap(image, flags, at.zw, level), weight.x), weight.y);
}

vec4 read_lod(sampler2D image, uint flags, vec2 uv, float level) {
    uv = locate(image, flags, uv);
    if ((flags & SHADER_FILTER) == 0u) return tap(image, flags, uv, level);
    level = clamp(level, 0.0, float(last_level(flags)));
    vec4 color = blend_level(image, flags, uv, floor(level));
    if (fract(level) > 0.0) color = mix(color, blend_level(image, flags, uv, ceil(level)), fract(level));
    return color;
}

vec4 read_grad(sampler2D image, uint flags, vec2 uv, vec2 along_x, vec2 along_y) {
    if ((flags & SHADER_FILTER) == 0u) return decode(flags, textureGrad(image, locate(image, flags, uv), along_x, along_y));
    vec2 size = vec2(textureSize(image, 0));
    return read_lod(image, flags, uv, level_of(along_x * size, along_y * size));
}

vec4 read_bias(sampler2D image, uint flags, vec2 uv, float bias) {
    if ((flags & SHADER_FILTER) == 0u) return decode(flags, texture(image, locate(image, flags, uv), bias));
    vec2 position = uv * vec2(textureSize(image, 0));
    return read_lod(image, flags, uv, level_of(dFdx(position), dFdy(position)) + bias);
}

vec4 read_sample(sampler2D image, uint flags, vec2 uv) {
    if ((flags & SHADER_FILTER) == 0u) return decode(flags, texture(image, locate(image, flags, uv)));
    vec2 position = uv * vec2(textureSize(image, 0));
    return read_lod(image, flags, uv, level_of(dFdx(position), dFdy(position)));
}

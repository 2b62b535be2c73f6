// Reads of a whole texture: `read_KIND_DIMENSION`. Its rows are stored from the top, and unless it
// is TOP_DOWN a shader counts them from the bottom.
//
// Without mip levels a read names level 0. It then needs no derivatives, which Direct3D refuses
// in some loops.

vec2 locate(sampler2D image, uint flags, vec2 uv) {
    if (has(flags, TOP_DOWN)) return uv;
    if (!has(flags, NEAREST)) return vec2(uv.x, 1.0 - uv.y);
    // On a border between rows, the flip alone would choose the other one.
    float height = float(textureSize(image, 0).y);
    return vec2(uv.x, 1.0 - (floor(uv.y * height) + 0.5) / height);
}

vec4 tap(sampler2D image, uint flags, vec2 uv, float level) {
    return decode(flags, textureLod(image, uv, level));
}

vec4 multiply(vec4 color) {
    return vec4(color.rgb * color.a, color.a);
}

// The sampler still does the wrapping.
vec4 blend_level(sampler2D image, uint flags, vec2 uv, float level) {
    vec2 size = vec2(max(textureSize(image, 0) >> int(level), 1));
    vec2 position = uv * size - 0.5, weight = fract(position);
    vec4 at = (floor(position).xyxy + vec4(0.5, 0.5, 1.5, 1.5)) / size.xyxy;
    mat4 taps = mat4(tap(image, flags, at.xy, level), tap(image, flags, at.zy, level),
                     tap(image, flags, at.xw, level), tap(image, flags, at.zw, level));
    // Clear texels of a premultiplied picture are black, and must leave no fringe.
    bool is_weighted = has(flags, PREMULTIPLIED | PREMULTIPLIED_LINEAR);
    if (is_weighted) {
        taps = mat4(multiply(taps[0]), multiply(taps[1]), multiply(taps[2]), multiply(taps[3]));
    }
    vec4 color = mix(mix(taps[0], taps[1], weight.x), mix(taps[2], taps[3], weight.x), weight.y);
    return is_weighted ? unmultiply(color) : color;
}

vec4 read_lod_2d(sampler2D image, uint flags, vec2 uv, float level) {
    vec2 at = locate(image, flags, uv);
    if (!has(flags, SHADER_FILTER)) return tap(image, flags, at, level);
    float kept = clamp(level, 0.0, float(last_level(flags)));
    vec4 fine = blend_level(image, flags, at, floor(kept));
    if (fract(kept) == 0.0) return fine;
    return mix(fine, blend_level(image, flags, at, ceil(kept)), fract(kept));
}

vec4 read_grad_2d(sampler2D image, uint flags, vec2 uv, vec2 along_x, vec2 along_y) {
    if (!has(flags, SHADER_FILTER)) {
        return decode(flags, textureGrad(image, locate(image, flags, uv), along_x, along_y));
    }
    vec2 size = vec2(textureSize(image, 0));
    return read_lod_2d(image, flags, uv, level_of(along_x * size, along_y * size));
}

vec4 read_bias_2d(sampler2D image, uint flags, vec2 uv, float bias) {
    float level = 0.0;
    if (has_levels(flags)) {
        if (!has(flags, SHADER_FILTER)) {
            return decode(flags, texture(image, locate(image, flags, uv), bias));
        }
        vec2 position = uv * vec2(textureSize(image, 0));
        level = level_of(dFdx(position), dFdy(position)) + bias;
    }
    return read_lod_2d(image, flags, uv, level);
}

vec3 locate(sampler2DArray image, uint flags, vec3 uv) {
    float layer = clamp(uv.z, 0.0, float(textureSize(image, 0).z - 1));
    return vec3(uv.x, has(flags, TOP_DOWN) ? uv.y : 1.0 - uv.y, layer);
}

vec3 locate(sampler3D image, uint flags, vec3 uv) { return uv; }
vec3 locate(samplerCube image, uint flags, vec3 direction) { return direction; }

// The sampler always filters these.
#define SAMPLED_READS(dimension, Sampler, Slope) \
    vec4 read_lod_##dimension(Sampler image, uint flags, vec3 uv, float level) { \
        return decode(flags, textureLod(image, locate(image, flags, uv), level)); \
    } \
    vec4 read_grad_##dimension(Sampler image, uint flags, vec3 uv, Slope along_x, Slope along_y) { \
        return decode(flags, textureGrad(image, locate(image, flags, uv), along_x, along_y)); \
    } \
    vec4 read_bias_##dimension(Sampler image, uint flags, vec3 uv, float bias) { \
        if (!has_levels(flags)) return read_lod_##dimension(image, flags, uv, 0.0); \
        return decode(flags, texture(image, locate(image, flags, uv), bias)); \
    }

SAMPLED_READS(array, sampler2DArray, vec2)
SAMPLED_READS(3d, sampler3D, vec3)
SAMPLED_READS(cube, samplerCube, vec3)

ivec2 read_size_2d(sampler2D image, uint flags, int level) {
    return max(textureSize(image, 0) >> clamp(level, 0, MAX_LEVEL), 1);
}

ivec3 read_size_array(sampler2DArray image, uint flags, int level) {
    ivec3 size = textureSize(image, 0) - ivec3(0, 0, int(has(flags, SPARE_LAYER)));
    return max(size >> ivec3(ivec2(clamp(level, 0, MAX_LEVEL)), 0), 1);
}

ivec3 read_size_3d(sampler3D image, uint flags, int level) {
    return max(textureSize(image, 0) >> clamp(level, 0, MAX_LEVEL), 1);
}

ivec2 read_size_cube(samplerCube image, uint flags, int level) {
    return max(textureSize(image, 0) >> clamp(level, 0, MAX_LEVEL), 1);
}

// WebGL gives zero outside the texture. This test is why wgpu's own can be off.
#define FETCH(dimension, Sampler, Texel, flips) \
    vec4 read_fetch_##dimension(Sampler image, uint flags, Texel at, int level) { \
        if (level < 0 || level > last_level(flags)) return vec4(0.0); \
        Texel size = read_size_##dimension(image, flags, level); \
        if (any(lessThan(at, Texel(0))) || any(greaterThanEqual(at, size))) return vec4(0.0); \
        if (flips && !has(flags, TOP_DOWN)) at.y = size.y - 1 - at.y; \
        return decode(flags, texelFetch(image, at, level)); \
    }

FETCH(2d, sampler2D, ivec2, true)
FETCH(array, sampler2DArray, ivec3, true)
FETCH(3d, sampler3D, ivec3, false)


// One component of the four texels that a linear filter would blend.
#define GATHER(Sampler, Position, at) \
    vec4 textureGather(Sampler image, Position uv, int component) { \
        vec2 size = vec2(textureSize(image, 0)); \
        vec4 centers = (floor(uv.xy * size - 0.5).xyxy + vec4(0.5, 0.5, 1.5, 1.5)) / size.xyxy; \
        return vec4(textureLod(image, at(centers.xw), 0.0)[component], \
                    textureLod(image, at(centers.zw), 0.0)[component], \
                    textureLod(image, at(centers.zy), 0.0)[component], \
                    textureLod(image, at(centers.xy), 0.0)[component]); \
    } \
    vec4 textureGather(Sampler image, Position uv) { return textureGather(image, uv, 0); }
#define IN_LAYER(center) vec3(center, uv.z)

GATHER(sampler2D, vec2, vec2)
GATHER(sampler2DArray, vec3, IN_LAYER)

// The level that a texture with every mip level would read, and the same before it is clamped.
vec2 textureQueryLod(sampler2D image, vec2 uv) {
    vec2 size = vec2(textureSize(image, 0));
    float level = log2(max(length(dFdx(uv * size)), length(dFdy(uv * size))));
    return vec2(clamp(level, 0.0, floor(log2(max(size.x, size.y)))), level);
}

// What both ways of drawing share. The linker declares the flags of `layout.rs` before this.

struct Frame {
    mat4 camera;
    vec4 channel_sizes[4];
    vec4 mouse, date;
    vec2 resolution;
    int seconds;
    float fraction, time_delta, frame_rate;
    int frame;
    float up, depth;
    uint vertices;
    vec2 unused;
};
uniform Frame frame;

vec2 resolution;
float time, seed;

vec3 to_gamma(vec3 light) {
    vec3 curve = 1.055 * pow(max(light, 0.0031308), vec3(1.0 / 2.4)) - 0.055;
    return mix(light * 12.92, curve, greaterThan(light, vec3(0.0031308)));
}

vec3 to_linear(vec3 gamma) {
    vec3 curve = pow((max(gamma, 0.04045) + 0.055) / 1.055, vec3(2.4));
    return mix(gamma / 12.92, curve, greaterThan(gamma, vec3(0.04045)));
}

vec4 unmultiply(vec4 color) {
    return vec4(color.rgb / max(color.a, 1e-6), color.a);
}

// From what a texture holds to what a shader computes on: gamma-encoded colour, straight alpha.
vec4 decode(uint flags, vec4 texel) {
    if ((flags & PREMULTIPLIED_LINEAR) != 0u) texel = unmultiply(texel);
    if ((flags & LINEAR) != 0u) texel.rgb = to_gamma(texel.rgb);
    if ((flags & PREMULTIPLIED) != 0u) texel = unmultiply(texel);
    return texel;
}

// From a shader's result to what the target holds.
vec4 encode(vec4 color) {
    if ((output_flags & OUTPUT_ALPHA) == 0u) color.a = 1.0;
    if ((output_flags & OUTPUT_CUTOUT) != 0u && color.a <= 0.0) discard;
    if ((output_flags & OUTPUT_LINEAR) != 0u) color.rgb = to_linear(color.rgb);
    if ((output_flags & OUTPUT_CLAMP) != 0u) color = clamp(color, vec4(0.0), vec4(vec3(65504.0), 1.0));
    if ((output_flags & OUTPUT_PREMULTIPLY) != 0u) color.rgb = clamp(color.rgb, 0.0, 1.0) * clamp(color.a, 0.0, 1.0);
    return color;
}

// The mip level for these changes of position across a pixel, in texels.
float level_of(vec2 along_x, vec2 along_y) {
    return 0.5 * log2(max(max(dot(along_x, along_x), dot(along_y, along_y)), 1e-12));
}

int last_level(uint flags) {
    return int((flags >> LAST_LEVEL_SHIFT) & 31u);
}

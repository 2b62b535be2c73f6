// What both ways of drawing share. `glue.rs` declares the constants of the ABI and `Frame` first,
// and compiles all the glue twice: EXTENDED is 1 for the shaders of `abi::extended`.

uniform Frame frame;
uniform uint output_flags;

// The size of the picture in its own units: the viewport's pixels, or the frame's texels.
vec2 resolution;
float time, seed;

// The constants of sRGB's curve.
const float SRGB_KNEE_LINEAR = 0.0031308, SRGB_KNEE_GAMMA = 0.04045;
const float SRGB_SLOPE = 12.92, SRGB_OFFSET = 0.055, SRGB_POWER = 2.4;
const float MAX_HALF_FLOAT = 65504.0;
// Stands for zero as a divisor, or in a logarithm.
const float TINY = 1e-6;
const int MAX_LEVEL = 16;

#define any_bit(word, bits) (((word) & (bits)) != 0u)

#if EXTENDED
uniform uint features;
// The flags of the sprite's own atlas, above them its slot, and at the top whether it is tinted.
uint atlas_flags;
const uint IS_TINTED = 1u << 31u;
// All but `atlas_flags` is known when the pipeline is made, so this folds where the atlases agree.
#define flag_bits(flags, bits) \
    ((flags) & (bits) | (flags) >> EXTENDED_DIFFERING_SHIFT & (bits) & atlas_flags)
// Whether the effect is computed at texels' centres. The GPU's derivatives then mean nothing.
#define is_snapped any_bit(features, EXTENDED_SNAPPED)
#define has_levels(flags) (has(flags, MIPMAP) && !is_snapped)
#else
#define has_levels(flags) has(flags, MIPMAP)
#define flag_bits(flags, bits) ((flags) & (bits))
#endif
#define has(flags, any_of) (flag_bits(flags, any_of) != 0u)

vec3 to_gamma(vec3 light) {
    vec3 curve = (1.0 + SRGB_OFFSET) * pow(max(light, SRGB_KNEE_LINEAR), vec3(1.0 / SRGB_POWER));
    return mix(light * SRGB_SLOPE, curve - SRGB_OFFSET, greaterThan(light, vec3(SRGB_KNEE_LINEAR)));
}

vec3 to_linear(vec3 gamma) {
    vec3 base = (max(gamma, SRGB_KNEE_GAMMA) + SRGB_OFFSET) / (1.0 + SRGB_OFFSET);
    vec3 curve = pow(base, vec3(SRGB_POWER));
    return mix(gamma / SRGB_SLOPE, curve, greaterThan(gamma, vec3(SRGB_KNEE_GAMMA)));
}

vec4 unmultiply(vec4 color) {
    return vec4(color.rgb / max(color.a, TINY), color.a);
}

// From what a texture holds to what a shader computes on: gamma-encoded colour, straight alpha.
vec4 decode(uint flags, vec4 texel) {
    if (has(flags, PREMULTIPLIED_LINEAR)) texel = unmultiply(texel);
    if (has(flags, LINEAR)) texel = vec4(to_gamma(texel.rgb), texel.a);
    if (has(flags, PREMULTIPLIED)) texel = unmultiply(texel);
    return texel;
}

// From a shader's result to what the target holds.
vec4 encode(vec4 color) {
    if (!has(output_flags, OUTPUT_ALPHA)) color.a = 1.0;
    if (has(output_flags, OUTPUT_CUTOUT)) {
        if (!(color.a > 0.0)) discard;
    }
    if (has(output_flags, OUTPUT_SOLID)) {
        if (!(color.a > 1.0 - TINY)) discard;
    }
    if (has(output_flags, OUTPUT_LINEAR)) color = vec4(to_linear(color.rgb), color.a);
    if (has(output_flags, OUTPUT_CLAMP)) {
        color = clamp(color, vec4(0.0), vec4(vec3(MAX_HALF_FLOAT), 1.0));
    }
    if (has(output_flags, OUTPUT_PREMULTIPLY)) {
        color = vec4(clamp(color.rgb, 0.0, 1.0) * clamp(color.a, 0.0, 1.0), color.a);
    }
    return color;
}

// What the next stage reads of a result: what an 8-bit picture would hold.
vec4 between_stages(vec4 color, bool is_discarded) {
    return is_discarded ? vec4(0.0) : clamp(color, 0.0, 1.0);
}

// The mip level for these changes of position across a pixel, in texels.
float level_of(vec2 along_x, vec2 along_y) {
    return 0.5 * log2(max(max(dot(along_x, along_x), dot(along_y, along_y)), TINY * TINY));
}

int last_level(uint flags) {
    return int(flag_bits(flags, LAST_LEVEL) >> LAST_LEVEL_SHIFT);
}

ivec2 picture_size(int level) {
    return max(ivec2(resolution) >> clamp(level, 0, MAX_LEVEL), 1);
}

// The inputs of a shader. A `position` is in the units of `resolution`, from the bottom left, and
// `reach` is how far the stage's picture goes beyond that on each side.
vec4 input_frag_coord(vec2 position) { return vec4(position, 0.5, 1.0); }
vec4 input_uv(vec2 position) { return vec4(position / resolution, 0.0, 1.0); }
vec4 input_bounds(vec2 reach) { return vec4(-reach, resolution + reach); }
vec3 input_resolution() { return vec3(resolution, 1.0); }
float input_aspect() { return resolution.x / resolution.y; }
float input_time() { return time; }
float input_time_delta() { return frame.time_delta; }
float input_frame_rate() { return frame.frame_rate; }
int input_frame() { return frame.frame; }
vec4 input_mouse() { return frame.mouse; }
vec2 input_mouse_uv() { return frame.mouse.xy / frame.resolution; }
vec4 input_date() { return frame.date; }
vec4 input_calendar_date() { return frame.date + vec4(0.0, 1.0, 0.0, 0.0); }
float input_sample_rate() { return 44100.0; }
float input_seed() { return seed; }
vec2 input_screen_uv(vec2 pixel) { return pixel / frame.resolution; }
vec4 input_white() { return vec4(1.0); }
float[4] input_channel_time() { return float[](0.0, 0.0, 0.0, 0.0); }

vec3[4] input_channel_resolution(bool first_is_picture) {
    return vec3[](first_is_picture ? vec3(resolution, 1.0) : frame.channel_sizes[0].xyz,
                  frame.channel_sizes[1].xyz, frame.channel_sizes[2].xyz,
                  frame.channel_sizes[3].xyz);
}

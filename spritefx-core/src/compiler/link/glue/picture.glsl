// Reads of a sprite's picture, as GLSL's functions make them.

#if EXTENDED
vec4 frame_lod(sampler2D atlas, uint flags, vec2 position, float level) {
    if (is_sliced()) return sliced_lod(atlas, flags, position, level);
    return unsliced_lod(atlas, flags, position, level);
}
#endif

vec4 frame_bias(sampler2D atlas, uint flags, vec2 position, float bias) {
    float level = 0.0;
    if (has_levels(flags)) level = level_of(dFdx(position), dFdy(position)) + bias;
    return frame_lod(atlas, flags, position, level);
}

vec4 frame_grad(sampler2D atlas, uint flags, vec2 position, vec2 along_x, vec2 along_y) {
    return frame_lod(atlas, flags, position, level_of(along_x * resolution, along_y * resolution));
}

vec4 frame_fetch(sampler2D atlas, uint flags, vec2 position, int level) {
    if (level != 0) return frame_lod(atlas, flags, position, float(level));
#if EXTENDED
    if (is_sliced()) position = from_top(source_of(flags | NEAREST, upside_down(position), 1.0));
#endif
    ivec4 stored = stored_rect(flags), bounds = ivec4(stored.xy, stored.xy + stored.zw - 1);
    vec2 at = position;
    if (has(flags, PACKED)) at = stored_position(flags, position);
    vec4 color = frame_texel(atlas, flags, stored.xy + ivec2(from_top(at)), bounds, 0);
    if (!has(flags, PACKED)) return color;
    return fade_to_trimmed(color, flags, position, 1.0);
}

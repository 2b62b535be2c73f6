// The commonest read, of the frame at the fragment's own position. Where it falls in the atlas is
// linear across the sprite, so the vertex stage works that out, and a fragment only clamps it.

// In texels: as TEXEL_NUDGE, but more than a sampler's own rounding to 1/256.
const float SAMPLER_NUDGE = 1.0 / 200.0;

// These hold for the whole sprite: the part of the atlas that reads are kept to, in UV.
vec2 own_start, own_span;
// These are interpolated: 0..1 across that part, and -1..1 across what is not transparent.
vec2 own_along, own_window;

// Whether one sample is all that the read takes.
bool reads_directly(uint flags) {
#if EXTENDED
    if (is_sliced() || is_snapped) return false;
#endif
    bool is_exact = has(flags, PREMULTIPLIED | OPAQUE) && !has(flags, MIPMAP | SHADER_FILTER);
    return has(flags, NEAREST) || (is_exact && !has(flags, PACKED));
}

// How far in from the stored rectangle's edge a read stays, in texels.
float own_inset(uint flags) {
    return has(flags, NEAREST) ? 0.25 : 0.5;
}

vec2 own_room(uint flags) {
    return max(vec2(stored_rect(flags).zw) - 2.0 * own_inset(flags), TINY);
}

void begin_own_spot(uint flags) {
    own_start = (halves(origin) + own_inset(flags)) / atlas_extent;
    own_span = own_room(flags) / atlas_extent;
}

// The quad goes `reach` texels beyond the frame. The window is that of `picture_limit`, less what
// a packer has trimmed.
void own_spot_vertex(uint flags, vec2 position, vec2 reach) {
    vec2 at = from_top(position + (has(flags, NEAREST) ? SAMPLER_NUDGE : 0.0));
    vec2 pixel = texels_per_pixel();
    vec2 slack = mix(pixel + 1.0, pixel * SNAP_ERROR + TEXEL_NUDGE, greaterThan(reach, vec2(0.0)));
    vec2 low = -slack, high = frame_size + slack;
    if (has(flags, PACKED)) {
        vec4 kept = vec4(kept_rect(flags));
        vec2 end = kept.xy + kept.zw, shift = from_top(position) - at;
        low = mix(low, kept.xy + shift, greaterThan(kept.xy, vec2(0.0)));
        high = mix(high, end + shift, lessThan(end, frame_size));
        at -= kept.xy;
        if (any_bit(packing.y, SPRITE_CLOCKWISE)) at = vec2(kept.w - at.y, at.x);
        if (any_bit(packing.y, SPRITE_COUNTER_CLOCKWISE)) at = vec2(at.y, kept.z - at.x);
    }
    own_along = (at - own_inset(flags)) / own_room(flags);
    own_window = (2.0 * from_top(position) - low - high) / (high - low);
}

vec4 own_texel(sampler2D atlas, uint flags, bool is_padded) {
    vec2 uv = own_start + clamp(own_along, 0.0, 1.0) * own_span;
    vec4 color = decode(flags, sample_atlas(atlas, uv));
    if (!is_padded && !has(flags, PACKED)) return color;
    return color * float(max(abs(own_window.x), abs(own_window.y)) < 1.0);
}

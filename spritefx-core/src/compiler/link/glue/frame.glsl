// Reads of a sprite's frame, which never reach a neighbour in the atlas. A `position` is in texels
// from the frame's bottom left.
//
// A PACKED atlas stores only a rectangle of each frame, perhaps turned. A read there is a read of
// that rectangle, faded by the share of the filter that falls on it.

// In texels: a read that is meant for the border between two texels takes the upper one, however
// it rounds.
const float TEXEL_NUDGE = 1.0 / 1024.0;
// In pixels: how far a rasteriser's rounding of the vertices can move a position.
const float SNAP_ERROR = 1.0 / 128.0;
// A sampler's weights have 8 bits, so a read at a texel's centre takes nothing from its neighbours.
const float MIN_WEIGHT = 1.0 / 512.0;

// The texels that a pixel spans.
vec2 pixel_size;

void begin_sprite_fragment(vec2 position) {
    vec2 along_x = dFdx(position), along_y = dFdy(position);
    pixel_size = max(sqrt(along_x * along_x + along_y * along_y), TINY);
#if EXTENDED
    if (is_snapped) pixel_size = vec2(1.0);
#endif
}

#if EXTENDED
bool snaps() {
    return is_snapped;
}

// Where the effect is computed for a fragment. Rounding or multisampling can put that outside the
// quad, and slices can leave only part of the last texel.
vec2 snap_to_texel(vec2 position, vec2 reach) {
    vec2 center = floor(position + TEXEL_NUDGE) + 0.5, last = ceil(resolution) + reach - 0.5;
    return is_snapped ? min(clamp(center, 0.5 - reach, last), resolution + reach) : position;
}
#endif

vec2 position_of_uv(vec2 uv) {
    return uv * resolution;
}

vec2 position_of_texel(ivec2 at, int level) {
    return (vec2(at) + 0.5) * exp2(float(level));
}

vec2 upside_down(vec2 position) {
    return vec2(position.x, resolution.y - position.y);
}

// For a shader that counts rows from the top, a border between two of them belongs to the lower.
vec2 lean_down(uint flags, vec2 position) {
    return has(flags, NEAREST) ? position - vec2(0.0, 2.0 * TEXEL_NUDGE) : position;
}

// Where to read a picture that goes on past its edge. It keeps `inset` texels within that.
vec2 clamp_to_picture(vec2 position, vec2 reach, float inset) {
    return clamp(position, inset + 2.0 * TEXEL_NUDGE - reach,
                 resolution + reach - inset - 2.0 * TEXEL_NUDGE);
}

vec2 tile_frame(vec2 position) {
    return mod(position + TEXEL_NUDGE, resolution) - TEXEL_NUDGE;
}

// Drawn to a texture and read with a nearest filter, the stage before would be seen only at the
// centres of pixels.
vec2 snap_to_pixels(uint flags, vec2 position, vec2 own) {
    vec2 snapped = own + floor((position - own) / pixel_size + 0.5) * pixel_size;
    return has(flags, NEAREST) ? snapped : position;
}

// How far from the frame's middle a stage's picture goes. The quad has `spare` texels beyond that.
// Where it has none, the rasteriser has decided what is inside, even if rounding or multisampling
// puts the fragment's `own` position, or the middle of its texel, outside.
vec2 picture_limit(vec2 own, vec2 reach, vec2 spare) {
    vec2 slack = fwidth(own) * SNAP_ERROR + TEXEL_NUDGE;
#if EXTENDED
    if (is_snapped) slack = vec2(SNAP_ERROR + TEXEL_NUDGE);
#endif
    vec2 edge = 0.5 * resolution + reach, from_middle = abs(own - 0.5 * resolution);
    vec2 overhangs = step(spare, vec2(0.0)) * step(edge, from_middle + slack);
    return mix(edge, from_middle + 0.5, overhangs) + slack;
}

vec4 within(vec4 color, vec2 position, vec2 limit) {
    return all(lessThan(abs(position - 0.5 * resolution), limit)) ? color : vec4(0.0);
}

vec2 from_top(vec2 position) {
    return vec2(position.x, frame_size.y - position.y);
}

// The corner and the size of what the atlas stores of the frame. What follows from `flags` is not
// hoisted, so the work for packed frames takes no varyings from other atlases.
ivec4 stored_rect(uint flags) {
    ivec4 words = ivec4(uvec4(origin, origin, packing.xx) >> uvec4(0u, 16u, 0u, 16u) & 0xffffu);
    return ivec4(words.xy, has(flags, PACKED) ? words.zw : ivec2(frame_size));
}

// The same texels within the upright frame: their corner from its top left, and their size.
ivec4 kept_rect(uint flags) {
    ivec2 offset = ivec2(packing.yy >> uvec2(0u, 16u) & SPRITE_MAX_PACKED_SIDE);
    ivec2 size = stored_rect(flags).zw;
    bool is_turned = any_bit(packing.y, SPRITE_CLOCKWISE | SPRITE_COUNTER_CLOCKWISE);
    return ivec4(offset, is_turned ? size.yx : size);
}

// The nearest spot of a packed frame's stored rectangle, as a position in a frame that has the
// same top left corner.
vec2 stored_position(uint flags, vec2 position) {
    vec4 kept = vec4(kept_rect(flags));
    vec2 at = clamp(from_top(position) - kept.xy, vec2(0.5), kept.zw - 0.5);
    if (any_bit(packing.y, SPRITE_CLOCKWISE)) at = vec2(kept.w - at.y, at.x);
    if (any_bit(packing.y, SPRITE_COUNTER_CLOCKWISE)) at = vec2(at.y, kept.z - at.x);
    return from_top(at);
}

// Blends in the transparent black that was trimmed away, for a filter `width` texels wide.
vec4 fade_to_trimmed(vec4 color, uint flags, vec2 position, float width) {
    vec4 kept = vec4(kept_rect(flags));
    vec2 start = max(min(from_top(position) - 0.5 * width, frame_size - width), 0.0);
    vec2 outside = max(kept.xy - start, 0.0) + max(start + width - kept.xy - kept.zw, 0.0);
    vec2 inside = max(1.0 - outside / width, 0.0);
    float share = min(inside.x, inside.y) < MIN_WEIGHT ? 0.0 : inside.x * inside.y;
    // Each texel counts by its alpha, unless all are clear.
    return color.a * share > 0.0 ? vec4(color.rgb, color.a * share) : color * share;
}

// The clamp is in integers, so that not even NaN can leave the frame.
vec4 frame_texel(sampler2D atlas, uint flags, ivec2 at, ivec4 bounds, int level) {
    return decode(flags, fetch_atlas(atlas, clamp(at, bounds.xy, bounds.zw), level));
}

// Filters one mip level. Each texel counts by its alpha, so that the hidden colour of a clear one
// leaves no fringe.
vec4 blend_frame(sampler2D atlas, uint flags, vec2 position, int level) {
    ivec4 stored = stored_rect(flags);
    ivec2 first = stored.xy >> level, size = max(stored.zw >> level, 1);
    vec2 corner = vec2(0.0), scale = vec2(size) / vec2(stored.zw);
    if (level > 0 && !has(flags, FRAME_MIPS)) {
        // The levels are those of the whole atlas: keep to the texels that lie wholly inside.
        ivec2 whole = max(atlas_size(atlas) >> level, 1);
        scale = vec2(whole) / vec2(atlas_size(atlas));
        first = min(ivec2(ceil(vec2(stored.xy) * scale - TEXEL_NUDGE)), whole - 1);
        size = max(ivec2(vec2(stored.xy + stored.zw) * scale + TEXEL_NUDGE) - first, 1);
        corner = vec2(stored.xy) * scale - vec2(first);
    }
    ivec4 bounds = ivec4(first, first + size - 1);
    vec2 local = corner + from_top(position) * scale - 0.5;
    ivec2 at = first + ivec2(floor(local));
#if EXTENDED
    mat4 texels = fetch_corners(atlas, clamp(ivec4(at, at + 1), bounds.xyxy, bounds.zwzw), level);
    texels = mat4(decode(flags, texels[0]), decode(flags, texels[1]), decode(flags, texels[2]),
                  decode(flags, texels[3]));
#else
    mat4 texels = mat4(frame_texel(atlas, flags, at, bounds, level),
                       frame_texel(atlas, flags, at + ivec2(1, 0), bounds, level),
                       frame_texel(atlas, flags, at + ivec2(0, 1), bounds, level),
                       frame_texel(atlas, flags, at + 1, bounds, level));
#endif
    vec2 far = fract(local), near = 1.0 - far;
    vec4 weights = vec4(near.x, far.x, near.x, far.x) * vec4(near.yy, far.yy);
    vec4 alphas = weights * vec4(texels[0].a, texels[1].a, texels[2].a, texels[3].a);
    float alpha = dot(alphas, vec4(1.0));
    return vec4((texels * (alpha > 0.0 ? alphas / alpha : weights)).rgb, alpha);
}

// The logarithm to base 2, rounded down, with no rounding error.
int exponent(float number) {
    return (floatBitsToInt(number) >> 23) - 127;
}

// The last mip level at which the frame has a texel that no neighbour shares.
int last_frame_level(sampler2D atlas, uint flags) {
    ivec4 stored = stored_rect(flags);
    if (stored.zw == atlas_size(atlas)) return last_level(flags);
    int level = exponent(float(min(stored.z, stored.w)));
    bool is_aligned = (stored.xy & (1 << level) - 1) == ivec2(0);
    return clamp(level - int(!is_aligned && !has(flags, FRAME_MIPS)), 0, last_level(flags));
}

vec4 stored_lod(sampler2D atlas, uint flags, vec2 position, float level) {
    if (has(flags, MIPMAP) && level > 0.0 && !has(flags, NEAREST)) {
        float kept = min(level, float(last_frame_level(atlas, flags)));
        vec4 fine = blend_frame(atlas, flags, position, int(kept));
        vec4 coarse = blend_frame(atlas, flags, position, int(ceil(kept)));
        return unmultiply(mix(vec4(fine.rgb, 1.0) * fine.a, vec4(coarse.rgb, 1.0) * coarse.a,
                              fract(kept)));
    }
    if (!has(flags, SHADER_FILTER) || has(flags, NEAREST)) {
        // In texels from the middle of the frame's bottom left one.
        vec2 at = has(flags, NEAREST) ? floor(position + TEXEL_NUDGE) : position - 0.5;
        // A clamp to 0..1 costs nothing on most GPUs.
        vec2 span = max(frame_size - 1.0, TINY), along = at * (1.0 / span);
        if (!has(flags, PACKED)) along = clamp(along, 0.0, 1.0);
        vec2 texel = vec2(1.0, -1.0) / atlas_extent, corner = halves(origin);
        vec2 start = vec2(corner.x + 0.5, 0.5 - corner.y - frame_size.y) * texel;
        vec4 color = sample_atlas(atlas, start + along * (span * texel));
        // The sampler is right unless it has blended straight colours of unequal alpha.
        if (has(flags, NEAREST | PREMULTIPLIED | OPAQUE) || color.a == 0.0 || color.a == 1.0) {
            return decode(flags, color);
        }
    }
    return blend_frame(atlas, flags, position, 0);
}

#if !EXTENDED
#define unsliced_lod frame_lod
#endif

vec4 unsliced_lod(sampler2D atlas, uint flags, vec2 position, float level) {
    vec2 at = position;
    if (has(flags, PACKED)) {
        if (has(flags, NEAREST)) position = floor(position + TEXEL_NUDGE) + 0.5;
        at = stored_position(flags, position);
    }
    vec4 color = stored_lod(atlas, flags, at, level);
    if (!has(flags, PACKED)) return color;
    float width = 1.0;
    if (has(flags, MIPMAP) && !has(flags, NEAREST)) {
        width = exp2(clamp(level, 0.0, float(last_frame_level(atlas, flags))));
    }
    return fade_to_trimmed(color, flags, position, width);
}

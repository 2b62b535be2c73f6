// A sliced sprite's picture, which is put together from pieces of its frame. Here positions count
// from the top left, where tiles start.

#if EXTENDED
// The left and top borders, and the right and bottom ones, as halves.
uvec2 borders;
// The picture's texels for one of the frame's: along a side, and in the centre along x and y. All
// are zero for a sprite that is not sliced.
vec3 tile_scales;

// In texels: a picture this near to a whole size has that size.
const float SIZE_TOLERANCE = 1.0 / 256.0;
// In texels: far enough beyond a piece's edge to be in the next.
const float ACROSS = 1.0 / 128.0;

// A corner, or one tile of a side or of the centre.
struct Piece {
    // Its rectangle in the picture. The last tile may be cut short.
    vec2 start, end;
    // Its whole rectangle in the frame.
    vec2 low, high;
    // The frame's texels for one of the picture's.
    vec2 rate;
};

// The runtime's `Slices::picture_size` follows this.
void begin_slices(uint word, uvec3 layers) {
    if (!any_bit(features, EXTENDED_SLICED)) return;
    uvec4 layout_words = find_region(word, layers, 2u);
    if (layout_words.z == 0u) return;
    vec2 scales = abs(extent) / frame_size;
    float unit = max(min(uintBitsToFloat(layout_words.z), min(scales.x, scales.y)), TINY);
    vec2 size = max(abs(extent) / unit, frame_size);
    resolution = mix(size, round(size), lessThan(abs(size - round(size)), vec2(SIZE_TOLERANCE)));
    borders = layout_words.xy;
    tile_scales = uintBitsToFloat(find_region(word, layers, 3u).xyz) / unit;
}

bool is_sliced() {
    return any_bit(features, EXTENDED_SLICED) && tile_scales.x > 0.0;
}

Piece piece_at(vec2 at) {
    vec2 first = halves(borders.x), last = halves(borders.y);
    vec2 inner = frame_size - first - last, room = resolution - first - last;
    vec2 is_first = (1.0 - step(first, at)) * sign(first);
    vec2 is_last = step(first + room, at) * sign(last);
    bvec2 is_border = bvec2(is_first + is_last);

    vec2 period = min(inner * (any(is_border) ? tile_scales.xx : tile_scales.yz), room);
    vec2 last_tile = ceil((room - ACROSS) / period) - 1.0;
    vec2 tile = clamp(floor((at - first) / period), vec2(0.0), last_tile);
    vec2 start = first + tile * period, end = min(start + period, first + room);
    vec2 border = is_first * first + is_last * last;
    vec2 border_start = is_last * (first + room), border_low = is_last * (first + inner);
    return Piece(mix(start, border_start, is_border), mix(end, border_start + border, is_border),
                 mix(first, border_low, is_border),
                 mix(first + inner, border_low + border, is_border),
                 mix(inner / period, vec2(1.0), is_border));
}

// The spot of the frame for a spot of the picture, kept to the texels of a mip level that lie
// wholly inside its piece. `width` is two to the power of that level.
vec2 source_of(uint flags, vec2 at, float width) {
    Piece piece = piece_at(at);
    vec2 texel = frame_size / max(floor(frame_size / width), 1.0);
    // The levels of a whole atlas have a grid of their own.
    vec2 slack = texel * float(width > 1.0 && !has(flags, FRAME_MIPS));
    vec2 low = (ceil(piece.low / texel - TEXEL_NUDGE) + 0.5) * texel + slack * sign(piece.low);
    vec2 high = (floor(piece.high / texel + TEXEL_NUDGE) - 0.5) * texel
                - slack * sign(frame_size - piece.high);
    vec2 middle = 0.5 * (piece.low + piece.high);
    vec2 spot = piece.low + (at - piece.start) * piece.rate;
    vec2 cut = piece.low + (piece.end - piece.start) * piece.rate;
    spot = has(flags, NEAREST) ? floor(spot) + 0.5 : min(spot, cut - 0.5 * texel);
    return clamp(spot, min(low, middle), max(high, middle));
}

// A filter that reaches beyond a piece takes that share from the piece which is next to it in the
// picture, so there are no seams. There are up to four pieces, at each of two mip levels.
vec4 sliced_lod(sampler2D atlas, uint flags, vec2 position, float level) {
    vec2 at = upside_down(has(flags, NEAREST) ? position + TEXEL_NUDGE : position);
    Piece own = piece_at(at);
    float kept = 0.0;
    if (has(flags, MIPMAP) && !has(flags, NEAREST)) {
        kept = clamp(level + log2(max(own.rate.x, own.rate.y)), 0.0,
                     float(last_frame_level(atlas, flags)));
    }
    bvec2 is_late = lessThan(own.end - at, at - own.start);
    vec2 beyond = mix(own.start - ACROSS, own.end + ACROSS, is_late);
    vec2 has_next = step(0.0, beyond) * step(beyond, resolution) * float(!has(flags, NEAREST));
    vec2 gap = max(min(at - own.start, own.end - at), 0.0) * own.rate;
    bool is_near = any(greaterThan(has_next * (0.5 * exp2(ceil(kept)) - gap), vec2(0.0)));
    int count = fract(kept) > 0.0 ? 8 : is_near ? 4 : 1;

    vec4 sum = vec4(0.0);
    vec2 alpha = vec2(0.0);
    for (int index = 0; index < 8; index++) {
        if (index >= count) break;
        float whole = floor(kept) + float(index >> 2), width = exp2(whole);
        bvec2 crosses = bvec2(index & ivec2(1, 2));
        vec2 share = has_next * max(0.5 - gap / width, 0.0);
        vec2 weights = mix(1.0 - share, share, crosses);
        float weight = weights.x * weights.y * (index < 4 ? 1.0 - fract(kept) : fract(kept));
        if (weight < MIN_WEIGHT) continue;
        vec2 spot = from_top(source_of(flags, mix(at, beyond, crosses), width));
        vec4 color = unsliced_lod(atlas, flags, spot, whole);
        // Each counts by its alpha, unless all are clear.
        sum += vec4(color.rgb, 1.0) * (weight * max(color.a, TINY));
        alpha += vec2(color.a, 1.0) * weight;
    }
    return vec4(sum.rgb / sum.a, alpha.x / alpha.y);
}
#endif

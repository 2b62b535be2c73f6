// A sprite's quad, and reads of its frame. A `position` is in texels from the frame's bottom left.

// The frame's top left corner in the atlas.
vec2 origin;
// The span of the frame's texel centres in the atlas's own coordinates, as a start and a length.
vec4 window;
// How far along that span this fragment is, or, if it needs no clamp, its place in the atlas.
vec2 own_spot;
vec2 pixel_size;
vec4 tint;

// An entry of the table of regions: its corner, its size, and the shape round its visible texels.
uvec4 find_region(uint index) {
    ivec2 at = ivec2(index % REGIONS_PER_ROW, index / REGIONS_PER_ROW);
    if (any(greaterThanEqual(at, textureSize(regions, 0)))) return uvec4(0u);
    return texelFetch(regions, at, 0);
}

vec2 halves(uint word) {
    return vec2(word & 0xffffu, word >> 16u);
}

vec4 bytes(uint word) {
    return vec4(uvec4(word) >> uvec4(0u, 8u, 16u, 24u) & 255u) * (1.0 / 255.0);
}

uvec4 begin_sprite(uvec4 style, uvec2 start) {
    uvec4 region = find_region(style.w >> 2u & (MAX_REGIONS - 1u));
    origin = halves(region.x);
    resolution = halves(region.y);
    window = vec4(origin + vec2(0.5, resolution.y - 0.5), (resolution - 1.0) * vec2(1.0, -1.0)) / frame.channel_sizes[0].xyxy;
    tint = bytes(style.y);
    time = float(frame.seconds - int(start.x)) + (frame.fraction - halves(start.y).x / 65536.0);
    seed = halves(start.y).y / 65536.0;
    return region;
}

vec2 corner_position(uint index, uvec4 region, vec2 padding) {
    // As a strip, a rectangle is corners 0, 1, 2, 3. An octagon has two vertices at each.
    bool is_cut = frame.vertices == 8u;
    uint corner = is_cut ? 0x33121200u >> (4u * index) & 3u : index;
    bvec2 is_far = bvec2(corner & 1u, corner & 2u);
    if ((output_flags & OUTPUT_TRIM) == 0u) return mix(-padding, resolution + padding, is_far);

    vec4 margins = bytes(region.z) * resolution.xyxy;
    vec2 position = mix(margins.xy, resolution - margins.zw, is_far);
    if (!is_cut) return position;
    float cut = bytes(region.w)[corner] * min(resolution.x, resolution.y);
    bool moves_in_x = (0x5au >> index & 1u) != 0u;
    return position + mix(vec2(cut), vec2(-cut), is_far) * vec2(moves_in_x, !moves_in_x);
}

// `style` is the rotation, the tint, the pivot, and the region's index over two bits of flip.
vec4 place(vec2 position, vec4 placement, uvec4 style) {
    vec2 from_top_left = vec2(position.x, resolution.y - position.y) / resolution;
    vec2 pivot = vec2(ivec2(style.z << 16u, style.z) >> 16) / 4096.0;
    vec2 flip = vec2(1.0) - 2.0 * vec2(style.w & 1u, style.w >> 1u & 1u);
    vec2 local = (from_top_left - pivot) * flip * placement.zw * vec2(1.0, -frame.up);
    float rotation = uintBitsToFloat(style.x);
    vec2 axis = rotation == 0.0 ? vec2(1.0, 0.0) : vec2(cos(rotation), sin(rotation));
    vec2 world = placement.xy + local.x * axis + local.y * vec2(-axis.y, axis.x);
    return frame.camera * vec4(world, frame.depth, 1.0);
}

// Half a pixel off the grid, every pixel's centre is on a border between texels, and rounding would
// double some rows and drop others. So there the sprite moves a hair up and to the left.
vec4 place_crisply(vec2 position, vec4 placement, uvec4 style, uint flags) {
    vec4 clip = place(position, placement, style), corner = place(vec2(0.0), placement, style);
    if ((flags & NEAREST) == 0u) return clip;
    vec2 off_center = abs(fract((corner.xy / corner.w * 0.5 + 0.5) * frame.resolution) - 0.5);
    return clip + vec4(step(off_center, vec2(1.0 / 64.0)) * vec2(-1.0, 1.0) / (8.0 * frame.resolution) * clip.w, 0.0, 0.0);
}

vec2 texels_per_pixel(vec2 position) {
    vec2 along_x = dFdx(position), along_y = dFdy(position);
    return max(sqrt(along_x * along_x + along_y * along_y), 1e-6);
}

// The slack keeps rounding from cutting a row of pixels off the quad. With several samples, a
// pixel that the quad only touches has its centre outside.
bool is_inside(vec2 position, vec2 padding) {
    vec2 slack = (output_flags & OUTPUT_MULTISAMPLED) != 0u ? 0.49 * min(pixel_size, 1.0) : vec2(1.0 / 512.0);
    return all(lessThan(abs(position - 0.5 * resolution), 0.5 * resolution + padding + slack));
}

// A texel of the frame, counted from its bottom left and clamped to it. The clamp is in integers,
// so that not even NaN can leave the frame.
vec4 frame_texel(sampler2D atlas, uint flags, ivec2 at, int level) {
    ivec2 last = max(ivec2(resolution) >> level, 1) - 1;
    at = clamp(at, ivec2(0), last);
    return decode(flags, texelFetch(atlas, (ivec2(origin) >> level) + ivec2(at.x, last.y - at.y), level));
}

// Each texel counts by its alpha, so that the hidden colour of a clear one leaves no fringe.
vec4 blend_frame(sampler2D atlas, uint flags, vec2 position, int level) {
    position = position * vec2(max(ivec2(resolution) >> level, 1)) / resolution - 0.5;
    ivec2 at = ivec2(floor(position));
    vec2 far = fract(position), near = 1.0 - far;
    mat4 texels = mat4(frame_texel(atlas, flags, at, level), frame_texel(atlas, flags, at + ivec2(1, 0), level),
                       frame_texel(atlas, flags, at + ivec2(0, 1), level), frame_texel(atlas, flags, at + 1, level));
    vec4 weights = vec4(near.x, far.x, near.x, far.x) * vec4(near.yy, far.yy);
    vec4 alphas = weights * vec4(texels[0].a, texels[1].a, texels[2].a, texels[3].a);
    float alpha = dot(alphas, vec4(1.0));
    return vec4((texels * (alpha > 0.0 ? alphas / alpha : weights)).rgb, alpha);
}

// The last mip level at which no texel is shared with a neighbour in the atlas.
int last_frame_level(sampler2D atlas, uint flags) {
    if (resolution == vec2(textureSize(atlas, 0))) return last_level(flags);
    ivec2 edges = ivec2(origin) | ivec2(resolution);
    int bits = edges.x | edges.y;
    return min(int(log2(float(bits & -bits)) + 0.5), last_level(flags));
}

// The sampler is right unless it has blended straight colours of unequal alpha.
bool is_well_sampled(uint flags, vec4 color) {
    return (flags & (NEAREST | PREMULTIPLIED | OPAQUE)) != 0u || color.a == 0.0 || color.a == 1.0;
}

vec4 read_frame(sampler2D atlas, uint flags, vec2 position, float level) {
    // A read that is meant for the border between two texels takes the upper one, however it rounds.
    if ((flags & NEAREST) != 0u) return frame_texel(atlas, flags, ivec2(position + 1.0 / 1024.0), 0);
    if ((flags & MIPMAP) != 0u && level > 0.0) {
        level = min(level, float(last_frame_level(atlas, flags)));
        vec4 fine = blend_frame(atlas, flags, position, int(level));
        vec4 coarse = blend_frame(atlas, flags, position, int(ceil(level)));
        return unmultiply(mix(vec4(fine.rgb, 1.0) * fine.a, vec4(coarse.rgb, 1.0) * coarse.a, fract(level)));
    }
    if ((flags & SHADER_FILTER) == 0u) {
        vec2 at = clamp(position, vec2(0.5), resolution - 0.5);
        vec4 color = textureLod(atlas, (origin + vec2(at.x, resolution.y - at.y)) / vec2(textureSize(atlas, 0)), 0.0);
        if (is_well_sampled(flags, color)) return decode(flags, color);
    }
    return blend_frame(atlas, flags, position, 0);
}

// Otherwise the quad's corners can be set just inside the frame, and no fragment can leave it.
bool needs_clamp(uint flags, bool is_padded) {
    return is_padded || (flags & NEAREST) == 0u || (output_flags & OUTPUT_MULTISAMPLED) != 0u;
}

vec2 find_own_spot(vec2 position, uint flags, bool is_padded) {
    if (needs_clamp(flags, is_padded)) return (position - 0.5) / max(resolution - 1.0, 1.0);
    position = clamp(position, vec2(1.0 / 128.0), resolution - 1.0 / 128.0);
    return (origin + vec2(position.x, resolution.y - position.y)) / frame.channel_sizes[0].xy;
}

// `read_frame` at the fragment's own position, with most of the work done by the vertex stage.
vec4 read_own_spot(sampler2D atlas, uint flags, bool is_padded, vec2 position, float level) {
    if ((flags & (MIPMAP | SHADER_FILTER)) != 0u) return read_frame(atlas, flags, position, level);
    vec2 uv = needs_clamp(flags, is_padded) ? window.xy + clamp(own_spot, 0.0, 1.0) * window.zw : own_spot;
    vec4 color = textureLod(atlas, uv, 0.0);
    if (is_well_sampled(flags, color)) return decode(flags, color);
    return blend_frame(atlas, flags, position, 0);
}

// Results in scratch space. An `address` is the words of `abi::scratch::address`.

// The most texels along each axis that stand in for a mip level.
const float MAX_SCRATCH_TAPS = 8.0;
const int MAX_SCRATCH_CELLS = 81;

// The texels that a result has for the frame, from its bottom left. Slices can leave a fraction.
#if EXTENDED
#define whole_size ceil(resolution)
#else
#define whole_size resolution
#endif

vec2 address_pair(uint word) {
    return vec2(uvec2(word, word >> COORDINATE_BITS) & (1u << COORDINATE_BITS) - 1u);
}

// The two numbers above the pair, of which the first has `bits` bits.
vec2 address_rest(uint word, uint bits) {
    uint rest = word >> 2u * COORDINATE_BITS;
    return vec2(rest & (1u << bits) - 1u, rest >> bits);
}

// One over two to the power of a whole number, with no rounding error.
vec2 halved(vec2 times) {
    return intBitsToFloat(127 - ivec2(times) << 23);
}

float sheet_layer(uvec2 address) {
    return address_rest(address.x, LAYER_BITS).x;
}

// Where a position is in the sheet, in texels, for a result at full resolution.
vec2 sheet_position(uvec2 address, vec2 position) {
    vec2 start = 2.0 * address_pair(address.x) + address_pair(address.y) + vec2(0.0, whole_size.y);
    return start + position * vec2(1.0, -1.0);
}

vec2 sheet_texel_size(uvec2 address) {
    return halved(address_rest(address.y, SIDE_BITS));
}

// The quad that fills a result.
vec4 scratch_vertex(uint index, uvec2 address, out vec2 position) {
    vec2 offset = address_pair(address.y);
    position = mix(-offset, whole_size + offset, bvec2(index & uvec2(1u, 2u)));
    vec2 uv = sheet_position(address, position) * sheet_texel_size(address);
    return vec4(2.0 * uv.x - 1.0, 1.0 - 2.0 * uv.y, 0.0, 1.0);
}

// The inputs say where the sprite will be, and not where its result is.
void locate_in_scratch(vec2 position) {
    locate_vertex(position, place(position / resolution));
}

// Interpolation strays, and a filter would then leak alpha that a distance takes for shape.
vec2 scratch_position(vec2 position) {
    return floor(position) + 0.5;
}

// A result may be larger than its picture, as the runtime has only a bound on the padding.
vec4 scratch_color(vec4 color, vec2 position, vec2 reach) {
    color = clamp(color, vec4(vec3(-MAX_HALF_FLOAT), 0.0), vec4(vec3(MAX_HALF_FLOAT), 1.0));
    return within(color, position, 0.5 * resolution + reach);
}

// Results are filtered as the atlas is.
vec2 scratch_spot(uint flags, vec2 position) {
    return has(flags, NEAREST) ? floor(position + TEXEL_NUDGE) + 0.5 : position;
}

// A field's border holds its value at infinity.
vec3 field_coordinates(uvec2 address, vec2 position) {
    vec2 scale = halved(address_rest(address.x, LAYER_BITS).yy), offset = address_pair(address.y);
    vec2 span = max(ceil((whole_size + 2.0 * offset) * scale) - 1.0, TINY);
    vec2 first = ((offset + vec2(0.0, whole_size.y)) * scale - 0.5) / span;
    vec2 along = clamp(first + position * (vec2(1.0, -1.0) * scale / span), 0.0, 1.0);
    vec2 texel = sheet_texel_size(address), corner = 2.0 * address_pair(address.x) + 0.5;
    return vec3(corner * texel + along * (span * texel), sheet_layer(address));
}

vec4 read_field(sampler2DArray sheet, vec3 coordinates) {
    return textureLod(sheet, coordinates, 0.0);
}

// Where a vertex is in a field's sheet, as UV, for a quad that goes `reach` beyond the frame. It is
// negative unless the fragments can read there as it is, with no clamp, layer or snap.
vec2 own_field_spot(uint flags, uint sheet_flags, bool is_distance, uvec2 address, vec2 position,
                    vec2 reach, bool is_bent) {
    bool is_crisp = is_distance && has(flags, NEAREST);
    bool is_multisampled = has(output_flags, OUTPUT_MULTISAMPLED);
    vec2 scale = halved(address_rest(address.x, LAYER_BITS).yy), offset = address_pair(address.y);
    vec2 slack = texels_per_pixel() * (is_multisampled ? 0.5 + SNAP_ERROR : SNAP_ERROR);
    vec2 room = (offset - reach - slack - SAMPLER_NUDGE) * scale;
    bool is_direct = all(greaterThanEqual(room, vec2(0.5))) && sheet_layer(address) == 0.0
        && is_crisp == has(sheet_flags, NEAREST) && faces_camera() && !(is_bent && is_multisampled);
#if EXTENDED
    is_direct = is_direct && !is_snapped;
#endif
    vec2 at = (position + (is_crisp ? SAMPLER_NUDGE : 0.0)) * vec2(1.0, -1.0);
    vec2 texel = 2.0 * address_pair(address.x) + (offset + vec2(0.0, whole_size.y) + at) * scale;
    return is_direct ? texel * sheet_texel_size(address) : vec2(-1.0);
}

vec4 read_own_field(sampler2DArray sheet, vec2 spot) {
    return textureLod(sheet, vec3(spot, 0.0), 0.0);
}

vec4 scratch_texel(sampler2DArray sheet, uvec2 address, vec2 position, vec2 reach) {
    vec2 edge = min(reach, address_pair(address.y)) - 0.5;
    vec2 at = sheet_position(address, clamp(position, -edge, whole_size + edge));
    return textureLod(sheet, vec3(at * sheet_texel_size(address), sheet_layer(address)), 0.0);
}

// A box filter `width` texels wide, in which each texel counts by its alpha.
vec4 blend_scratch(sampler2DArray sheet, uvec2 address, vec2 position, vec2 reach, float width) {
    float stride = ceil((width + 1.0) / MAX_SCRATCH_TAPS);
    vec2 low = (position - 0.5 * width) / stride, high = (position + 0.5 * width) / stride;
    vec2 cells = ceil(high) - floor(low);
    vec4 sum = vec4(0.0);
    for (int index = 0; index < MAX_SCRATCH_CELLS; index++) {
        float row = floor((float(index) + 0.5) / cells.x);
        if (!(row < cells.y)) break;
        vec2 cell = floor(low) + vec2(float(index) - row * cells.x, row);
        vec2 share = min(cell + 1.0, high) - max(cell, low);
        vec4 texel = scratch_texel(sheet, address, floor((cell + 0.5) * stride) + 0.5, reach);
        sum += vec4(texel.rgb, 1.0) * (texel.a * share.x * share.y);
    }
    return unmultiply(sum * (stride * stride / (width * width)));
}

// Reads the picture that earlier stages have drawn. `flags` are the atlas's.
vec4 read_scratch(sampler2DArray sheet, uint flags, uvec2 address, vec2 position, vec2 reach) {
    float width = 1.0;
    if (has_levels(flags)) width = max(max(pixel_size.x, pixel_size.y), 1.0);
    vec4 color = scratch_texel(sheet, address, scratch_spot(flags, position), reach);
    // The sampler is right unless it has blended straight colours of unequal alpha.
    if (has(flags, NEAREST) || (width == 1.0 && (color.a == 0.0 || color.a == 1.0))) return color;
    return blend_scratch(sheet, address, position, reach, width);
}

// A sprite's quad. A `position` is in texels from the frame's bottom left, and a `unit` is the
// same as 0..1.

// What `begin_sprite` unpacks. The fragment stage gets those that it reads.
// The top left corner of the frame's texels in the atlas, as two halves.
uint origin;
// The words of `abi::sprite::packing_texel`.
uvec2 packing;
uint tint;
// The pivot within the frame and in the world, the frame's size with its flips, and its x axis.
vec2 pivot, center, extent, axis;
// The bytes of `abi::sprite::region_texel`.
uint margins, cuts;

#if EXTENDED
// The sprite's extras.
mat2 transform;
float z;
uint bright;
// The size of the frame in the atlas, which slices make less than `resolution`.
vec2 frame_size;
#define transformed(offset) (transform * (offset))
#else
#define frame_size resolution
#define transformed(offset) (offset)
#endif

const uint NO_TINT = 0xffffffffu;
const float QUARTER_TURN = 1.57079633;
// With these steps, a shrunk quad's vertices are exact for a rasteriser wherever the whole quad's
// are, at zooms down to one over this.
const float STEPS_PER_TEXEL = 16.0;
// As a strip, a rectangle is corners 0, 1, 2, 3. An octagon has two vertices at each: these are
// their corners, a hex digit each, and a bit for those that move along x.
const uint OCTAGON_CORNERS = 0x33121200u, OCTAGON_MOVES_IN_X = 0x5au;
// In pixels: how near to a pixel's centre an edge may be, how far it is then moved, and the steps
// in which the camera's pan counts towards that.
const float TIE_DISTANCE = 0.04, TIE_SHIFT = 0.08, PAN_STEP = 1.0 / 64.0;
// So small a share of the next mip level changes no colour.
const float UNSEEN_LEVEL = 1.0 / 512.0;
// In a mip level's texels, how far a texel of the art shows: one for its own, one as the boxes of
// odd sizes overlap, and a half for the filter.
const float LEVEL_SPREAD = 2.5;

vec2 halves(uint word) {
    return vec2(word & 0xffffu, word >> 16u);
}

vec4 bytes(uint word) {
    return vec4(uvec4(word) >> uvec4(0u, 8u, 16u, 24u) & 255u) * (1.0 / 255.0);
}

#if !EXTENDED
uniform usampler2D regions;

// The first or second texel of a region. Only a PACKED atlas has the second.
uvec4 find_region(uint index, uint texel) {
    ivec2 at = ivec2(index % REGIONS_PER_ROW + texel * REGIONS_PER_ROW, index / REGIONS_PER_ROW);
    if (any(greaterThanEqual(at, textureSize(regions, 0)))) return uvec4(0u);
    return texelFetch(regions, at, 0);
}
#endif

// Quarter turns are exact, so that turned tiles meet.
vec2 direction(float angle) {
    vec2 rough = vec2(cos(angle), sin(angle));
    float turns = angle / QUARTER_TURN;
    return abs(turns - round(turns)) < TINY ? round(rough) : rough;
}

vec2 floats(uint x, uint y) {
    return uintBitsToFloat(uvec2(x, y));
}

void begin_sprite(uint words[SPRITE_PARAMS]) {
#if !EXTENDED
    uint index = words[SPRITE_REGION] >> SPRITE_REGION_SHIFT & (MAX_REGIONS - 1u);
    uvec4 region = find_region(index, 0u);
    origin = region.x;
    packing = find_region(index, 1u).xy;
    resolution = halves(region.y);
    margins = region.z;
    cuts = region.w;
#endif

    bvec2 is_flipped = bvec2(words[SPRITE_REGION] & uvec2(SPRITE_FLIP_X, SPRITE_FLIP_Y));
    vec2 size = floats(words[SPRITE_SIZE], words[SPRITE_SIZE + 1u]) * vec2(1.0, -frame.up);
    extent = mix(size, -size, is_flipped);
    center = floats(words[SPRITE_POSITION], words[SPRITE_POSITION + 1u]);
    axis = direction(uintBitsToFloat(words[SPRITE_ROTATION]));
    ivec2 pivot_steps = ivec2(words[SPRITE_PIVOT] << 16u, words[SPRITE_PIVOT]) >> 16;
    pivot = vec2(pivot_steps) / float(SPRITE_PIVOT_ONE);
    tint = words[SPRITE_TINT];

    vec2 fractions = halves(words[SPRITE_FRACTIONS]) / float(SPRITE_FRACTION_ONE);
    time = float(frame.seconds - int(words[SPRITE_START])) + (frame.fraction - fractions.x);
    seed = fractions.y;
}

// The rule of padding: each stage adds its own, in whole texels, to that of the stages before it.
vec2 add_padding(vec2 reach, vec2 padding) {
    return reach + ceil(min(padding, float(MAX_PADDING)));
}

bool is_unpadded(vec2 reach) {
    return reach == vec2(0.0);
}

// How far a vertex of a shrunk quad is in from its corner of the frame, in texels. The quad goes
// `spread` beyond the region's shape, but no more than `reach` beyond the frame.
vec2 trim(uint index, uint corner, bvec2 is_far, vec2 spread, vec2 reach) {
    vec4 sides = bytes(margins);
    vec2 wanted = mix(sides.xy, sides.zw, is_far) * resolution - spread;
    vec2 inset = max(wanted, -reach);
    if (frame.vertices == 8u) {
        float cut = bytes(cuts >> 8u * corner).x * min(resolution.x, resolution.y);
        cut = max(cut - dot(inset - wanted, vec2(1.0)), 0.0);
        inset += any_bit(OCTAGON_MOVES_IN_X, 1u << index) ? vec2(cut, 0.0) : vec2(0.0, cut);
    }
    return floor(inset * STEPS_PER_TEXEL) / STEPS_PER_TEXEL;
}

// Tiles that share a corner in the world get the same bits for it here.
vec2 to_world(vec2 unit) {
    vec2 local = (vec2(unit.x, 1.0 - unit.y) - pivot) * extent;
    return center + local.x * transformed(axis) + local.y * transformed(vec2(-axis.y, axis.x));
}

vec4 to_clip(vec2 world) {
#if EXTENDED
    float own = frame.depth + z;
    return frame.camera * vec4(world, frame.clamps_z != 0u ? clamp(own, 0.0, 1.0) : own, 1.0);
#else
    return frame.camera * vec4(world, frame.depth, 1.0);
#endif
}

vec4 place(vec2 unit) {
    return to_clip(to_world(unit));
}

bool faces_camera() {
    return frame.camera[0].w == 0.0 && frame.camera[1].w == 0.0;
}

// The columns are `dFdx` and `dFdy` of the position, but for their signs. They are exact for a
// sprite that faces the camera.
mat2 pixel_steps() {
    vec4 corner = place(vec2(0.0));
    vec2 scale = 0.5 * frame.resolution / corner.w;
    vec2 across = (place(vec2(1.0, 0.0)).xy - corner.xy) * scale;
    vec2 up = (place(vec2(0.0, 1.0)).xy - corner.xy) * scale;
    vec2 texels = resolution / max(abs(across.x * up.y - across.y * up.x), TINY);
    return mat2(texels * vec2(up.y, across.y), texels * vec2(up.x, across.x));
}

// About what `fwidth` of the position is.
vec2 texels_per_pixel() {
    mat2 steps = pixel_steps();
    return abs(steps[0]) + abs(steps[1]);
}

// How far beyond its region's shape a frame may show, in texels. A pixel's samples all take the
// colour of its centre, and a mip level's texels are larger.
vec2 spread_of(uint flags) {
    bool is_multisampled = has(output_flags, OUTPUT_MULTISAMPLED);
    if (!is_multisampled && !has_levels(flags)) return vec2(0.0);
    vec2 everything = resolution + float(MAX_PADDING);
    if (!faces_camera()) return everything;
    vec2 texels = is_multisampled ? 0.5 * texels_per_pixel() : vec2(0.0);
    mat2 steps = pixel_steps();
    float level = ceil(level_of(steps[0], steps[1]) - UNSEEN_LEVEL);
    if (!has_levels(flags) || level <= 0.0) return texels;
    // Nothing is known of the levels that a program made.
    if (!has(flags, FRAME_MIPS)) return everything;
    return texels + LEVEL_SPREAD * resolution / max(floor(resolution * exp2(-level)), 1.0);
}

bool is_straight(vec2 line) {
    return min(abs(line.x), abs(line.y)) <= TINY * max(abs(line.x), abs(line.y));
}

// Half a pixel off the grid, every pixel's centre is on a border between texels, and rounding would
// double some rows and drop others. So an edge there moves a hair up or to the left. That depends
// on nothing but where the edge is, so that tiles still meet; and on the pan only in steps, so that
// rounding cannot move some edges of a map and not others.
vec2 tie_shift(vec4 clip) {
    vec2 scale = 0.5 * frame.resolution, pan = frame.camera[3].xy * scale;
    vec2 pixel = (clip.xy * scale + (round(pan / PAN_STEP) * PAN_STEP - pan)) / clip.w + scale;
    vec2 is_tied = step(abs(fract(pixel) - 0.5), vec2(TIE_DISTANCE));
    return is_tied * vec2(-TIE_SHIFT, TIE_SHIFT) / scale * clip.w;
}

// Moves a vertex with the frame's edges. `corner` is the one nearest to it, as a unit.
vec4 avoid_ties(vec4 clip, vec2 corner) {
    vec4 near = place(corner), far = place(1.0 - corner);
    vec2 near_shift = tie_shift(near), change = tie_shift(far) - near_shift;
    vec2 share = change * (clip.xy - near.xy) / (far.xy - near.xy);
    return vec4(clip.xy + near_shift + mix(share, vec2(0.0), equal(change, vec2(0.0))), clip.zw);
}

// Whether the borders between texels are sharp.
bool shows_texels(uint flags) {
#if EXTENDED
    return has(flags, NEAREST) || is_snapped;
#else
    return has(flags, NEAREST);
#endif
}

// `corner` is the frame's corner that is nearest to the vertex, as a unit.
vec4 place_vertex(vec2 unit, vec2 corner, bool is_sharp) {
    if (resolution.x == 0.0) return vec4(0.0);
    vec4 clip = place(unit);
    bool is_upright = is_straight(transformed(axis)) && is_straight(frame.camera[0].xy);
#if EXTENDED
    is_upright = is_upright && is_straight(transform * vec2(-axis.y, axis.x));
#endif
    if (is_sharp && faces_camera() && is_upright) return avoid_ties(clip, corner);
    return clip;
}

// `may_shrink` says that this sprite draws nothing where its frame is transparent.
vec4 sprite_vertex(uint index, vec2 reach, bool may_shrink, vec2 spread, bool is_sharp,
                   out vec2 position) {
    uint corner = frame.vertices == 8u ? OCTAGON_CORNERS >> 4u * index & 3u : index;
    bvec2 is_far = bvec2(corner & uvec2(1u, 2u));
    bool shrinks = has(output_flags, OUTPUT_TRIM) && may_shrink;
    vec2 inset = shrinks ? trim(index, corner, is_far, spread, reach) : -reach;
    position = mix(inset, resolution - inset, is_far);
    vec2 unit = mix(inset / resolution, 1.0 - inset / resolution, is_far);
    return place_vertex(unit, vec2(is_far), is_sharp);
}

// A sprite that its own depth would clip stays clipped.
vec4 rank_vertex(uint instance, vec4 clip) {
    if (!has(output_flags, OUTPUT_RANKED) || clip.z < 0.0 || clip.z > clip.w) return clip;
    return vec4(clip.xy, (1.0 - float(instance + 1u) * frame.rank_step) * clip.w, clip.w);
}

// `keeps_alpha` says that the sprite's effect changes nothing but colours.
vec4 skip_if_solid(vec4 clip, bool keeps_alpha) {
    bool is_solid = keeps_alpha && tint >> 24u == 255u;
    return has(output_flags, OUTPUT_SOFT_ONLY) && is_solid ? vec4(0.0) : clip;
}

// As `bytes`, without the conversions, which a GPU is slow at: each byte goes to the top of the
// fraction of a 1.
vec4 spread_bytes(uint word) {
    uvec4 fractions = uvec4(word << 15u, word << 7u, word >> 1u, word >> 9u) & 0x007f8000u;
    return (uintBitsToFloat(fractions | floatBitsToUint(1.0)) - 1.0) * (256.0 / 255.0);
}

// Fetching a varying takes as long as many sums, so the tint stays packed, and most sprites look at
// only one word.
vec4 tinted(vec4 color) {
#if EXTENDED
    if (!any_bit(atlas_flags, IS_TINTED)) return color;
    return color * (spread_bytes(tint) + vec4(spread_bytes(bright).rgb * 256.0, 0.0));
#else
    if (tint == NO_TINT) return color;
    return color * spread_bytes(tint);
#endif
}

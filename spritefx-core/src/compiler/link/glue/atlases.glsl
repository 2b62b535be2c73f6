// The lowest-level reads of an atlas, and how an EXTENDED shader finds a sprite's.

#if EXTENDED
uniform usampler2DArray regions;

// Like `origin`, `packing` and `atlas_flags`, there is one for each input that is read by frame.
uint atlas_halves;

// The linker puts a choice between the slots round each of these three.
vec4 sample_atlas(sampler2D atlas, vec2 uv) {
    return textureLod(atlas, uv, 0.0);
}

vec4 fetch_atlas(sampler2D atlas, ivec2 at, int level) {
    return texelFetch(atlas, at, level);
}

// The four corners of a rectangle, row by row.
mat4 fetch_corners(sampler2D atlas, ivec4 at, int level) {
    return mat4(texelFetch(atlas, at.xy, level), texelFetch(atlas, at.zy, level),
                texelFetch(atlas, at.xw, level), texelFetch(atlas, at.zw, level));
}

bool slot_has(uint bit) {
    return (features & bit & atlas_flags >> EXTENDED_DIFFERING_SHIFT) != 0u;
}

// `layers` are the number of slots, the number of inputs, and the index of this input.
uint slot_of(uint word, uvec3 layers) {
    return (word >> EXTENDED_ATLAS_SHIFT) % layers.x;
}

uvec4 find_region(uint word, uvec3 layers, uint texel) {
    uint index = word >> SPRITE_REGION_SHIFT & (MAX_REGIONS - 1u);
    ivec3 at = ivec3(index % REGIONS_PER_ROW * EXTENDED_TEXELS_PER_REGION + texel,
                     index / REGIONS_PER_ROW, slot_of(word, layers) * layers.y + layers.z);
    if (any(greaterThanEqual(at, textureSize(regions, 0)))) return uvec4(0u);
    return texelFetch(regions, at, 0);
}

// Finds the sprite's frame in one input, from its region's word.
void begin_input(uint word, uvec3 layers) {
    uvec4 second = find_region(word, layers, 1u);
    origin = find_region(word, layers, 0u).x;
    packing = second.xy;
    atlas_halves = second.z;
    atlas_flags = second.w | slot_of(word, layers) << EXTENDED_DIFFERING_SHIFT;
}

// What follows `begin_sprite`. `layers` are those of the first input.
void begin_extended(uint word, uvec3 layers, vec4 columns, uvec2 rest) {
    uvec4 region = find_region(word, layers, 0u);
    frame_size = halves(region.y);
    resolution = frame_size;
    margins = region.z;
    cuts = region.w;

    bool has_extras = any_bit(word, EXTENDED_HAS_EXTRAS);
    transform = has_extras ? mat2(columns) : mat2(1.0);
    z = has_extras ? uintBitsToFloat(rest.x) : 0.0;
    bright = has_extras ? rest.y : 0u;
    if (tint != NO_TINT || bright != 0u) atlas_flags |= IS_TINTED;
}

#define atlas_size(atlas) ivec2(halves(atlas_halves))
#define atlas_extent halves(atlas_halves)
#else
#define sample_atlas(atlas, uv) textureLod(atlas, uv, 0.0)
#define fetch_atlas texelFetch
#define atlas_size(atlas) textureSize(atlas, 0)
#define atlas_extent frame.channel_sizes[0].xy
#endif

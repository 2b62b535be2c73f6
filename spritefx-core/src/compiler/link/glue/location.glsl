// Where a spot of a sprite is in the world and on the screen.

// These hold for the whole sprite: the world's change for a texel along x and y, and the flips.
mat2 world_steps;
uint flips;
// These are interpolated. The clip position lacks its z.
vec2 own_world;
vec3 own_clip;
// The fragment's position.
vec2 own_position;

#if EXTENDED
// Where the frame's bottom left is in the world, unless a vertex effect moves it.
vec2 world_corner;
// In texels: more than the rounding of an interpolated position.
const float INTERPOLATION_ERROR = 1.0 / 64.0;
#endif

void begin_location() {
    vec2 texel = extent / resolution;
    world_steps = mat2(transformed(axis) * texel.x, transformed(vec2(axis.y, -axis.x)) * texel.y);
    flips = uint(extent.x < 0.0) * SPRITE_FLIP_X + uint(extent.y * frame.up > 0.0) * SPRITE_FLIP_Y;
#if EXTENDED
    world_corner = to_world(vec2(0.0));
    // A mirror in x is one in y and a half turn. This takes whichever needs the lesser turn.
    if (determinant(transform) < 0.0) {
        flips ^= transform[0].x <= transform[1].y ? SPRITE_FLIP_X : SPRITE_FLIP_Y;
    }
#endif
}

void locate_vertex(vec2 position, vec4 clip) {
    own_world = to_world(position / resolution);
    own_clip = clip.xyw;
}

void locate_fragment(vec2 position) {
    own_position = position;
}

vec2 input_flipped() {
    return vec2(bvec2(flips & uvec2(SPRITE_FLIP_X, SPRITE_FLIP_Y)));
}

vec2 to_pixels(vec3 clip) {
    return (clip.xy / clip.z + 1.0) * (0.5 * frame.resolution);
}

// Exactly the centre of a pixel, wherever the viewport lies in the target.
vec2 own_pixel() {
    return floor(to_pixels(own_clip)) + 0.5;
}

vec2 world_of_spot(vec2 position) {
    vec2 world = own_world + world_steps * (position - own_position);
#if EXTENDED
    // All the pixels of a texel must get the same bits.
    vec2 exact = world_corner + world_steps * position;
    bool is_near = distance(world, exact) < INTERPOLATION_ERROR * length(world_steps[0]);
    if (is_snapped && is_near) return exact;
#endif
    return world;
}

vec2 screen_of_spot(vec2 position) {
#if EXTENDED
    if (is_snapped) return to_pixels(to_clip(world_of_spot(position)).xyw);
#endif
    vec4 change = frame.camera * vec4(world_steps * (position - own_position), 0.0, 0.0);
    return own_pixel() + (to_pixels(own_clip + change.xyw) - to_pixels(own_clip));
}

// The same two, for a stage that no later one runs elsewhere.
vec2 world_of_fragment(vec2 position) {
#if EXTENDED
    if (is_snapped) return world_of_spot(position);
#endif
    return own_world;
}

vec2 screen_of_fragment(vec2 position) {
#if EXTENDED
    if (is_snapped) return screen_of_spot(position);
#endif
    return own_pixel();
}

// The transforms of a host such as Godot, whose own y axes point down.
#define plane_transform(x, y, shift) \
    mat4(vec4(x, 0.0, 0.0), vec4(y, 0.0, 0.0), vec4(0.0, 0.0, 1.0, 0.0), vec4(shift, 0.0, 1.0))

vec2 sprite_pivot() {
    return pivot * resolution;
}

mat4 sprite_model() {
    vec2 texel = extent / resolution;
    return plane_transform(transformed(axis) * texel.x,
                           transformed(vec2(-axis.y, axis.x)) * texel.y, center);
}

vec2 fullscreen_pivot() {
    return vec2(0.0);
}

mat4 fullscreen_model() {
    vec2 corner = world_under(vec2(0.0, resolution.y));
    return plane_transform((world_under(resolution) - corner) / resolution.x,
                           (world_under(vec2(0.0)) - corner) / resolution.y, corner);
}

vec2 input_viewport() {
    return frame.resolution;
}

mat4 input_view() {
    vec2 middle = 0.5 * frame.resolution, scale = vec2(middle.x, -middle.y) / frame.camera[3].w;
    return plane_transform(frame.camera[0].xy * scale, frame.camera[1].xy * scale,
                           frame.camera[3].xy * scale + middle);
}

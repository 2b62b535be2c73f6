// One triangle that covers the viewport. The position comes from a varying, so that the viewport
// may lie anywhere in the target.

vec4 fullscreen_vertex(uint index, out vec2 uv) {
    vec2 corner = vec2(index & 1u, index >> 1u) * 2.0;
    uv = corner;
    return vec4(corner * 2.0 - 1.0, 0.0, 1.0);
}

// Gives the fragment's position.
vec2 begin_fullscreen(vec2 uv) {
    resolution = frame.resolution;
    time = float(frame.seconds) + frame.fraction;
    return floor(uv * frame.resolution) + 0.5;
}

// For a stage whose alpha means nothing unless the program asks for alpha.
vec4 ignore_alpha(vec4 color) {
    bool is_kept = (output_flags & (OUTPUT_ALPHA | OUTPUT_OPAQUE_PICTURE)) == OUTPUT_ALPHA;
    return vec4(color.rgb, is_kept ? color.a : 1.0);
}

// The point of the world's plane z = 0 that the camera shows at a position.
vec2 world_under(vec2 position) {
    vec2 clip = 2.0 * position / resolution - 1.0;
    vec2 along_x = frame.camera[0].xy - clip * frame.camera[0].w;
    vec2 along_y = frame.camera[1].xy - clip * frame.camera[1].w;
    vec2 rest = clip * frame.camera[3].w - frame.camera[3].xy;
    float area = along_x.x * along_y.y - along_x.y * along_y.x;
    return vec2(rest.x * along_y.y - rest.y * along_y.x, along_x.x * rest.y - along_x.y * rest.x)
           / area;
}

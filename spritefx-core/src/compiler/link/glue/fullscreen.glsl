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

// One triangle that covers the viewport.
void vertex(uint vertex_index, out vec4 clip_position, out vec2 uv) {
    uv = vec2(vertex_index & 1u, vertex_index >> 1u) * 2.0;
    clip_position = vec4(uv * 2.0 - 1.0, 0.0, 1.0);
}

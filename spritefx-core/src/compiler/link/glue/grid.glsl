// The finer grid of a sprite whose vertices move. All the sprites of a draw have as many vertices
// as its finest grid. Those that a sprite does not need repeat its last, and so draw nothing.

uint plain_index(uint index) {
    return min(index, frame.vertices - 1u);
}

// `grid` is the columns and the rows across the frame, and then 1 for a ring of cells that holds
// the padding. It is one strip, which covers a line of cells at a time along the longer side. The
// first and the last vertex of each line are there twice, to get to the next.
vec2 grid_position(uint index, uvec3 grid, vec2 reach) {
    uvec2 cells = grid.xy + 2u * grid.z;
    uint per_line = 2u * max(cells.x, cells.y) + 4u;
    uint number = min(index + 1u, per_line * min(cells.x, cells.y) - 1u);
    uint along = clamp(number % per_line, 1u, per_line - 2u) - 1u;
    uvec2 node = uvec2(along >> 1u, number / per_line + (along & 1u));
    vec2 inner = vec2(cells.y > cells.x ? node.yx : node) - float(grid.z);
    vec2 kept = clamp(inner, vec2(0.0), vec2(grid.xy));
    return mix(kept / vec2(grid.xy) * resolution, resolution, equal(kept, vec2(grid.xy)))
           + (inner - kept) * reach;
}

// How far one stage moves the vertex at `position`, if its function gives `moved`.
vec2 limited_shift(vec2 position, vec4 moved, vec2 travel) {
    vec2 limit = clamp(travel, 0.0, float(MAX_PADDING));
    return clamp(moved.xy - position, -limit, limit);
}

vec4 moved_vertex(vec2 moved, bool is_sharp) {
    vec2 unit = moved / resolution;
    return place_vertex(unit, step(0.5, unit), is_sharp);
}

// The inputs of a function that moves the vertex at `position`.
vec2 world_of_vertex(vec2 position) {
    return to_world(position / resolution);
}

vec2 screen_of_vertex(vec2 position) {
    return to_pixels(place(position / resolution).xyw);
}

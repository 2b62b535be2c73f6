// Patterns made of noise: blotches, clouds, cells, and the jitter that hides a blur's steps.
#pragma once
#include <spritefx/noise.glsl>

// As `valueNoise`, but cheaper, and any few cells have their fair share of high and low: each row
// and column of the grid is a scrambled sequence of multiples of an irrational number.
float evenNoise(vec2 position) {
    vec2 cell = floor(position), local = position - cell;
    uvec2 stride = uvec2(0x9e3779b9u, 0x6a09e667u);
    uvec2 near = uvec2(ivec2(cell)) * stride, far = near + stride;
    vec4 corners = vec4((uvec4(near.x, far.x, near.x, far.x) ^ uvec4(near.yy, far.yy)) >> 8);
    vec2 weight = local * local * (3.0 - 2.0 * local);
    vec2 rows = mix(corners.xz, corners.yw, weight.x);
    return mix(rows.x, rows.y, weight.y) * (1.0 / 16777216.0);
}

// Three octaves of noise, in 0..1. Each is turned, which hides the grid.
float clouds(vec2 position) {
    const mat2 OCTAVE = mat2(1.7, 1.1, -1.1, 1.7);
    vec2 finer = OCTAVE * position + 11.0;
    return 0.55 * valueNoise(position) + 0.3 * valueNoise(finer)
         + 0.15 * valueNoise(OCTAVE * finer);
}

// Two unrelated noises, each in -1..1: a direction to push a point in.
vec2 drift(vec2 position) {
    return 2.0 * vec2(valueNoise(position), valueNoise(position + vec2(17.5, 40.5))) - 1.0;
}

struct Cell {
    // From the position to the cell's own point.
    vec2 toCenter;
    // How much farther the next nearest point is: 0 on a border.
    float inside;
    // Four random numbers in 0..1 for the cell.
    vec4 random;
};

// The plane is shared out between scattered points, one to a unit. Each circles as `phase` grows.
Cell cellAt(vec2 position, float phase) {
    vec2 home = floor(position);
    Cell cell = Cell(vec2(0.0), 0.0, vec4(0.0));
    float nearest = 8.0, next = 8.0;
    for (int index = 0; index < 9; index++) {
        vec2 square = home + vec2(index % 3 - 1, index / 3 - 1);
        vec4 random = hash4(ivec2(square));
        vec2 toPoint = square + 0.5 + 0.38 * sin(6.2832 * random.xy + phase) - position;
        float gap = length(toPoint);
        next = min(next, max(gap, nearest));
        if (gap < nearest) {
            nearest = gap;
            cell = Cell(toPoint, 0.0, random);
        }
    }
    cell.inside = next - nearest;
    return cell;
}

// Where in its first step a streak of reads starts, in 0..1. Reads that are over a texel apart
// would show as copies, so then each texel has a start far from those of its neighbours.
float firstRead(vec2 position, float spacing) {
    uvec2 mixed = uvec2(ivec2(floor(position))) * uvec2(0xc13fa9a9u, 0x91e10da5u);
    float jitter = float(mixed.x + mixed.y >> 8) * (1.0 / 16777216.0);
    return mix(0.5, jitter, clamp(spacing - 1.0, 0.0, 1.0));
}

// Hashes and value noise. They work on integers, so every GPU gives the same pattern.
#pragma once

// Four random numbers in 0..1, one for each of four keys.
vec4 hashKeys(uvec4 keys) {
    keys = (keys ^ keys >> 15) * 0x9c8f2d35u;
    return vec4(keys >> 8) * (1.0 / 16777216.0);
}

// Four random numbers in 0..1 for a cell of a grid.
vec4 hash4(ivec2 cell) {
    uvec2 mixed = uvec2(cell) * uvec2(0x8da6b343u, 0xd8163841u);
    return hashKeys(((mixed.x ^ mixed.y) + uvec4(1u, 2u, 3u, 4u)) * uvec4(0xcb1ab31fu, 0xa54ff53bu, 0xb5297a4du, 0x68e31da5u));
}

// One random number in 0..1 for a cell of a grid.
float hash(ivec2 cell) {
    return hash4(cell).x;
}

// Smooth noise in 0..1, with one bump for each unit of `position`.
float valueNoise(vec2 position) {
    vec2 cell = floor(position), local = position - cell;
    uvec2 stride = uvec2(0x8da6b343u, 0xd8163841u);
    uvec2 near = uvec2(ivec2(cell)) * stride + 0x51ed270bu, far = near + stride;
    vec4 corners = hashKeys(uvec4(near.x, far.x, near.x, far.x) ^ uvec4(near.yy, far.yy));
    vec2 weight = local * local * (3.0 - 2.0 * local);
    vec2 rows = mix(corners.xz, corners.yw, weight.x);
    return mix(rows.x, rows.y, weight.y);
}

// The threshold of a 4x4 ordered dither, strictly between 0 and 1.
float dither(ivec2 cell) {
    int diagonal = cell.x ^ cell.y;
    return (float((diagonal & 1) << 3 | (cell.y & 1) << 2 | diagonal & 2 | (cell.y & 2) >> 1) + 0.5) / 16.0;
}

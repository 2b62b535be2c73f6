
// What the dialect's own code calls. A shader cannot hide the functions that these use.

// From pixels, counted from the top left, to clip space. `down` is the sign of its y axis.
mat4 spritefx_projection(float down) {
    vec2 scale = vec2(2.0, 2.0 * down) / spritefx_viewport;
    return mat4(vec4(scale.x, 0.0, 0.0, 0.0), vec4(0.0, scale.y, 0.0, 0.0),
                vec4(0.0, 0.0, 1.0, 0.0), vec4(-1.0, -down, 0.0, 1.0));
}

vec2 spritefx_transform(mat4 matrix, vec2 point) {
    return mat2(matrix) * point + matrix[3].xy;
}

vec2 spritefx_untransform(mat4 matrix, vec2 point) {
    return inverse(mat2(matrix)) * (point - matrix[3].xy);
}

vec4 spritefx_read(sampler2D image, vec2 uv) {
    return texture(image, uv);
}

// `up` is the sign that the map's green has.
vec3 spritefx_normal(vec4 texel, float up) {
    vec2 slope = (2.0 * texel.xy - 1.0) * vec2(1.0, up);
    return vec3(slope, sqrt(max(1.0 - dot(slope, slope), 0.0)));
}

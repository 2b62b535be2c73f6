
// The distance field of a scene with no occluders, in pixels.
float texture_sdf(vec2 position) { return 16384.0; }
vec2 texture_sdf_normal(vec2 position) { return vec2(0.0); }
vec2 screen_uv_to_sdf(vec2 uv) { return uv * spritefx_viewport; }
vec2 sdf_to_screen_uv(vec2 position) { return position / spritefx_viewport; }

shader_type canvas_item;
render_mode blend_premul_alpha;

uniform vec4 glow : hint_color = vec4(0.2, 0.6, 1.0, 1.0);
const float PI = 3.14159;

varying float height[2];

void vertex() {
	height[0] = (WORLD_MATRIX * EXTRA_MATRIX * vec4(VERTEX, 0.0, 1.0)).y;
	height[1] = UV.y;
	UV *= 0.5;
}

void fragment() {
	vec4 behind = texture(SCREEN_TEXTURE, SCREEN_UV + SCREEN_PIXEL_SIZE * NORMAL.xy);
	COLOR = texture(TEXTURE, UV) * MODULATE + glow * behind * sin(PI * height[0] * height[1]);
}

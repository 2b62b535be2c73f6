shader_type canvas_item;

uniform float angle : hint_range(-720.0, 720.0, 1.0) = 120.0;
uniform float radius : hint_range(0.01, 1.0) = 0.5;
uniform vec2 center = vec2(0.5);

void fragment() {
	vec2 size = 1.0 / TEXTURE_PIXEL_SIZE;
	vec2 outward = (UV - center) * size;
	float inside = max(1.0 - length(outward) / (radius * min(size.x, size.y)), 0.0);
	// With y down, the same turn has the other sign.
	float turn = -radians(angle) * inside * inside;
	mat2 rotation = mat2(vec2(cos(turn), sin(turn)), vec2(-sin(turn), cos(turn)));
	COLOR = texture(TEXTURE, center + rotation * outward / size);
}

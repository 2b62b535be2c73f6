shader_type canvas_item;

/** The colour of the line, which is one texel thick. */
uniform vec4 color : source_color = vec4(1.0, 0.95294, 0.6902, 1.0);
// @padding 1

void fragment() {
	vec2 sides[] = { vec2(1, 0), vec2(-1, 0), vec2(0, 1), vec2(0, -1) };
	float near = 0.0;
	for (int side = 0; side < sides.length(); side++) {
		near = max(near, texture(TEXTURE, UV + sides[side] * TEXTURE_PIXEL_SIZE).a);
	}
	COLOR = mix(vec4(color.rgb, color.a * near), COLOR, COLOR.a);
}

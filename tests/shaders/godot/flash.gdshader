shader_type canvas_item;

uniform float amount : hint_range(0.0, 1.0) = 0.7;
uniform vec3 color : source_color = vec3(1.0);

void fragment() {
	COLOR.rgb = mix(COLOR.rgb, color, amount);
}

shader_type canvas_item;
render_mode unshaded, blend_add;

group_uniforms Ripple;
/** How far the picture bends. */
uniform float strength : hint_range(0.0, 0.1, 0.01) = 0.02;
uniform int style : hint_enum("Rings", "Bars:5") = 5;
group_uniforms;
instance uniform vec4 tint : source_color = vec4(1.0, 0.8, 0.6, 1.0);
uniform sampler2D grain : repeat_enable, hint_default_black;
uniform sampler2D screen : hint_screen_texture, filter_linear_mipmap;

varying vec2 world;
varying flat int corner;

void vertex() {
	VERTEX.x += (1.0 - UV.y) * sin(TIME * TAU);
	world = (MODEL_MATRIX * vec4(VERTEX, 0.0, 1.0)).xy;
	corner = VERTEX_ID;
}

void fragment() {
	float phase = style == 0 ? length(world) : world.x + float(corner);
	vec2 bend = strength * (sin(phase) + texture(grain, UV).rg);
	COLOR.rgb += textureLod(screen, SCREEN_UV + bend, 2.0).rgb * dFdy(UV.y);
	COLOR *= tint * textureGather(TEXTURE, UV + bend, 3);
}

// A spritefx effect. Any `canvas_item` shader of Godot's works here.
//
//   spritefx preview THIS_FILE     tune it live; saving the file reloads it
//
// In Rust:
//
//   #[derive(spritefx::ShaderEffect)]
//   #[shader(path = "THIS_FILE")]
//   struct MyEffect;
//
//   let params = MyEffectParams::default().with_strength(0.8);
shader_type canvas_item;

// Each uniform is a parameter, with its hint's range and its default.
uniform vec3 tint : source_color = vec3(1.0, 0.58, 0.18);
uniform float strength : hint_range(0.0, 1.0) = 0.6;
/** In texels. */
uniform float sway : hint_range(0.0, 4.0) = 1.0;

// The effect may draw this many texels beyond the sprite's frame.
// @padding sway

void fragment() {
    // `TEXTURE` is the sprite's frame, and `UV` runs from its top left.
    float wave = sin(3.0 * TIME + 0.3 * UV.y / TEXTURE_PIXEL_SIZE.y);
    vec4 texel = texture(TEXTURE, UV + vec2(sway * wave * TEXTURE_PIXEL_SIZE.x, 0.0));
    COLOR = vec4(mix(texel.rgb, tint, strength * (0.5 + 0.5 * wave)), texel.a);
}

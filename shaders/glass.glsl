// A lens in the sprite's shape, which enlarges what is behind it and takes a tint from the sprite.
#include <spritefx/backdrop.glsl>
#include <spritefx/frame.glsl>

uniform float uPower; // @param 0.5..4.0 = 1.5 "Enlargement"
uniform float uTint;  // @param 0.0..1.0 = 0.25 "Tint"

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    vec4 sprite = texelAt(fragCoord);
    vec2 toMiddle = 0.5 * iResolution.xy - fragCoord;
    vec3 seen = behind(fragCoord, toMiddle * (1.0 - 1.0 / uPower)).rgb;
    fragColor = vec4(mix(seen, sprite.rgb, uTint), sprite.a);
}

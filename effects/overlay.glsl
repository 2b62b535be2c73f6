// Scrolls an image over the sprite, in a blend mode. With none, it is wisps of magic.
#include <spritefx/blend.glsl>
#include <spritefx/geometry.glsl>
#include <spritefx/optional.glsl>
#include <spritefx/pattern.glsl>

uniform sampler2D uImage; // @texture "Image" repeat optional
uniform float uOpacity;   // @param 0.0..1.0 = 0.85 "Opacity"
uniform int uBlend;       // @param normal|add|screen|multiply|overlay|soft_light = screen "Blend"
uniform vec3 uTint;       // @param 0.0..1.0 = #ffffff "Tint"
uniform float uTiles;     // @param 0.25..16.0 = 1.0 log "Copies up the sprite"
uniform float uAngle;     // @param -180.0..180.0 = 0.0 step 1 "Turn, in degrees"
uniform vec2 uScroll;     // @param -2.0..2.0 = 0.1, 0.25 "Copies each second"
// @rest uOpacity == 0.0

vec4 wisps(vec2 position) {
    float noise = clouds(position * vec2(4.0, 2.5));
    float vein = max(1.0 - 7.0 * abs(noise - 0.5), 0.0);
    vec3 hue = mix(vec3(0.65, 0.25, 1.0), vec3(0.2, 0.8, 1.0), valueNoise(2.0 * position + 9.0));
    return vec4(lighten(hue, vec3(0.6 * pow(vein, 6.0))), 0.15 + 0.85 * vein * vein);
}

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    vec4 sprite = texelAt(fragCoord);
    vec2 size = vec2(textureSize(uImage, 0));
    vec2 turned = inAxes(fragCoord - 0.5 * iResolution.xy, heading(uAngle));
    // The image keeps its shape.
    vec2 uv = turned * (uTiles / iResolution.y) * (size.y / size) + 0.5 - uScroll * iTime;
    vec4 top = texture(uImage, uv);
    if (!isSet(uImage)) top = wisps(uv + 64.0 * iSeed);
    vec3 blended = blendColors(uBlend, sprite.rgb, top.rgb * uTint);
    fragColor = vec4(mix(sprite.rgb, blended, uOpacity * top.a), sprite.a);
}

// Prints the picture's shading in dots or lines of ink, as a comic does.
#include <spritefx/color.glsl>
#include <spritefx/geometry.glsl>

uniform float uAmount; // @param 0.0..1.0 = 1.0 "Amount"
uniform int uScreen;   // @param dots|lines = dots "Screen"
uniform float uCount;  // @param 8.0..192.0 = 44.0 log "Dots across the picture"
uniform float uAngle;  // @param 0.0..90.0 = 45.0 step 1 "Angle, in degrees"
uniform float uColor;  // @param 0.0..1.0 = 1.0 "From one ink to full colour"
uniform float uContrast; // @param 0.0..1.0 = 0.35 "Contrast of the dots"
uniform vec3 uInk;     // @param 0.0..1.0 = #1a1426 "Ink"
uniform vec3 uPaper;   // @param 0.0..1.0 = #fff8e7 "Paper"
// @rest uAmount == 0.0

const float MIN_PIXELS = 2.8;

// The share of a pixel that is inked, for this share of the paper. `pixel` is in dots.
float inked(vec2 grid, float pixel, float share) {
    vec2 waves = cos(TAU * grid);
    float screen = uScreen == 0 ? 0.5 + 0.25 * (waves.x + waves.y) : abs(2.0 * fract(grid.y) - 1.0);
    float edge = max(1.6 * pixel, 1e-4);
    return clamp((share * (1.0 + edge) - screen) / edge, 0.0, 1.0);
}

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    vec4 sprite = texelAt(fragCoord);
    vec2 grid = inAxes(fragCoord, heading(uAngle)) * (uCount / FRAME_SIZE);
    float pixel = length(dFdx(grid));

    // Dots of only a few pixels would make a moiré, so they are doubled in size.
    float shrink = 1.0 / coarsening(1.0, MIN_PIXELS * pixel);

    // The dots swing about the picture's own tone, so at any contrast it is the same from afar.
    float dark = 1.0 - clamp(luma(sprite.rgb), 0.0, 1.0);
    vec3 color = mix(mix(uPaper, uInk, dark), sprite.rgb, uColor);
    color += uContrast * (inked(grid * shrink, pixel * shrink, dark) - dark) * (uInk - uPaper);
    fragColor = vec4(mix(sprite.rgb, color, uAmount), sprite.a);
}

// Swaps the sprite's colours for those of another row of a palette image.
// The image's top row holds the sprite's own colours, and each row below it a replacement set.

uniform sampler2D uPalette; // @texture "Palette" nearest clamp
uniform int uRow;           // @param 0..255 = 1 "Row, from the top"
uniform float uTolerance;   // @param 0.0..2.0 = 0.25 "Tolerance"
// @rest uRow == 0

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    vec4 sprite = texture(iChannel0, fragCoord / iResolution.xy);
    ivec2 size = textureSize(uPalette, 0);
    int top = size.y - 1, best = 0;
    float least = 4.0;
    for (int column = 0; column < size.x; column++) {
        vec3 error = sprite.rgb - texelFetch(uPalette, ivec2(column, top), 0).rgb;
        if (dot(error, error) < least) {
            least = dot(error, error);
            best = column;
        }
    }
    // Adding the change keeps the shades that filtering makes between two colours.
    vec3 change = texelFetch(uPalette, ivec2(best, max(top - uRow, 0)), 0).rgb - texelFetch(uPalette, ivec2(best, top), 0).rgb;
    fragColor = vec4(sprite.rgb + change * step(least, uTolerance * uTolerance + 1e-6), sprite.a);
}

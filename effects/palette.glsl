// Swaps the sprite's colours for those of another row of a palette image.
// The image's top row holds the sprite's own colours, and each row below it a replacement set.

uniform sampler2D uPalette; // @texture "Palette" nearest clamp
uniform int uRow;           // @param 0..255 = 1 "Row, from the top"
uniform float uTolerance;   // @param 0.0..2.0 = 0.25 "Tolerance"
// @rest uRow == 0

// Well under one level of 255.
const float EXACT = 1e-3;

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    vec4 sprite = texture(iChannel0, fragCoord / iResolution.xy);
    ivec2 size = textureSize(uPalette, 0);
    int top = size.y - 1, row = max(top - uRow, 0);

    // A colour of the palette gets exactly its own change. One between several gets a blend of
    // theirs, which fades out round the tolerance, so a gradient has no seam.
    float reach = 1.25 * uTolerance + EXACT, share = 0.0;
    vec4 sum = vec4(0.0);
    for (int column = 0; column < size.x; column++) {
        vec3 own = texelFetch(uPalette, ivec2(column, top), 0).rgb;
        vec3 error = sprite.rgb - own;
        float square = dot(error, error);
        if (square >= reach * reach) continue;
        float near = 1.0 - sqrt(square) / reach;
        vec3 change = texelFetch(uPalette, ivec2(column, row), 0).rgb - own;
        sum += vec4(change, 1.0) * (near * near / (square + 0.01 * EXACT * EXACT));
        share = max(share, smoothstep(0.0, 0.45, near));
    }
    fragColor = vec4(sprite.rgb + sum.rgb * (share / max(sum.a, 1e-12)), sprite.a);
}

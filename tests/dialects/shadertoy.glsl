void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    vec2 uv = (fragCoord - iMouse.xy) / iResolution.xy;
    fragColor = texture(iChannel0, uv) * texture(iChannel1, uv + iTime);
}

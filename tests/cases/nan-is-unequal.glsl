// NaN differs from everything, itself included.

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    float one = iResolution.x / 64.0;
    float nan = uintBitsToFloat(0x7fc00000u * uint(one));
    bool ok = nan != one && !(nan == one) && notEqual(vec2(nan, one), vec2(one)) == bvec2(true, false) && isnan(nan);
    fragColor = ok ? vec4(0.0, 1.0, 0.0, 1.0) : vec4(1.0, 0.0, 0.0, 1.0);
}

// Dividing by zero gives an infinity, so a clamped ramp with no width is a step.

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    const float width = 0.0;
    vec2 away = fragCoord / iResolution.xy - 0.5;
    bool ok = clamp(away.x / width, 0.0, 1.0) == step(0.0, away.x)
        && clamp(away / vec2(width, 1e-9), 0.0, 1.0) == step(0.0, away);
    fragColor = ok ? vec4(0.0, 1.0, 0.0, 1.0) : vec4(1.0, 0.0, 0.0, 1.0);
}

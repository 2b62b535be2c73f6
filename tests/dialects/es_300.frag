#version 300 es
precision highp float;
in vec2 uv;
uniform sampler2D image;
uniform float gain; // @param 0.0..2.0 = 1.5
layout(location = 0) out vec4 color;

void main() {
    color = texture(image, uv) * gain;
}

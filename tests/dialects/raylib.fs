#version 330
in vec2 fragTexCoord;
in vec4 fragColor;
uniform sampler2D texture0;
uniform vec4 colDiffuse;
uniform float gain = 2;
out vec4 finalColor;

void main() {
    finalColor = texture(texture0, fragTexCoord).bgra * colDiffuse * fragColor * gain;
}

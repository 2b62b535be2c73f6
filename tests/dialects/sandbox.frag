precision mediump float;
uniform vec2 mouse;
uniform vec2 resolution;
uniform sampler2D backbuffer;
varying vec2 surfacePosition;

void main() {
    vec4 trail = texture2D(backbuffer, gl_FragCoord.xy / resolution);
    gl_FragColor = 0.9 * trail + step(distance(surfacePosition, mouse - 0.5), 0.1);
}

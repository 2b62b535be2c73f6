precision mediump float;
varying vec2 vUv;
uniform sampler2D uTexture;
uniform float u_time;

void main() {
    float smooth = 0.5 + 0.5 * sin(u_time);
    gl_FragColor = texture2D(uTexture, vUv) * smooth;
}

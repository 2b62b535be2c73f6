// Shows the backdrop as it is.
#include <spritefx/backdrop.glsl>

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    fragColor = vec4(behind().rgb, 1.0);
}

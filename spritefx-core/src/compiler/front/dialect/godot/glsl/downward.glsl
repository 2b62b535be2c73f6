
// Godot 4 takes derivatives down the screen.
#define UPWARD(T) T spritefx_upward(T value) { return dFdy(value); }
#define DOWNWARD(T) \
    T dFdy(T value) { return -spritefx_upward(value); } \
    T dFdyFine(T value) { return dFdy(value); } \
    T dFdyCoarse(T value) { return dFdy(value); }

UPWARD(float) UPWARD(vec2) UPWARD(vec3) UPWARD(vec4)
DOWNWARD(float) DOWNWARD(vec2) DOWNWARD(vec3) DOWNWARD(vec4)

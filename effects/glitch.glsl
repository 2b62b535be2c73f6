// Tears the picture into shifted bands with split colours.
#include <spritefx/blend.glsl>
#include <spritefx/geometry.glsl>
#include <spritefx/noise.glsl>

uniform float uAmount;     // @param 0.0..1.0 = 0.5 "Share of bands"
uniform float uShift;      // @param 0.0..128.0 = 3.0 "Shift"
uniform float uBandHeight; // @param 1.0..64.0 = 3.0 log "Band height"
uniform float uRate;       // @param 0.0..30.0 = 10.0 "Changes each second"
uniform float uClumping;   // @param 0.0..1.0 = 0.75 "Share that moves in tall blocks"
// A block slips farther on a larger picture.
#define BLOCK_SHIFT (uShift + 0.012 * min(uShift, 3.0) * FRAME_SIZE)
// @padding vec2(1.5 * BLOCK_SHIFT + 1.0, 0.0)
// @rest uAmount == 0.0 || uShift == 0.0

// About how many blocks there are up the picture.
const float BLOCKS = 16.0;

void mainImage(out vec4 fragColor, in vec2 fragCoord) {
    float moment = iTime * uRate + 4096.0 * iSeed;
    float band = floor(fragCoord.y / uBandHeight);
    float bandsInBlock = max(round(iResolution.y / (BLOCKS * uBandHeight)), 1.0);
    vec4 block = hash4(ivec2(floor(vec2((band + 0.5) / bandsInBlock + 4096.0, moment))));
    bool isBlock = block.z < uClumping;
    vec4 random = isBlock ? block : hash4(ivec2(band, floor(moment)));
    float reach = isBlock ? BLOCK_SHIFT : uShift;
    float shift = random.x < uAmount ? reach * (2.0 * random.y - 1.0) : 0.0;
    vec2 center = fragCoord + vec2(round(shift), 0.0), split = vec2(round(0.5 * shift), 0.0);
    vec4 red = premultiply(texelAt(center + split)), blue = premultiply(texelAt(center - split));
    vec4 middle = texelAt(center);
    fragColor = shift == 0.0 ? middle : joinChannels(red, premultiply(middle), blue);
}

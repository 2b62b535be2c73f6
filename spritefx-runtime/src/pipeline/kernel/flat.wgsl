// Reads of a 2D texture, at a position in its texels.

@group(0) @binding(1) var image: texture_2d<f32>;

fn load_texel(in: Fragment, position: vec2<f32>) -> vec4<f32> {
    return textureLoad(image, vec2<i32>(position), 0);
}

fn blend_texels(in: Fragment, position: vec2<f32>) -> vec4<f32> {
    return textureSampleLevel(image, bilinear, position / vec2<f32>(textureDimensions(image)), 0.0);
}


// Reads of the source's layer of a 2D array texture, at a position in its texels.

@group(0) @binding(1) var image: texture_2d_array<f32>;

fn load_texel(in: Fragment, position: vec2<f32>) -> vec4<f32> {
    return textureLoad(image, vec2<i32>(position), i32(in.settings.x), 0);
}

fn blend_texels(in: Fragment, position: vec2<f32>) -> vec4<f32> {
    let uv = position / vec2<f32>(textureDimensions(image));
    return textureSampleLevel(image, bilinear, uv, i32(in.settings.x), 0.0);
}


// Each row of the picture tries one part of the language, on values that change along it. The test
// draws this through wgpu alone, and then as an effect.

@group(0) @binding(0) var image: texture_2d<f32>;
@group(0) @binding(1) var image_sampler: sampler;

struct Light { color: vec3f, steps: array<f32, 2> }
struct Output { @location(0) color: vec4f }
struct Varyings { @builtin(position) position: vec4f, @location(0) uv: vec2f }
alias Grid = array<array<f32, 2>, 3>;

const GRID = Grid(array(0.1, 0.2), array(0.3, 0.4), array(0.5, 0.6));
const WEIGHTS = array(0.5, 0.25, 0.125);
const LAMP = Light(vec3(0.2, 0.4, 0.6), array(0.7, 0.9));
override gain = 0.5;
override twice = 2.0 * gain;
var<private> calls: i32;
var<private> float = vec2(0.25, 0.75);

@vertex
fn vs_main(@builtin(vertex_index) index: u32) -> Varyings {
    let uv = vec2f(vec2(index << 1 & 2, index & 2));
    return Varyings(vec4(uv * vec2(2, -2) + vec2(-1, 1), 0, 1), uv);
}

fn bytes(word: u32) -> vec4f {
    return vec4f(vec4(word) >> vec4(0, 8, 16, 24) & vec4(255)) / 255;
}

fn small(numbers: vec4i) -> vec4f {
    return vec4f(numbers & vec4(63)) / 63;
}

fn count() -> bool {
    calls++;
    return calls % 2 == 1;
}

fn bump(value: ptr<function, f32>, by: f32) -> f32 {
    *value += by;
    return *value;
}

fn advance(index: ptr<function, i32>) {
    *index += 2;
}

fn halve(value: ptr<private, vec2f>) {
    (*value).y /= 2;
}

fn inner(filtering: sampler, texture: texture_2d<f32>, uv: vec2f) -> vec4f {
    return textureSampleLevel(texture, filtering, uv, 0);
}

fn outer(texture: texture_2d<f32>, filtering: sampler, uv: vec2f) -> vec4f {
    return inner(filtering, texture, uv.yx);
}

fn numbers(row: i32, x: f32, i: i32, u: u32) -> vec4f {
    let v = vec4(x, 1 - x, 2 * x - 1, x * x);
    let n = i * 77 - 500;
    let bits = select(u >> u32(i), 0, i == 3);
    let signed = vec2(bitcast<i32>(bits), ~bitcast<i32>(bits));
    switch row {
        case 0: { return saturate(3 * v - 1) * (v % 0.3 + 0.5); }
        case 1: { return small(vec4(n % 7, n / 7, -n >> 2, abs(n) << 1)); }
        case 2: { return small(vec4(firstLeadingBit(signed), firstTrailingBit(signed))); }
        case 3: { return small(vec4(countLeadingZeros(signed), countTrailingZeros(signed))); }
        case 4: {
            let found = vec4(firstLeadingBit(bits), firstTrailingBit(bits), countOneBits(bits), 0);
            return small(vec4i(found + vec4(0, 0, 0, countLeadingZeros(abs(bits)))));
        }
        case 5: { return bytes(reverseBits(u) ^ extractBits(u, u32(3 * i), 9)); }
        case 6: { return bytes(u32(extractBits(signed, u32(i), u32(3 * i)).y)); }
        case 7: { return bytes(insertBits(u, 0x1234567, u32(3 * i), u32(i))); }
        case 8: { return bytes(pack4x8snorm(1.3 * v - 0.4)); }
        case 9: { return bytes(pack4x8unorm(v)); }
        case 10: { return 0.25 + 0.25 * unpack4x8snorm(u) + 0.5 * unpack4x8unorm(u); }
        case 11: { return bytes(pack4xI8(vec4(n, -n, i, 3)) ^ pack4xU8(vec4(u, bits, 1, 2))); }
        case 12: { return bytes(pack4xI8Clamp(vec4(n, -n, i, 3)) ^ pack4xU8Clamp(vec4(bits))); }
        case 13: { return small(unpack4xI8(u) / 4 + vec4i(unpack4xU8(u) / 8)); }
        case 14: { return bytes(dot4U8Packed(u, bits) + u32(dot4I8Packed(u, bits))); }
        case 15: { return bytes(dot(vec2(u, bits), vec2(3u, 5u)) + u32(dot(signed, vec2(n, i)))); }
        case 16: {
            let parts = modf(9 * v.xz);
            return vec4(parts.fract, parts.whole / 9) / 2 + 0.5;
        }
        case 17: {
            let parts = frexp(vec2(f32(n), f32(i) / 64));
            return vec4(parts.fract / 2 + 0.5, vec2f(parts.exp + 8) / 20);
        }
        case 18: { return vec4(ldexp(v.xy, vec2(-1, i % 2 - 1)), fma(v.xy, v.yx, vec2(0.1))); }
        case 19: { return fract(quantizeToF16(vec4f(vec4(n, i, 1, 2)) / 8 + 100)); }
        case 20: { return vec4(unpack2x16float(pack2x16float(v.xy)), unpack2x16unorm(u)); }
        case 21: { return vec4f((v > vec4(0.5)) & !(v.yxwz >= vec4(0.7)) | (v == v.xxxx)); }
        case 22: {
            return select(v, v.wzyx, x > 0.5) * vec4f(select(vec4(0), vec4(1), v > v.wzyx));
        }
        case 23: {
            return vec4(f32(any(v < vec4(0))), f32(all(x < 0.5)), f32(u32(v.z * 4)) / 4, 1);
        }
        case 24: {
            return vec4(atan2(v.x, v.y) / 2, inverseSqrt(1 + x), round(5 * x) / 5, f32(sign(n)));
        }
        case 25: { return (transpose(mat4x4(v, v.yxwz, v * v, -v)) * 0.2 + mat4x4f()) * v; }
        case 26: {
            return vec4(refract(normalize(v.xyz), vec3(0, -1, 0), 0.9), smoothstep(0, 1, x));
        }
        case 27: {
            return bytes(bitcast<u32>(bitcast<f32>(0x3f000000 | u >> 9)) + u32(i32(-2147483648) + i));
        }
        default: { return vec4(gain, twice, x, 1); }
    }
}

fn control(row: i32, x: f32, i: i32) -> vec4f {
    var sum = 0.0;
    switch row {
        case 0: {
            var grid = GRID;
            grid[i % 3][i % 2] = x;
            return vec4(grid[1][1], grid[i % 3][0], GRID[i % 3][i % 2], WEIGHTS[i % 3]);
        }
        case 1: {
            var lights: array<Light, 2>;
            lights[i % 2] = LAMP;
            lights[1].steps[i / 2 % 2] += x / 10;
            return vec4(lights[0].color.gb, lights[1].steps[0], lights[1].steps[1]);
        }
        // A value is that of where it stands, whatever runs later.
        case 2: { return vec4(sum + bump(&sum, x / 4) + sum, sum, bump(&sum, 0.25), sum); }
        case 3: {
            var at = i % 2;
            var pair = array(0.1, 0.2);
            let chosen = &pair[at];
            at = 1 - at;
            let before = *chosen;
            *chosen = x;
            return vec4(pair[0], pair[1], before, 1);
        }
        case 4: {
            let results = vec3(x > 0.5 && count(), i % 3 == 0 || count(), (x < 0.2) & count());
            return vec4(vec3f(results), f32(calls) / 3);
        }
        case 5: {
            for (var k = 0; k < i && sum < 0.6; k++) {
                if k % 3 == 1 { continue; }
                var fresh: f32;
                fresh += 0.1;
                sum += fresh;
            }
        }
        case 6: {
            var k = 0;
            loop {
                let stride = 1 + k % 3;
                if k % 2 == 0 { continue; }
                sum += 0.05;
                continuing {
                    k += stride;
                    if k == 4 { sum += 0.2; }
                    break if k > i;
                }
            }
        }
        case 7: {
            for (var k = 0; k < i; advance(&k)) {
                switch k {
                    case 2, 6: { continue; }
                    case default, 4: { sum += 0.1; }
                    case 8: { if x > 0.8 { break; } sum += 0.3; }
                }
            }
        }
        case 8: {
            var k = i;
            while count() || k > 8 { k -= 2; sum += 0.1; }
            loop { sum += 0.02; continuing { k--; break if k < 0; } }
        }
        case 9: {
            if i < 2 { sum = 0.1; } else if i < 5 && count() { sum = 0.3; }
            else if bump(&sum, x) > 0.8 { sum /= 2; } else { sum += 0.1; }
        }
        default: {
            halve(&float);
            var v = vec4(x);
            v[i % 4] = float.y;
            return v;
        }
    }
    return vec4(sum, sum / 2, x, 1);
}

fn reads(row: i32, uv: vec2f, i: i32) -> vec4f {
    let at = vec2(uv.x, 0.1 + 0.8 * fract(3 * uv.x));
    let size = textureDimensions(image);
    switch row {
        case 0: { return outer(image, image_sampler, at); }
        case 1: { return textureLoad(image, vec2(u32(i) % size.x, u32(i) % size.y), 0u); }
        case 2: { return textureGather(1, image, image_sampler, at); }
        case 3: { return textureGather(0, image, image_sampler, at, vec2(1, -1)); }
        case 4: { return textureSampleLevel(image, image_sampler, at, 0, vec2(-1, 1)); }
        case 5: { return textureSampleGrad(image, image_sampler, at, vec2(0.01), vec2(0.0)); }
        case 6: { return textureSampleBaseClampToEdge(image, image_sampler, 3 * at - 1); }
        default: { return vec4(vec2f(size) / 8, vec2f(textureDimensions(image, 0)) / 16); }
    }
}

@fragment
fn fs_main(in: Varyings) -> Output {
    let row = i32(in.position.y);
    let i = i32(in.position.x);
    let x = in.uv.x;
    let slopes = vec4(dpdx(in.uv.x), dpdyFine(in.uv.y), dpdy(in.position.y) / 32, fwidth(x));
    let sampled = textureSample(image, image_sampler, in.uv);
    let biased = textureSampleBias(image, image_sampler, in.uv.yx, 0.0);
    if row < 29 { return Output(numbers(row, x, i, u32(i + 1) * 0x9e3779b9)); }
    if row < 40 { return Output(control(row - 29, x, i)); }
    if row < 48 { return Output(reads(row - 40, in.uv, i)); }
    if row < 50 { return Output(slopes * 8 + 0.25); }
    if row < 52 { return Output(vec4(in.uv, in.position.xy / 64)); }
    if i % 3 == 0 { discard; }
    return Output(select(sampled, biased, row % 2 == 0));
}

//! The kernels against their definitions, worked out texel by texel.

use super::layout::{FieldKind, FieldLayout};
use super::*;
use crate::context::Context;
use crate::device::flat_extent;
use crate::headless::{Canvas, Gpu};
use crate::upload::{Staging, Tracker, record};
use std::sync::LazyLock;
use wgpu::TextureFormat::Rgba8Unorm;

static GPU: LazyLock<Context> = LazyLock::new(|| Gpu::webgl2().unwrap().context(FIELD_FORMAT));

struct Grid {
    size: [u32; 2],
    texels: Vec<[f32; 4]>,
}

fn points([width, height]: [u32; 2]) -> impl Iterator<Item = (i32, i32)> {
    (0..height as i32).flat_map(move |y| (0..width as i32).map(move |x| (x, y)))
}

impl Grid {
    /// A picture of 8 bits.
    fn new(size: [u32; 2], texel: impl Fn(i32, i32) -> [f32; 4]) -> Self {
        let round = |value: f32| (value.clamp(0.0, 1.0) * 255.0).round() / 255.0;
        let texels = points(size).map(|(x, y)| texel(x, y).map(round)).collect();
        Self { size, texels }
    }

    fn at(&self, x: i32, y: i32, edges: Edges) -> [f32; 4] {
        let [width, height] = self.size.map(|side| side as i32);
        let mirror =
            |at: i32, side: i32| at.rem_euclid(2 * side).min((-1 - at).rem_euclid(2 * side));
        if edges == Edges::Clear && !((0..width).contains(&x) && (0..height).contains(&y)) {
            return [0.0; 4];
        }
        self.texels[(mirror(y, height) * width + mirror(x, width)) as usize]
    }

    fn bilinear(&self, position: [f32; 2]) -> [f32; 4] {
        let [x, y] = [0, 1].map(|i| (position[i] - 0.5).clamp(0.0, self.size[i] as f32 - 1.0));
        let mut sum = [0.0; 4];
        for (right, down) in points([2, 2]) {
            let texel = self.at(x as i32 + right, y as i32 + down, Edges::Mirrored);
            let weight =
                (1.0 - (x.fract() - right as f32).abs()) * (1.0 - (y.fract() - down as f32).abs());
            sum = [0, 1, 2, 3].map(|i| sum[i] + weight * texel[i]);
        }
        sum
    }
}

/// Opaque blocks, a thin line, a translucent patch and a smooth disc, over a hidden colour.
fn art(size: [u32; 2]) -> Grid {
    Grid::new(size, |x, y| {
        let disc = 7.8 - (x as f32 - 22.3).hypot(y as f32 - 17.6);
        match (x, y) {
            (0..6, 0..7) => [1.0, 1.0, 0.0, 1.0],
            (6..12, 2..9) => [0.0, 0.5, 1.0, 0.4],
            (3, 12..) => [1.0, 0.0, 0.0, 0.1],
            (40.., _) if (x / 40 + y / 40) % 2 == 0 => [1.0; 4],
            _ if disc > 0.0 => [0.0, 1.0, 0.2, disc],
            _ => [1.0, 0.0, 1.0, 0.0],
        }
    })
}

fn from_half(bytes: &[u8]) -> f32 {
    let bits = u32::from(u16::from_le_bytes([bytes[0], bytes[1]]));
    // Moving the exponent's bias from 15 to 127 is a multiplication.
    f32::from_bits((bits & 0x8000) << 16 | (bits & 0x7fff) << 13) * 2.0_f32.powi(112)
}

fn layout_of(kind: FieldKind, edges: Edges, size: [u32; 2], radius: f32) -> FieldLayout {
    match edges {
        Edges::Clear => layout(kind, size, radius),
        Edges::Mirrored => viewport_layout(kind, size, radius),
    }
}

/// The picture's field at each radius, all from one plan, and the number of its steps. The picture
/// has white round it, and nothing may be drawn between the fields.
fn fields(kind: FieldKind, edges: Edges, picture: &Grid, radii: &[f32]) -> (Vec<Grid>, usize) {
    const SIDE: u32 = 1024;
    let context = &*GPU;
    let device = &context.shared.device;
    let padded = picture.size.map(|side| side + 4);
    let source = ScratchTexture::new(context, Rgba8Unorm, padded, 2).unwrap();
    let white = vec![255; 4 * (padded[0] * padded[1]) as usize];
    let bytes: Vec<u8> = (picture.texels.as_flattened().iter())
        .map(|value| (value * 255.0).round() as u8)
        .collect();
    device.write_texels(source.raw(), 0, [0, 0], flat_extent(padded), &white);
    device.write_texels(source.raw(), 0, [1, 3], flat_extent(picture.size), &bytes);

    let canvas = Canvas::new(context, [SIDE; 2]).unwrap();
    let mut shelves = shelves::Shelves::default();
    let job = |&radius: &f32| {
        let size = layout_of(kind, edges, picture.size, radius).size;
        let room = shelves.allocate(size.map(|side| side + 1), [SIDE; 2], 1);
        Job {
            source: Slot {
                x: 1,
                y: 3,
                ..Slot::at_origin(picture.size)
            },
            target: room.unwrap().with_size(size),
            radius,
        }
    };
    let jobs: Vec<Job> = radii.iter().map(job).collect();
    let work = Work {
        kind,
        edges,
        source: &source,
        target: &ScratchTexture::of(context, canvas.texture()).unwrap(),
        jobs: &jobs,
    };
    let mut kernels = Kernels::default();
    let mut staging = Staging::new(context.shared.pool.clone());
    let mut steps = Vec::new();
    kernels
        .plan(context, work, &mut staging, &mut steps)
        .unwrap();
    assert!(kernels.bytes() <= 16 << 20);
    let mut encoder = canvas.encoder();
    for chunk in staging.finish() {
        Tracker::new(&context.shared.pool).send(&mut encoder, chunk, ());
    }
    record(&steps, &mut encoder);
    let mut bytes = canvas.read(encoder).unwrap();

    let take = |job: &Job| {
        let slot = job.target;
        let texel = |(x, y): (i32, i32)| {
            let index = (slot.y + y as u32) * SIDE + slot.x + x as u32;
            let texel = std::mem::take(&mut bytes.as_chunks_mut::<8>().0[index as usize]);
            [0, 2, 4, 6].map(|start| from_half(&texel[start..]))
        };
        Grid {
            size: slot.size(),
            texels: points(slot.size()).map(texel).collect(),
        }
    };
    let fields = jobs.iter().map(take).collect();
    assert!(bytes == vec![0; bytes.len()], "drawn outside a slot");
    (fields, steps.len())
}

/// The premultiplied Gaussian at these columns and rows.
fn gaussian(picture: &Grid, edges: Edges, radius: f32, places: &[Vec<i32>; 2]) -> Vec<[f32; 4]> {
    let sigma = (radius / 2.0).max(0.01);
    let reach = (5.0 * sigma).ceil() as i32;
    let weight = |offset: i32| (-0.5 * (offset as f32 / sigma).powi(2)).exp();
    let total: f32 = (-reach..=reach).map(weight).sum();
    let blur = |line: &Grid, at: i32| {
        (-reach..=reach).fold([0.0; 4], |sum, offset| {
            let texel = line.at(at + offset, 0, edges);
            let weight = weight(offset) / total;
            [0, 1, 2, 3].map(|i| sum[i] + weight * texel[i])
        })
    };
    let line = |texels: Vec<[f32; 4]>| Grid {
        size: [texels.len() as u32, 1],
        texels,
    };
    let premultiply = |&[r, g, b, a]: &[f32; 4]| [r * a, g * a, b * a, a];
    let rows: Vec<Grid> = (picture.texels.chunks(picture.size[0] as usize))
        .map(|row| line(row.iter().map(premultiply).collect()))
        .collect();
    let mut result = Vec::new();
    for &x in &places[0] {
        let column = line(rows.iter().map(|row| blur(row, x)).collect());
        result.extend(places[1].iter().map(|&y| blur(&column, y)));
    }
    result
}

#[test]
fn one_bilinear_read_of_a_blur_is_a_gaussian() {
    let radii = [
        0.0, 0.4, 1.0, 3.0, 6.9, 7.0, 11.9, 12.0, 23.9, 24.0, 48.0, 96.0, 128.0, 1024.0,
    ];
    for (edges, size) in [
        (Edges::Clear, [121, 90]),
        (Edges::Clear, [1, 1]),
        (Edges::Mirrored, [122, 90]),
        (Edges::Mirrored, [121, 91]),
        (Edges::Mirrored, [3, 1]),
    ] {
        let picture = art(size);
        let (fields, _) = fields(FieldKind::Blur, edges, &picture, &radii);
        for (field, radius) in fields.iter().zip(radii) {
            let layout = layout_of(FieldKind::Blur, edges, size, radius);
            let margin = layout.margin as i32;
            let places = size.map(|side| {
                let beyond = margin + 3 * margin.signum();
                let all = -beyond..side as i32 + beyond;
                let stride = all.len() / 60 * 2 + 1;
                all.step_by(stride).collect::<Vec<_>>()
            });
            let texel_side = [0, 1].map(|axis| match edges {
                Edges::Clear => (1 << layout.level) as f32,
                Edges::Mirrored => size[axis] as f32 / layout.size[axis] as f32,
            });
            let expected = gaussian(&picture, edges, radius, &places);
            let all = places[0]
                .iter()
                .flat_map(|&x| places[1].iter().map(move |&y| [x, y]));
            for (at, expected) in all.zip(expected) {
                let position = [0, 1].map(|i| ((at[i] + margin) as f32 + 0.5) / texel_side[i]);
                let read = field.bilinear(position);
                let is_near = (0..4).all(|i| (read[i] - expected[i]).abs() < 2.0 / 255.0);
                assert!(
                    is_near,
                    "{edges:?} {size:?} {radius} {at:?}: {read:?} {expected:?}"
                );
            }
            let [right, bottom] = field.size.map(|side| side as i32 - 1);
            for (x, y) in points(field.size).filter(|_| edges == Edges::Clear) {
                if x == 0 || y == 0 || x == right || y == bottom {
                    assert_eq!(field.at(x, y, edges), [0.0; 4], "{radius}");
                }
            }
        }
    }
}

/// The field of a picture whose texels are all either clear or covered, at one of them.
fn exact_distance(picture: &Grid, edges: Edges, range: i32, x: i32, y: i32) -> [f32; 4] {
    let is_inside = picture.at(x, y, edges)[3] > 0.0;
    let limit = range as f32 + 0.5;
    let mut found = [limit, limit, 0.0, 0.0];
    for (right, down) in points([2 * range as u32 + 1; 2]) {
        let [right, down] = [right - range, down - range];
        let alpha = picture.at(x + right, y + down, edges)[3];
        let is_across = (alpha > 0.0) != is_inside;
        if is_across {
            found[1] = found[1].min(right.abs().max(down.abs()) as f32 - 0.5);
        }
        if right * right + down * down <= range * range {
            found[2] = alpha.max(found[2]);
            if is_across {
                found[0] = found[0].min((right as f32).hypot(down as f32) - 0.5);
            }
        }
        found[3] = alpha.max(found[3]);
    }
    let side = if is_inside { -1.0 } else { 1.0 };
    [side * found[0], side * found[1], found[2], found[3]]
}

#[test]
fn distances_and_dilations_are_exact() {
    let islands = Grid::new([37, 30], |x, y| match (x, y) {
        (0..14, 0..17) if (x, y) != (9, 4) => [1.0; 4],
        (14..18, 3..9) => [0.3; 4],
        (20, 5..) => [0.0, 0.0, 0.0, 1.0 / 255.0],
        (24..33, 8..20) if x + y < 47 => [0.5; 4],
        (36, 29) => [0.8; 4],
        _ => [1.0, 1.0, 1.0, 0.0],
    });
    let ranges = [1.0, 2.0, 3.0, 5.0, 13.0, 40.0];
    // Smooth art has its edges between texels, so only its square dilation is compared.
    for (picture, channels) in [(islands, 0..4), (art([37, 30]), 3..4)] {
        for edges in [Edges::Clear, Edges::Mirrored] {
            let (fields, _) = fields(FieldKind::Distance, edges, &picture, &ranges);
            for (field, range) in fields.iter().zip(ranges) {
                let margin = layout_of(FieldKind::Distance, edges, picture.size, range).margin;
                let margin = margin as i32;
                for (x, y) in points(field.size).step_by((range * range / 20.0) as usize | 1) {
                    let read = field.at(x, y, edges);
                    let exact =
                        exact_distance(&picture, edges, range as i32, x - margin, y - margin);
                    let is_near = |i: usize| (read[i] - exact[i]).abs() <= exact[i].abs() / 1000.0;
                    let at = format_args!("{edges:?} {range} {x},{y}");
                    assert!(channels.clone().all(is_near), "{at}: {read:?} {exact:?}");
                }
            }
        }
    }
}

#[test]
fn a_smooth_edge_lies_between_texels_whatever_its_opacity() {
    let true_distance = |x: i32, y: i32| (x as f32 - 19.7).hypot(y as f32 - 20.2) - 15.3;
    for opacity in [1.0, 0.2] {
        let alpha = |x: i32, y: i32| (0.5 - true_distance(x, y)).clamp(0.0, 1.0) * opacity;
        let disc = Grid::new([40, 40], |x, y| [alpha(x, y); 4]);
        let (fields, _) = fields(FieldKind::Distance, Edges::Clear, &disc, &[10.0]);
        for (x, y) in points(fields[0].size) {
            let expected = true_distance(x - 11, y - 11).clamp(-10.5, 10.5);
            let [read, _, in_disc, _] = fields[0].at(x, y, Edges::Clear);
            assert!((read - expected).abs() < 0.4, "{x},{y}: {read} {expected}");
            let grown = (10.5 - expected).min(1.0);
            assert!(
                (in_disc / opacity - grown).abs() < 0.4,
                "{x},{y}: {in_disc}"
            );
        }
    }
}

#[test]
fn thousands_of_jobs_take_a_few_draws_and_large_ones_take_turns() {
    let radii: Vec<f32> = (0..2000).map(|n| [0.5, 2.0, 8.0, 25.0][n % 4]).collect();
    for (size, radii, draws) in [
        ([2, 3], &radii[..], 4..10),
        ([600, 600], &[200.0; 10], 14..40),
    ] {
        let (fields, steps) = fields(FieldKind::Blur, Edges::Clear, &art(size), radii);
        assert!(draws.contains(&steps), "{steps}");
        for (field, earlier) in fields[4..].iter().zip(&fields) {
            let pairs = field
                .texels
                .as_flattened()
                .iter()
                .zip(earlier.texels.as_flattened());
            assert!(pairs.into_iter().all(|(a, b)| (a - b).abs() < 1.0 / 512.0));
            assert!(field.texels.iter().any(|texel| texel[3] > 0.0));
        }
    }
}

#[test]
fn a_radius_out_of_range_is_taken_as_the_nearest_in_range() {
    for kind in [FieldKind::Blur, FieldKind::Distance] {
        let at = |radius: f32| layout(kind, [8, 8], radius);
        assert_eq!([at(f32::NAN), at(-3.0)], [at(0.0); 2]);
        assert_eq!(at(f32::INFINITY), at(1024.0));
    }
}

#[test]
fn a_sheet_grows_by_side_and_then_by_layers_up_to_its_budget() {
    let mut sheet = Sheet::new(&GPU, Rgba8Unorm).unwrap();
    assert_eq!(sheet.allocate([100, 20]), None);
    let mut extents = Vec::new();
    while sheet.grow(&GPU, [100, 20], 24 << 20).unwrap() {
        assert_eq!(sheet.allocate([100, 20]), Some(Slot::at_origin([100, 20])));
        let texture = sheet.texture().raw();
        extents.push((texture.width(), texture.depth_or_array_layers()));
    }
    let expected = [
        (128, 2),
        (256, 2),
        (512, 2),
        (1024, 2),
        (1024, 4),
        (1024, 5),
    ];
    assert_eq!(extents, expected);
    assert_eq!(sheet.bytes(), 20 << 20);
    assert!(!sheet.grow(&GPU, [2049, 1], u64::MAX).unwrap());
}

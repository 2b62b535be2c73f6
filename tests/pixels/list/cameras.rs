//! One upload serves several cameras.

use super::Strip;
use crate::batch::{Row, letters};
use crate::rig::*;
use spritefx::headless::Canvas;
use spritefx::{Blend, Camera, Error};

/// The right half of a row of four pixels; and its first two, enlarged.
fn cameras() -> [(Camera, [u32; 2]); 2] {
    [
        (Camera::looking_at([3.0, 0.5], 1.0), [2, 1]),
        (Camera::looking_at([1.0, 0.5], 3.0), [6, 1]),
    ]
}

/// Draws the main camera beside camera 0 in one pass, and camera 1 to another target.
fn show(
    mut encoder: wgpu::CommandEncoder,
    render: impl Fn(&mut wgpu::RenderPass<'_>, Option<usize>),
) -> [String; 2] {
    let context = WEBGL2.context(PLAIN);
    let [split, map] = [7, 6].map(|width| Canvas::new(&context, [width, 1]).unwrap());
    let mut pass = split.begin(&mut encoder, wgpu::Color::TRANSPARENT);
    pass.set_viewport(0.0, 0.0, 4.0, 1.0, 0.0, 1.0);
    render(&mut pass, None);
    pass.set_viewport(5.0, 0.0, 2.0, 1.0, 0.0, 1.0);
    render(&mut pass, Some(0));
    drop(pass);
    render(
        &mut map.begin(&mut encoder, wgpu::Color::TRANSPARENT),
        Some(1),
    );
    let pictures = [
        Picture::read(&split, encoder),
        Picture::read(&map, map.encoder()),
    ];
    pictures.each_ref().map(letters)
}

fn show_batch(row: &Row, encoder: wgpu::CommandEncoder) -> [String; 2] {
    show(encoder, |pass, camera| match camera {
        Some(camera) => row.batch.render_camera(pass, camera, ..).unwrap(),
        None => row.batch.render(pass),
    })
}

#[test]
fn a_batch_serves_several_cameras() {
    let mut row = Row::new(&WEBGL2, PLAIN, 4);
    row.batch.set_cameras(&cameras());
    let mut encoder = row.canvas.encoder();
    row.prepare(&mut encoder, &[RED, GREEN, BLUE, WHITE]);
    assert_eq!(show_batch(&row, encoder), ["rgbw.bw", "rrrggg"]);

    let part = show(row.canvas.encoder(), |pass, camera| {
        if let Some(camera) = camera {
            row.batch.render_camera(pass, camera, 1..3).unwrap();
        }
    });
    assert_eq!(part, [".....b.", "...ggg"]);
}

#[test]
fn a_static_batch_gains_moves_and_loses_cameras() {
    let mut row = Row::new(&WEBGL2, PLAIN, 4);
    let mut encoder = row.canvas.encoder();
    row.prepare(&mut encoder, &[RED, GREEN, BLUE, WHITE]);
    let assert_refused = |row: &Row, camera, count| {
        let mut encoder = row.canvas.encoder();
        let mut pass = row.canvas.begin(&mut encoder, wgpu::Color::BLACK);
        let drawn = row.batch.render_camera(&mut pass, camera, ..);
        assert_eq!(drawn, Err(Error::NoSuchCamera { camera, count }));
    };
    row.canvas.submit(encoder).unwrap();
    let mut cameras = cameras();
    row.batch.set_cameras(&cameras);
    assert_refused(&row, 0, 0);

    let mut encoder = row.canvas.encoder();
    row.batch.update(&mut encoder, &row.frame, []).unwrap();
    assert_eq!(show_batch(&row, encoder), ["rgbw.bw", "rrrggg"]);
    assert_refused(&row, usize::MAX, 2);

    cameras[0].0 = Camera::Screen;
    row.batch.set_cameras(&cameras);
    let (sprite, params) = row.dot(1, BLUE);
    let mut dropped = row.canvas.encoder();
    row.batch
        .update(&mut dropped, &row.frame, [(1, sprite, params)])
        .unwrap();
    drop(dropped);
    assert_eq!(
        show_batch(&row, row.canvas.encoder()),
        ["rbbw.rb", "rrrbbb"]
    );

    row.batch.set_cameras(&[]);
    let mut encoder = row.canvas.encoder();
    row.batch.update(&mut encoder, &row.frame, []).unwrap();
    row.batch
        .render(&mut row.canvas.begin(&mut encoder, wgpu::Color::BLACK));
    assert_eq!(letters(&Picture::read(&row.canvas, encoder)), "rbbw");
    assert_refused(&row, 0, 0);
}

#[test]
fn a_list_serves_several_cameras() {
    let mut strip = Strip::new(&WEBGL2, 4);
    let flash = strip.flash.clone();
    strip.paint(0, RED);
    strip.flash(&flash, 1, GREEN);
    strip.paint(2, BLUE);
    strip.flash(&flash, 3, WHITE);
    assert_eq!(strip.show().0, "rgbw");

    strip.list.set_cameras(&cameras());
    let mut encoder = strip.row.canvas.encoder();
    strip.list.prepare(&mut encoder, &strip.row.frame).unwrap();
    let pictures = show(encoder, |pass, camera| {
        let refused = Error::NoSuchCamera {
            camera: 2,
            count: 2,
        };
        assert_eq!(strip.list.render_camera(pass, 2), Err(refused));
        match camera {
            Some(camera) => strip.list.render_camera(pass, camera).unwrap(),
            None => strip.list.render(pass),
        }
    });
    assert_eq!(pictures, ["rgbw.bw", "rrrggg"]);
}

#[test]
fn sprites_that_overlap_only_in_another_camera_keep_their_order() {
    let mut strip = Strip::new(&WEBGL2, 4);
    let first = strip.flash.clone();
    let mut second = first.clone();
    second.set_blend(Blend::Replace);
    strip.flash(&first, 0, RED);
    strip.flash(&second, 20, GREEN);
    strip.flash(&first, 20, BLUE);
    assert_eq!(strip.show(), ("r...".into(), 2));

    let afar = (Camera::looking_at([21.0, 0.5], 1.0), [4, 1]);
    strip.list.set_cameras(&[afar]);
    assert_eq!(strip.show(), ("r...".into(), 3));
    let canvas = &strip.row.canvas;
    let mut encoder = canvas.encoder();
    let mut pass = canvas.begin(&mut encoder, wgpu::Color::TRANSPARENT);
    strip.list.render_camera(&mut pass, 0).unwrap();
    drop(pass);
    assert_eq!(letters(&Picture::read(canvas, encoder)), ".b..");
}

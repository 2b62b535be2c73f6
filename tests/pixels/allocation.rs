//! A steady frame allocates nothing in spritefx's own code. wgpu's allocations are its own affair.

use crate::batch::{Paint, Row};
use crate::rig::*;
use spritefx::effects::{Outline, OutlineParams};
use spritefx::headless::Canvas;
use spritefx::{Camera, FullscreenPass, SpriteList, SpriteMaterial, Values};
use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

thread_local! {
    /// While this is `Some`, it counts the allocations that spritefx asks for.
    static OURS: Cell<Option<usize>> = const { Cell::new(None) };
}

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

/// Whether the nearest caller outside the standard library is spritefx.
fn is_ours() -> bool {
    // Not std's backtrace: with RUST_BACKTRACE set, wgpu allocates while it holds that one's lock.
    let trace = format!("{:?}", backtrace::Backtrace::new());
    let mut callers = trace
        .lines()
        .filter_map(|line| Some(line.split_once(": ")?.1.trim_start_matches('<')));
    callers
        .find(|name| {
            ["spritefx", "wgpu", "naga"]
                .iter()
                .any(|owner| name.starts_with(owner))
        })
        .is_some_and(|name| name.starts_with("spritefx"))
}

// SAFETY: every request goes unchanged to the system's allocator.
#[allow(unsafe_code)]
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        if let Some(count) = OURS.take() {
            OURS.set(Some(count + usize::from(is_ours())));
        }
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        unsafe { System.dealloc(pointer, layout) }
    }
}

/// Fails if the fourth frame allocates. `record` records one frame.
fn assert_steady(canvas: &Canvas, mut record: impl FnMut(&mut wgpu::CommandEncoder)) {
    let counts = [true, false, false, true].map(|is_counted| {
        let mut encoder = canvas.encoder();
        OURS.set(is_counted.then_some(0));
        record(&mut encoder);
        canvas.submit(encoder).unwrap();
        OURS.take()
    });
    assert!(
        counts[0] > Some(0),
        "the count must see the first frame's allocations"
    );
    assert_eq!(counts[3], Some(0));
}

#[test]
fn only_the_first_frames_of_a_batch_allocate() {
    let mut row = Row::new(&GPU, PLAIN, 4);
    let dots: Vec<_> = (0..5000).map(|x| row.dot(x, RED)).collect();
    assert_steady(&row.canvas, |encoder| {
        let changes = (0..50).map(|x| (x * 9, dots[x].0, dots[x].1));
        let batch = &mut row.batch;
        batch.set_cameras(&[(Camera::Screen, [2, 1])]);
        batch
            .prepare(encoder, &row.frame, dots.iter().copied())
            .unwrap();
        batch.update(encoder, &row.frame, changes).unwrap();
        batch.render(&mut row.canvas.begin(encoder, wgpu::Color::BLACK));
    });
}

#[test]
fn only_the_first_frames_of_a_list_allocate() {
    let row = Row::new(&GPU, PLAIN, 64);
    let context = context();
    let mut paint = SpriteMaterial::<Paint>::new(&row.atlas);
    let outline = SpriteMaterial::<Outline>::new(&row.atlas);
    let modded = SpriteMaterial::from_effect(&row.atlas, effect(&["flash"]).effect).unwrap();
    let values = Values::new(modded.effect());
    let mut level = 1.0;
    let mut record = |list: &mut SpriteList, encoder: &mut wgpu::CommandEncoder| {
        // Depths and shared parameters may change in every frame.
        level /= 2.0;
        paint.set_depth(level);
        list.clear();
        for x in 0..20 {
            let (sprite, params) = row.dot(x, RED);
            list.push(&paint, sprite, &params.with_gain(level)).unwrap();
            list.push(&outline, sprite, &OutlineParams::DEFAULT)
                .unwrap();
            list.push_values(&modded, sprite, &values).unwrap();
        }
        list.set_cameras(&[(Camera::Screen, [2, 1])]);
        list.prepare(encoder, &row.frame).unwrap();
        list.render(&mut row.canvas.begin(encoder, wgpu::Color::BLACK));
    };
    // Another list makes the pipelines, whose allocations are slow to count.
    let mut other = SpriteList::new(&context);
    record(&mut other, &mut row.canvas.encoder());
    let mut list = SpriteList::new(&context);
    assert_steady(&row.canvas, |encoder| record(&mut list, encoder));
}

#[test]
fn only_the_first_frames_of_a_pass_with_buffers_allocate() {
    let text = r#"/*{ "PASSES": [{ "TARGET": "a", "PERSISTENT": true, "WIDTH": "$WIDTH / 2" }] }*/
        void main() { gl_FragColor = IMG_THIS_PIXEL(a) + .1; }"#;
    let shot = Shot::of(text, [4, 4]);
    let canvas = Canvas::new(&shot.context, shot.frame.size).unwrap();
    let mut pass = FullscreenPass::from_effect(&shot.context, shot.compiled.effect);
    assert_steady(&canvas, |encoder| {
        pass.prepare_values(encoder, &shot.frame, &shot.values)
            .unwrap();
    });
}

#[test]
fn only_the_first_frames_of_a_pass_with_fields_allocate() {
    let shot = Shot::of("glow", [8, 8]).set("radius", "30");
    // This makes the pipelines, whose allocations are slow to count.
    shot.fullscreen();
    let canvas = Canvas::new(&shot.context, shot.frame.size).unwrap();
    let mut pass = FullscreenPass::from_effect(&shot.context, shot.compiled.effect);
    pass.set_blend(shot.blend);
    assert_steady(&canvas, |encoder| {
        pass.prepare_values(encoder, &shot.frame, &shot.values)
            .unwrap();
    });
}

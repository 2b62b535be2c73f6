//! A steady frame allocates nothing in spritefx's own code. wgpu's allocations are its own affair.

use crate::batch::Row;
use crate::rig::*;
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
    // Not std's backtrace: with RUST_BACKTRACE set, wgpu allocates while it holds the lock of that one.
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

#[test]
fn only_the_first_frames_allocate() {
    let mut row = Row::new(&GPU, PLAIN, 4);
    let dots: Vec<_> = (0..5000).map(|x| row.dot(x, RED)).collect();
    let counts = [true, false, false, true].map(|is_counted| {
        let mut encoder = row.canvas.encoder();
        OURS.set(is_counted.then_some(0));
        row.batch
            .prepare(&mut encoder, &row.frame, dots.iter().copied())
            .unwrap();
        row.batch
            .update(
                &mut encoder,
                &row.frame,
                (0..50).map(|x| (x * 9, dots[x].0, dots[x].1)),
            )
            .unwrap();
        let count = OURS.take();
        row.canvas.submit(encoder).unwrap();
        count
    });
    assert!(
        counts[0] > Some(0),
        "the count must see the first frame's allocations"
    );
    assert_eq!(counts[3], Some(0));
}

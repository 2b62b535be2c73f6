//! Frames that are shown one after another.

use super::frame::SheetFrame;
use std::sync::Arc;

/// Seconds: a time that is meant for the start of a frame shows that frame, however sums round.
const TIME_NUDGE: f64 = 1e-6;

/// Frames with their durations. It keeps no clock, so any number of sprites can share one, and
/// clones are cheap.
///
/// ```
/// use spritefx_runtime::{Animation, Sprite};
///
/// fn hero(walk: &Animation, seconds_walked: f64, feet: [f32; 2]) -> Sprite {
///     walk.at(seconds_walked).sprite(feet)
/// }
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Animation {
    /// One loop, of at least one frame.
    frames: Arc<[SheetFrame]>,
    /// When each of those ends.
    ends: Arc<[f64]>,
    /// Whether the loop goes there and back.
    is_ping_pong: bool,
    /// 0 is for ever.
    repeat: u32,
}

impl Animation {
    /// Loops through these frames. Gives `None` if there are none.
    pub fn new<'a>(frames: impl IntoIterator<Item = &'a SheetFrame>) -> Option<Self> {
        let frames: Arc<[SheetFrame]> = frames.into_iter().cloned().collect();
        (!frames.is_empty()).then(|| Self {
            ends: ends(&frames),
            frames,
            is_ping_pong: false,
            repeat: 0,
        })
    }

    /// Goes through these frames and back, and shows each end only once on the way.
    pub(super) fn ping_pong(frames: &[&SheetFrame]) -> Option<Self> {
        let back = frames.iter().skip(1).rev().skip(1);
        Some(Self {
            is_ping_pong: frames.len() > 1,
            ..Self::new(frames.iter().chain(back).copied())?
        })
    }

    /// Plays it this many times and then holds the last frame, or for ever with 0. Each way of a
    /// ping-pong counts as one time.
    #[must_use]
    pub fn with_repeat(&self, repeat: u32) -> Self {
        Self {
            repeat,
            ..self.clone()
        }
    }

    /// Gives every frame the same duration.
    #[must_use]
    pub fn with_fps(&self, frames_per_second: f64) -> Self {
        let retime = |frame: &SheetFrame| SheetFrame {
            duration: frames_per_second.recip(),
            ..frame.clone()
        };
        let frames: Arc<[SheetFrame]> = self.frames.iter().map(retime).collect();
        Self {
            ends: ends(&frames),
            frames,
            ..*self
        }
    }

    /// The frames of one loop, in the order in which they are shown.
    pub fn frames(&self) -> &[SheetFrame] {
        &self.frames
    }

    /// The seconds until it ends, or those of one loop if it never does.
    pub fn duration(&self) -> f64 {
        self.ending().map_or(self.period(), |(_, time)| time)
    }

    /// The frame to show this many seconds after the start. Before the start, it is the first.
    pub fn at(&self, seconds: f64) -> &SheetFrame {
        let time = seconds.max(0.0) + TIME_NUDGE;
        if let Some((last, _)) = self.ending().filter(|&(_, end)| time >= end) {
            return &self.frames[last];
        }
        let within_loop = time % self.period();
        let index = self.ends.partition_point(|&end| end <= within_loop);
        &self.frames[index % self.frames.len()]
    }

    fn period(&self) -> f64 {
        self.ends[self.ends.len() - 1]
    }

    /// If it ends, its last frame and when that is over.
    fn ending(&self) -> Option<(usize, f64)> {
        let earlier = self.repeat.checked_sub(1)?;
        let count = self.frames.len();
        let (loops, last) = if self.is_ping_pong {
            (self.repeat / 2, (self.repeat % 2) as usize * count / 2)
        } else {
            (earlier, count - 1)
        };
        Some((last, f64::from(loops) * self.period() + self.ends[last]))
    }
}

fn ends(frames: &[SheetFrame]) -> Arc<[f64]> {
    let mut time = 0.0;
    let end = |frame: &SheetFrame| {
        time += frame.duration;
        time
    };
    frames.iter().map(end).collect()
}

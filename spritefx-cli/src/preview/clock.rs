//! Play, pause and scrub.

use spritefx::Frame;

pub struct Clock {
    pub frame: Frame,
    pub is_playing: bool,
    /// The end of the scrub bar.
    pub length: f64,
    /// Whether time has jumped back since the last draw, so that buffers must start again.
    pub has_rewound: bool,
}

impl Default for Clock {
    fn default() -> Self {
        Self {
            frame: Frame::new([1, 1]),
            is_playing: true,
            length: 10.0,
            has_rewound: false,
        }
    }
}

impl Clock {
    pub fn tick(&mut self, delta: f32) {
        if self.is_playing {
            self.frame.advance(delta.min(0.25));
        }
        if self.frame.time > self.length {
            self.length *= 2.0;
        }
    }

    pub fn seek(&mut self, time: f64) {
        self.has_rewound |= time < self.frame.time;
        self.frame = Frame {
            mouse: self.frame.mouse,
            ..Frame::at(self.frame.size, time)
        };
    }
}

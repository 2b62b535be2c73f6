//! The pointer, as Shadertoy reports it.

/// The state behind `iMouse`. Positions are pixels from the viewport's top left, as a window
/// gives them.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Mouse {
    /// The last dragged position, and the last click.
    positions: Option<[[f32; 2]; 2]>,
    is_held: bool,
    is_fresh: bool,
}

impl Mouse {
    /// The button went down here.
    pub fn press(&mut self, position: impl Into<[f32; 2]>) {
        *self = Self {
            positions: Some([position.into(); 2]),
            is_held: true,
            is_fresh: true,
        };
    }

    /// The pointer moved. As on Shadertoy, this counts only while the button is held.
    pub fn move_to(&mut self, position: impl Into<[f32; 2]>) {
        if let Some([dragged, _]) = self.positions.as_mut().filter(|_| self.is_held) {
            *dragged = position.into();
        }
    }

    /// The button came up.
    pub fn release(&mut self) {
        self.is_held = false;
    }

    /// A click is fresh for one frame.
    pub(crate) fn end_frame(&mut self) {
        self.is_fresh = false;
    }

    /// `iMouse`, in a viewport of this height.
    pub(crate) fn shadertoy(&self, height: f32) -> [f32; 4] {
        let Some([[x, y], [click_x, click_y]]) = self.positions else {
            return [0.0; 4];
        };
        // The signs carry the state, so a click on the very edge must not be zero.
        let signed = |value: f32, is_positive: bool| {
            value.max(f32::MIN_POSITIVE) * if is_positive { 1.0 } else { -1.0 }
        };
        [
            x,
            height - y,
            signed(click_x, self.is_held),
            signed(height - click_y, self.is_fresh),
        ]
    }
}

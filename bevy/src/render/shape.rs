//! What a `Sprite` shows, and where, before its transform.

use super::images::Art;
use bevy::prelude::*;
use bevy::sprite::Anchor;
use spritefx::{Error, Fill, Slices};

/// A rectangle of an image, and the rectangle of the entity's own space that shows it.
struct Quad {
    /// In texels, with y down.
    source: Rect,
    center: Vec2,
    size: Vec2,
    slices: Option<Slices>,
}

/// The runtime's sprite in the entity's own space.
#[derive(Clone, Copy)]
pub struct Shape {
    pub sprite: spritefx::Sprite,
    /// The size of its frame in texels.
    pub frame: [u32; 2],
}

impl Shape {
    /// `None` is a sprite that shows nothing.
    pub fn new(
        sprite: &Sprite,
        anchor: &Anchor,
        layouts: &Assets<TextureAtlasLayout>,
        art: &mut Art,
    ) -> Result<Option<Self>, Error> {
        let whole = Rect::from_corners(Vec2::ZERO, art.size.as_vec2());
        let mut quad = Quad::new(sprite, source(sprite, layouts, whole));
        quad.center -= quad.size * anchor.as_vec();
        if !quad.clip(whole, BVec2::new(sprite.flip_x, sprite.flip_y)) {
            return Ok(None);
        }
        // A region is whole texels, and at least one.
        let min = quad.source.min.round().as_uvec2().min(art.size - 1);
        let max = quad.source.max.round().as_uvec2().max(min + 1);
        let region = art.region(URect { min, max }, quad.slices)?;
        let mut shown = spritefx::Sprite::new(region, quad.center)
            .with_size(quad.size)
            .with_flip(sprite.flip_x, sprite.flip_y);
        if sprite.color != Color::WHITE {
            shown = shown.with_tint(sprite.color.to_srgba().to_f32_array());
        }
        Ok(Some(Self {
            sprite: shown,
            frame: region.size(),
        }))
    }
}

/// The sprite's `rect`, within its frame of an atlas. An index past the end is the last frame.
fn source(sprite: &Sprite, layouts: &Assets<TextureAtlasLayout>, whole: Rect) -> Rect {
    let frame = sprite.texture_atlas.as_ref().and_then(|atlas| {
        let frames = &layouts.get(&atlas.layout)?.textures;
        frames.get(atlas.index).or(frames.last())
    });
    let frame = frame.map_or(whole, URect::as_rect);
    sprite.rect.map_or(frame, |rect| Rect {
        min: frame.min + rect.min,
        max: frame.min + rect.max,
    })
}

impl Quad {
    fn new(sprite: &Sprite, source: Rect) -> Self {
        let mut quad = Self {
            source,
            center: Vec2::ZERO,
            size: sprite.custom_size.unwrap_or(source.size()),
            slices: None,
        };
        match sprite.image_mode {
            _ if sprite.custom_size.is_none() => {}
            SpriteImageMode::Auto => {}
            SpriteImageMode::Scale(mode) => quad.keep_aspect(mode),
            SpriteImageMode::Sliced(ref slicer) => quad.slices = slices(slicer, source.size()),
            SpriteImageMode::Tiled {
                tile_x,
                tile_y,
                stretch_value,
            } => quad.tile(BVec2::new(tile_x, tile_y), stretch_value),
        }
        quad
    }

    fn keep_aspect(&mut self, mode: SpriteScalingMode) {
        use SpriteScalingMode::*;
        let scales = self.size / self.source.size();
        // The share of what is left over that lies above and to the left.
        let before = match mode {
            FillStart | FitStart => 0.0,
            FillCenter | FitCenter => 0.5,
            FillEnd | FitEnd => 1.0,
        };
        if matches!(mode, FillStart | FillCenter | FillEnd) {
            let shown = self.size / scales.max_element();
            self.source.min += (self.source.size() - shown) * before;
            self.source.max = self.source.min + shown;
        } else {
            let fitted = self.source.size() * scales.min_element();
            self.center = (self.size - fitted) * vec2(before - 0.5, 0.5 - before);
            self.size = fitted;
        }
    }

    fn tile(&mut self, axes: BVec2, scale: f32) {
        // Bevy cuts a tile that is larger than the sprite, where the runtime would shrink it.
        let room = self.size.abs() / scale;
        let is_cut = axes & room.cmplt(self.source.size());
        self.source.max = Vec2::select(is_cut, self.source.min + room, self.source.max);
        self.slices = Some(Slices::tiled((axes & !is_cut).into(), scale));
    }

    /// Cuts off what lies outside the image, and says whether anything is left.
    fn clip(&mut self, whole: Rect, flips: BVec2) -> bool {
        let inside = self.source.intersect(whole);
        if inside != self.source && self.slices.is_none() {
            let scale = self.size / self.source.size();
            let direction = Vec2::select(flips, vec2(-1.0, 1.0), vec2(1.0, -1.0));
            self.center += (inside.center() - self.source.center()) * scale * direction;
            self.size = inside.size() * scale;
        }
        self.source = inside;
        !inside.is_empty() && self.size.is_finite()
    }
}

/// Borders that leave no centre give no slices, as in Bevy.
fn slices(slicer: &TextureSlicer, frame: Vec2) -> Option<Slices> {
    let near = slicer.border.min_inset.round();
    let far = slicer.border.max_inset.round();
    let fill = |mode| match mode {
        SliceScaleMode::Tile { stretch_value } if stretch_value != 0.0 => Fill::Tile(stretch_value),
        _ => Fill::Stretch,
    };
    let slices = Slices::new([near.x, near.y, far.x, far.y].map(|border| border as u32))
        .with_corner_scale(slicer.max_corner_scale)
        .with_sides(fill(slicer.sides_scale_mode))
        .with_center(fill(slicer.center_scale_mode));
    (near + far).cmplt(frame.round()).all().then_some(slices)
}

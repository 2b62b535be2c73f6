//! What the JSON of Aseprite and TexturePacker says.

use super::error::SheetError;
use super::json::{Document, Field};
use super::names::Names;
use crate::texture::{Packing, Rotation};
use spritefx_core::abi::sprite::MAX_PACKED_SIDE;

const THE_SHEET: &str = "the sheet";
const DEFAULT_PIVOT: [f32; 2] = [0.5, 0.5];
/// Aseprite's own default.
const DEFAULT_MILLISECONDS: f64 = 100.0;
const MILLISECONDS_PER_SECOND: f64 = 1000.0;

/// The JSON of a sheet, read and checked. It needs no GPU, and names the image to load.
///
/// ```
/// let json = r#"{
///     "frames": { "coin": { "frame": { "x": 0, "y": 0, "w": 8, "h": 8 } } },
///     "meta": { "image": "items.png" }
/// }"#;
/// let file = spritefx_runtime::SheetFile::parse(json)?;
/// assert_eq!(file.image(), Some("items.png"));
/// # Ok::<(), spritefx_runtime::SheetError>(())
/// ```
#[derive(Clone, Debug)]
pub struct SheetFile {
    image: Option<String>,
    size: Option<[u32; 2]>,
    pub(super) frames: Vec<FileFrame>,
    pub(super) frame_names: Names,
    pub(super) tags: Vec<Tag>,
}

#[derive(Clone, Debug)]
pub struct FileFrame {
    pub name: String,
    pub packing: Packing,
    pub pivot: [f32; 2],
    /// Seconds.
    pub duration: f64,
}

/// An animation.
#[derive(Clone, Debug)]
pub struct Tag {
    pub name: String,
    /// At least one, in the order in which they are first shown.
    pub frames: Vec<usize>,
    pub is_ping_pong: bool,
    /// 0 is for ever.
    pub repeat: u32,
}

impl SheetFile {
    /// Reads the hash or the array form, in UTF-8, or in UTF-16 with a byte order mark.
    ///
    /// # Errors
    ///
    /// [`SheetError::Syntax`], or [`SheetError::BadField`], which names the frame and the field.
    pub fn parse(json: impl AsRef<[u8]>) -> Result<Self, SheetError> {
        let document = Document::parse(json.as_ref())?;
        let meta = Field::new(&document.meta, THE_SHEET, "meta");
        let slices = meta.get("slices").items()?;
        let slices: Vec<_> = slices.iter().map(read_slice).collect::<Result<_, _>>()?;

        let mut frames = Vec::new();
        for (index, (key, value)) in document.frames.0.iter().enumerate() {
            let field = Field::new(value, THE_SHEET, &format!("frames[{index}]"));
            let name = match key {
                Some(key) => key,
                None => field.get("filename").text()?,
            };
            let slice_pivot = slices.iter().find_map(|keys| pivot_at(keys, index));
            frames.push(read_frame(name, &field, slice_pivot)?);
        }
        if frames.is_empty() {
            return Err(SheetError::bad_field(THE_SHEET, "frames", "is empty"));
        }
        let frame_names = Names::new("frame", frames.iter().map(|frame| frame.name.as_str()));

        let mut tags = Vec::new();
        for tag in meta.get("frameTags").items()? {
            tags.push(read_tag(&tag, frames.len())?);
        }
        let animations = Field::new(&document.animations, THE_SHEET, "animations");
        for name in animations.keys()? {
            tags.push(read_animation(name, &animations.get(name), &frame_names)?);
        }
        Ok(Self {
            image: meta.get("image").optional(Field::text)?.map(Into::into),
            size: meta.get("size").optional(read_size)?,
            frames,
            frame_names,
            tags,
        })
    }

    /// The path of its image, from the folder of the JSON.
    pub fn image(&self) -> Option<&str> {
        self.image.as_deref()
    }

    /// The names of its frames, in the file's order.
    pub fn frame_names(&self) -> impl Iterator<Item = &str> {
        self.frames.iter().map(|frame| frame.name.as_str())
    }

    /// The names of its animations.
    pub fn animation_names(&self) -> impl Iterator<Item = &str> {
        self.tags.iter().map(|tag| tag.name.as_str())
    }

    /// Says that its `rotated` frames were turned counter-clockwise, as a custom exporter may do.
    /// The JSON does not record the direction, and TexturePacker's own is clockwise.
    #[must_use]
    pub fn counter_clockwise(mut self) -> Self {
        for frame in &mut self.frames {
            if frame.packing.rotation == Rotation::Clockwise {
                frame.packing.rotation = Rotation::CounterClockwise;
            }
        }
        self
    }

    /// Checks that it can describe an image of this size.
    pub(super) fn check_size(&self, [width, height]: [u32; 2]) -> Result<(), SheetError> {
        match self.size.filter(|&size| size != [width, height]) {
            Some([w, h]) => {
                let problem = format!("is {w}x{h}, but the image is {width}x{height}");
                Err(SheetError::bad_field(THE_SHEET, "meta.size", problem))
            }
            None => Ok(()),
        }
    }
}

/// How errors name a frame.
pub fn frame_owner(name: &str) -> String {
    format!("frame `{name}`")
}

fn read_corner(field: &Field<'_>) -> Result<[u32; 2], SheetError> {
    field.pair(["x", "y"], |part| part.whole(0..=MAX_PACKED_SIDE))
}

fn read_size(field: &Field<'_>) -> Result<[u32; 2], SheetError> {
    field.pair(["w", "h"], |part| part.whole(1..=MAX_PACKED_SIDE))
}

fn read_point(field: &Field<'_>) -> Result<[f32; 2], SheetError> {
    field.pair(["x", "y"], |part| Ok(part.number()? as f32))
}

/// `slice_pivot` is in texels from the frame's top left.
fn read_frame(
    name: &str,
    field: &Field<'_>,
    slice_pivot: Option<[f32; 2]>,
) -> Result<FileFrame, SheetError> {
    let owner = frame_owner(name);
    let frame = field.as_owner(&owner);
    let packing = read_packing(&frame)?;

    // TexturePacker calls it `anchor` when it writes for PixiJS or Phaser.
    let anchor = frame.get("anchor").optional(read_point)?;
    let pivot = frame.get("pivot").optional(read_point)?;
    let size = packing.size();
    let slice_pivot = slice_pivot.map(|at| [0, 1].map(|axis| at[axis] / size[axis] as f32));

    let duration = frame.get("duration");
    let milliseconds = duration.optional(Field::number)?;
    let milliseconds = milliseconds.unwrap_or(DEFAULT_MILLISECONDS);
    if milliseconds < 0.0 {
        return Err(duration.expected("0 or more milliseconds"));
    }
    Ok(FileFrame {
        name: name.into(),
        packing,
        pivot: pivot.or(anchor).or(slice_pivot).unwrap_or(DEFAULT_PIVOT),
        duration: milliseconds / MILLISECONDS_PER_SECOND,
    })
}

fn read_packing(frame: &Field<'_>) -> Result<Packing, SheetError> {
    let vertices = frame.get("vertices");
    if vertices.is_present() {
        let problem = "makes it a polygon, which may share its rectangle; pack it as a rectangle";
        return Err(vertices.error(problem));
    }
    let rotation = match frame.get("rotated").optional(Field::flag)? {
        Some(true) => Rotation::Clockwise,
        _ => Rotation::None,
    };
    // The corner is that of the turned rectangle, but the size is the upright one.
    let [x, y] = read_corner(&frame.get("frame"))?;
    let outer = read_size(&frame.get("frame"))?;

    let trim = frame.get("spriteSourceSize");
    let source = frame.get("sourceSize");
    let is_trimmed = frame.get("trimmed").optional(Field::flag)? == Some(true);
    let kept = trim.optional(read_size)?.unwrap_or(outer);
    let size = source.optional(read_size)?.unwrap_or(kept);
    let mut offset = trim.optional(read_corner)?.unwrap_or([0, 0]);
    if !source.is_present() && (is_trimmed || offset != [0, 0]) {
        return Err(source.expected("a size"));
    }
    if !trim.is_present() && size != kept {
        return Err(trim.expected("a rectangle"));
    }
    // When Aseprite splits a sprite by its grid, the offset is the cell's place in the sprite.
    if size == kept && (0..2).all(|axis| offset[axis].is_multiple_of(size[axis])) {
        offset = [0, 0];
    }

    let [width, height] = rotation.turn(kept);
    // Some packers that copy the format give the turned size.
    let padding = inner_padding(outer, kept).or((outer == [width, height]).then_some(0));
    let Some(padding) = padding else {
        let ([w, h], [outer_w, outer_h]) = (kept, outer);
        return Err(trim.error(format!("is {w}x{h}, but `frame` is {outer_w}x{outer_h}")));
    };
    let packing = Packing::new(x + padding, y + padding, width, height)
        .with_rotation(rotation)
        .with_trim(offset, size);
    let misfit = |error| trim.error(format!("does not fit `sourceSize`: {error}"));
    packing.checked().map_err(misfit)
}

/// The clear texels on every side of the art that Aseprite counts in `frame`, if the sizes differ
/// by just that.
fn inner_padding(outer: [u32; 2], kept: [u32; 2]) -> Option<u32> {
    let padding = outer[0].checked_sub(kept[0])? / 2;
    (kept.map(|side| side + 2 * padding) == outer).then_some(padding)
}

/// A key of an Aseprite slice. It holds from its frame until the next key's.
struct SliceKey {
    frame: usize,
    /// In texels from the frame's top left.
    pivot: Option<[f32; 2]>,
}

fn read_slice(field: &Field<'_>) -> Result<Vec<SliceKey>, SheetError> {
    let owner = format!("slice `{}`", field.get("name").text()?);
    let mut keys = Vec::new();
    for key in field.as_owner(&owner).get("keys").items()? {
        let corner = read_point(&key.get("bounds"))?;
        let is_hidden = key.get("bounds").get("w").number()? == 0.0;
        let pivot = key.get("pivot").optional(read_point)?;
        let pivot = pivot.filter(|_| !is_hidden);
        keys.push(SliceKey {
            frame: key.get("frame").whole(0..=u32::MAX)? as usize,
            pivot: pivot.map(|pivot| [0, 1].map(|axis| corner[axis] + pivot[axis])),
        });
    }
    keys.sort_by_key(|key| key.frame);
    Ok(keys)
}

fn pivot_at(keys: &[SliceKey], frame: usize) -> Option<[f32; 2]> {
    let begun = keys.partition_point(|key| key.frame <= frame);
    keys[..begun].last()?.pivot
}

/// One of Aseprite's `frameTags`.
fn read_tag(field: &Field<'_>, frame_count: usize) -> Result<Tag, SheetError> {
    let name = field.get("name").text()?;
    let owner = format!("tag `{name}`");
    let tag = field.as_owner(&owner);
    let last = frame_count as u32 - 1;
    let from = tag.get("from").whole(0..=last)?;
    let to = tag.get("to").whole(from..=last)?;
    let direction = tag.get("direction");
    let (is_reversed, is_ping_pong) = match direction.optional(Field::text)? {
        None | Some("forward") => (false, false),
        Some("reverse") => (true, false),
        Some("pingpong") => (false, true),
        Some("pingpong_reverse") => (true, true),
        Some(_) => {
            return Err(direction.expected("forward, reverse, pingpong or pingpong_reverse"));
        }
    };
    let mut frames: Vec<usize> = (from as usize..=to as usize).collect();
    if is_reversed {
        frames.reverse();
    }
    let read_count = |count: &Field<'_>| count.whole(0..=u32::MAX);
    Ok(Tag {
        name: name.into(),
        frames,
        is_ping_pong,
        repeat: tag.get("repeat").optional(read_count)?.unwrap_or(0),
    })
}

/// One of TexturePacker's `animations`: a list of the names of frames.
fn read_animation(name: &str, list: &Field<'_>, names: &Names) -> Result<Tag, SheetError> {
    let mut frames = Vec::new();
    for item in list.items()? {
        let found = names.find(item.text()?);
        frames.push(found.map_err(|error| item.error(format!("is wrong: {error}")))?);
    }
    if frames.is_empty() {
        return Err(list.error("is empty"));
    }
    Ok(Tag {
        name: name.into(),
        frames,
        is_ping_pong: false,
        repeat: 0,
    })
}

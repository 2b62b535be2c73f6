//! What can go wrong in drawing.

/// A request that the device or the effect cannot meet. The object that gave it stays usable.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its fields hold")]
pub enum Error {
    /// A texture or a viewport is empty, or larger than the device allows.
    #[error(
        "a size of {}x{} is outside what this device takes: 1 to {limit} on each side",
        size[0],
        size[1]
    )]
    BadSize { size: [u32; 2], limit: u32 },
    /// The bytes for a texture do not match its size.
    #[error("the texture needs {expected} bytes of RGBA, but was given {given}")]
    WrongByteCount { expected: usize, given: usize },
    /// A texture is not one that the effect can read.
    #[error("the texture cannot be used: {0}")]
    UnsuitableTexture(String),
    /// An effect reads a named texture that has not been set.
    #[error("the effect reads the texture `{0}`, which has not been set")]
    MissingTexture(String),
    /// An atlas lacks a companion that the effect reads.
    #[error(
        "the {}x{} atlas has no companion `{name}`; every atlas needs one, from `set_companion`",
        atlas_size[0],
        atlas_size[1]
    )]
    MissingCompanion { name: String, atlas_size: [u32; 2] },
    /// The effect has no texture slot with this index.
    #[error("the effect has no texture {0}")]
    NoSuchTexture(u32),
    /// A region is empty, or reaches outside its texture.
    #[error(
        "the region {},{},{},{} is empty or outside the {}x{} texture",
        rect[0], rect[1], rect[2], rect[3], size[0], size[1]
    )]
    BadRegion { rect: [u32; 4], size: [u32; 2] },
    /// What a packer kept of a frame reaches outside the untrimmed frame.
    #[error(
        "the trimmed rectangle {},{},{},{} reaches outside its {}x{} frame",
        kept[0], kept[1], kept[2], kept[3], size[0], size[1]
    )]
    BadTrim { kept: [u32; 4], size: [u32; 2] },
    /// Slices do not suit their frame.
    #[error("the frame cannot be sliced so: {0}")]
    BadSlices(String),
    /// A texture has been asked for too many different regions.
    #[error("a texture holds at most {limit} different regions")]
    TooManyRegions { limit: u32 },
    /// A region belongs to a texture that is no atlas of the batch or the material.
    #[error(
        "a sprite's region comes from another texture than the batch's or the material's atlas; \
         a batch takes more with `add_atlas`"
    )]
    ForeignRegion,
    /// A batch has lost an atlas, and still has the sprites from before.
    #[error("the batch's sprites are frames of its old atlas; `prepare` them again")]
    AtlasChanged,
    /// A texture slot was given for one atlas, but is for the whole batch.
    #[error("the texture `{0}` is no companion; set it with `set_texture`")]
    NotACompanion(String),
    /// An effect's parameters leave no room for what its sprites need.
    #[error(
        "the effect has too many parameters on each sprite for {0}; bake some in, or add `shared` \
         to their `@param`"
    )]
    TooManyParams(&'static str),
    /// An encoder that changed a batch was dropped after a later one had changed it too.
    #[error("sprites were lost with an encoder that was never submitted; `prepare` them again")]
    SpritesLost,
    /// The sprites do not fit in the device's largest buffer.
    #[error("at most {limit} of these sprites fit on this device; use several batches or lists")]
    TooManySprites { limit: usize },
    /// A frame, with its padding and the reach of a blur or a distance, is larger than a texture.
    #[error(
        "the effect needs {}x{} texels of scratch space for one sprite, and this device takes \
         {limit} on each side",
        size[0],
        size[1]
    )]
    TooLargeForScratch { size: [u32; 2], limit: u32 },
    /// An update names a sprite that the batch does not have.
    #[error("there is no sprite {index} in a batch of {len}")]
    NoSuchSprite { index: usize, len: usize },
    /// A draw names a camera that the last upload did not have.
    #[error(
        "there is no camera {camera}: the sprites were prepared with {count} from `set_cameras`"
    )]
    NoSuchCamera { camera: usize, count: usize },
    /// The effect can only be drawn full screen.
    #[error("the effect cannot be drawn on sprites: {0}")]
    NotForSprites(String),
    /// The effect is an enum of effects, which chooses one for each sprite.
    #[error("an enum of effects can only be drawn on sprites")]
    OnlyForSprites,
    /// A reloaded effect, or a set of values, has other parameters or textures than the program's.
    #[error(
        "the effect's parameters or textures have changed ({0}); rebuild the program to use it"
    )]
    LayoutChanged(String),
    /// No adapter could be found, or it gave no device.
    #[error("no GPU is available: {0}")]
    NoGpu(String),
    /// wgpu refused something, such as a target format or a sample count that the device lacks.
    /// WebGPU reports this only later, to `Device::on_uncaptured_error` or the browser's console.
    #[error("the device refused: {0}")]
    Device(String),
}

//! Constructors for generated code, which must not name the fields of types that will grow. The
//! crates are pinned to one version, so these change with the generator.
//!
//! They take plain references, because rustc is slow to check expressions that hold a `Cow`.

#![allow(
    missing_docs,
    reason = "each function makes the type that it is named for"
)]
#![allow(clippy::too_many_arguments)]

mod value;

pub use value::{Value, choose_variant, debug, fill_slots, load, store, try_store};

use crate::{
    Blend, Buffer, BufferFormat, Choice, Dependence, Description, Dimension, Field, FieldKind,
    Filter, Input, PaddingOp, Param, ParamType, Pass, Scalar, ScratchInputs, ScratchRead,
    ScratchResult, ScratchWork, Shader, SizeOp, Source, TextureSlot, Wrap,
};
use std::borrow::Cow::{self, Borrowed};

type Text = &'static str;

/// The slots of an effect that has only the usual channels.
pub const PLAIN_CHANNELS: &[TextureSlot] = &[
    channel("channel0", "iChannel0", "Channel 0"),
    channel("channel1", "iChannel1", "Channel 1"),
    channel("channel2", "iChannel2", "Channel 2"),
    channel("channel3", "iChannel3", "Channel 3"),
];

/// The channels of a shader that redirects none of them.
pub const PLAIN_SOURCES: [Source; 4] = [
    Source::Texture(0),
    Source::Texture(1),
    Source::Texture(2),
    Source::Texture(3),
];

pub const fn description(
    name: Text,
    params: &'static [Param],
    uniform_words: u32,
    sprite_words: &'static [u32],
    textures: &'static [TextureSlot],
    buffers: &'static [Buffer],
    passes: &'static [Pass],
    sprite: Result<Shader, Cow<'static, str>>,
    scratch: &'static [ScratchResult],
    addresses: u32,
    blend: Option<Blend>,
) -> Description {
    Description {
        name: Borrowed(name),
        params: Borrowed(params),
        uniform_words,
        sprite_words: Borrowed(sprite_words),
        textures: Borrowed(textures),
        buffers: Borrowed(buffers),
        passes: Borrowed(passes),
        sprite,
        scratch: Borrowed(scratch),
        addresses,
        blend,
    }
}

pub const fn param(
    [name, stage, uniform, label, doc, group]: [Text; 6],
    (scalar, rows, columns, length): (Scalar, u32, u32, Option<u32>),
    variant: Option<u32>,
    offset: u32,
    range: Option<(f64, f64)>,
    default: &'static [u32],
    choices: &'static [Choice],
    step: Option<f64>,
    [log, color, shared, event]: [bool; 4],
) -> Param {
    Param {
        name: Borrowed(name),
        stage: Borrowed(stage),
        variant,
        uniform: Borrowed(uniform),
        label: Borrowed(label),
        doc: Borrowed(doc),
        group: Borrowed(group),
        ty: ParamType {
            scalar,
            rows,
            columns,
            length,
        },
        offset,
        range,
        default: Borrowed(default),
        choices: Borrowed(choices),
        step,
        log,
        color,
        shared,
        event,
    }
}

pub const fn choice(name: Text, label: Text, value: i32) -> Choice {
    Choice {
        name: Borrowed(name),
        label: Borrowed(label),
        value,
    }
}

const fn channel(name: Text, uniform: Text, label: Text) -> TextureSlot {
    slot(name, uniform, label, false, true, "", [false; 2], [0; 4])
}

pub const fn slot(
    name: Text,
    uniform: Text,
    label: Text,
    optional: bool,
    is_image: bool,
    file: Text,
    [is_companion, may_be_blank]: [bool; 2],
    blank: [u8; 4],
) -> TextureSlot {
    TextureSlot {
        name: Borrowed(name),
        uniform: Borrowed(uniform),
        label: Borrowed(label),
        optional,
        is_image,
        file: Borrowed(file),
        is_companion,
        may_be_blank,
        blank,
    }
}

pub const fn buffer(
    persistent: bool,
    format: BufferFormat,
    width: &'static [SizeOp],
    height: &'static [SizeOp],
) -> Buffer {
    Buffer {
        persistent,
        format,
        width: Borrowed(width),
        height: Borrowed(height),
    }
}

pub const fn pass(shader: Shader, target: Option<u32>) -> Pass {
    Pass { shader, target }
}

pub const fn shader(
    wgsl: Text,
    spirv: &'static [u32],
    extended_wgsl: Text,
    inputs: &'static [Input],
    channels: [Source; 4],
    keeps_transparency: bool,
    hides_clear_colors: bool,
    cost: u32,
    grid_vertices: u32,
    padding: &'static [PaddingOp],
    fields: &'static [Field],
    reads: &'static [ScratchRead],
) -> Shader {
    Shader {
        wgsl: Borrowed(wgsl),
        spirv: Borrowed(spirv),
        extended_wgsl: Borrowed(extended_wgsl),
        inputs: Borrowed(inputs),
        channels,
        keeps_transparency,
        hides_clear_colors,
        cost,
        grid_vertices,
        padding: Borrowed(padding),
        fields: Borrowed(fields),
        reads: Borrowed(reads),
    }
}

pub const fn field(kind: FieldKind, of: Source, formula: &'static [PaddingOp]) -> Field {
    Field {
        kind,
        of,
        formula: Borrowed(formula),
    }
}

pub const fn drawn_result(
    sheet: u32,
    shader: Shader,
    words: &'static [u32],
    inputs: u32,
) -> ScratchResult {
    let dependence = Dependence {
        words: Borrowed(words),
        inputs: ScratchInputs::from_bits_truncate(inputs),
    };
    ScratchResult {
        work: ScratchWork::Draw(shader, dependence),
        sheet,
    }
}

pub const fn field_result(sheet: u32, field: Field) -> ScratchResult {
    ScratchResult {
        work: ScratchWork::Field(field),
        sheet,
    }
}

pub const fn scratch_read(
    result: u32,
    address: u32,
    variant: Option<u32>,
    switch: Option<u32>,
) -> ScratchRead {
    ScratchRead {
        result,
        address,
        variant,
        switch,
    }
}

pub const fn input(
    binding: u32,
    source: Source,
    dimension: Dimension,
    filter: Option<Filter>,
    wrap: Option<Wrap>,
) -> Input {
    Input {
        binding,
        source,
        dimension,
        filter,
        wrap,
    }
}

/// The words of little-endian bytes. rustc reads one byte string much faster than many numbers.
pub const fn words<const N: usize>(bytes: &[u8]) -> [u32; N] {
    assert!(bytes.len() == size_of::<[u32; N]>());
    // SAFETY: the sizes are equal, and any bits are a valid `u32`.
    #[allow(unsafe_code)]
    let mut words = unsafe { bytes.as_ptr().cast::<[u32; N]>().read_unaligned() };
    let mut index = 0;
    while cfg!(target_endian = "big") && index < N {
        words[index] = u32::from_le(words[index]);
        index += 1;
    }
    words
}

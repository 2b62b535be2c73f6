//! A compiled effect as constant expressions. `__fx` is the facade's private module, whose
//! constructors take their arguments in the order of the fields.

use proc_macro2::{Ident, Literal, TokenStream};
use quote::{ToTokens, format_ident, quote};
use spritefx_core::generated::{PLAIN_CHANNELS, PLAIN_SOURCES};
use spritefx_core::{
    Buffer, Choice, Description, Field, Input, PaddingOp, Param, ParamType, Pass, ScratchRead,
    ScratchResult, ScratchWork, Shader, SizeOp, Source, TextureSlot,
};
use std::fmt::Debug;

fn numbers(numbers: &[u32]) -> TokenStream {
    quote!(&[#(#numbers),*])
}

/// A static slice. The result of a call lives that long only in a constant of its own.
fn list<T>(items: &[T], write: impl Fn(&T) -> TokenStream) -> TokenStream {
    if items.is_empty() {
        return quote!(&[]);
    }
    let items = items.iter().map(write);
    quote!(const { &[#(#items),*] })
}

fn option<T: ToTokens>(value: Option<T>) -> TokenStream {
    match value {
        Some(value) => quote!(__fx::Some(#value)),
        None => quote!(__fx::None),
    }
}

/// A variant with no fields of the enum `name`.
fn variant(name: &str, value: impl Debug) -> TokenStream {
    let name = format_ident!("{name}");
    let value = format_ident!("{}", format!("{value:?}"));
    quote!(__fx::#name::#value)
}

pub fn param(param: &Param) -> TokenStream {
    let Param {
        name,
        stage,
        uniform,
        label,
        doc,
        group,
        offset,
        log,
        color,
        shared,
        event,
        ..
    } = param;
    let ParamType { rows, columns, .. } = param.ty;
    let scalar = variant("Scalar", param.ty.scalar);
    let length = option(param.ty.length);
    let variant = option(param.variant);
    let range = option(param.range.map(|(min, max)| quote!((#min, #max))));
    let default = numbers(&param.default);
    let choices = list(&param.choices, choice);
    let step = option(param.step);
    quote!(__fx::param(
        [#name, #stage, #uniform, #label, #doc, #group],
        (#scalar, #rows, #columns, #length),
        #variant, #offset, #range, #default, #choices, #step,
        [#log, #color, #shared, #event],
    ))
}

fn choice(choice: &Choice) -> TokenStream {
    let Choice {
        name, label, value, ..
    } = choice;
    quote!(__fx::choice(#name, #label, #value))
}

fn source(source: Source) -> TokenStream {
    match source {
        Source::Texture(index) => quote!(__fx::Source::Texture(#index)),
        Source::Buffer(index) => quote!(__fx::Source::Buffer(#index)),
        Source::Field(index) => quote!(__fx::Source::Field(#index)),
        Source::Scratch(index) => quote!(__fx::Source::Scratch(#index)),
        Source::Sheet(index) => quote!(__fx::Source::Sheet(#index)),
        Source::Nothing => quote!(__fx::Source::Nothing),
    }
}

fn input(input: &Input) -> TokenStream {
    let binding = input.binding;
    let source = source(input.source);
    let dimension = variant("Dimension", input.dimension);
    let filter = option(input.filter.map(|filter| variant("Filter", filter)));
    let wrap = option(input.wrap.map(|wrap| variant("Wrap", wrap)));
    quote!(__fx::input(#binding, #source, #dimension, #filter, #wrap))
}

pub fn spirv(shader: &Shader) -> TokenStream {
    let count = shader.spirv.len();
    if count == 0 {
        return quote!(&[]);
    }
    let bytes: Vec<u8> = shader
        .spirv
        .iter()
        .flat_map(|word| word.to_le_bytes())
        .collect();
    let bytes = Literal::byte_string(&bytes);
    quote!(const { &__fx::words::<#count>(#bytes) })
}

/// `constants` is the effect's type and a prefix, if that type has constants for this code.
fn shader(shader: &Shader, constants: Option<(&Ident, &str)>) -> TokenStream {
    let constant = |suffix: &str| {
        let (ty, prefix) = constants?;
        let name = format_ident!("{prefix}{suffix}");
        Some(quote!(#ty::#name))
    };
    let wgsl = constant("WGSL").unwrap_or_else(|| shader.wgsl.to_token_stream());
    let spirv = constant("SPIRV")
        .filter(|_| !shader.spirv.is_empty())
        .unwrap_or_else(|| spirv(shader));
    let extended_wgsl = &shader.extended_wgsl;
    let inputs = list(&shader.inputs, input);
    let channels = if shader.channels == PLAIN_SOURCES {
        quote!(__fx::PLAIN_SOURCES)
    } else {
        let sources = shader.channels.map(source);
        quote!([#(#sources),*])
    };
    let padding = formula(&shader.padding);
    let fields = list(&shader.fields, field);
    let reads = list(&shader.reads, scratch_read);
    let Shader {
        keeps_transparency,
        hides_clear_colors,
        cost,
        grid_vertices,
        ..
    } = shader;
    quote!(__fx::shader(
        #wgsl, #spirv, #extended_wgsl, #inputs, #channels, #keeps_transparency,
        #hides_clear_colors, #cost, #grid_vertices, #padding, #fields, #reads
    ))
}

fn formula(ops: &[PaddingOp]) -> TokenStream {
    // The variants hold only `u32`s, so `Debug` writes them as Rust does.
    let ops = ops.iter().map(|op| {
        let text = format!("{op:?}");
        text.parse::<TokenStream>()
            .expect("a variant is valid Rust")
    });
    quote!(&[#(__fx::PaddingOp::#ops),*])
}

fn field(field: &Field) -> TokenStream {
    let kind = variant("FieldKind", field.kind);
    let of = source(field.of);
    let formula = formula(&field.formula);
    quote!(__fx::field(#kind, #of, #formula))
}

fn scratch_read(read: &ScratchRead) -> TokenStream {
    let ScratchRead {
        result, address, ..
    } = read;
    let variant = option(read.variant);
    let switch = option(read.switch);
    quote!(__fx::scratch_read(#result, #address, #variant, #switch))
}

fn scratch_result(result: &ScratchResult) -> TokenStream {
    let sheet = result.sheet;
    match &result.work {
        ScratchWork::Draw(drawn, dependence) => {
            let shader = shader(drawn, None);
            let words = numbers(&dependence.words);
            let inputs = dependence.inputs.bits();
            quote!(__fx::drawn_result(#sheet, #shader, #words, #inputs))
        }
        ScratchWork::Field(worked) => {
            let field = field(worked);
            quote!(__fx::field_result(#sheet, #field))
        }
    }
}

fn size_op(op: &SizeOp) -> TokenStream {
    match *op {
        SizeOp::Number(number) => {
            let bits = number.to_bits();
            quote!(__fx::SizeOp::Number(f32::from_bits(#bits)))
        }
        SizeOp::Param(index) => quote!(__fx::SizeOp::Param(#index)),
        plain => variant("SizeOp", plain),
    }
}

fn buffer(buffer: &Buffer) -> TokenStream {
    let persistent = buffer.persistent;
    let format = variant("BufferFormat", buffer.format);
    let width = list(&buffer.width, size_op);
    let height = list(&buffer.height, size_op);
    quote!(__fx::buffer(#persistent, #format, #width, #height))
}

fn slot(slot: &TextureSlot) -> TokenStream {
    let TextureSlot {
        name,
        uniform,
        label,
        optional,
        is_image,
        file,
        is_companion,
        may_be_blank,
        blank,
        ..
    } = slot;
    let words = quote!([#is_companion, #may_be_blank]);
    quote!(__fx::slot(#name, #uniform, #label, #optional, #is_image, #file, #words, [#(#blank),*]))
}

/// Takes the parameters from `uniform`, and the code of the picture and of sprites from `ty`.
pub fn description(effect: &Description, ty: &Ident, uniform: &Ident) -> TokenStream {
    let pass = |pass: &Pass| {
        let shader = shader(&pass.shader, pass.target.is_none().then_some((ty, "")));
        let target = option(pass.target);
        quote!(__fx::pass(#shader, #target))
    };
    let sprite = match &effect.sprite {
        Ok(sprite) => {
            let shader = shader(sprite, Some((ty, "SPRITE_")));
            quote!(__fx::Ok(#shader))
        }
        Err(why) => quote!(__fx::Err(__fx::Borrowed(#why))),
    };
    let Description {
        name,
        uniform_words,
        addresses,
        ..
    } = effect;
    let sprite_words = numbers(&effect.sprite_words);
    let textures = if effect.textures == PLAIN_CHANNELS {
        quote!(__fx::PLAIN_CHANNELS)
    } else {
        list(&effect.textures, slot)
    };
    let buffers = list(&effect.buffers, buffer);
    let passes = list(&effect.passes, pass);
    let scratch = list(&effect.scratch, scratch_result);
    let blend = option(effect.blend.map(|blend| variant("Blend", blend)));
    quote!(__fx::description(
        #name, <#uniform as __fx::Parameters>::PARAMS, #uniform_words, #sprite_words,
        #textures, #buffers, #passes, #sprite, #scratch, #addresses, #blend
    ))
}

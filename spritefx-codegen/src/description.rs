//! A compiled effect as constant expressions. `__fx` is the facade's private module.

use proc_macro2::{Literal, TokenStream};
use quote::{ToTokens, format_ident, quote};
use spritefx_core::{Buffer, Description, Input, Param, Pass, Shader, SizeOp, Source, TextureSlot};
use std::fmt::Debug;

fn text(text: &str) -> TokenStream {
    quote!(__fx::Borrowed(#text))
}

fn list<T: ToTokens>(items: impl IntoIterator<Item = T>) -> TokenStream {
    let items = items.into_iter();
    quote!(__fx::Borrowed(&[#(#items),*]))
}

fn option<T: ToTokens>(value: Option<T>) -> TokenStream {
    value.map_or(quote!(__fx::None), |value| quote!(__fx::Some(#value)))
}

/// A variant with no fields of the enum `name`.
fn variant(name: &str, value: impl Debug) -> TokenStream {
    let name = format_ident!("{name}");
    let value = format_ident!("{}", format!("{value:?}"));
    quote!(__fx::#name::#value)
}

pub fn param(param: &Param) -> TokenStream {
    let Param {
        offset,
        log,
        color,
        shared,
        event,
        ty,
        ..
    } = param;
    let [name, stage, uniform, label, group] = [
        &param.name,
        &param.stage,
        &param.uniform,
        &param.label,
        &param.group,
    ]
    .map(|field| text(field));
    let scalar = variant("Scalar", ty.scalar);
    let rows = ty.rows;
    let columns = ty.columns;
    let length = option(ty.length);
    let range = option(param.range.map(|(min, max)| quote!((#min, #max))));
    let step = option(param.step);
    let default = list(param.default.iter());
    let choices = list(param.choices.iter().map(|choice| {
        let name = text(&choice.name);
        let label = text(&choice.label);
        let value = choice.value;
        quote!(__fx::Choice { name: #name, label: #label, value: #value })
    }));
    quote!(__fx::Param {
        name: #name, stage: #stage, uniform: #uniform, label: #label, group: #group,
        ty: __fx::ParamType { scalar: #scalar, rows: #rows, columns: #columns, length: #length },
        offset: #offset, range: #range, default: #default, choices: #choices, step: #step, log: #log, color: #color, shared: #shared, event: #event,
    })
}

fn source(source: Source) -> TokenStream {
    match source {
        Source::Texture(index) => quote!(__fx::Source::Texture(#index)),
        Source::Buffer(index) => quote!(__fx::Source::Buffer(#index)),
        Source::Nothing => quote!(__fx::Source::Nothing),
    }
}

fn input(input: &Input) -> TokenStream {
    let binding = input.binding;
    let source = source(input.source);
    let dimension = variant("Dimension", input.dimension);
    let filter = option(input.filter.map(|filter| variant("Filter", filter)));
    let wrap = option(input.wrap.map(|wrap| variant("Wrap", wrap)));
    quote!(__fx::Input { binding: #binding, source: #source, dimension: #dimension, filter: #filter, wrap: #wrap })
}

pub fn spirv(shader: &Shader) -> TokenStream {
    let words = shader
        .spirv
        .iter()
        .map(|&word| Literal::u32_unsuffixed(word));
    quote!(&[#(#words),*])
}

/// `code` is the WGSL and the SPIR-V, if they are already constants somewhere else.
fn shader(shader: &Shader, code: Option<[TokenStream; 2]>) -> TokenStream {
    let [wgsl, spirv] = code.unwrap_or_else(|| [shader.wgsl.to_token_stream(), spirv(shader)]);
    let inputs = list(shader.inputs.iter().map(input));
    let channels = shader.channels.map(source);
    let keeps_transparency = shader.keeps_transparency;
    let hides_clear_colors = shader.hides_clear_colors;
    quote!(__fx::Shader {
        wgsl: __fx::Borrowed(#wgsl), spirv: __fx::Borrowed(#spirv),
        inputs: #inputs, channels: [#(#channels),*], keeps_transparency: #keeps_transparency, hides_clear_colors: #hides_clear_colors,
    })
}

fn buffer(buffer: &Buffer) -> TokenStream {
    let op = |op: &SizeOp| match *op {
        SizeOp::Number(number) => {
            let bits = number.to_bits();
            quote!(__fx::SizeOp::Number(f32::from_bits(#bits)))
        }
        SizeOp::Param(index) => quote!(__fx::SizeOp::Param(#index)),
        plain => variant("SizeOp", plain),
    };
    let persistent = buffer.persistent;
    let format = variant("BufferFormat", buffer.format);
    let [width, height] = [&buffer.width, &buffer.height].map(|formula| {
        let ops = formula.iter().map(op);
        quote!(__fx::Borrowed(const { &[#(#ops),*] }))
    });
    quote!(__fx::Buffer { persistent: #persistent, format: #format, width: #width, height: #height })
}

fn slot(slot: &TextureSlot) -> TokenStream {
    let [name, uniform, label, file] =
        [&slot.name, &slot.uniform, &slot.label, &slot.file].map(|field| text(field));
    let optional = slot.optional;
    let is_image = slot.is_image;
    quote!(__fx::TextureSlot { name: #name, uniform: #uniform, label: #label, optional: #optional, is_image: #is_image, file: #file })
}

/// Refers to `__PARAMS`, and to the effect type's own constants for the code of its picture and sprites.
pub fn description(effect: &Description, ty: &syn::Ident, has_spirv: bool) -> TokenStream {
    let own = |prefix: &str| {
        let wgsl = format_ident!("{prefix}WGSL");
        let spirv = format_ident!("{prefix}SPIRV");
        Some([
            quote!(#ty::#wgsl),
            if has_spirv {
                quote!(#ty::#spirv)
            } else {
                quote!(&[])
            },
        ])
    };
    let pass = |pass: &Pass| {
        let shader = shader(&pass.shader, pass.target.map_or(own(""), |_| None));
        let target = option(pass.target);
        quote!(__fx::Pass { shader: #shader, target: #target })
    };
    let sprite = match &effect.sprite {
        Ok(sprite) => shader(sprite, own("SPRITE_")),
        Err(why) => text(why),
    };
    let sprite = if effect.sprite.is_ok() {
        quote!(__fx::Ok(#sprite))
    } else {
        quote!(__fx::Err(#sprite))
    };
    let name = text(&effect.name);
    let uniform_words = effect.uniform_words;
    let sprite_words = list(effect.sprite_words.iter());
    let textures = list(effect.textures.iter().map(slot));
    let buffers = list(effect.buffers.iter().map(buffer));
    let passes = list(effect.passes.iter().map(pass));
    quote!(__fx::Description {
        name: #name, params: __fx::Borrowed(__PARAMS), uniform_words: #uniform_words, sprite_words: #sprite_words,
        textures: #textures, buffers: #buffers, passes: #passes, sprite: #sprite,
    })
}

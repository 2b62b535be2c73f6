//! What the stages of one module share.

use super::glue::{Edition, Glue};
use super::params::ParamsBuffer;
use crate::compiler::front::Interface;
use crate::compiler::ir::{self, Builder, FunctionId, GlobalId, Shape, Value};
use crate::compiler::plan::Pass;
use crate::{Input, Param, Scalar};
use naga::{Expression, Handle, Module};

/// The globals of one of a pass's inputs.
#[derive(Clone, Copy)]
pub struct BoundTexture {
    image: GlobalId,
    sampler: GlobalId,
    flags: Handle<naga::Override>,
}

impl BoundTexture {
    fn new(module: &mut Module, input: &Input) -> Self {
        let [image, sampler] = add_texture(module, input);
        let binding = input.binding;
        Self {
            image,
            sampler,
            flags: ir::add_flags(module, &format!("flags{binding}"), binding as u16),
        }
    }

    pub fn flags(self, builder: &mut Builder<'_>) -> Value {
        builder.add(Expression::Override(self.flags))
    }

    /// The first arguments of the glue's reads: the texture, its sampler and its flags.
    pub fn arguments(self, builder: &mut Builder<'_>) -> Vec<Value> {
        vec![
            builder.global(self.image),
            builder.global(self.sampler),
            self.flags(builder),
        ]
    }
}

/// A function that gives the texels that some stages draw beyond the frame; `None` for zero.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Reach(pub Option<FunctionId>);

impl Reach {
    pub fn value(self, builder: &mut Builder<'_>) -> Value {
        match self.0 {
            Some(function) => builder.call(function, &[]),
            None => builder.filled(Shape::VEC2, 0.0),
        }
    }
}

/// An input of an extended shader that is read by frame.
pub struct FrameInput {
    /// Its index among all the inputs.
    pub index: usize,
    /// The first such input has the linker's.
    pub glue: Option<Glue>,
}

pub struct Linker<'a> {
    /// In a mixture, that of the variant at hand.
    pub pass: &'a Pass<'a>,
    pub interface: &'a Interface,
    pub params: &'a [Param],
    pub edition: Edition,
    pub glue: Glue,
    /// Empty unless the shader is extended.
    pub frame_inputs: Vec<FrameInput>,
    pub buffer: ParamsBuffer,
    /// One for each of the pass's inputs.
    pub textures: Vec<BoundTexture>,
    /// The words of the uniform struct that a sprite carries.
    pub carried: Vec<u32>,
    /// A global for each of those as it is, if variants or switches need that.
    pub raw_words: Vec<GlobalId>,
    /// A global for each of a sprite's addresses in scratch space.
    pub addresses: Vec<GlobalId>,
    /// The globals that a sprite's own words must be loaded into, each with its parameter.
    pub sprite_params: Vec<(GlobalId, &'a Param)>,
    /// The globals that must hold, for each fragment, the glue's `picture_limit` at a reach.
    pub limits: Vec<(GlobalId, Reach)>,
    /// Whether a stage reads where its sprite is, or whether that is mirrored.
    pub reads_location: bool,
    /// Whether a stage reads its own spot by the short way; `None` if none may.
    pub reads_own_spot: Option<bool>,
    /// By address, the globals for the fields that are read by the short way.
    pub field_spots: naga::FastIndexMap<u32, GlobalId>,
    /// See [`Self::find_idle`].
    pub is_idle: Option<GlobalId>,
    /// See [`Self::probe`].
    pub probe: Option<GlobalId>,
}

impl<'a> Linker<'a> {
    pub fn new(
        module: &mut Module,
        pass: &'a Pass<'a>,
        interface: &'a Interface,
        edition: Edition,
    ) -> Self {
        let params = &interface.params;
        Self {
            pass,
            interface,
            params,
            edition,
            glue: Glue::new(edition),
            frame_inputs: Vec::new(),
            buffer: ParamsBuffer::new(module, params, interface.uniform_words()),
            textures: pass
                .inputs
                .iter()
                .map(|input| BoundTexture::new(module, input))
                .collect(),
            carried: interface.sprite_words(),
            raw_words: Vec::new(),
            addresses: Vec::new(),
            sprite_params: Vec::new(),
            limits: Vec::new(),
            reads_location: false,
            reads_own_spot: None,
            field_spots: Default::default(),
            is_idle: None,
            probe: None,
        }
    }

    /// The picture as the pass itself reads it.
    pub fn picture(&self) -> BoundTexture {
        self.textures[self.pass.picture_input]
    }

    pub fn limit(&mut self, module: &mut Module, reach: Reach) -> GlobalId {
        if let Some(&(global, _)) = self.limits.iter().find(|(_, other)| *other == reach) {
            return global;
        }
        let global = add_private(module, "limit", Shape::VEC2);
        self.limits.push((global, reach));
        global
    }
}

pub fn add_private(module: &mut Module, name: &str, shape: Shape) -> GlobalId {
    let ty = shape.handle(module);
    ir::add_global(module, name, ty, None)
}

/// The globals of an input's texture and its sampler.
pub fn add_texture(module: &mut Module, input: &Input) -> [GlobalId; 2] {
    let binding = input.binding;
    let [image, sampler] = ir::texture_types(module, input.dimension, Scalar::Float);
    [
        ir::add_global(module, &format!("texture{binding}"), image, Some(binding)),
        ir::add_global(
            module,
            &format!("sampler{binding}"),
            sampler,
            Some(binding + 1),
        ),
    ]
}

pub fn argument(builder: &mut Builder<'_>, name: &str, shape: Shape) -> Value {
    let ty = shape.handle(builder.module);
    builder.argument(name, ty, None)
}

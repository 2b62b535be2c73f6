//! The glue as IR, and its functions as a module needs them.

use crate::abi::{self, FrameUniform, InputFlags, OutputFlags};
use crate::compiler::front::{Library, Resource};
use crate::compiler::ir::{self, Builder, FunctionId, Imports, Value};
use std::sync::LazyLock;

const FILES: &[&str] = &[
    include_str!("glue/common.glsl"),
    include_str!("glue/texture.glsl"),
    include_str!("glue/fullscreen.glsl"),
    include_str!("glue/quad.glsl"),
    include_str!("glue/location.glsl"),
    include_str!("glue/grid.glsl"),
    include_str!("glue/atlases.glsl"),
    include_str!("glue/frame.glsl"),
    include_str!("glue/slices.glsl"),
    include_str!("glue/picture.glsl"),
    include_str!("glue/own_spot.glsl"),
    include_str!("glue/scratch.glsl"),
];

const RESOURCES: [(&str, Resource); 3] = [
    ("frame", Resource::Binding(abi::FRAME_BINDING)),
    ("regions", Resource::Binding(abi::REGIONS_BINDING)),
    (
        "output_flags",
        Resource::Override(abi::OUTPUT_OVERRIDE as u16),
    ),
];

/// Which of a sprite's two shaders is linked. A full-screen pass has only the first.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Edition {
    Basic,
    /// That of [`abi::extended`].
    Extended,
}

/// All the effects of a crate are compiled in one process, so only the first pays for these.
static BASIC: LazyLock<Library> = LazyLock::new(|| compile(Edition::Basic));
static EXTENDED: LazyLock<Library> = LazyLock::new(|| compile(Edition::Extended));

fn compile(edition: Edition) -> Library {
    let mut resources = Vec::from(RESOURCES);
    if edition == Edition::Extended {
        let id = abi::extended::FEATURES_OVERRIDE as u16;
        resources.push(("features", Resource::Override(id)));
    }
    let switch = format!(
        "#define EXTENDED {}\n",
        u8::from(edition == Edition::Extended)
    );
    Library::compile(&(switch + &abi_as_glsl() + &FILES.concat()), &resources)
}

fn abi_as_glsl() -> String {
    let others = [
        ("LAST_LEVEL_SHIFT", abi::input::LAST_LEVEL_SHIFT),
        ("REGIONS_PER_ROW", abi::REGIONS_PER_ROW),
        ("MAX_REGIONS", abi::MAX_REGIONS),
        ("MAX_PADDING", abi::MAX_PADDING),
        ("COORDINATE_BITS", abi::scratch::COORDINATE_BITS),
        ("LAYER_BITS", abi::scratch::LAYER_BITS),
        ("SIDE_BITS", abi::scratch::SIDE_BITS),
    ];
    let constants = (InputFlags::all()
        .iter_names()
        .map(|(name, flag)| ("", name, flag.bits())))
    .chain(
        OutputFlags::all()
            .iter_names()
            .map(|(name, flag)| ("OUTPUT_", name, flag.bits())),
    )
    .chain(
        abi::sprite::CONSTANTS
            .iter()
            .map(|&(name, value)| ("SPRITE_", name, value)),
    )
    .chain(
        abi::extended::CONSTANTS
            .iter()
            .map(|&(name, value)| ("EXTENDED_", name, value)),
    )
    .chain(others.map(|(name, value)| ("", name, value)));
    let declare = |(prefix, name, value)| format!("const uint {prefix}{name} = {value}u;");
    let constants: String = constants.map(declare).collect();
    format!(
        "{constants} struct Frame {{ {} }};\n",
        FrameUniform::GLSL_MEMBERS
    )
}

/// The glue that one module has taken so far.
pub struct Glue {
    library: &'static Library,
    imports: Imports<'static>,
}

impl Glue {
    pub fn new(edition: Edition) -> Self {
        let library: &Library = match edition {
            Edition::Basic => &BASIC,
            Edition::Extended => &EXTENDED,
        };
        Self {
            library,
            imports: Imports::new(&library.module),
        }
    }

    /// Glue with functions of its own, and its own copies of the globals with these names. It
    /// shares the other globals.
    pub fn fork(&mut self, module: &mut naga::Module, own: &[&str]) -> Self {
        let own: Vec<_> = own.iter().map(|&name| self.library.globals[name]).collect();
        Self {
            library: self.library,
            imports: self.imports.fork(module, &own),
        }
    }

    /// Makes what is imported from now on call `new` in the place of a function.
    pub fn replace(&mut self, name: &str, new: FunctionId) {
        self.imports
            .functions
            .insert(self.library.functions[name], new);
    }

    /// A function, if the module has taken it.
    pub fn imported(&self, name: &str) -> Option<FunctionId> {
        let function = self.library.functions.get(name)?;
        self.imports.functions.get(function).copied()
    }

    pub fn function(&mut self, module: &mut naga::Module, name: &str) -> FunctionId {
        ir::import_function(&mut self.imports, module, self.library.functions[name])
    }

    /// Calls a function that has no result.
    pub fn run(&mut self, builder: &mut Builder<'_>, name: &str, arguments: &[Value]) {
        let function = self.function(builder.module, name);
        builder.run(function, arguments.into());
    }

    pub fn call(&mut self, builder: &mut Builder<'_>, name: &str, arguments: &[Value]) -> Value {
        let function = self.function(builder.module, name);
        builder.call(function, arguments)
    }

    /// Writes out a function that returns only at its end, so that its constants fold.
    pub fn inline(&mut self, builder: &mut Builder<'_>, name: &str, arguments: &[Value]) -> Value {
        ir::inline(
            &mut self.imports,
            builder,
            self.library.functions[name],
            arguments,
        )
    }
}

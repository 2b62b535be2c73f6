//! The largest inputs that the compiler takes. `docs/limits.md` lists the same figures.

/// Bytes in all the files of one effect.
pub const SOURCE_BYTES: usize = 4 << 20;
/// Tokens that the preprocessor reads or makes for one shader.
pub const TOKENS: usize = 3_000_000;
/// Brackets, blocks, macro calls, includes or struct types inside one another.
pub const NESTING: usize = 256;
/// Operators from the top of an expression to its deepest operand: the terms of one sum.
pub const EXPRESSION_DEPTH: u32 = 20_000;
/// Branches and loops inside one another. Chrome counts two of its 127 levels for each.
pub const CONTROL_NESTING: u32 = 60;
/// Characters of a name, as in WebGL2.
pub const NAME_BYTES: usize = 1024;
/// Elements of an array.
pub const ARRAY_LENGTH: u32 = 65_536;
/// Scalars in one value.
pub const VALUE_COMPONENTS: usize = 1 << 20;
/// Scalars in all constant expressions together.
pub const CONSTANT_COMPONENTS: usize = 1 << 23;
/// Parameters of a function, as in WGSL.
pub const FUNCTION_PARAMETERS: usize = 255;
/// Extra expressions made by copying functions for each sampler that they are called with.
pub const SPECIALISED_EXPRESSIONS: usize = 500_000;
/// Words of parameters: WebGL2 promises 16 KiB of uniforms.
pub const UNIFORM_WORDS: u32 = 4096;
/// Textures that one shader reads, as in WebGL2, less the table of regions.
pub const TEXTURES: usize = 15;
/// Varyings of a Godot shader.
pub const VARYINGS: usize = 32;
/// Names in a `hint_enum`.
pub const CHOICES: usize = 256;
/// Stages of a stack, and passes of an effect.
pub const PASSES: usize = 32;
/// Reads of a sprite that fusing several many-sample stages may cost for each pixel.
pub const FUSED_SAMPLES: u64 = 32;
/// Operations of one shader once every call is inlined, as drivers do.
pub const INLINED_SIZE: u64 = 1 << 22;
/// Operations that fusing may add to a stack, by copying stages into the reads of later ones.
pub const FUSED_GROWTH: u64 = 100_000;
/// Iterations for each pixel, in all, of the loops that cannot be proved to end.
pub const UNPROVED_ITERATIONS: u32 = 1 << 20;
/// Errors that one run reports.
pub const ERRORS: usize = 20;
/// The compiler's stack, which the depth limits above keep it within. Only touched pages are used.
pub const STACK_BYTES: usize = 512 << 20;

/// Those of WGSL alone. They bound the time and the stack that naga takes to read it.
#[cfg(feature = "wgsl")]
pub mod wgsl {
    /// Declarations at module scope.
    pub const DECLARATIONS: usize = 10_000;
    /// Variables at module scope. naga visits them all at each call.
    pub const VARIABLES: usize = 256;
    /// Operators from the top of an expression to its deepest operand.
    pub const EXPRESSION_DEPTH: u32 = 4096;
    /// The `else` arms of an `if`, and of those that it is in.
    pub const ARMS: u32 = 1024;
    /// Tokens of a function. naga's time grows with their square, so shorter ones share this too.
    pub const FUNCTION_TOKENS: u64 = 65_536;
    /// Annotations with an expression, and the tokens of each.
    pub const FORMULAS: usize = 256;
    pub const FORMULA_TOKENS: usize = 512;
    /// Scalars in constant arrays and structs, counted at each use.
    pub const CONSTANT_COMPONENTS: usize = 1 << 20;
}

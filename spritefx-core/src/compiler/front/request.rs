//! What a program asks to have compiled.

use std::path::PathBuf;

/// One stage of an effect, or one variant of a mixture, before it is read.
///
/// ```
/// use spritefx_core::Values;
/// use spritefx_core::compiler::{Options, ShaderSource, compile};
///
/// let file = ShaderSource::file;
/// let variants = [
///     ShaderSource::variant("plain", []),
///     ShaderSource::variant("hurt", [file("flash").optional(), file("dissolve")]),
/// ];
/// let mut values = Values::new(&compile(&variants, &Options::default()).unwrap().effect);
/// values.set("variant", "hurt").unwrap();
/// values.set("hurt.flash.enabled", "false").unwrap();
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ShaderSource {
    /// A file. If there is none, the name of an effect of the library, such as `outline`.
    File(PathBuf),
    /// Text from elsewhere. Its includes are looked for in
    /// [`root`](crate::compiler::Options::root).
    Text {
        /// What messages call it.
        name: String,
        /// The shader.
        text: String,
    },
    /// A stage that each sprite can switch off, by its parameter `enabled`.
    Optional(Box<ShaderSource>),
    /// One of the effects that each sprite chooses from, by the parameter `variant`. If one source
    /// of an effect is a variant, all must be.
    Variant {
        /// Its name, which is put in snake case.
        name: String,
        /// The stages that it applies in order. With none, it draws the sprite as it is.
        stages: Vec<ShaderSource>,
        /// If given, these take the place of [`fields`](crate::compiler::Options::fields). They do
        /// not start with the variant's name.
        fields: Option<Vec<String>>,
    },
}

impl ShaderSource {
    /// A file, or an effect of the library.
    pub fn file(path: impl Into<PathBuf>) -> Self {
        Self::File(path.into())
    }

    /// Text from elsewhere.
    pub fn text(name: impl Into<String>, text: impl Into<String>) -> Self {
        Self::Text {
            name: name.into(),
            text: text.into(),
        }
    }

    /// A variant of a mixture.
    pub fn variant(name: impl Into<String>, stages: impl IntoIterator<Item = Self>) -> Self {
        Self::Variant {
            name: name.into(),
            stages: stages.into_iter().collect(),
            fields: None,
        }
    }

    /// The same stage, with a switch.
    #[must_use]
    pub fn optional(self) -> Self {
        Self::Optional(Box::new(self))
    }

    /// The stages of a derive's `path` or `stack`.
    #[doc(hidden)]
    pub fn derived(paths: &[impl AsRef<str>], optional: bool) -> Vec<Self> {
        let files = paths.iter().map(|path| Self::file(path.as_ref()));
        files
            .map(|file| if optional { file.optional() } else { file })
            .collect()
    }
}

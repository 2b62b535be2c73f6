//! What a file is for.

use serde_json::Value;
use std::path::Path;

const SHADERS: [&str; 7] = ["glsl", "frag", "fs", "fsh", "wgsl", "gdshader", "shader"];
/// A sheet, a preset or a Shadertoy export.
const JSON: &str = "json";

/// Files that are dropped together are taken in this order: a sheet must follow its image, and a
/// preset its shader.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Shader,
    Image,
    Sheet,
    Preset,
}

fn extension(path: &Path) -> String {
    let extension = path.extension().unwrap_or_default();
    extension.to_string_lossy().to_lowercase()
}

impl Kind {
    /// A file that is nothing else is tried as an image, whose format is in its first bytes.
    pub fn of(path: &Path) -> Self {
        match &*extension(path) {
            JSON => Self::of_json(&std::fs::read(path).unwrap_or_default()),
            other if SHADERS.contains(&other) => Self::Shader,
            _ => Self::Image,
        }
    }

    /// Goes by the keys alone, so that a file with a mistake gets the error of its own kind.
    fn of_json(bytes: &[u8]) -> Self {
        // The keys are ASCII, in UTF-16 too.
        let is_kept = |byte: &u8| byte.is_ascii() && *byte != 0;
        let ascii: Vec<u8> = bytes.iter().copied().filter(is_kept).collect();
        let has_key = |key: &str| String::from_utf8_lossy(&ascii).contains(&format!("\"{key}\""));
        // A parameter may be named `frames`, but then it holds no objects.
        let is_flat = |value: &Value| !value.is_object() && !value[0].is_object();
        let json: Option<Value> = serde_json::from_slice(&ascii).ok();
        if has_key("renderpass") {
            Self::Shader
        } else if has_key("frames") && !json.is_some_and(|json| is_flat(&json["frames"])) {
            Self::Sheet
        } else {
            Self::Preset
        }
    }

    /// Whether a file of this name could be one. It is not opened.
    pub fn may_be(self, path: &Path) -> bool {
        let extension = extension(path);
        match self {
            Self::Shader => extension == JSON || SHADERS.contains(&&*extension),
            Self::Image => image::ImageFormat::from_extension(extension)
                .is_some_and(|format| format.reading_enabled()),
            Self::Sheet | Self::Preset => extension == JSON,
        }
    }
}

//! Names for the GLSL: the author's own, wherever GLSL leaves them free.

use crate::compiler::front::glsl::builtins;
use crate::compiler::front::glsl::parse::is_always_keyword;
use crate::compiler::front::glsl::tree::Type;
use crate::compiler::front::names::snake_case;
use naga::FastHashSet;

/// Keywords of later versions, and the names by which a dialect or its host is recognised.
const RESERVED: &str = "centroid flat smooth layout switch case default defined of main \
    mainImage transition getToColor run_shader fragTexCoord surfacePosition colDiffuse \
    iChannel0 iChannel1 iChannel2 iChannel3";

pub struct Names {
    taken: FastHashSet<String>,
    count: usize,
}

impl Names {
    pub fn new(mut taken: FastHashSet<String>) -> Self {
        let reserved = RESERVED.split(' ').chain(builtins::names());
        taken.extend(reserved.map(str::to_owned));
        Self { taken, count: 1 }
    }

    /// A name that is new. An underscore after a taken one leaves its Rust name as it was.
    pub fn add(&mut self, wanted: &str) -> String {
        let mut name = plain(wanted);
        if self.is_taken(&name) {
            name.push('_');
        }
        let stem = name.trim_end_matches('_').to_owned();
        while self.is_taken(&name) {
            self.count += 1;
            name = format!("{stem}_{}", self.count);
        }
        self.taken.insert(name.clone());
        name
    }

    fn is_taken(&self, name: &str) -> bool {
        self.taken.contains(name)
            || is_always_keyword(name)
            || builtins::is_reserved(name)
            || Type::from_name(name).is_some()
    }
}

/// A name in ASCII, without the prefixes that GLSL keeps for itself.
pub fn plain(name: &str) -> String {
    /// It leaves room for a suffix.
    const MAX_BYTES: usize = 256;
    let mut name = match name.trim_start_matches('_') {
        _ if !name.is_ascii() || name.starts_with("__") => snake_case(name),
        "" => "value".into(),
        _ if name.to_lowercase().starts_with("gl_") => format!("_{name}"),
        _ => name.into(),
    };
    name.truncate(MAX_BYTES);
    name
}

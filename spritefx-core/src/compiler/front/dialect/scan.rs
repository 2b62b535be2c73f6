//! What can be told of a shader from its tokens, before it is parsed.

use crate::compiler::front::glsl::preprocess::{Preprocessed, TokenKind};

/// Whether the tokens declare a function of this name at the top level.
pub fn declares(text: &Preprocessed<'_>, name: &str) -> bool {
    let mut depth = 0_usize;
    text.tokens.windows(3).any(|window| {
        match window[0].text.as_bytes() {
            b"{" => depth += 1,
            b"}" => depth = depth.saturating_sub(1),
            _ => {}
        }
        depth == 0
            && window[0].kind == TokenKind::Word
            && window[1].text == name
            && window[2].text == "("
    })
}

//! What can be told of a shader from its tokens, before it is parsed.

use crate::compiler::front::annotation::keyword;
use crate::compiler::front::glsl::preprocess::{Preprocessed, TokenKind};
use crate::compiler::source::Span;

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

/// Whether a token has this text.
pub fn mentions(text: &Preprocessed<'_>, name: &str) -> bool {
    text.tokens.iter().any(|token| token.text == name)
}

/// One name in a `uniform` declaration.
pub struct Uniform<'s> {
    pub name: &'s str,
    pub ty: &'s str,
    /// Whether a `@param`, `@texture` or `@input` is on its declaration.
    pub is_annotated: bool,
    /// The `;` that ends its declaration.
    pub end: Span,
}

/// The uniforms outside blocks, in order.
pub fn uniforms<'s>(text: &Preprocessed<'s>) -> Vec<Uniform<'s>> {
    // The token that each annotation is about.
    let annotated: naga::FastHashSet<usize> = text
        .comments
        .iter()
        .filter(|comment| matches!(keyword(comment), Some(("param" | "texture" | "input", _))))
        .map(|comment| comment.position.saturating_sub(comment.trailing.into()))
        .collect();
    let mut uniforms = Vec::new();
    let mut next = 0;
    for statement in text
        .tokens
        .split_inclusive(|token| matches!(token.text, ";" | "{" | "}"))
    {
        let mut positions = next..next + statement.len();
        next = positions.end;
        let from_keyword = statement.iter().skip_while(|token| token.text != "uniform");
        let tokens: Vec<_> = from_keyword
            .filter(|token| !matches!(token.text, "lowp" | "mediump" | "highp"))
            .collect();
        let [_, ty, ref declarators @ .., end] = tokens[..] else {
            continue;
        };
        let is_annotated = positions.any(|position| annotated.contains(&position));
        for declarator in declarators.split(|token| token.text == ",") {
            if let [name, ..] = declarator
                && name.kind == TokenKind::Word
            {
                uniforms.push(Uniform {
                    name: name.text,
                    ty: ty.text,
                    is_annotated,
                    end: end.span,
                });
            }
        }
    }
    uniforms
}

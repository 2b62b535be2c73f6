//! The hints after a uniform's `:`, as they are written.

use crate::compiler::front::glsl::preprocess::{Token, TokenKind};
use crate::compiler::source::{Error, Errors};
use crate::{Filter, Wrap};

pub struct Hint<'s> {
    pub name: Token<'s>,
    pub kind: Kind,
    /// The tokens of each end with a [`TokenKind::End`].
    pub arguments: Vec<Vec<Token<'s>>>,
}

#[derive(Clone, Copy)]
pub enum Kind {
    /// On a sampler it means nothing in 2D.
    Color,
    Range,
    Enum,
    Filter(Filter),
    Wrap(Wrap),
    /// A texture's colour until it is set.
    Blank([u8; 4]),
    Screen,
    /// For the editor, the importer or the engine's own storage.
    Ignored,
    OnlySpatial,
}

pub const WHITE: [u8; 4] = [255; 4];
pub const FLAT_NORMAL: [u8; 4] = [128, 128, 255, 255];
const BLACK: [u8; 4] = [0, 0, 0, 255];

/// Those of Godot 4, and then those of Godot 3.
const HINTS: [(&str, Kind); 33] = [
    ("source_color", Kind::Color),
    ("color_conversion_disabled", Kind::Color),
    ("hint_range", Kind::Range),
    ("hint_enum", Kind::Enum),
    ("instance_index", Kind::Ignored),
    ("filter_nearest", Kind::Filter(Filter::Nearest)),
    ("filter_nearest_mipmap", Kind::Filter(Filter::Nearest)),
    (
        "filter_nearest_mipmap_anisotropic",
        Kind::Filter(Filter::Nearest),
    ),
    ("filter_linear", Kind::Filter(Filter::Linear)),
    ("filter_linear_mipmap", Kind::Filter(Filter::Mipmap)),
    (
        "filter_linear_mipmap_anisotropic",
        Kind::Filter(Filter::Mipmap),
    ),
    ("repeat_enable", Kind::Wrap(Wrap::Repeat)),
    ("repeat_disable", Kind::Wrap(Wrap::Clamp)),
    ("hint_default_white", Kind::Blank(WHITE)),
    ("hint_default_black", Kind::Blank(BLACK)),
    ("hint_default_transparent", Kind::Blank([0; 4])),
    ("hint_normal", Kind::Blank(FLAT_NORMAL)),
    ("hint_anisotropy", Kind::Blank([255, 128, 0, 0])),
    ("hint_roughness_normal", Kind::Blank(FLAT_NORMAL)),
    ("hint_roughness_r", Kind::Ignored),
    ("hint_roughness_g", Kind::Ignored),
    ("hint_roughness_b", Kind::Ignored),
    ("hint_roughness_a", Kind::Ignored),
    ("hint_roughness_gray", Kind::Ignored),
    ("hint_screen_texture", Kind::Screen),
    ("hint_depth_texture", Kind::OnlySpatial),
    ("hint_normal_roughness_texture", Kind::OnlySpatial),
    ("hint_color", Kind::Color),
    ("hint_albedo", Kind::Blank(WHITE)),
    ("hint_white", Kind::Blank(WHITE)),
    ("hint_black_albedo", Kind::Blank(BLACK)),
    ("hint_black", Kind::Blank(BLACK)),
    ("hint_aniso", Kind::Blank([255, 128, 0, 255])),
];

/// Reads the hints after the `:` that `tokens` start with. Also gives how many tokens that takes.
pub fn parse<'s>(tokens: &[Token<'s>], errors: &mut Errors) -> (Vec<Hint<'s>>, usize) {
    let mut hints = Vec::new();
    let mut next = 0;
    while next == 0 || tokens[next].text == "," {
        let name = tokens[next + 1];
        if name.kind != TokenKind::Word {
            let message = format!("expected a hint after `{}`", tokens[next].text);
            errors.error(tokens[next].span, message);
            return (hints, next + 1);
        }
        let (arguments, length) = arguments(&tokens[next + 2..], errors);
        next += 2 + length;
        let error = match HINTS.iter().find(|(known, _)| *known == name.text) {
            Some((_, Kind::OnlySpatial)) => {
                let message = format!("`{}` is only for `spatial` shaders", name.text);
                Error::new(name.span, message)
            }
            Some(&(_, kind)) => {
                hints.push(Hint {
                    name,
                    kind,
                    arguments,
                });
                continue;
            }
            None if errors.is_full() => continue,
            None => Error::new(name.span, format!("unknown hint `{}`", name.text))
                .suggest(name.text, HINTS.map(|(known, _)| known)),
        };
        errors.report(error);
    }
    (hints, next)
}

/// Those between the parentheses that `tokens` start with, if they do.
fn arguments<'s>(tokens: &[Token<'s>], errors: &mut Errors) -> (Vec<Vec<Token<'s>>>, usize) {
    let mut arguments = Vec::new();
    if tokens[0].text != "(" {
        return (arguments, 0);
    }
    let mut current = Vec::new();
    let mut depth = 0_usize;
    for (index, &token) in tokens.iter().enumerate().skip(1) {
        match token.text {
            ";" | "" => {
                errors.error(tokens[0].span, "this `(` has no `)`");
                return (Vec::new(), index);
            }
            "," | ")" if depth == 0 => {
                if !current.is_empty() {
                    current.push(Token::new(TokenKind::End, "", token.span));
                    arguments.push(std::mem::take(&mut current));
                }
                if token.text == ")" {
                    return (arguments, index + 1);
                }
            }
            text => {
                depth = depth + usize::from(text == "(") - usize::from(text == ")");
                current.push(token);
            }
        }
    }
    unreachable!("the last token is empty")
}

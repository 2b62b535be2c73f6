//! The words that cannot be names (GLSL ES 3.00, section 3.7).

use crate::compiler::front::glsl::tree::Type;

pub fn is_qualifier(word: &str) -> bool {
    matches!(
        word,
        "const"
            | "uniform"
            | "in"
            | "out"
            | "inout"
            | "attribute"
            | "varying"
            | "centroid"
            | "flat"
            | "smooth"
            | "invariant"
            | "layout"
            | "lowp"
            | "mediump"
            | "highp"
    )
}

/// Whether a keyword came after GLSL ES 1.00 and GLSL 1.20, whose shaders may use it as a name.
fn is_late_keyword(word: &str) -> bool {
    let is_first_type = matches!(word, "sampler2D" | "samplerCube")
        || (word.len() == "mat2".len() && word.starts_with("mat"));
    let is_late_type = Type::from_name(word).is_some()
        && !is_first_type
        && (word.starts_with('u') || word.starts_with("mat") || word.contains("sampler"));
    is_late_type
        || matches!(
            word,
            "centroid" | "flat" | "smooth" | "layout" | "switch" | "case" | "default"
        )
}

/// Whether a word is a keyword in every version.
pub fn is_always_keyword(word: &str) -> bool {
    is_keyword(word) && !is_late_keyword(word)
}

/// Whether a word is a keyword of GLSL ES 3.00.
pub fn is_keyword(word: &str) -> bool {
    let statement = matches!(
        word,
        "break"
            | "continue"
            | "do"
            | "for"
            | "while"
            | "switch"
            | "case"
            | "default"
            | "if"
            | "else"
            | "true"
            | "false"
            | "discard"
            | "return"
            | "struct"
            | "precision"
    );
    statement || is_qualifier(word) || Type::from_name(word).is_some()
}

const RESERVED: &str = "\
    coherent volatile restrict readonly writeonly resource atomic_uint noperspective patch \
    sample subroutine common partition active asm class union enum typedef template this goto \
    inline noinline public static extern external interface long short double half fixed \
    unsigned superp input output hvec2 hvec3 hvec4 dvec2 dvec3 dvec4 fvec2 fvec3 fvec4 \
    sampler3DRect filter image1D image2D image3D imageCube iimage1D iimage2D iimage3D iimageCube \
    uimage1D uimage2D uimage3D uimageCube image1DArray image2DArray iimage1DArray iimage2DArray \
    uimage1DArray uimage2DArray imageBuffer iimageBuffer uimageBuffer sampler1D sampler1DShadow \
    sampler1DArray sampler1DArrayShadow isampler1D isampler1DArray usampler1D usampler1DArray \
    sampler2DRect sampler2DRectShadow isampler2DRect usampler2DRect samplerBuffer isamplerBuffer \
    usamplerBuffer sampler2DMS isampler2DMS usampler2DMS sampler2DMSArray isampler2DMSArray \
    usampler2DMSArray sizeof cast namespace using";

/// Whether GLSL ES 3.00 keeps a word for the future.
pub fn is_reserved(word: &str) -> bool {
    static WORDS: std::sync::LazyLock<naga::FastHashSet<&str>> =
        std::sync::LazyLock::new(|| RESERVED.split(' ').collect());
    WORDS.contains(word)
}

//! Help for desktop GLSL that has no `#version`, as Ghostty and other desktop hosts take it.

use super::passes::PassPlan;
use crate::compiler::front::glsl::check::Checker;
use crate::compiler::front::glsl::parse::parse;
use crate::compiler::front::glsl::session::{Language, Session};

/// After errors of syntax or types, says to add a `#version` if that cures them all. One error that
/// already says what to write is more likely a slip than another language.
pub fn suggest_version<'s>(session: &mut Session<'s>, pass: &PassPlan<'s>) {
    if !pass.lacks_version || session.errors.count() == 0 || session.errors.is_one_with_help() {
        return;
    }
    let ((), errors) = session.attempt(|session| {
        let items = parse(&pass.text.tokens, Language::DESKTOP, &mut session.errors);
        let mut checker = Checker::new(session);
        if checker.generated_items(&pass.dialect.prelude).is_ok()
            && checker.session.errors.count() == 0
        {
            checker.user_items(&items, Language::DESKTOP);
        }
    });
    if errors.count() == 0 {
        session.errors.help_first(
            "this is valid as desktop GLSL: add `#version 450` as the shader's first line",
        );
    }
}

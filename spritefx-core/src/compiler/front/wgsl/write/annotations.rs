//! The annotations that hold expressions or name functions, and those on no uniform.

use super::body::Body;
use super::writer::{Writer, Written};
use crate::compiler::source::Error;

impl Writer<'_> {
    /// The annotation with the expression at an index.
    pub fn formula(&mut self, index: usize) -> Written<String> {
        let formula = &self.annotations.formulas[index];
        let code = Body::formula(self, self.parsed.formulas[index], formula)?;
        let mut text = format!(" @{} {code}", formula.keyword);
        // The GLSL's rule takes a condition for prose unless it compares something.
        if formula.keyword == "rest" {
            text += " == true";
        }
        if let Some(filter) = formula.filter {
            text += &format!(" of {}", self.function(filter.text));
        }
        Ok(text)
    }

    /// Writes the annotations that are about no one declaration.
    pub fn annotations(&mut self) -> Written<()> {
        let annotations = self.annotations;
        for (index, formula) in annotations.formulas.iter().enumerate() {
            if formula.subject.is_none() {
                let text = self.formula(index)?;
                self.out.push_comment(&text, formula.comment.span);
            }
        }
        for motion in &annotations.motions {
            match self.function(motion.function) {
                name if name == motion.function => self.out.copy_comment(&motion.comment),
                name => {
                    let text = format!(" @vertex {name} {}", motion.grid);
                    self.out.push_comment(&text, motion.comment.span);
                }
            }
        }
        let mut unused: Vec<_> = annotations.attached.iter().collect();
        unused.retain(|(subject, _)| !self.described.contains(*subject));
        unused.sort_by_key(|&(&subject, _)| subject);
        for (&subject, comments) in unused {
            let subject = &self.declarations.subjects[subject];
            for comment in comments {
                let keyword = ["input", "texture"]
                    .into_iter()
                    .find(|it| comment.text_of(it).is_some());
                if let Some(keyword) = keyword.filter(|_| subject.owner.is_empty()) {
                    let message = format!(
                        "`@{keyword}` cannot be on `{}`, which is no uniform or texture of the \
                         effect",
                        subject.name.text
                    );
                    return Err(Error::new(comment.span, message));
                }
                self.out.copy_comment(comment);
            }
        }
        for comment in &annotations.loose {
            self.out.copy_comment(comment);
        }
        Ok(())
    }
}

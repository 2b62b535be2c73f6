//! Measures a shader before naga reads it, since naga's time, memory and stack have no bound.

use super::declarations::Declarations;
use super::scan::{bracket, is_free_word, with_depths};
use crate::compiler::front::glsl::preprocess::{Token, TokenKind};
use crate::compiler::source::{Error, limits};
use naga::FastHashMap;

pub fn check(tokens: &[Token<'_>], declarations: &Declarations<'_>) -> Result<(), Error> {
    check_counts(tokens, declarations)?;
    check_depth(tokens)?;
    Constants::new(tokens, declarations).check()
}

fn check_counts(tokens: &[Token<'_>], declarations: &Declarations<'_>) -> Result<(), Error> {
    let past = |token: Option<&Token<'_>>, limit: usize, what: &str| match token {
        Some(token) => {
            let message = format!("this is past the limit of {limit} {what}");
            Err(Error::new(token.span, message))
        }
        None => Ok(()),
    };
    let items = || declarations.items.values();
    let mut variables = items().filter(|item| item.keyword == "var");
    let long = tokens.iter().find(|it| it.text.len() > limits::NAME_BYTES);
    past(tokens.get(limits::TOKENS), limits::TOKENS, "tokens")?;
    past(long, limits::NAME_BYTES, "characters in a name")?;
    past(
        items().nth(limits::wgsl::DECLARATIONS).map(|it| &it.name),
        limits::wgsl::DECLARATIONS,
        "declarations at module scope",
    )?;
    past(
        variables.nth(limits::wgsl::VARIABLES).map(|it| &it.name),
        limits::wgsl::VARIABLES,
        "variables at module scope",
    )
}

/// One open bracket.
#[derive(Clone, Copy, Default)]
struct Level {
    /// The signs of the expression at hand, and the depth of its deepest operand.
    signs: u32,
    operand: u32,
    /// The depth of the deepest expression before it in this bracket.
    deepest: u32,
    /// The `else`s of the `if` at hand, and of those that it is in.
    arms: u32,
    outer_arms: u32,
}

/// naga recurses for each operator of an expression, and for each `else if`.
pub fn check_depth(tokens: &[Token<'_>]) -> Result<(), Error> {
    let mut outer = Vec::new();
    let mut level = Level::default();
    let mut previous = "";
    for token in tokens {
        let depth = level.deepest.max(level.signs + level.operand);
        match (bracket(token), token.text) {
            (1, _) => {
                outer.push(level);
                level = Level {
                    outer_arms: level.outer_arms + level.arms,
                    ..Level::default()
                };
            }
            (-1, "}") => {
                level = outer.pop().unwrap_or_default();
                (level.signs, level.operand) = (0, 0);
            }
            (-1, text) => {
                level = outer.pop().unwrap_or_default();
                level.operand = level.operand.max(depth + 1);
                level.signs += u32::from(text == "]");
            }
            (_, "," | ";") => (level.deepest, level.signs, level.operand) = (depth, 0, 0),
            (_, "else") => level.arms += 1,
            (_, "if") if previous != "else" => level.arms = 0,
            _ => level.signs += u32::from(token.kind == TokenKind::Symbol),
        }
        previous = token.text;
        let (limit, what) = if outer.len() > limits::NESTING {
            (limits::NESTING as u32, "brackets inside one another")
        } else if level.signs + level.operand > limits::wgsl::EXPRESSION_DEPTH {
            (limits::wgsl::EXPRESSION_DEPTH, "operators in a chain")
        } else if level.arms + level.outer_arms > limits::wgsl::ARMS {
            (limits::wgsl::ARMS, "`else` arms in a chain")
        } else {
            continue;
        };
        let message = format!("this is past the limit of {limit} {what}");
        return Err(Error::new(token.span, message));
    }
    Ok(())
}

/// naga passes over all the expressions of a function each time that it adds one. Those at module
/// scope count as one more function.
#[derive(Default)]
struct Work {
    /// The expressions so far, by the tokens and the numbers of constants that they come from.
    in_function: Option<u64>,
    in_module: u64,
    is_in_struct: bool,
    steps: u64,
}

impl Work {
    fn add(&mut self, token: &Token<'_>, depth: isize, copied: usize) -> Result<(), Error> {
        match (depth, token.text) {
            (0, "fn") => self.in_function = Some(0),
            (0, "struct") => self.is_in_struct = true,
            (0, "}") => (self.in_function, self.is_in_struct) = (None, false),
            _ if self.is_in_struct => {}
            _ => {
                let expressions = self.in_function.as_mut().unwrap_or(&mut self.in_module);
                *expressions += 1 + copied as u64;
                self.steps += *expressions;
            }
        }
        let limit = limits::wgsl::FUNCTION_TOKENS;
        if self.steps <= limit * limit / 2 {
            return Ok(());
        }
        let message = format!(
            "the shader takes longer to read than the limit, which is one function of {limit} \
             tokens"
        );
        Err(Error::new(token.span, message).help(Some("split its longest functions".into())))
    }
}

/// naga copies a constant to each of its uses, so constants made of constants grow exponentially.
struct Constants<'a, 's> {
    tokens: &'a [Token<'s>],
    declarations: &'a Declarations<'s>,
    /// At least the numbers in any constant with a name.
    sizes: FastHashMap<&'s str, usize>,
}

impl<'a, 's> Constants<'a, 's> {
    fn new(tokens: &'a [Token<'s>], declarations: &'a Declarations<'s>) -> Self {
        Self {
            tokens,
            declarations,
            sizes: FastHashMap::default(),
        }
    }

    fn size_of(&mut self, name: &'s str) -> usize {
        if let Some(&size) = self.sizes.get(name) {
            return size;
        }
        let item = self.declarations.items.get(name);
        let Some(item) = item.filter(|item| item.keyword == "const") else {
            return 0;
        };
        self.sizes.insert(name, 0);
        let size = self.size_of_value(&self.tokens[item.rest.clone()]);
        self.sizes.insert(name, size);
        size
    }

    /// Only an array or a struct can be larger than its parts. Others count as nothing.
    fn size_of_value(&mut self, value: &[Token<'s>]) -> usize {
        let mut is_aggregate = false;
        let mut sum = 1_usize;
        let mut largest = 0;
        for (index, token) in value.iter().enumerate() {
            sum = sum.saturating_add((token.text == ",").into());
            if is_free_word(value, index) {
                let item = self.declarations.items.get(token.text);
                is_aggregate |= token.text == "array"
                    || item.is_some_and(|item| matches!(item.keyword, "struct" | "alias"));
                let size = self.size_of(token.text);
                sum = sum.saturating_add(size);
                largest = largest.max(size);
            }
        }
        if is_aggregate { sum } else { largest }
    }

    fn check(mut self) -> Result<(), Error> {
        let tokens = self.tokens;
        // At module scope a name never means a local constant, so these are measured first.
        for &name in self.declarations.items.keys() {
            self.size_of(name);
        }
        let mut total = 0_usize;
        let mut work = Work::default();
        let mut local = None;
        for (index, token, depth) in with_depths(tokens) {
            let mut copied = 0;
            match (token.text, local) {
                ("const", _) if depth > 0 => local = Some(index + 1),
                (";", Some(start)) if start < index => {
                    let size = self.size_of_value(&tokens[start + 1..index]);
                    let known = self.sizes.entry(tokens[start].text).or_default();
                    *known = size.max(*known);
                    local = None;
                }
                _ if is_free_word(tokens, index) => copied = self.size_of(token.text),
                _ => {}
            }
            total = total.saturating_add(copied);
            if total > limits::wgsl::CONSTANT_COMPONENTS {
                let message = format!(
                    "the uses of constant arrays and structs come to more than the limit of {} \
                     numbers",
                    limits::wgsl::CONSTANT_COMPONENTS
                );
                let help = "make a table that is read in many places a `var<private>`";
                return Err(Error::new(token.span, message).help(Some(help.into())));
            }
            work.add(token, depth, copied)?;
        }
        Ok(())
    }
}

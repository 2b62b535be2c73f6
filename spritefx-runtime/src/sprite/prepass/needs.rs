//! Which results a sprite needs, and which of its words decide them.

use spritefx_core::{
    Description, PaddingOp, ScratchInputs, ScratchRead, ScratchWork, Shader, Source, mixture,
};

/// Two sprites of one variant and frame need the same results if they have the same of these.
#[derive(Default)]
pub struct Need {
    /// Of those that they carry.
    pub words: Vec<usize>,
    pub inputs: ScratchInputs,
}

/// Whether a sprite with these words makes a read.
pub fn applies(read: &ScratchRead, words: &[u32]) -> bool {
    read.variant.is_none_or(|it| it == words[mixture::TAG])
        && read.switch.is_none_or(|word| words[word as usize] != 0)
}

impl Need {
    /// `None` for a variant that needs no results. An effect that is no mixture has only one.
    pub fn new(effect: &Description, shader: &Shader, variant: u32) -> Option<Self> {
        let mut need = None;
        let mut is_seen = vec![false; effect.scratch.len()];
        for read in shader.reads.iter() {
            if read.variant.is_none_or(|it| it == variant) {
                let need: &mut Self = need.get_or_insert_default();
                need.add_read(effect, read, &mut is_seen);
            }
        }
        let mut need = need?;
        need.words.retain(|&word| word < effect.sprite_words.len());
        need.words.sort_unstable();
        need.words.dedup();
        Some(need)
    }

    fn add_read(&mut self, effect: &Description, read: &ScratchRead, is_seen: &mut [bool]) {
        self.words.extend(read.switch.map(|word| word as usize));
        self.add_result(effect, read.result as usize, is_seen);
    }

    fn add_result(&mut self, effect: &Description, index: usize, is_seen: &mut [bool]) {
        if std::mem::replace(&mut is_seen[index], true) {
            return;
        }
        match &effect.scratch[index].work {
            ScratchWork::Draw(shader, dependence) => {
                self.inputs |= dependence.inputs;
                let words = dependence.words.iter();
                self.words.extend(words.map(|&word| word as usize));
                for read in shader.reads.iter() {
                    self.add_read(effect, read, is_seen);
                }
            }
            ScratchWork::Field(field) => {
                for op in field.formula.iter() {
                    use PaddingOp::{Float, OnlyIf, Whole};
                    if let Float(word) | Whole(word) | OnlyIf(word, _) = *op {
                        self.words.push(word as usize);
                    }
                }
                if let Source::Scratch(of) = field.of {
                    self.add_result(effect, of as usize, is_seen);
                }
            }
        }
    }
}

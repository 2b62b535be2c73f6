//! Which results a sprite needs, and which of its words decide them.

use spritefx_core::{
    Description, PaddingOp, ScratchInputs, ScratchRead, ScratchWork, Shader, Source, mixture,
};

/// What the sprites of one variant need.
#[derive(Default)]
pub struct Need {
    /// Two sprites with the same frame and the same of these words and `inputs` have the same
    /// addresses.
    pub words: Vec<usize>,
    pub inputs: ScratchInputs,
    pub is_empty: bool,
}

/// By variant. An effect that is no mixture has one.
pub struct Needs(Vec<Need>);

impl Needs {
    pub fn new(effect: &Description, shader: &Shader) -> Self {
        let last = shader.reads.iter().filter_map(|read| read.variant).max();
        // One more stands for all the variants after the last that reads anything.
        let variants = 0..last.map_or(1, |last| last + 2);
        let need = |variant: u32| {
            let mut need = Need {
                is_empty: true,
                ..Need::default()
            };
            let mut is_seen = vec![false; effect.scratch.len()];
            for read in shader.reads.iter() {
                if read.variant.is_none_or(|it| it == variant) {
                    need.add_read(effect, read, &mut is_seen);
                }
            }
            need.words.retain(|&word| word < effect.sprite_words.len());
            need.words.sort_unstable();
            need.words.dedup();
            need
        };
        Self(variants.map(need).collect())
    }

    /// The index and the need of the variant of a sprite with these words.
    #[inline]
    pub fn of(&self, words: &[u32]) -> (usize, &Need) {
        let index = (words[mixture::TAG] as usize).min(self.0.len() - 1);
        (index, &self.0[index])
    }
}

/// Whether a sprite with these words makes a read.
pub fn applies(read: &ScratchRead, words: &[u32]) -> bool {
    read.variant.is_none_or(|it| it == words[mixture::TAG])
        && read.switch.is_none_or(|word| words[word as usize] != 0)
}

impl Need {
    fn add_read(&mut self, effect: &Description, read: &ScratchRead, is_seen: &mut [bool]) {
        self.is_empty = false;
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

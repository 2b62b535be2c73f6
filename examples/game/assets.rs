//! The sheets that `art/make.py` draws and packs.

use spritefx::{Animation, Context, Filter, Sheet, SheetError, Texture};
use std::error::Error;

macro_rules! sheet {
    ($context:expr, $name:literal) => {
        load(
            $context,
            include_bytes!(concat!("sheets/", $name, ".png")),
            include_bytes!(concat!("sheets/", $name, ".json")),
        )
    };
}

pub struct Assets {
    /// What lies flat.
    pub ground: Sheet,
    /// What stands on it.
    pub standing: [Sheet; 3],
}

fn load(context: &Context, png: &[u8], json: &[u8]) -> Result<Sheet, Box<dyn Error>> {
    let image = image::load_from_memory(png)?.into_rgba8();
    let atlas = Texture::from_rgba(context, image.dimensions().into(), &image, Filter::Nearest)?;
    Ok(Sheet::from_json(&atlas, json)?)
}

impl Assets {
    pub fn load(context: &Context) -> Result<Self, Box<dyn Error>> {
        Ok(Self {
            ground: sheet!(context, "ground")?,
            standing: [
                sheet!(context, "scenery")?,
                sheet!(context, "heroes")?,
                sheet!(context, "monsters")?,
            ],
        })
    }

    /// From whichever sheet has it.
    pub fn animation(&self, name: &str) -> Result<&Animation, SheetError> {
        let found = self.standing.iter().find_map(|it| it.animation(name).ok());
        found.map_or_else(|| self.ground.animation(name), Ok)
    }
}

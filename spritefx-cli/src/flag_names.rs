//! Reads lists of flags, such as `linear,alpha`.

use bitflags::Flags;
use spritefx::layout::{InputFlags, OutputFlags, input};

/// The most mip levels that the input flags can count.
const MAX_LEVELS: u32 = (input::LAST_LEVEL >> input::LAST_LEVEL_SHIFT) + 1;

/// `[TEXTURE=]FLAGS`.
#[derive(Clone)]
pub struct TextureFlags {
    /// `None` stands for every texture.
    pub texture: Option<String>,
    pub flags: InputFlags,
}

pub fn output(text: &str) -> Result<OutputFlags, String> {
    items(text).map(named).collect()
}

pub fn input(text: &str) -> Result<TextureFlags, String> {
    let (texture, list) = match text.split_once('=') {
        Some((texture, list)) => (Some(texture.trim().into()), list),
        None => (None, text),
    };
    let flags = items(list).map(input_item).collect::<Result<_, _>>()?;
    Ok(TextureFlags { texture, flags })
}

fn items(text: &str) -> impl Iterator<Item = &str> {
    text.split(',')
        .map(str::trim)
        .filter(|&item| item != "none")
}

/// A mip chain is written `mipmap:LEVELS`, which also fills in the last level.
fn input_item(item: &str) -> Result<InputFlags, String> {
    let Some(levels) = item.strip_prefix("mipmap") else {
        return named(item);
    };
    match levels.strip_prefix(':').map(str::parse) {
        Some(Ok(count @ 1..=MAX_LEVELS)) => Ok(InputFlags::mip_levels(count)),
        _ => Err("give the texture's number of mip levels, such as `mipmap:9`".into()),
    }
}

fn named<F: Flags<Bits = u32> + Copy>(item: &str) -> Result<F, String> {
    let wanted = item.replace('_', "-").to_lowercase();
    let mut known = vec!["none".to_owned()];
    for flag in F::FLAGS {
        let name = flag.name().replace('_', "-").to_lowercase();
        if flag.value().bits().is_power_of_two() {
            if name == wanted {
                return Ok(*flag.value());
            }
            known.push(name);
        }
    }
    Err(format!("the flags are {}", known.join(", ")))
}

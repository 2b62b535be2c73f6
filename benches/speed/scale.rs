//! The sizes of the work, which `small` reduces so that a software renderer can check it.

use std::sync::LazyLock;
use std::time::Duration;

/// `small` divides each side of the screen by this, and so counts of sprites by its square.
const REDUCTION: u32 = 4;
/// Counts up to this are never reduced.
const FEW: usize = 100;

pub const SMALL_ARGUMENT: &str = "small";

static IS_SMALL: LazyLock<bool> = LazyLock::new(|| std::env::args().any(|it| it == SMALL_ARGUMENT));

fn divisor() -> u32 {
    if *IS_SMALL { REDUCTION } else { 1 }
}

/// 1080p.
pub fn screen() -> [u32; 2] {
    [1920, 1080].map(|side| side / divisor())
}

/// As many sprites as cover the screen as deeply as `full` cover 1080p.
pub fn count(full: usize) -> usize {
    (full / divisor().pow(2) as usize).max(full.min(FEW))
}

/// How long a race goes on after its first turn.
pub fn budget() -> Duration {
    Duration::from_secs(if *IS_SMALL { 0 } else { 2 })
}

//! GPU benchmarks, each against its baseline in the same run, after checking that both draw the
//! same picture. `cargo bench --bench speed -- NAME…` runs some of them. `public=FOLDER` times
//! the Shadertoy shaders in a folder, and `optimizer=FOLDER` draws them with optimisations on and
//! off.

mod by_hand;
mod crowd;
mod fullscreen;
mod looks;
mod optimizer;
mod public;
mod sprites;
mod timing;

use spritefx::headless::Gpu;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;
type Benchmark = fn(&Gpu) -> Result;

const BENCHMARKS: [(&str, Benchmark); 8] = [
    ("sprites", sprites::frames),
    ("per-draw", sprites::draw_for_each),
    ("changes", sprites::few_changes),
    ("scaling", sprites::scaling),
    ("batches", sprites::many_batches),
    ("looks", looks::run),
    ("stack", fullscreen::stack),
    ("pipelines", fullscreen::pipelines),
];

fn main() -> Result {
    let wanted: Vec<String> = std::env::args()
        .skip(1)
        .filter(|argument| !argument.starts_with('-'))
        .collect();
    let gpu = Gpu::new()?;
    let adapter = gpu.adapter.get_info();
    println!(
        "{} on {:?}, {} {}; median milliseconds",
        adapter.name, adapter.backend, adapter.driver, adapter.driver_info
    );
    for (name, run) in BENCHMARKS {
        if wanted.is_empty() || wanted.iter().any(|wanted| wanted == name) {
            println!("\n{name}");
            run(&gpu)?;
        }
    }
    for argument in &wanted {
        match argument.split_once('=') {
            Some(("public", folder)) => public::run(&gpu, folder.as_ref())?,
            Some(("optimizer", folder)) => optimizer::run(&gpu, folder.as_ref())?,
            _ => {}
        }
    }
    Ok(())
}

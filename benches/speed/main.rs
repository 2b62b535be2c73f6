//! GPU benchmarks, each against its baseline in the same run, after checking the picture.
//!
//! `cargo bench --bench speed -- NAME…` runs some of them, and `table` names all those of
//! [`TABLE`]. `small` shrinks the work, to check the pictures on a software renderer.
//! `public=FOLDER` times the Shadertoy shaders in a folder, and `optimizer=FOLDER` draws them with
//! optimisations on and off.

mod bench;
mod by_hand;
mod crowd;
mod fullscreen;
mod hidden;
mod looks;
mod mixed;
mod optimizer;
mod public;
mod scale;
mod sprites;
mod timing;
mod uniform;

use spritefx::headless::Gpu;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;
type Benchmark = fn(&Gpu) -> Result;

/// A row of the table that ends a run.
struct Row {
    name: &'static str,
    work: &'static str,
    against: &'static str,
    /// Gives the ratios of the whole frame.
    run: fn(&Gpu) -> Result<String>,
}

const TABLE_ARGUMENT: &str = "table";

const TABLE: [Row; 7] = [
    Row {
        name: "mixed",
        work: "A mixed frame in order: 2,000 at 2x, 20,000 at 1x, 100,000 at 0.5x",
        against: "Ports by hand, grouped by effect in the wrong order",
        run: mixed::grouped,
    },
    Row {
        name: "in-order",
        work: "The same, 20,000 sprites",
        against: "A draw for each run, in order",
        run: mixed::in_order,
    },
    Row {
        name: "dense",
        work: "Dissolve and outline; 100,000 at 16x16 and 10,000 at 64x64; three kinds of art",
        against: "Instancing by hand",
        run: uniform::dense,
    },
    Row {
        name: "light",
        work: "1, 100 and 2,000 sprites; 200 batches of 20; plain sprites",
        against: "Instancing by hand",
        run: uniform::light,
    },
    Row {
        name: "rest",
        work: "A stack of three with every stage at rest",
        against: "Our plain sprites",
        run: looks::at_rest,
    },
    Row {
        name: "glow",
        work: "Glow of radius 5 on 20,000 sprites",
        against: "31 samples by hand",
        run: uniform::glow,
    },
    Row {
        name: "blur",
        work: "A full-screen blur of radius 32",
        against: "A separable Gaussian by hand",
        run: fullscreen::blur,
    },
];

const OTHERS: [(&str, Benchmark); 9] = [
    ("sprites", sprites::frames),
    ("per-draw", sprites::draw_for_each),
    ("changes", sprites::few_changes),
    ("scaling", sprites::scaling),
    ("batches", sprites::many_batches),
    ("hidden", hidden::run),
    ("looks", looks::run),
    ("stack", fullscreen::stack),
    ("pipelines", fullscreen::pipelines),
];

/// The arguments that choose benchmarks.
fn wanted() -> Result<Vec<String>> {
    let mut names = vec![TABLE_ARGUMENT];
    names.extend(TABLE.map(|row| row.name));
    names.extend(OTHERS.map(|(name, _)| name));
    let mut wanted = Vec::new();
    for argument in std::env::args().skip(1) {
        let has_folder = matches!(argument.split_once('='), Some(("public" | "optimizer", _)));
        if has_folder || names.contains(&argument.as_str()) {
            wanted.push(argument);
        } else if !argument.starts_with('-') && argument != scale::SMALL_ARGUMENT {
            return Err(format!("no benchmark `{argument}`; try {}", names.join(", ")).into());
        }
    }
    Ok(wanted)
}

fn main() -> Result {
    let wanted = wanted()?;
    let is_wanted = |name: &str| wanted.is_empty() || wanted.iter().any(|it| it == name);
    let gpu = Gpu::new()?;
    let adapter = gpu.adapter.get_info();
    let [width, height] = scale::screen();
    println!(
        "{} on {:?}, {} {}; {width}x{height}; median milliseconds",
        adapter.name, adapter.backend, adapter.driver, adapter.driver_info
    );

    // One that fails does not stop the rest.
    let mut failed = Vec::new();
    let mut fail = |name: &'static str, error| {
        println!("  failed: {error}");
        failed.push(name);
    };
    let mut table = String::new();
    for row in TABLE {
        if is_wanted(row.name) || is_wanted(TABLE_ARGUMENT) {
            println!("\n{}", row.name);
            match (row.run)(&gpu) {
                Ok(ratios) => table += &format!("| {} | {} | {ratios} |\n", row.work, row.against),
                Err(error) => fail(row.name, error),
            }
        }
    }
    for (name, run) in OTHERS {
        if is_wanted(name) {
            println!("\n{name}");
            run(&gpu).unwrap_or_else(|error| fail(name, error));
        }
    }
    for argument in &wanted {
        match argument.split_once('=') {
            Some(("public", folder)) => public::run(&gpu, folder.as_ref())?,
            Some(("optimizer", folder)) => optimizer::run(&gpu, folder.as_ref())?,
            _ => {}
        }
    }
    if !table.is_empty() {
        print!("\n| Work | Against | Whole frame |\n|---|---|---|\n{table}");
    }
    if failed.is_empty() {
        return Ok(());
    }
    Err(format!("failed: {}", failed.join(", ")).into())
}

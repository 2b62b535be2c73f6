//! Generated effects and scenes draw the same picture by every route.
//!
//! A seed gives a case: a stack from `effects`, a scene from `scene`, and two routes from `route`
//! that must draw it alike, as `verdict` judges. To cover a new feature, give it a route and add a
//! comparison to the table in `case`.
//!
//! | Variable | Meaning | Default |
//! |---|---|---|
//! | `SPRITEFX_NET_SEED` | The first seed | 0 |
//! | `SPRITEFX_NET_CASES` | The number of cases | 60 |
//! | `SPRITEFX_NET_THREADS` | Each has a device. Use 1 on OpenGL | All cores, if `CASES` is set |
//! | `SPRITEFX_NET_OUT` | A folder for `report.txt`, `sheet.png` and `cases/SEED/` | None |
//! | `SPRITEFX_NET_REDUCE` | `true` cuts each failing case down while it still fails | `false` |
//!
//! ```text
//! SPRITEFX_NET_CASES=5000 SPRITEFX_NET_OUT=net cargo test --test pixels generated -- --nocapture
//! ```

mod art;
mod case;
pub mod dice;
mod effects;
mod expressions;
mod looks;
mod packed;
mod report;
mod route;
mod scene;
mod sliced;
mod stage;
mod verdict;

use crate::rig::GPU;
use case::Case;
use report::Report;
use route::Result;
use spritefx::headless::Gpu;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::str::FromStr;
use std::sync::Mutex;
use verdict::{Verdict, judge};

const QUICK_CASES: u64 = 60;
/// A long run saves its report this often, so that one which is stopped still leaves it.
const CASES_PER_SAVE: usize = 500;

fn variable<T: FromStr>(name: &str) -> Option<T> {
    let text = std::env::var(name).ok()?;
    let value = text.parse().ok();
    Some(value.unwrap_or_else(|| panic!("`{text}` is no value for {name}")))
}

/// A panic is one more failure, and the run goes on.
fn attempt(gpu: &Gpu, case: &Case) -> Result<Verdict> {
    catch_unwind(AssertUnwindSafe(|| judge(gpu, case))).unwrap_or_else(|panic| {
        let formatted = panic.downcast_ref::<String>().map(String::as_str);
        let message = formatted.or(panic.downcast_ref::<&str>().copied());
        Err(format!("panicked: {}", message.unwrap_or_default()).into())
    })
}

fn draws_wrongly(outcome: &Result<Verdict>) -> bool {
    matches!(outcome, Ok(verdict) if !verdict.wrong.is_empty())
}

fn reduce(gpu: &Gpu, mut case: Case) -> Case {
    while let Some(simpler) = case
        .simpler()
        .into_iter()
        .find(|simpler| draws_wrongly(&attempt(gpu, simpler)))
    {
        case = simpler;
    }
    case
}

fn run() -> Report {
    let first = variable("SPRITEFX_NET_SEED").unwrap_or(0);
    let cases = variable("SPRITEFX_NET_CASES");
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let threads = variable("SPRITEFX_NET_THREADS").unwrap_or(cases.map_or(1, |_| cores));
    let reduces = variable("SPRITEFX_NET_REDUCE").unwrap_or(false);

    let seeds = Mutex::new(first..first + cases.unwrap_or(QUICK_CASES));
    let next_seed = || seeds.lock().unwrap().next();
    let report = Mutex::new(Report::new(variable("SPRITEFX_NET_OUT")));
    let work = |gpu: &Gpu| {
        while let Some(seed) = next_seed() {
            let mut case = Case::new(seed);
            let mut outcome = attempt(gpu, &case);
            if reduces && draws_wrongly(&outcome) {
                case = reduce(gpu, case);
                outcome = attempt(gpu, &case);
            }
            let mut report = report.lock().unwrap();
            report.add(seed, &case, &outcome);
            let done = report.total(|tally| tally.cases);
            if done.is_multiple_of(CASES_PER_SAVE) {
                println!("{} of {done} fail", report.total(|tally| tally.failed));
                report.save().unwrap();
            }
        }
    };
    let other_gpus: Vec<Gpu> = (1..threads).map(|_| Gpu::new().unwrap()).collect();
    std::thread::scope(|scope| {
        for gpu in &other_gpus {
            scope.spawn(|| work(gpu));
        }
        work(&GPU);
    });
    report.into_inner().unwrap()
}

#[test]
fn every_route_draws_the_same_picture() {
    let report = run();
    report.save().unwrap();
    println!("{}\n{report}", GPU.adapter.get_info().name);
    let cases = report.total(|tally| tally.cases);
    let failed = report.total(|tally| tally.failed);
    assert!(
        failed == 0,
        "{failed} of {cases} cases fail; set SPRITEFX_NET_OUT to a folder to see them"
    );
    if cases >= QUICK_CASES as usize {
        let blank = report.total(|tally| tally.blank);
        let shrinking = report.total(|tally| tally.keep_transparency);
        assert!(blank < cases / 5, "{blank} cases draw nothing");
        assert!(shrinking > cases / 4, "only {shrinking} cases can shrink");
    }
}

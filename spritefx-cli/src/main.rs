//! The `spritefx` command.

mod args;
mod atlas;
mod browse;
mod check;
mod error;
mod export;
mod files;
mod flag_names;
mod images;
mod interrupt;
mod new;
mod pixels;
mod preview;
mod render;
mod scene;
mod slots;
mod sweep;
mod translate;

use args::{Cli, Command};
use clap::Parser;
use clap::error::ErrorKind;
use error::{Usage, describe};
use std::process::ExitCode;

fn main() -> ExitCode {
    // With no desktop, Mesa's layer for choosing a GPU prints errors that mean nothing.
    if cfg!(target_os = "linux") && std::env::var_os("XDG_RUNTIME_DIR").is_none() {
        // SAFETY: no other thread exists yet.
        #[allow(unsafe_code)]
        unsafe {
            std::env::set_var("NODEVICE_SELECT", "1");
        }
    }
    let result = match Cli::try_parse() {
        Ok(cli) => run(cli.command),
        Err(error) if error.kind() == ErrorKind::ValueValidation => Err(Usage(
            error
                .to_string()
                .lines()
                .next()
                .unwrap_or_default()
                .trim_start_matches("error: ")
                .into(),
        )
        .into()),
        Err(error) => error.exit(),
    };
    result.unwrap_or_else(|error| {
        if error
            .downcast_ref::<std::io::Error>()
            .is_some_and(|error| error.kind() == std::io::ErrorKind::BrokenPipe)
        {
            return ExitCode::SUCCESS;
        }
        eprintln!("{}", describe(&error));
        ExitCode::from(if error.is::<Usage>() { 2 } else { 1 })
    })
}

fn run(command: Command) -> anyhow::Result<ExitCode> {
    match command {
        Command::Check { files, format } => return check::run(&files, format),
        Command::Translate(args) => translate::run(&args),
        Command::Render(args) => render::run(&args),
        Command::Preview(args) => preview::run(args),
        Command::New { name, from } => new::run(&name, from.as_deref()),
        Command::List => browse::list(),
        Command::Params {
            files,
            format,
            json,
        } => browse::params(&files, json || format == args::Format::Json),
    }?;
    Ok(ExitCode::SUCCESS)
}

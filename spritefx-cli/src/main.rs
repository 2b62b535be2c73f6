//! The `spritefx` command.

mod args;
mod browse;
mod check;
mod export;
mod files;
mod images;
mod preview;
mod render;
mod scene;
mod sweep;
mod translate;

use args::{Cli, Command};
use clap::Parser;
use clap::error::ErrorKind;
use spritefx::compiler::CompileError;
use std::process::ExitCode;

/// An error in how the command was called, which clap cannot see. It exits with status 2.
#[derive(Debug)]
struct Usage(String);

impl std::fmt::Display for Usage {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Usage {}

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

fn describe(error: &anyhow::Error) -> String {
    if error.is::<CompileError>() {
        error.to_string()
    } else {
        format!("error: {error:#}")
    }
}

fn run(command: Command) -> anyhow::Result<ExitCode> {
    match command {
        Command::Check { files, format } => return check::run(&files, format),
        Command::Translate(args) => translate::run(&args),
        Command::Render(args) => render::run(&args),
        Command::Preview(args) => preview::run(args),
        Command::New { name } => browse::new(&name),
        Command::List => browse::list(),
        Command::Params {
            files,
            format,
            json,
        } => browse::params(&files, json || format == args::Format::Json),
    }?;
    Ok(ExitCode::SUCCESS)
}

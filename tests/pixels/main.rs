//! Tests that draw on a real wgpu device. With no adapter they fail; they never skip.

mod allocation;
mod atlas;
mod bare;
mod batch;
mod color;
mod dialects;
mod generated;
mod hosts;
mod inputs;
mod language;
mod library;
mod list;
mod misuse;
mod mixed;
mod multipass;
mod optimizer;
mod reload;
mod replace;
mod rest;
mod rig;
mod sheet_files;
mod sheets;
mod stacks;
mod textures;
mod tiles;
mod typed;

//! Makes a site of the wasm file, opens it in headless Chromium, and compares its canvas with the
//! native picture. Arguments: the wasm file, the native picture, and the folder for the site and
//! the screenshots.

use anyhow::{Context, Result, bail, ensure};
use image::RgbImage;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;
use tiny_http::{Header, Response, Server};

/// A pixel differs when one of its channels is further off than this.
const TOLERANCE: u8 = 8;
/// Rasterisers choose different texels where a pixel's centre lies on the line between two.
const MAX_DIFFERING: f64 = 0.003;

fn main() -> Result<()> {
    let arguments: Vec<PathBuf> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    let [wasm, native, site] = &arguments[..] else {
        bail!("usage: spritefx-web-check WASM NATIVE.png FOLDER")
    };
    wasm_bindgen_cli_support::Bindgen::new()
        .input_path(wasm)
        .web(true)?
        .omit_default_module_path(false)
        .generate(site)?;
    fs::write(site.join("index.html"), include_str!("../../index.html"))?;
    let native = image::open(native)?.into_rgb8();

    for (name, backend) in [("WebGL2", "gl"), ("WebGPU", "webgpu")] {
        let Some(png) = screenshot(site, backend).context(name)? else {
            println!("{name}: this Chromium does not offer it");
            continue;
        };
        let path = site.join(format!("{backend}.png"));
        fs::write(&path, png)?;
        let seen = image::open(&path)?.into_rgb8();
        ensure!(
            seen.dimensions() == native.dimensions(),
            "{name}: the canvas is {:?}",
            seen.dimensions()
        );
        let share = share_differing(&seen, &native);
        println!(
            "{name}: {:.2}% of pixels differ from the native picture ({})",
            100.0 * share,
            path.display()
        );
        ensure!(
            share <= MAX_DIFFERING,
            "{name}: more than {}% of pixels differ",
            100.0 * MAX_DIFFERING
        );
    }
    Ok(())
}

fn share_differing(seen: &RgbImage, native: &RgbImage) -> f64 {
    let mut differing = 0;
    for (seen, native) in seen.pixels().zip(native.pixels()) {
        if (0..3).any(|channel| seen[channel].abs_diff(native[channel]) > TOLERANCE) {
            differing += 1;
        }
    }
    f64::from(differing) / native.pixels().len() as f64
}

/// The canvas as a PNG, or `None` when the browser lacks the back end.
fn screenshot(site: &Path, backend: &str) -> Result<Option<Vec<u8>>> {
    let server = Server::http("127.0.0.1:0").map_err(anyhow::Error::from_boxed)?;
    let profile = tempfile::tempdir()?;
    let log = site.join(format!("{backend}.log"));
    // The sandbox cannot start as root or in a container. The only page is ours.
    let mut browser = Command::new("chromium")
        .args([
            "--headless",
            "--no-sandbox",
            "--disable-background-networking",
            "--enable-logging=stderr",
        ])
        .args([
            "--use-angle=swiftshader",
            "--enable-unsafe-swiftshader",
            "--enable-unsafe-webgpu",
        ])
        .args([
            "--enable-features=Vulkan",
            "--use-vulkan=swiftshader",
            "--use-webgpu-adapter=swiftshader",
        ])
        .arg(format!("--user-data-dir={}", profile.path().display()))
        .arg(format!(
            "http://{}/index.html?check&backend={backend}",
            server.server_addr()
        ))
        .stderr(File::create(&log)?)
        .spawn()
        .context("cannot start `chromium`")?;
    let outcome = serve(&server, site);
    browser.kill()?;
    browser.wait()?;
    outcome.with_context(|| format!("the browser's log is {}", log.display()))
}

/// Serves the site until the page reports.
fn serve(server: &Server, site: &Path) -> Result<Option<Vec<u8>>> {
    while let Some(mut request) = server.recv_timeout(Duration::from_secs(120))? {
        let mut body = Vec::new();
        request.as_reader().read_to_end(&mut body)?;
        let (name, kind) = match request.url().split('?').next().unwrap_or_default() {
            "/picture" => return Ok(Some(body)),
            "/absent" => return Ok(None),
            "/error" => bail!("{}", String::from_utf8_lossy(&body)),
            "/index.html" => ("index.html", "text/html"),
            "/spritefx_web.js" => ("spritefx_web.js", "text/javascript"),
            "/spritefx_web_bg.wasm" => ("spritefx_web_bg.wasm", "application/wasm"),
            _ => {
                request.respond(Response::empty(404))?;
                continue;
            }
        };
        let header = Header::from_bytes("Content-Type", kind)
            .ok()
            .context("a header is ASCII")?;
        request.respond(Response::from_file(File::open(site.join(name))?).with_header(header))?;
    }
    bail!("the page sent no picture in two minutes")
}

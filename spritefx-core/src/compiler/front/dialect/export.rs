//! A Shadertoy JSON export. The API spells an input's fields `ctype` and `src`; the site, `type`
//! and `filepath`.

use super::json::{items, read_json};
use super::passes::{PassPlan, Plan, Role, persistent_buffer};
use super::shadertoy;
use crate::compiler::front::glsl::preprocess::preprocess;
use crate::compiler::front::glsl::session::{Language, Session};
use crate::compiler::front::interface::{Wire, WireSource};
use crate::compiler::source::{Error, FileId, Outcome, Span};
use crate::{BufferFormat, Filter, Wrap};
use serde_json::Value;

/// The ids of buffers A to D in the API, and on the site.
const BUFFER_IDS: [[&str; 2]; 4] = [
    ["257", "4dXGR8"],
    ["258", "XsXGR8"],
    ["259", "4sXGR8"],
    ["260", "XdfGR8"],
];

/// The kinds of input that the site fills with numbers.
const DATA_KINDS: [&str; 4] = ["keyboard", "music", "musicstream", "mic"];

/// The kinds of input whose `iChannelTime` runs.
const PLAYING_KINDS: [&str; 3] = ["video", "music", "musicstream"];

fn text(value: &Value) -> String {
    value
        .as_str()
        .map_or_else(|| value.to_string(), str::to_owned)
}

fn kind(input: &Value) -> &str {
    input["ctype"]
        .as_str()
        .or(input["type"].as_str())
        .unwrap_or_default()
}

/// A buffer pass's place among A to D.
fn order(pass: &Value) -> usize {
    let id = text(&pass["outputs"][0]["id"]);
    let by_name = pass["name"].as_str().and_then(|name| {
        [" A", " B", " C", " D"]
            .iter()
            .position(|letter| name.ends_with(letter))
    });
    by_name
        .or(BUFFER_IDS.iter().position(|ids| ids.contains(&&*id)))
        .unwrap_or(BUFFER_IDS.len())
}

pub fn plan<'s>(session: &mut Session<'s>, file: FileId) -> Outcome<Plan<'s>> {
    let json = session.sources[file].text;
    let name = session.sources[file].name.clone();
    let root = read_json(session, file, json, "the export")?;
    let mut refuse = |cause: String| {
        session
            .errors
            .error(Span::default(), format!("`{name}` {cause}"))
    };
    let shader = only_shader(&root).map_err(&mut refuse)?;
    let (buffers, common, image) = sort_passes(items(&shader["renderpass"])).map_err(refuse)?;
    if items(&shader["renderpass"])
        .iter()
        .any(|pass| pass["type"] == "sound")
    {
        session.notes.push(format!(
            "`{name}` has a sound pass, which is left out: spritefx plays no sound"
        ));
    }
    let add_code = |session: &mut Session<'s>, pass: &Value| {
        let title = pass["name"]
            .as_str()
            .filter(|title| !title.is_empty())
            .unwrap_or(pass["type"].as_str().unwrap_or("image"));
        session.sources.add_text(
            &format!("{name}#{title}"),
            pass["code"].as_str().unwrap_or_default(),
        )
    };
    let common = common.map(|pass| add_code(session, pass));

    // The image chooses first, so that its media are on the channels where it reads them.
    let mut media: [Option<String>; 4] = Default::default();
    let mut passes = Vec::new();
    for (pass, target) in [(image, None)]
        .into_iter()
        .chain(buffers.iter().copied().zip((0..).map(Some)))
    {
        let mut samplers = ["sampler2D"; 4];
        let mut times = ["0.0"; 4];
        let mut wires = [0; 4].map(|_| Wire::new(WireSource::Nothing));
        for input in items(&pass["inputs"]) {
            let Some(channel) = input["channel"]
                .as_u64()
                .filter(|&channel| channel < 4)
                .map(|channel| channel as usize)
            else {
                let error = Error::new(
                    Span::default(),
                    format!(
                        "`{name}` has an input on channel {}; there are 0 to 3",
                        input["channel"]
                    ),
                );
                return Err(session.errors.report(error));
            };
            samplers[channel] = match kind(input) {
                "cubemap" => "samplerCube",
                "volume" => "sampler3D",
                _ => "sampler2D",
            };
            if PLAYING_KINDS.contains(&kind(input)) {
                times[channel] = "time";
            }
            wires[channel] = wire(input, channel, &buffers, &mut media);
        }
        let mut dialect = shadertoy::dialect(samplers);
        dialect.roles.extend(
            wires
                .into_iter()
                .enumerate()
                .map(|(channel, wire)| (format!("iChannel{channel}"), Role::Texture(wire))),
        );
        let times = Role::computed("float[4]", format!("float[]({})", times.join(", ")));
        dialect.roles.push(("iChannelTime".into(), times));
        let code = add_code(session, pass);
        let text = preprocess(
            session,
            &[common.as_slice(), &[code]].concat(),
            Language::ES_300,
        )?;
        let span = session.sources[code].beginning();
        passes.push(PassPlan {
            target,
            ..PassPlan::new(text, Language::ES_300, dialect, span)
        });
    }
    passes.rotate_left(1);
    Ok(Plan {
        passes,
        buffers: vec![persistent_buffer(BufferFormat::Float32); buffers.len()],
    })
}

fn only_shader(root: &Value) -> Result<&Value, String> {
    let shader = match root
        .as_array()
        .or(root["shaders"].as_array())
        .map(Vec::as_slice)
    {
        Some([only]) => only,
        Some(several) => {
            return Err(format!(
                "holds {} shaders; export one at a time",
                several.len()
            ));
        }
        None => root,
    };
    Ok(shader.get("Shader").unwrap_or(shader))
}

/// The buffers in running order, Common, and the image.
fn sort_passes(passes: &[Value]) -> Result<(Vec<&Value>, Option<&Value>, &Value), String> {
    let of_type = |wanted: &'static str| passes.iter().filter(move |pass| pass["type"] == wanted);
    if of_type("cubemap").next().is_some() {
        let cause = "has a cube-map pass, which spritefx does not run; \
                     cube maps work only as textures that you bind";
        return Err(cause.into());
    }
    let Some(image) = of_type("image").next() else {
        return Err(match of_type("sound").next() {
            Some(_) => "has only a sound pass, and spritefx plays no sound".into(),
            None => "is not a Shadertoy export: its `renderpass` list has no pass of type `image`"
                .into(),
        });
    };
    let mut buffers: Vec<&Value> = of_type("buffer").collect();
    buffers.sort_by_key(|pass| order(pass));
    if buffers.len() > BUFFER_IDS.len() {
        return Err(format!("has {} buffers; there are A to D", buffers.len()));
    }
    Ok((buffers, of_type("common").next(), image))
}

/// `media` holds the id of what each channel has been given to.
fn wire(
    input: &Value,
    channel: usize,
    buffers: &[&Value],
    media: &mut [Option<String>; 4],
) -> Wire {
    let id = text(&input["id"]);
    let sampler = &input["sampler"];
    let source = if kind(input) == "buffer" {
        let known = BUFFER_IDS.iter().position(|ids| ids.contains(&&*id));
        let writer = buffers
            .iter()
            .position(|pass| text(&pass["outputs"][0]["id"]) == id || Some(order(pass)) == known);
        writer.map_or(WireSource::Nothing, |index| {
            WireSource::Buffer(index as u32)
        })
    } else if *media[channel].get_or_insert_with(|| id.clone()) == id {
        WireSource::Channel(channel as u32)
    } else if let Some(other) = media
        .iter()
        .position(|taken| taken.as_ref() == Some(&id))
        .or(media.iter().rposition(Option::is_none))
    {
        media[other] = Some(id);
        WireSource::Channel(other as u32)
    } else {
        WireSource::Named {
            uniform: format!("{}_{id}", kind(input)),
            label: None,
            file: String::new(),
        }
    };
    let filter = match sampler["filter"].as_str() {
        Some("nearest") => Filter::Nearest,
        Some("mipmap") => Filter::Mipmap,
        _ => Filter::Linear,
    };
    let wrap = if sampler["wrap"] == "repeat" {
        Wrap::Repeat
    } else {
        Wrap::Clamp
    };
    // The site flips images as it uploads them, so the switch does nothing to what it draws or
    // fills itself. It flips each face of a cube map, and swaps top and bottom: a mirror in y.
    let is_image = !DATA_KINDS.contains(&kind(input));
    let ignores_flip = !is_image || matches!(kind(input), "buffer" | "cubemap" | "volume");
    let flip = text(&sampler["vflip"]);
    Wire {
        is_companion: false,
        may_be_blank: false,
        source,
        filter: Some(filter),
        wrap: Some(wrap),
        upright: ignores_flip || flip != "false",
        mirrored: kind(input) == "cubemap" && flip == "true",
        is_image,
    }
}

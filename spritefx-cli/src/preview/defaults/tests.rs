//! Writing defaults, on real files.

use crate::files;
use spritefx::Values;
use spritefx::compiler::{Compiled, Options};
use std::path::PathBuf;

const MAIN: &str = "\nvoid mainImage(out vec4 O, vec2 U) { O = vec4(1.0); }\n";

struct Project {
    folder: tempfile::TempDir,
    stack: Vec<PathBuf>,
}

impl Project {
    /// A stack of `count` stages, which are all the file `main.glsl` that starts with `head`.
    fn new(head: &str, count: usize) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("main.glsl");
        std::fs::write(&path, format!("{head}{MAIN}")).unwrap();
        let stack = vec![path; count];
        Self { folder, stack }
    }

    fn compile(&self) -> Compiled {
        files::compile(&self.stack, &Options::default()).unwrap()
    }

    fn write(&self, compiled: &Compiled, changes: &[(&str, &str)]) -> anyhow::Result<String> {
        let mut values = Values::new(&compiled.effect);
        for (name, text) in changes {
            values.set(name, text).unwrap();
        }
        super::write(&self.stack, compiled, &values)
    }

    fn head(&self) -> String {
        let text = std::fs::read_to_string(&self.stack[0]).unwrap();
        text.strip_suffix(MAIN).unwrap().into()
    }
}

#[test]
fn each_spelling_of_a_default_is_rewritten_as_a_valid_one() {
    for (old, value, new) in [
        ("vec3(#ffffff)", "#102030", "vec3(#102030)"),
        ("vec3(#ffffff)", "0.1, 0, 1", "0.1, 0.0, 1.0 color"),
        ("vec3(#ffffff) color", "0.1", "0.1 color"),
        ("#fff colour \"A\"", "0.1", "0.1 colour \"A\""),
        ("vec3(1, 1, 1)", "0.1", "vec3(0.1, 0.1, 0.1)"),
    ] {
        let project = Project::new(&format!("uniform vec3 a; // @param = {old}"), 1);
        project.write(&project.compile(), &[("a", value)]).unwrap();
        assert_eq!(project.head(), format!("uniform vec3 a; // @param = {new}"));
    }
    let project = Project::new("uniform vec3 a[2]; // @param = #f00, #00f", 1);
    let changes = [("a", "#010203, #040506")];
    project.write(&project.compile(), &changes).unwrap();
    assert!(project.head().ends_with("= #010203, #040506"));
}

#[test]
fn another_annotation_on_the_line_still_works() {
    let project = Project::new("uniform float uWidth; // @padding uWidth", 1);
    for width in [3, 5] {
        let changes = [("width", &*width.to_string())];
        project.write(&project.compile(), &changes).unwrap();
        let compiled = project.compile();
        let defaults = Values::new(&compiled.effect);
        assert_eq!(compiled.padding(defaults.words(), [8, 8]), [width; 2]);
    }
    assert_eq!(
        project.head(),
        "uniform float uWidth; /* @param = 5.0 */ // @padding uWidth"
    );
}

#[test]
fn two_stages_of_one_file_must_agree() {
    let head = "uniform float a; // @param = 1.0";
    let project = Project::new(head, 2);
    let compiled = project.compile();
    let [first, second] = [0, 1].map(|stage| compiled.effect.params[stage].path());
    let error = project.write(&compiled, &[(&first, "2")]).unwrap_err();
    assert!(error.to_string().contains("share one default"), "{error}");
    assert_eq!(project.head(), head);

    let both = [(&*first, "2"), (&*second, "2")];
    assert_eq!(project.write(&compiled, &both).unwrap(), "Wrote 1 default.");
    assert_eq!(project.head(), "uniform float a; // @param = 2.0");
}

#[test]
fn an_included_default_is_written_unless_the_effect_would_differ_otherwise() {
    let project = Project::new("#include \"parts/../level.glsl\"", 1);
    let included = project.folder.path().join("level.glsl");
    std::fs::create_dir(project.folder.path().join("parts")).unwrap();
    std::fs::write(&included, "uniform float a; // @param = 1.0\n").unwrap();
    project.write(&project.compile(), &[("a", "2")]).unwrap();
    let compiled = project.compile();
    assert_eq!(compiled.effect.params[0].default_numbers(), [2.0]);

    for (rest, words) in [("uniform float b;", "more than"), ("?", "not compile")] {
        let text = format!("uniform float a; // @param = 2.0\n{rest}");
        std::fs::write(&included, &text).unwrap();
        let error = project.write(&compiled, &[("a", "3")]).unwrap_err();
        assert!(error.to_string().contains(words), "{error}");
        assert_eq!(std::fs::read_to_string(&included).unwrap(), text);
    }
}

#[test]
fn a_godot_default_is_written_as_its_initialiser() {
    let head = |[amount, color, on]: [&str; 3]| {
        format!(
            "shader_type canvas_item;\nuniform float amount : hint_range(0, 1){amount}; // Kept\n\
             uniform vec3 color : source_color = {color};\nuniform bool on = {on};"
        )
    };
    let project = Project::new(&head(["", "vec3(1, 1, 1)", "false"]), 1);
    let changes = [("amount", "0.25"), ("color", "1, 0.5, 0"), ("on", "true")];
    project.write(&project.compile(), &changes).unwrap();
    assert_eq!(
        project.head(),
        head([" = 0.25", "vec3(1.0, 0.5, 0.0)", "true"])
    );
}

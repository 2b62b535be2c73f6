//! Effects in WGSL.

use crate::Folder;

#[test]
fn a_new_wgsl_effect_has_its_parameters_and_draws() {
    let folder = Folder::new();
    folder.ok("new ember.wgsl");
    assert!(folder.ok("params ember.wgsl").contains("strength"));
    let settings = "--set sway=0 --set strength=0";
    folder.ok(&format!(
        "render ember.wgsl --sprite --channel0 atlas.png {settings} -o out.png"
    ));
    assert_eq!(folder.image("out.png"), folder.image("atlas.png"));

    let (status, _, stderr) = folder.run_with("new copy.wgsl --from flash", &[]);
    assert_eq!(status, 1);
    assert!(
        stderr.contains("the library's effects are GLSL"),
        "{stderr}"
    );
}

//! No two modules of the compiler or of the runtime import each other, even by way of a third.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

type Module = Vec<String>;

fn read_modules(path: &Path, module: Module, found: &mut BTreeMap<Module, String>) {
    for entry in std::fs::read_dir(path).unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_stem().unwrap().to_str().unwrap();
        let mut inner = module.clone();
        if !matches!(name, "mod" | "lib") {
            inner.push(name.into());
        }
        if path.is_dir() {
            read_modules(&path, inner, found);
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            found.insert(inner, std::fs::read_to_string(path).unwrap());
        }
    }
}

/// Every path in a file that starts with `crate` or `super`, from the crate's root.
fn paths(module: &Module, text: &str) -> Vec<Module> {
    let code = text.split("#[cfg(test)]\nmod ").next().unwrap();
    let lines = code.lines().filter(|line| !line.trim().starts_with("//"));
    let code = lines.collect::<String>().replace("::", " :: ");
    let code = code.replace('{', " { ").replace('}', " } ");
    let is_gap = |letter: char| !letter.is_alphanumeric() && !"_:{}".contains(letter);

    let mut paths = Vec::new();
    let mut groups: Vec<Option<Module>> = Vec::new();
    let mut path: Option<Module> = None;
    let mut previous = "";
    for token in code.split(is_gap).filter(|token| !token.is_empty()) {
        if previous != "::" && token != "::" {
            paths.extend(path.take());
            path = groups.last().cloned().flatten();
        }
        match token {
            "::" | "self" => {}
            "{" => groups.push(path.take().filter(|_| previous == "::")),
            "}" => (path, _) = (None, groups.pop()),
            "crate" => path = Some(Vec::new()),
            "super" => drop(path.get_or_insert_with(|| module.clone()).pop()),
            name => path.iter_mut().for_each(|path| path.push(name.into())),
        }
        previous = token;
    }
    paths.extend(path);
    paths
}

/// Which modules each one imports, among those of its own folder.
fn imports(modules: &BTreeMap<Module, String>) -> BTreeMap<Module, BTreeSet<Module>> {
    let mut imports: BTreeMap<Module, BTreeSet<Module>> = BTreeMap::new();
    for (module, text) in modules {
        for path in paths(module, text) {
            let shared = module.iter().zip(&path).take_while(|(a, b)| a == b).count();
            let (Some(from), Some(to)) = (module.get(..=shared), path.get(..=shared)) else {
                continue;
            };
            if modules.contains_key(to) {
                imports.entry(from.into()).or_default().insert(to.into());
            }
        }
    }
    imports
}

/// The modules in a cycle of imports, and those that import one of them.
fn entangled(mut imports: BTreeMap<Module, BTreeSet<Module>>) -> Vec<String> {
    loop {
        let left: BTreeSet<Module> = imports.keys().cloned().collect();
        imports.retain(|_, used| !used.is_disjoint(&left));
        if imports.len() == left.len() {
            let describe = |(module, used): (&Module, &BTreeSet<Module>)| {
                let used: Vec<_> = used.intersection(&left).map(|to| to.join("::")).collect();
                format!("{} uses {}", module.join("::"), used.join(", "))
            };
            return imports.iter().map(describe).collect();
        }
    }
}

#[test]
fn imports_go_one_way() {
    for folder in ["spritefx-core/src", "spritefx-runtime/src"] {
        let mut modules = BTreeMap::new();
        read_modules(Path::new(folder), Vec::new(), &mut modules);
        let imports = imports(&modules);
        assert!(imports.len() > 20);
        let entangled = entangled(imports);
        assert!(entangled.is_empty(), "in {folder}: {entangled:#?}");
    }
}

#[test]
fn a_cycle_is_found() {
    let files = [
        ("a", "use super::{b::B, c};"),
        ("b", "fn f() { crate::c::g(); }"),
        ("c", "use crate::a::A;"),
        ("d", "// crate::a"),
    ];
    let modules = files.map(|(name, text)| (vec![name.to_owned()], text.to_owned()));
    let entangled = entangled(imports(&modules.into()));
    assert_eq!(entangled, ["a uses b, c", "b uses c", "c uses a"]);
}

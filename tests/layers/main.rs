//! The code keeps to its layers, which docs/architecture.md describes.
//!
//! In a crate's `lib.rs` each paragraph of `mod` lines is a layer, the lowest first. A module may
//! use only those in earlier paragraphs, which also rules out every circle. The same goes for a
//! `mod.rs` that has more than one paragraph.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use syn::visit::{self, Visit};
use syn::{Item, UseTree};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");
/// The lowest first.
const CRATES: &[&[&str]] = &[
    &["crates/os", "crates/shell"],
    &["crates/base"],
    &["crates/git"],
    &["crates/history"],
    &["crates/core"],
    &["crates/board", "crates/cleanup", "install"],
    &["crates/cli"],
];

/// Every module may take these from the root of its crate.
const FOR_ERRORS: &[&str] = &["Error", "IoResultExt", "Result", "bail", "failure"];

type Names = Vec<String>;

/// Every path that a file imports or spells out.
#[derive(Default)]
struct Paths(Vec<Names>);

impl Paths {
    fn add(&mut self, before: Names, tree: &UseTree) {
        let with = |name: &syn::Ident| [before.clone(), vec![name.to_string()]].concat();
        match tree {
            UseTree::Path(path) => self.add(with(&path.ident), &path.tree),
            UseTree::Name(name) => self.0.push(with(&name.ident)),
            UseTree::Rename(name) => self.0.push(with(&name.ident)),
            UseTree::Glob(_) => self.0.push([before, vec!["*".into()]].concat()),
            UseTree::Group(group) => {
                group.items.iter().for_each(|item| self.add(before.clone(), item))
            }
        }
    }
}

impl Visit<'_> for Paths {
    fn visit_item_use(&mut self, item: &syn::ItemUse) {
        self.add(Vec::new(), &item.tree);
    }

    fn visit_path(&mut self, path: &syn::Path) {
        self.0.push(path.segments.iter().map(|part| part.ident.to_string()).collect());
        visit::visit_path(self, path);
    }

    fn visit_item_mod(&mut self, module: &syn::ItemMod) {
        let mut inner = Self::default();
        if module.ident != "tests" {
            visit::visit_item_mod(&mut inner, module);
        }
        // There, one `super` only leads back to this file.
        let outer =
            |path: Names| path[usize::from(path[0] == "super" && path.len() > 1)..].to_vec();
        self.0.extend(inner.0.into_iter().map(outer));
    }

    fn visit_macro(&mut self, call: &syn::Macro) {
        let text = call.tokens.to_string().replace(" :: ", "::");
        let words = text.split(|letter: char| !letter.is_alphanumeric() && !"_:".contains(letter));
        self.0.extend(words.map(|word| word.split("::").map(str::to_owned).collect()));
    }
}

/// The text of each module, by its path within the crate.
type Sources = BTreeMap<Names, String>;

fn sources(folder: &Path, module: Names) -> Sources {
    let mut found = Sources::new();
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let name = path.file_stem().unwrap().to_str().unwrap();
        let below = [module.clone(), vec![name.to_owned()]].concat();
        match name {
            _ if path.is_dir() => found.extend(sources(&path, below)),
            "lib" | "mod" => _ = found.insert(module.clone(), fs::read_to_string(&path).unwrap()),
            _ if name == "tests" || path.extension() != Some("rs".as_ref()) => {}
            _ => _ = found.insert(below, fs::read_to_string(&path).unwrap()),
        }
    }
    found
}

/// For each child of a module, and each name that the module re-exports from one: that child and its layer.
fn layers(text: &str) -> BTreeMap<String, (String, usize)> {
    let mut found = BTreeMap::new();
    for (layer, paragraph) in
        text.lines().collect::<Vec<_>>().split(|line| line.is_empty()).enumerate()
    {
        let declared = paragraph.iter().filter_map(|line| {
            line.trim_start_matches("pub(crate) ")
                .trim_start_matches("pub(super) ")
                .trim_start_matches("pub ")
                .strip_prefix("mod ")?
                .strip_suffix(';')
        });
        found.extend(
            declared
                .filter(|name| *name != "tests")
                .map(|name| (name.to_owned(), (name.to_owned(), layer))),
        );
    }
    let mut paths = Paths::default();
    let items = syn::parse_file(text).unwrap().items;
    items
        .iter()
        .filter(|item| matches!(item, Item::Use(_)))
        .for_each(|item| paths.visit_item(item));
    for path in paths.0 {
        if let Some(child) = found.get(&path[0]).cloned() {
            found.entry(path[path.len() - 1].clone()).or_insert(child);
        }
    }
    found
}

fn offences(sources: &Sources) -> Vec<String> {
    let layers: BTreeMap<_, _> =
        sources.iter().map(|(module, text)| (&module[..], layers(text))).collect();
    let mut found = Vec::new();
    for (module, text) in sources {
        let mut paths = Paths::default();
        paths.visit_file(&syn::parse_file(text).unwrap());
        for path in paths.0 {
            let target = match path.iter().take_while(|name| *name == "super").count() {
                0 if path[0] == "crate" => path[1..].to_vec(),
                0 => continue,
                up => [&module[..module.len().saturating_sub(up)], &path[up..]].concat(),
            };
            let shared = module.iter().zip(&target).take_while(|(one, other)| one == other).count();
            let (Some(from), Some(to)) = (module.get(shared), target.get(shared)) else { continue };
            let siblings = &layers[&module[..shared]];
            let (_, own) =
                siblings.get(from).unwrap_or_else(|| panic!("{module:?} is not declared"));
            let is_layered = shared == 0 || siblings.values().any(|(_, layer)| layer != own);
            // A module takes its old names in with one line.
            let is_pouring = to == "released" && target.get(1) == Some(&format!("in_{from}"));
            let is_defined_in = |child: &String| {
                sources.iter().any(|(module, text)| {
                    module.first() == Some(child)
                        && ["struct", "enum", "trait", "fn", "const"]
                            .iter()
                            .any(|kind| text.contains(&format!("pub {kind} {to}")))
                })
            };
            let by_glob = || {
                siblings.get("*").filter(|(child, _)| child != "released" && is_defined_in(child))
            };
            let is_upwards = match siblings.get(to).or_else(by_glob) {
                Some((child, layer)) => child != from && layer >= own,
                // What `lib.rs` defines, or takes from `released`, is above every module.
                None => shared == 0 && !FOR_ERRORS.contains(&to.as_str()),
            };
            if is_layered && is_upwards && !is_pouring && from != "released" {
                found.push(format!("{} uses {}", module.join("::"), target.join("::")));
            }
        }
    }
    found
}

fn folder(name: &str) -> PathBuf {
    Path::new(ROOT).join(name)
}

#[test]
fn no_module_uses_one_beside_or_above_it() {
    let in_crate = |name: &&str| {
        let found = offences(&sources(&folder(name).join("src"), Vec::new()));
        found.iter().map(|offence| format!("{name}: {offence}\n")).collect::<String>()
    };
    let found: String = CRATES.concat().iter().map(in_crate).collect();
    assert!(found.is_empty(), "\n{found}");
}

#[test]
fn no_crate_uses_one_beside_or_above_it() {
    assert_eq!(fs::read_dir(folder("crates")).unwrap().count() + 1, CRATES.concat().len());
    for (layer, names) in CRATES.iter().enumerate() {
        for name in *names {
            let manifest = fs::read_to_string(folder(name).join("Cargo.toml")).unwrap();
            for other in CRATES[layer..].concat() {
                let package = format!("mopup-{}", other.trim_start_matches("crates/"));
                assert!(
                    !manifest.lines().any(|line| line.starts_with(&package)),
                    "{name} uses {other}"
                );
            }
        }
    }
}

#[test]
fn every_spelling_of_an_upward_use_is_seen() {
    let with = |low: &str| {
        let lib = "mod low;\nmod twin;\n\nmod high;\n\npub use high::Thing;";
        let high = "use crate::{low, twin::Other};";
        let modules = [(vec![], lib), (vec!["low".into()], low), (vec!["high".into()], high)];
        offences(&modules.map(|(module, text)| (module, text.to_owned())).into()).len()
    };
    assert_eq!(with("use crate::Result;"), 0);
    for low in [
        "use crate::high;",
        "use crate::{Result, twin::Other};",
        "use super::high::*;",
        "use crate::Thing as Mine;",
        "use crate::old_name;",
        "fn f() { crate::high::g() }",
        "fn f() { say!(\"{}\", crate::high::g()) }",
    ] {
        assert_eq!(with(low), 1, "{low}");
    }
}

/// Clippy bans the calls that signal, delete and replace. Each exception must be one that a reader
/// of docs/architecture.md is told of.
#[test]
fn only_the_known_modules_may_signal_or_delete() {
    let mut excused = Vec::new();
    for name in CRATES.concat() {
        let mut modules = sources(&folder(name).join("src"), Vec::new());
        modules.retain(|_, text| text.contains("clippy::disallowed_methods"));
        excused.extend(modules.keys().map(|module| format!("{name}/src/{}", module.join("/"))));
    }
    let page = fs::read_to_string(folder("docs/architecture.md")).unwrap();
    assert!(excused.contains(&"crates/cleanup/src/destroy".to_owned()));
    excused.retain(|path| !page.contains(&format!("`{path}")));
    assert_eq!(excused, [""; 0]);
}

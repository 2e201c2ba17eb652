//! Reads `src/`, and holds it to the layout in `docs/contributing/architecture.md`. Test code is left out.
#![cfg(not(target_arch = "wasm32"))]

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use syn::punctuated::Punctuated;
use syn::visit::{self, Visit};
use syn::{Expr, ForeignItemType, Item, Token, UseTree};

/// A module or an item, as its segments from the crate's root.
type Name = Vec<String>;

#[derive(Default)]
struct Module {
    text: String,
    /// In the order in which they are declared.
    children: Vec<String>,
    types: Vec<String>,
    /// Every path, as it is written.
    paths: Vec<Name>,
    /// What each `use` brings in, by the name that it gets here.
    imported: BTreeMap<String, Name>,
}

impl Module {
    fn import(&mut self, mut path: Name, tree: &UseTree) {
        let (last, name) = match tree {
            UseTree::Path(step) => return self.import([path, vec![step.ident.to_string()]].concat(), &step.tree),
            UseTree::Group(group) => return group.items.iter().for_each(|tree| self.import(path.clone(), tree)),
            UseTree::Glob(_) => return self.paths.push(path),
            UseTree::Name(it) => (&it.ident, &it.ident),
            UseTree::Rename(it) => (&it.ident, &it.rename),
        };
        path.push(last.to_string());
        self.paths.push(path.clone());
        self.imported.insert(name.to_string(), path);
    }
}

impl Visit<'_> for Module {
    fn visit_item(&mut self, item: &Item) {
        match item {
            Item::Mod(module) if module.attrs.iter().any(is_for_tests) => return,
            Item::Mod(module) if module.content.is_none() => self.children.push(module.ident.to_string()),
            Item::Use(import) => self.import(Vec::new(), &import.tree),
            Item::Struct(it) => self.types.push(it.ident.to_string()),
            Item::Enum(it) => self.types.push(it.ident.to_string()),
            Item::Trait(it) => self.types.push(it.ident.to_string()),
            Item::Type(it) => self.types.push(it.ident.to_string()),
            _ => {}
        }
        visit::visit_item(self, item);
    }

    fn visit_foreign_item_type(&mut self, it: &ForeignItemType) {
        self.types.push(it.ident.to_string());
    }

    /// The path in `pub(in …)` is no import.
    fn visit_visibility(&mut self, _: &syn::Visibility) {}

    fn visit_path(&mut self, path: &syn::Path) {
        if path.segments.len() > 1 {
            self.paths.push(path.segments.iter().map(|segment| segment.ident.to_string()).collect());
        }
        visit::visit_path(self, path);
    }

    fn visit_macro(&mut self, call: &syn::Macro) {
        let arguments = call.parse_body_with(Punctuated::<Expr, Token![,]>::parse_terminated);
        arguments.iter().flatten().for_each(|argument| self.visit_expr(argument));
    }
}

fn is_for_tests(attribute: &syn::Attribute) -> bool {
    let condition = attribute.meta.require_list().ok().filter(|list| list.path.is_ident("cfg"));
    condition.is_some_and(|list| list.tokens.to_string().split(['(', ',', ' ']).any(|word| word == "test"))
}

#[derive(Default)]
struct Crate(BTreeMap<Name, Module>);

impl Crate {
    fn read() -> Self {
        let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
        Self::of(&|name| {
            let path = root.join(PathBuf::from_iter(name));
            let files = [path.with_extension("rs"), path.join("mod.rs"), path.join("lib.rs")];
            files.iter().find_map(|file| fs::read_to_string(file).ok()).expect("every module has a file")
        })
    }

    fn of(text_of: &dyn Fn(&Name) -> String) -> Self {
        let (mut all, mut waiting) = (Self::default(), vec![Name::new()]);
        while let Some(name) = waiting.pop() {
            let mut module = Module { text: text_of(&name), ..Module::default() };
            module.visit_file(&syn::parse_file(&module.text).unwrap());
            waiting.extend(module.children.iter().map(|child| [name.as_slice(), std::slice::from_ref(child)].concat()));
            all.0.insert(name, module);
        }
        all
    }

    /// The module that defines what the path names, through any re-exports.
    fn resolve(&self, from: &Name, path: &[String]) -> Name {
        let mut at = from.clone();
        for segment in path {
            let module = &self.0[&at];
            match segment.as_str() {
                "crate" => at.clear(),
                "super" => at.truncate(at.len().saturating_sub(1)),
                "self" => {}
                _ if module.children.contains(segment) => at.push(segment.clone()),
                _ => match module.imported.get(segment).filter(|original| original[0] != *segment) {
                    Some(original) => return self.resolve(&at, original),
                    None => break,
                },
            }
        }
        at
    }

    /// Each pair of modules with one parent of which the first uses the second, with a module that does so.
    fn uses(&self) -> BTreeMap<(Name, Name), String> {
        let mut uses = BTreeMap::new();
        for (from, module) in &self.0 {
            for path in &module.paths {
                let to = self.resolve(from, path);
                if let Some(fork) = from.iter().zip(&to).position(|(one, other)| one != other) {
                    let example = format!("{} uses {}", from.join("::"), path.join("::"));
                    uses.entry((from[..=fork].to_vec(), to[..=fork].to_vec())).or_insert(example);
                }
            }
        }
        uses
    }

    fn namesakes(&self) -> Vec<String> {
        let mut homes: BTreeMap<&String, Vec<String>> = BTreeMap::new();
        for (name, module) in &self.0 {
            module.types.iter().for_each(|it| homes.entry(it).or_default().push(name.join("::")));
        }
        homes.retain(|_, modules| modules.len() > 1);
        homes.iter().map(|(name, modules)| format!("{name} is in {}", modules.join(" and "))).collect()
    }

    fn upward_imports(&self) -> Vec<String> {
        let order = &self.0[&Name::new()].children;
        let place = |name: &Name| order.iter().position(|it| *it == name[0]);
        self.uses().into_iter().filter(|((from, to), _)| place(to) < place(from)).map(|(_, example)| example).collect()
    }

    fn imports_in_circles(&self) -> Vec<String> {
        let uses = self.uses();
        let leads_to = |start: &Name, goal: &Name| {
            let (mut seen, mut waiting) = (BTreeSet::new(), vec![start]);
            while let Some(at) = waiting.pop() {
                waiting.extend(uses.keys().filter(|(from, to)| from == at && seen.insert(to)).map(|(_, to)| to));
            }
            seen.contains(goal)
        };
        uses.iter().filter(|((from, to), _)| leads_to(to, from)).map(|(_, example)| example.clone()).collect()
    }

    fn imports_between_views(&self) -> Vec<String> {
        let is_view = |name: &Name| name[..name.len() - 1] == ["web", "overlay", "views"];
        self.uses().into_iter().filter(|((from, _), _)| is_view(from)).map(|(_, example)| example).collect()
    }

    /// Its types are out of reach already, as `host` is above `engine`. This finds a host in words and variants.
    fn hosts_in_engine(&self) -> Vec<String> {
        let mut found = Vec::new();
        for (name, module) in self.0.iter().filter(|(name, _)| name.first().is_some_and(|it| it == "engine")) {
            let letters = module.text.to_lowercase().replace(['.', '_'], "");
            let hosts = ["botjs", "mailbox", "pagereader", "snapchat"].into_iter().filter(|it| letters.contains(it));
            found.extend(hosts.map(|host| format!("{} names {host}", name.join("::"))));
        }
        found
    }
}

#[test]
fn the_source_keeps_its_layout() {
    let source = Crate::read();
    let rules = [
        ("One name means one type", source.namesakes()),
        ("Imports point down the order in src/lib.rs", source.upward_imports()),
        ("Imports close no circle", source.imports_in_circles()),
        ("No view of the overlay imports another", source.imports_between_views()),
        ("The engine names no host", source.hosts_in_engine()),
    ];
    let broken = rules.iter().filter(|(_, faults)| !faults.is_empty());
    let report: Vec<_> = broken.map(|(rule, faults)| format!("{rule}:\n  {}", faults.join("\n  "))).collect();
    assert!(report.is_empty(), "\n{}", report.join("\n"));
}

#[test]
fn each_kind_of_fault_is_found() {
    let source = Crate::of(&|name| {
        let text = match name.join("::").as_str() {
            "" => "mod web; mod engine; #[cfg(test)] mod tests;",
            "web" => "mod overlay; struct Turn;",
            "web::overlay" => "mod views;",
            "web::overlay::views" => "mod inbox; mod data;",
            "web::overlay::views::inbox" => "fn paint() { super::data::paint() }",
            "engine" => "mod queue; mod turn; pub use turn::Turn;",
            "engine::queue" => "use super::Turn; enum Entry { BotJs }",
            "engine::turn" => "pub struct Turn; fn run() { println!(\"{}\", super::queue::next(crate::web::now())) }",
            _ => "",
        };
        text.into()
    });
    assert_eq!(source.namesakes(), ["Turn is in engine::turn and web"]);
    assert_eq!(source.upward_imports(), ["engine::turn uses crate::web::now"]);
    assert_eq!(source.imports_in_circles(), ["engine::queue uses super::Turn", "engine::turn uses super::queue::next"]);
    assert_eq!(source.imports_between_views(), ["web::overlay::views::inbox uses super::data::paint"]);
    assert_eq!(source.hosts_in_engine(), ["engine::queue names botjs"]);
}

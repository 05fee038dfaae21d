//! Holds the source to the table of layers in `CONTRIBUTING.md`, and refuses files that import each other in a ring.

use std::collections::BTreeMap;
use std::path::Path;

use hillwise::petgraph::algo::tarjan_scc;
use hillwise::petgraph::graph::DiGraph;
use syn::visit::{self, Visit};
use syn::{Item, UseTree};

/// A module uses only those on earlier rows.
const LAYERS: &[&[&str]] = &[
    &["base"],
    &["io"],
    &["terrain", "robot", "network"],
    &["model"],
    &["navmesh"],
    &["route"],
    &["search"],
    &["agent"],
    &["drive"],
    &["import", "export"],
    &["batch", "fleet", "courier", "fit"],
    &["store", "render"],
    &["embed", "flags"],
    &["viewer"],
    &["cli"],
];

type Name = Vec<String>;

/// What one file declares and names, tests aside.
#[derive(Default)]
struct File {
    /// The names that its `use` lines bring in, with their paths.
    imported: BTreeMap<String, Name>,
    /// The paths that it depends on. A `pub use` only passes a name on.
    paths: Vec<Name>,
    children: Vec<String>,
}

impl File {
    fn import(&mut self, mut path: Name, tree: &UseTree, is_used: bool) {
        let name = match tree {
            UseTree::Path(head) => {
                path.push(head.ident.to_string());
                return self.import(path, &head.tree, is_used);
            }
            UseTree::Group(group) => {
                return group.items.iter().for_each(|tree| self.import(path.clone(), tree, is_used));
            }
            UseTree::Name(leaf) if leaf.ident == "self" => path.last().cloned(),
            UseTree::Name(leaf) => {
                path.push(leaf.ident.to_string());
                path.last().cloned()
            }
            UseTree::Rename(leaf) => {
                path.push(leaf.ident.to_string());
                Some(leaf.rename.to_string())
            }
            UseTree::Glob(_) => None,
        };
        self.imported.extend(name.map(|name| (name, path.clone())));
        self.paths.extend(is_used.then_some(path));
    }
}

impl Visit<'_> for File {
    fn visit_item(&mut self, item: &Item) {
        match item {
            Item::Use(item) => {
                self.import(Vec::new(), &item.tree, matches!(item.vis, syn::Visibility::Inherited))
            }
            Item::Mod(item) if item.attrs.iter().any(is_for_tests) => {}
            Item::Mod(item) if item.content.is_none() => self.children.push(item.ident.to_string()),
            Item::Mod(_) => {}
            _ => visit::visit_item(self, item),
        }
    }

    fn visit_path(&mut self, path: &syn::Path) {
        self.paths.extend(
            (path.segments.len() > 1).then(|| path.segments.iter().map(|it| it.ident.to_string()).collect()),
        );
        visit::visit_path(self, path);
    }

    fn visit_macro(&mut self, call: &syn::Macro) {
        let arguments =
            call.parse_body_with(syn::punctuated::Punctuated::<syn::Expr, syn::Token![,]>::parse_terminated);
        arguments.iter().flatten().for_each(|argument| self.visit_expr(argument));
    }

    fn visit_visibility(&mut self, _: &syn::Visibility) {}
}

fn is_for_tests(attribute: &syn::Attribute) -> bool {
    attribute.path().is_ident("cfg")
        && attribute.meta.require_list().is_ok_and(|list| list.tokens.to_string().contains("test"))
}

/// Every module of a crate, whose files' texts `read` gives.
fn modules(read: &dyn Fn(&[String]) -> String) -> BTreeMap<Name, File> {
    let (mut all, mut waiting) = (BTreeMap::new(), vec![Name::new()]);
    while let Some(module) = waiting.pop() {
        let mut file = File::default();
        file.visit_file(&syn::parse_file(&read(&module)).unwrap());
        waiting.extend(file.children.iter().map(|child| [&module[..], std::slice::from_ref(child)].concat()));
        all.insert(module, file);
    }
    all
}

/// The module that defines what a path names, through any re-exports.
fn home(all: &BTreeMap<Name, File>, from: &Name, path: &[String]) -> Name {
    let mut module = from.clone();
    for (index, part) in path.iter().enumerate() {
        match part.as_str() {
            "crate" => module.clear(),
            "super" => drop(module.pop()),
            "self" => {}
            _ if all[&module].children.contains(part)
                && !(index + 1 == path.len() && all[&module].imported.contains_key(part)) =>
            {
                module.push(part.clone());
            }
            _ => {
                let further =
                    all[&module].imported.get(part).filter(|own| own[..] != path[index..] && own.len() > 1);
                return further
                    .map_or(module.clone(), |own| home(all, &module, &[own, &path[index + 1..]].concat()));
            }
        }
    }
    module
}

fn faults(all: &BTreeMap<Name, File>) -> Vec<String> {
    let row = |module: &Name| {
        LAYERS.iter().position(|row| row.contains(&&*module[0])).expect("each module has a layer")
    };
    let (mut faults, mut graph) = (Vec::new(), DiGraph::<&Name, ()>::new());
    let nodes: BTreeMap<_, _> = all.keys().map(|module| (module, graph.add_node(module))).collect();
    for (module, file) in all.iter().filter(|(module, _)| !module.is_empty()) {
        for path in &file.paths {
            let (used, _) = all.get_key_value(&home(all, module, path)).unwrap();
            if used.is_empty() || used == module {
                continue;
            }
            if used[0] != module[0] && row(used) >= row(module) {
                faults.push(format!("{} uses {}, which is not below it", module.join("::"), path.join("::")));
            }
            graph.add_edge(nodes[module], nodes[used], ());
        }
    }
    for ring in tarjan_scc(&graph).into_iter().filter(|ring| ring.len() > 1) {
        let mut names: Vec<_> = ring.iter().map(|&node| graph[node].join("::")).collect();
        names.sort();
        faults.push(format!("a ring: {}", names.join(", ")));
    }
    faults
}

#[test]
fn no_file_imports_upwards_or_in_a_ring() {
    let all = modules(&|module| {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("src").join(module.join("/"));
        let files = [path.with_extension("rs"), path.join("mod.rs"), path.join("lib.rs")];
        files.iter().find_map(|file| std::fs::read_to_string(file).ok()).unwrap()
    });
    assert!(all.len() > 300);
    assert_eq!(faults(&all), [""; 0]);
}

#[test]
fn an_upward_import_and_a_ring_are_found_through_re_exports() {
    let all = modules(&|module| {
        match &*module.join("::") {
            "" => "mod base; mod agent; pub use agent::Agent;",
            "base" => "fn f() { format!(\"{}\", crate::Agent::NAME); }",
            "agent" => "mod a; mod b; pub use a::Agent; pub use b::B;",
            "agent::a" => "use super::B; pub struct Agent;",
            _ => "use crate::Agent; pub struct B;",
        }
        .to_owned()
    });
    assert_eq!(
        faults(&all),
        ["base uses crate::Agent::NAME, which is not below it", "a ring: agent::a, agent::b"]
    );
}

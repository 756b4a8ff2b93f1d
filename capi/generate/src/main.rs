//! Writes the C header and the C# bindings from `capi/src/api`. With `--check`, it says whether they are current.

mod csharp;
mod header;

use std::path::Path;
use std::{env, fs};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// One file of the API.
struct Section {
    title: String,
    source: String,
    /// Its functions and types that C sees.
    items: Vec<syn::Item>,
}

fn main() -> Result<()> {
    let capi = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let sections = read(&capi.join("src/api"))?;
    let check = env::args().any(|argument| argument == "--check");
    for (name, text) in [
        ("include/grainfall.h", header::write(&sections)?),
        ("csharp/Grainfall.g.cs", csharp::write(&sections)?),
    ] {
        if !check {
            fs::write(capi.join(name), text)?;
        } else if fs::read_to_string(capi.join(name))?.replace('\r', "") != text {
            return Err(format!("capi/{name} is out of date; run capi/test --generate").into());
        }
    }
    Ok(())
}

fn read(folder: &Path) -> Result<Vec<Section>> {
    let mut sections = Vec::new();
    for item in syn::parse_file(&fs::read_to_string(folder.join("mod.rs"))?)?.items {
        let syn::Item::Mod(module) = item else { continue };
        let source = fs::read_to_string(folder.join(format!("{}.rs", module.ident)))?;
        let items = syn::parse_file(&source)?.items.into_iter().filter(is_exported).collect();
        sections.push(Section { title: docs(&module.attrs).concat(), source, items });
    }
    Ok(sections)
}

fn is_exported(item: &syn::Item) -> bool {
    let has_repr = |attrs: &[syn::Attribute]| attrs.iter().any(|one| one.path().is_ident("repr"));
    match item {
        syn::Item::Fn(function) => function.sig.abi.is_some(),
        syn::Item::Struct(item) => has_repr(&item.attrs),
        syn::Item::Enum(item) => has_repr(&item.attrs),
        syn::Item::Type(_) => true,
        _ => false,
    }
}

/// The lines of an item's `///` comment.
fn docs(attrs: &[syn::Attribute]) -> Vec<String> {
    let line = |attr: &syn::Attribute| match &attr.meta.require_name_value().ok()?.value {
        syn::Expr::Lit(syn::ExprLit { lit: syn::Lit::Str(text), .. }) => {
            Some(text.value().trim().into())
        }
        _ => None,
    };
    attrs.iter().filter(|attr| attr.path().is_ident("doc")).filter_map(line).collect()
}

//! Runs cbindgen on each section by itself, so that a topic's types stay beside its functions.

use crate::{Result, Section};
use cbindgen::{Builder, Config, DocumentationStyle, Language, RenameRule, Style};

pub fn write(sections: &[Section]) -> Result<String> {
    let mut header = include_str!("preface.h").replace('\r', "");
    for Section { title, source, items } in sections {
        let mut config = Config {
            language: Language::C,
            style: Style::Type,
            documentation_style: DocumentationStyle::Cxx,
            line_length: 120,
            tab_width: 4,
            no_includes: true,
            usize_is_size_t: true,
            ..Config::default()
        };
        config.export.prefix = Some("gf".into());
        config.export.include = items.iter().filter_map(type_name).collect();
        config.enumeration.prefix_with_name = true;
        config.structure.rename_fields = RenameRule::CamelCase;
        config.function.rename_args = RenameRule::CamelCase;

        // cbindgen knows these two of the standard library as a pointer, and as the type within.
        let source = source.replace(": Out<", ": NonNull<").replace(": Raw<", ": MaybeUninit<");
        let (file, mut text) = (tempfile::NamedTempFile::new()?, Vec::new());
        std::fs::write(&file, source)?;
        Builder::new().with_config(config).with_src(&file).generate()?.write(&mut text);
        let rule = format!("// {}", "-".repeat(117));
        header += &format!("\n{rule}\n// {title}\n{rule}\n\n{}\n", String::from_utf8(text)?.trim());
    }
    Ok(header + "\n#ifdef __cplusplus\n}\n#endif\n\n#endif\n")
}

fn type_name(item: &syn::Item) -> Option<String> {
    match item {
        syn::Item::Struct(item) => Some(item.ident.to_string()),
        syn::Item::Enum(item) => Some(item.ident.to_string()),
        syn::Item::Type(item) => Some(item.ident.to_string()),
        _ => None,
    }
}

//! Enums and structs.

use super::{block, spelled, summary, type_name};
use heck::{ToLowerCamelCase, ToPascalCase};

pub fn enumeration(item: &syn::ItemEnum) -> String {
    let value = |one: &syn::Variant| {
        let number = one.discriminant.as_ref().map(|(_, number)| format!(" = {}", spelled(number)));
        format!("{}{}{},\n", summary(&one.attrs), one.ident, number.unwrap_or_default())
    };
    // Only sets of bits number their values.
    let flags = if item.variants[0].discriminant.is_some() { "[Flags]\n" } else { "" };
    let head = format!("{}{flags}public enum {}", summary(&item.attrs), item.ident);
    block(&head, &String::from_iter(item.variants.iter().map(value)))
}

pub fn structure(item: &syn::ItemStruct, methods: Vec<String>) -> String {
    let name = type_name(&item.ident.to_string());
    let (mut fields, mut parameters, mut sets) = (Vec::new(), Vec::new(), Vec::new());
    for field in &item.fields {
        let (kind, word) = (type_name(&spelled(&field.ty)), spelled(&field.ident));
        let (upper, lower, summary) =
            (word.to_pascal_case(), word.to_lower_camel_case(), summary(&field.attrs));
        if !matches!(field.vis, syn::Visibility::Public(_)) {
            fields.push(format!("private {kind} {lower};"));
            continue;
        }
        fields.push(match kind.as_str() {
            // A C# `bool` is not blittable.
            "bool" => format!(
                "private byte {lower};\n{summary}public bool {upper} \
                 {{ get {{ return {lower} != 0; }} set {{ {lower} = value ? (byte)1 : (byte)0; }} }}"
            ),
            _ => format!("{summary}public {kind} {upper};"),
        });
        parameters.push(format!("{kind} {lower}"));
        sets.push(format!("{upper} = {lower};"));
    }
    let mut members = vec![fields.join("\n")];
    if parameters.len() == fields.len() && fields.len() <= 4 {
        members.push(block(
            &format!("public {name}({}) : this()", parameters.join(", ")),
            &sets.join("\n"),
        ));
    }
    members.extend(methods);
    let head = format!(
        "{}[StructLayout(LayoutKind.Sequential)]\npublic partial struct {name}",
        summary(&item.attrs)
    );
    block(&head, &members.join("\n\n"))
}

//! Functions. `boundary/pointers.rs` says what the types of their parameters mean.

use super::{block, spelled, summary, type_name, within};
use crate::Result;
use heck::ToLowerCamelCase;

enum Parameter {
    Value(String),
    Reference(String),
    Text,
    List(String),
    /// Bytes for the library to fill.
    Room,
    Out(String),
    OutText,
    OutList(String),
}

pub struct Function {
    name: String,
    summary: String,
    parameters: Vec<(String, Parameter)>,
    returns: String,
}

impl Function {
    pub fn new(function: &syn::ItemFn) -> Result<Self> {
        let name = function.sig.ident.to_string();
        let mut inputs = function.sig.inputs.iter().filter_map(|input| match input {
            syn::FnArg::Typed(input) => Some((spelled(&input.pat), spelled(&input.ty))),
            syn::FnArg::Receiver(_) => None,
        });
        let mut parameters = Vec::new();
        while let Some((word, rust)) = inputs.next() {
            let mut counted = |count: &str, parameter| match inputs.next() {
                Some((_, next)) if next == count => Ok(parameter),
                _ => Err(format!("{name}: {word} must be followed by a {count}")),
            };
            let parameter = if rust == "*constc_char" {
                Parameter::Text
            } else if rust == "Out<*constc_char>" {
                Parameter::OutText
            } else if rust == "*mutu8" {
                counted("usize", Parameter::Room)?
            } else if let Some(item) = rust.strip_prefix("*const") {
                counted("usize", Parameter::List(type_name(item)))?
            } else if let Some(item) = within(&rust, "Out<*const") {
                counted("Out<usize>", Parameter::OutList(type_name(item)))?
            } else if let Some(result) = within(&rust, "Out<") {
                Parameter::Out(type_name(result))
            } else if let Some(input) = within(&rust, "Option<&") {
                Parameter::Reference(type_name(input))
            } else {
                Parameter::Value(type_name(&rust))
            };
            parameters.push((word.to_lower_camel_case(), parameter));
        }
        let returns = match spelled(&function.sig.output).trim_start_matches("->") {
            "*constc_char" => "IntPtr".into(),
            other => type_name(other),
        };
        Ok(Self { name, summary: summary(&function.attrs), parameters, returns })
    }

    pub fn import(&self) -> String {
        let declare = |(word, parameter): &(String, Parameter)| match parameter {
            Parameter::Value(kind) => format!("{kind} {word}"),
            Parameter::Reference(kind) => format!("ref {kind} {word}"),
            Parameter::Text => format!("byte[] {word}"),
            Parameter::List(kind) => format!("{kind}[] {word}, UIntPtr {word}Count"),
            Parameter::Room => format!("[In, Out] byte[] {word}, UIntPtr {word}Count"),
            Parameter::Out(kind) => format!("out {kind} {word}"),
            Parameter::OutText => format!("out IntPtr {word}"),
            Parameter::OutList(_) => format!("out IntPtr {word}, out UIntPtr {word}Count"),
        };
        format!(
            "[DllImport(Library, CallingConvention = CallingConvention.Cdecl)]\n\
             internal static extern {} {}({});",
            self.returns,
            self.name,
            Vec::from_iter(self.parameters.iter().map(declare)).join(", ")
        )
    }

    /// The struct that it belongs to, and its method there.
    ///
    /// `gfWorld_Step` and `gfDestroyWorld` act on their first parameter. Any other function makes a value, and is a
    /// static method of that value's type. The last result is returned, and any before it are `out` parameters.
    pub fn method(&self) -> Option<(String, String)> {
        let is_static = !self.name.contains('_') && !self.name.starts_with("gfDestroy");
        let (mut declared, mut arguments, mut result) = (Vec::new(), Vec::new(), None);
        for (index, (word, parameter)) in self.parameters.iter().enumerate() {
            let (declaration, argument) = match parameter {
                Parameter::Value(_) if index == 0 && !is_static => (None, "this".into()),
                Parameter::Value(kind) => (Some(format!("{kind} {word}")), word.clone()),
                Parameter::Reference(kind) => {
                    (Some(format!("{kind} {word}")), format!("ref {word}"))
                }
                Parameter::Text => (Some(format!("string {word}")), format!("Native.Utf8({word})")),
                Parameter::List(kind) => {
                    (Some(format!("{kind}[] {word}")), format!("{word}, Native.Count({word})"))
                }
                Parameter::Room => {
                    (Some(format!("byte[] {word}")), format!("{word}, Native.Count({word})"))
                }
                Parameter::Out(kind) if index + 1 < self.parameters.len() => {
                    (Some(format!("out {kind} {word}")), format!("out {word}"))
                }
                Parameter::Out(kind) => {
                    result = Some((kind.clone(), word.clone()));
                    (None, format!("out {kind} {word}"))
                }
                Parameter::OutText => {
                    result = Some(("string".into(), format!("Native.Text({word})")));
                    (None, format!("out IntPtr {word}"))
                }
                Parameter::OutList(kind) => {
                    result =
                        Some((format!("{kind}[]"), format!("Native.Copy<{kind}>({word}, count)")));
                    (None, format!("out IntPtr {word}, out UIntPtr count"))
                }
            };
            declared.extend(declaration);
            arguments.push(argument);
        }
        let call = format!("Native.{}({})", self.name, arguments.join(", "));
        let (returns, body) = match (self.returns.as_str(), result) {
            // The message goes into an exception.
            ("IntPtr", _) => return None,
            ("Status", None) => ("void".into(), format!("Native.Check({call});")),
            ("Status", Some((kind, value))) => {
                (kind, format!("Native.Check({call});\nreturn {value};"))
            }
            (kind, _) => (kind.into(), format!("return {call};")),
        };
        let owner = match self.parameters.first() {
            Some((_, Parameter::Value(kind))) if !is_static => kind.clone(),
            _ => returns.clone(),
        };
        let name = match self.name.split_once('_') {
            Some((_, name)) => name.into(),
            None => self.name["gf".len()..].replace(&owner, "").replace("Make", ""),
        };
        let modifier = if is_static { "static " } else { "" };
        let head =
            format!("{}public {modifier}{returns} {name}({})", self.summary, declared.join(", "));
        Some((owner, block(&head, &body)))
    }
}

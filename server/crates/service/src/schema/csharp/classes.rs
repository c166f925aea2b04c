//! A class or an enum for each named type, with its `Read` and `Write`.

use super::File;
use super::text::{Names, block, indent, quote, summary};
use crate::schema::model::{Definition, Field, Type, pascal};

impl File<'_> {
    pub(super) fn define(&mut self, name: &str, definition: &Definition) {
        match definition {
            Definition::Struct(fields) => {
                let (new, keys) = self.class(name, None, fields, "value");
                self.convert(name, &new, &format!("value == null ? Pg::Json.Null : Pg::Json.Object(){keys}"));
            }
            Definition::Enum(variants) if self.is_plain_enum(name) => self.plain_enum(name, variants),
            Definition::Enum(variants) => self.enum_with_content(name, variants),
            Definition::Tagged(tag, variants) => self.tagged(name, tag, variants),
        }
    }

    fn convert(&mut self, name: &str, read: &str, write: &str) {
        self.codec.push(format!("public static {name} Read{name}(Pg::Json json) =>\n{};", indent(read)));
        self.codec.push(format!("public static Pg::Json Write({name} value) =>\n{};", indent(write)));
    }

    /// Declares it. Gives what makes one from `json`, and the calls that add the keys of `value` to an object.
    fn class(&mut self, name: &str, base: Option<&str>, fields: &[Field], value: &str) -> (String, String) {
        let (mut names, mut members, mut reads, mut keys) =
            (Names::beside([name]), Vec::new(), Vec::new(), String::new());
        for Field { name, of, optional } in fields {
            // Null leaves it out, which gives the server's default.
            let of = if *optional && self.is_value(of) { &Type::Nullable(of.clone().into()) } else { of };
            let initial = match of {
                Type::Text if !optional => " = \"\"",
                Type::List(_) | Type::Map(_) if !optional => " = new()",
                _ => "",
            };
            let (member, key) = (names.take(name), quote(name));
            members.push(format!("public {} {member}{initial};", self.name(of)));
            reads.push(format!("{member} = {},", self.read(of, &format!("json[{key}]"))));
            let with = if *optional { "WithOptional" } else { "With" };
            keys += &format!("\n    .{with}({key}, {})", self.write(of, &format!("{value}.{member}")));
        }
        let base = base.map(|base| format!(" : {base}")).unwrap_or_default();
        self.types.push(block(&format!("public sealed class {name}{base}"), members));
        (block(&format!("new {name}"), reads), keys)
    }

    fn plain_enum(&mut self, name: &str, variants: &[(&str, Option<Type>)]) {
        let mut names = Names::default();
        let members: Vec<_> = variants.iter().map(|(variant, _)| (names.take(variant), quote(variant))).collect();
        let other = names.take("unrecognized");
        let listed = members.iter().map(|(member, _)| format!("{member},"));
        let last = format!("/// <summary>A value of a newer server.</summary>\n{other},");
        self.types.push(block(&format!("public enum {name}"), listed.chain([last])));
        let reads = members.iter().map(|(member, text)| format!("{text} => {name}.{member},"));
        let writes = members.iter().map(|(member, text)| format!("{name}.{member} => (Pg::Json){text},"));
        self.switches(
            name,
            "json.AsString",
            reads.chain([format!("_ => {name}.{other},")]).collect(),
            writes.collect(),
        );
    }

    fn enum_with_content(&mut self, name: &str, variants: &[(&str, Option<Type>)]) {
        let (mut reads, mut writes) = (Vec::new(), Vec::new());
        self.base_class(name);
        for (variant, content) in variants {
            let (class, key) = (self.variant_class(name, variant), quote(variant));
            let member = content.iter().map(|of| format!("public {} Value;", self.name(of)));
            self.types.push(block(&format!("public sealed class {class} : {name}"), member));
            if let Some(of) = content {
                reads.push(format!("{key} => new {class} {{ Value = {} }},", self.read(of, &format!("json[{key}]"))));
                writes.push(format!("{class} one => Pg::Json.Object().With({key}, {}),", self.write(of, "one.Value")));
            } else {
                reads.push(format!("{key} => new {class}(),"));
                writes.push(format!("{class} _ => (Pg::Json){key},"));
            }
        }
        reads.push(format!("_ => new {name}(),"));
        self.switches(name, "json.Variant", reads, writes);
    }

    fn tagged(&mut self, name: &str, tag: &str, variants: &[(&str, Vec<Field>)]) {
        let (mut reads, mut writes, tag) = (Vec::new(), Vec::new(), quote(tag));
        self.base_class(name);
        for (variant, fields) in variants {
            let (class, key) = (self.variant_class(name, variant), quote(variant));
            let (new, keys) = self.class(&class, Some(name), fields, "one");
            reads.push(format!("{key} => {new},"));
            writes.push(format!("{class} one => Pg::Json.Object().With({tag}, {key}){keys},"));
        }
        reads.push(format!("_ => new {name}(),"));
        self.switches(name, &format!("json[{tag}].AsString"), reads, writes);
    }

    /// The struct of a variant's fields may have the plain name already.
    fn variant_class(&mut self, name: &str, variant: &str) -> String {
        let plain = format!("{name}{}", pascal(variant));
        self.names.take(&if self.names.has(&plain) { plain + "Variant" } else { plain })
    }

    fn base_class(&mut self, name: &str) {
        let about = "One of the classes that derive from it, or itself for a variant of a newer server.";
        self.types.push(format!("{}public class {name} {{ }}", summary(about)));
    }

    fn switches(&mut self, name: &str, variant: &str, reads: Vec<String>, mut writes: Vec<String>) {
        writes.push("_ => Pg::Json.Null,".into());
        self.convert(name, &block(&format!("{variant} switch"), reads), &block("value switch", writes));
    }
}

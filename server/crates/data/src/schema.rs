//! Reads the JSON Schemas that `schemars` derives, and says in words what they allow.

use serde_json::Value;

/// Every schema that applies to one value: its own, and those that it refers to or flattens in.
#[derive(Clone)]
pub struct Shape<'s> {
    root: &'s Value,
    parts: Vec<&'s Value>,
    /// The enums among the parts whose variant is still to be chosen.
    choices: Vec<&'s [Value]>,
}

impl<'s> Shape<'s> {
    /// Starts at the top of a whole schema, against which its references are resolved.
    pub fn root(root: &'s Value) -> Self {
        Self { root, parts: Vec::new(), choices: Vec::new() }.inner(root)
    }

    /// The shape of a field, item or variant.
    pub fn inner(&self, schema: &'s Value) -> Self {
        let mut shape = Self { root: self.root, parts: Vec::new(), choices: Vec::new() };
        shape.add(schema);
        shape
    }

    fn add(&mut self, schema: &'s Value) {
        self.parts.push(schema);
        let target = schema["$ref"].as_str().and_then(|target| self.root.pointer(target.strip_prefix('#')?));
        target.into_iter().chain(list(&schema["allOf"])).for_each(|part| self.add(part));
        for variants in [list(&schema["oneOf"]), list(&schema["anyOf"])] {
            match variants {
                [] => {}
                [only] => self.add(only),
                // An `Option`. TOML has no null, so a value that is there is the other variant.
                [some, none] if none["type"] == "null" => self.add(some),
                _ => self.choices.push(variants),
            }
        }
    }

    /// The variants of the next enum, one of which is to be [`merge`](Self::merge)d.
    pub fn take_choice(&mut self) -> Option<Vec<Self>> {
        let variants = self.choices.pop()?.iter().filter(|variant| variant["type"] != "null");
        let unfolded = variants.flat_map(|variant| {
            let mut shape = self.inner(variant);
            if shape.kind().is_none() { shape.take_choice() } else { None }.unwrap_or_else(|| vec![shape])
        });
        Some(unfolded.collect())
    }

    /// Adds what a chosen variant demands to what this schema already does.
    pub fn merge(&mut self, variant: Self) {
        self.parts.extend(variant.parts);
        self.choices.extend(variant.choices);
    }

    /// A schema for this value that stands without the file's.
    pub fn standalone(&self) -> Value {
        let mut schema = self.parts[0].clone();
        if let Some((schema, definitions)) = schema.as_object_mut().zip(self.root.get("$defs")) {
            schema.insert("$defs".to_owned(), definitions.clone());
        }
        schema
    }

    /// Whether this is a table that always has the same fields.
    pub fn is_struct(&self) -> bool {
        self.choices.is_empty() && self.fields().next().is_some() && self.entry().is_none()
    }

    /// The value of a JSON Schema keyword, such as `description`, from the first part that has it.
    pub fn get(&self, keyword: &str) -> Option<&'s Value> {
        self.parts.iter().find_map(|part| part.get(keyword))
    }

    /// The value of a numeric keyword, such as `minimum`. `None` if it is absent or no number.
    pub fn number(&self, keyword: &str) -> Option<f64> {
        self.get(keyword)?.as_f64()
    }

    /// The JSON type, unless any will do.
    pub fn kind(&self) -> Option<&'s str> {
        let kind = self.get("type")?;
        kind.as_str().or_else(|| list(kind).first()?.as_str())
    }

    /// The only texts that are allowed, if they are listed.
    pub fn names(&self) -> Vec<&'s str> {
        self.get("const")
            .into_iter()
            .chain(self.get("enum").into_iter().flat_map(list))
            .flat_map(Value::as_str)
            .collect()
    }

    /// The name and raw schema of each field that an object may have.
    pub fn fields(&self) -> impl Iterator<Item = (&'s str, &'s Value)> {
        let fields = self.parts.iter().flat_map(|part| part["properties"].as_object()).flatten();
        fields.map(|(name, schema)| (name.as_str(), schema))
    }

    /// The schema of an object's field. `None` if it declares no such field.
    pub fn field(&self, name: &str) -> Option<Self> {
        self.parts.iter().find_map(|part| part["properties"].get(name)).map(|schema| self.inner(schema))
    }

    /// The shape of a map's values. A struct has none, so its unknown fields are faults whatever serde would do.
    pub fn entry(&self) -> Option<Self> {
        let by_pattern = self.get("patternProperties").and_then(|patterns| patterns.as_object()?.values().next());
        let schema = by_pattern.or(self.get("additionalProperties")).filter(|schema| **schema != false);
        schema.or(self.kind().is_none().then_some(&Value::Bool(true))).map(|schema| self.inner(schema))
    }

    /// The schema of an array's or a tuple's element. Where none is declared, it allows anything.
    pub fn item(&self, index: usize) -> Self {
        let in_tuple = self.get("prefixItems").and_then(|items| items.get(index));
        self.inner(in_tuple.or(self.get("items")).unwrap_or(&Value::Bool(true)))
    }

    /// The names of the fields that must be given.
    pub fn required(&self) -> impl Iterator<Item = &'s str> {
        self.parts.iter().flat_map(|part| list(&part["required"])).flat_map(Value::as_str)
    }

    /// The first paragraph of the doc comment.
    pub fn description(&self) -> Option<String> {
        Some(self.get("description")?.as_str()?.split("\n\n").next()?.replace('\n', " "))
    }

    /// The stated range, or that of the Rust type where the schema leaves it out.
    pub fn range(&self) -> (Option<f64>, Option<f64>) {
        let (least, most) = match self.get("format").and_then(Value::as_str) {
            Some("int32") => (Some(i32::MIN.into()), Some(i32::MAX.into())),
            Some("uint32") => (None, Some(u32::MAX.into())),
            _ => (None, None),
        };
        (self.number("minimum").or(least), self.number("maximum").or(most))
    }

    /// The range of a text's characters or a list's items.
    pub fn length(&self) -> (Option<f64>, Option<f64>) {
        let either = |text, list| self.number(text).or(self.number(list));
        (either("minLength", "minItems"), either("maxLength", "maxItems"))
    }

    /// What it allows, in a designer's words, such as "a whole number from 1 to 5".
    pub fn describe(&self) -> String {
        if let Some(variants) = self.clone().take_choice().filter(|_| self.kind().is_none()) {
            return describe_variants(&variants);
        }
        let counted = |what: &str, unit: &str| match self.length() {
            (Some(least), Some(most)) if least == most => format!("{what} of {least} {unit}"),
            (Some(least), Some(most)) => format!("{what} of {least} to {most} {unit}"),
            (Some(least), None) => format!("{what} of {least} or more {unit}"),
            (None, Some(most)) => format!("{what} of at most {most} {unit}"),
            (None, None) => what.to_owned(),
        };
        let ranged = |what: &str| match self.range() {
            (Some(least), Some(most)) => format!("{what} from {least} to {most}"),
            (Some(least), None) => format!("{what} from {least} up"),
            (None, Some(most)) => format!("{what} up to {most}"),
            (None, None) => what.to_owned(),
        };
        match self.kind() {
            _ if !self.names().is_empty() => listed(self.names().iter().map(|name| format!("\"{name}\""))),
            Some("integer") => ranged("a whole number"),
            Some("number") => ranged("a number"),
            Some("boolean") => "true or false".to_owned(),
            Some("string") => counted("quoted text", "characters"),
            Some("array") => counted("a [list]", "items"),
            Some("object") if self.required().next().is_some() => format!("a table with {}", listed(self.required())),
            Some("object") => "a table".to_owned(),
            _ => "text, a number, true, false, a list or a table".to_owned(),
        }
    }
}

/// The field whose text says which variant a table is, as with `#[serde(tag = "kind")]`.
pub fn tag_of<'s>(variants: &[Shape<'s>]) -> Option<&'s str> {
    let is_tag = |name: &&str| variants.iter().all(|v| v.field(name).is_some_and(|tag| tag.get("const").is_some()));
    variants.first()?.required().find(is_tag)
}

pub fn describe_variants(variants: &[Shape]) -> String {
    match tag_of(variants) {
        Some(tag) => {
            let names = variants.iter().flat_map(|variant| variant.field(tag)).map(|tag| tag.describe());
            format!("a table with {tag} = {}", listed(names))
        }
        None => variants.iter().map(Shape::describe).collect::<Vec<_>>().join(", or "),
    }
}

pub fn listed(items: impl Iterator<Item = impl Into<String>>) -> String {
    items.map(Into::into).collect::<Vec<String>>().join(", ")
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

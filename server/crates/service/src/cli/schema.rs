//! `pulsegate schema`.

use anyhow::ensure;
use pulsegate_world::world::Modes;

use super::say;
use crate::schema;

#[derive(Debug, clap::Args)]
pub struct SchemaCommand {
    #[command(flatten)]
    language: Language,
    /// Only this mode; may be repeated. `lobby` has all that belongs to no game. A lone mode's types have no prefix
    #[arg(long = "mode", value_name = "NAME")]
    modes: Vec<String>,
}

#[derive(Debug, clap::Args)]
#[group(multiple = false)]
struct Language {
    /// JSON Schema, which is the default
    #[arg(long)]
    json: bool,
    /// TypeScript
    #[arg(long)]
    ts: bool,
    /// The named numbers of `--ts` as JavaScript, for a page without a build step
    #[arg(long)]
    js: bool,
    /// C#, for Unity and Godot
    #[arg(long)]
    csharp: bool,
}

impl SchemaCommand {
    pub fn run(self, modes: &Modes) -> anyhow::Result<()> {
        let names: Vec<_> = modes.iter().map(|mode| mode.name).collect();
        for name in &self.modes {
            ensure!(modes.get(name).is_some(), "there is no mode `{name}`, only {}", names.join(", "));
        }
        let described = schema::describe(modes, &self.modes.iter().map(String::as_str).collect::<Vec<_>>());
        let write = match self.language {
            Language { ts: true, .. } => schema::typescript,
            Language { js: true, .. } => schema::javascript,
            Language { csharp: true, .. } => schema::csharp,
            _ => schema::json_schema,
        };
        say(write(&described).trim_end())
    }
}

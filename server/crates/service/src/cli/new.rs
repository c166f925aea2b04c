//! `pulsegate new`: a game's crate, from one of the examples.
//!
//! The crate depends on a checkout, so its sources, its data and its lock file are read from that one and fit its engine.

mod name;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

use anyhow::{Context, bail, ensure};

use self::name::Name;
use super::say;

const TEMPLATES: &str = "server/examples";
/// Beside the game itself, the crates that a release build optimises fully.
const HOT_CRATES: &str = "argon2 bevy_ecs bevy_platform blake2 laminar libm libmimalloc-sys pulsegate-gateway \
                          pulsegate-wire pulsegate-world ring rmp xxhash-rust";

#[derive(Debug, clap::Args)]
pub struct NewCommand {
    /// The folder to make, or an empty one. The crate, its binary and its mode are named after it
    dir: PathBuf,
    /// The game to start from
    #[arg(long, value_enum, default_value_t = Template::Hill)]
    template: Template,
    /// The checkout of Pulsegate to depend on; without it, the one that this program was built from
    #[arg(long, value_name = "CHECKOUT")]
    path: Option<PathBuf>,
    /// The game's name, if it is not to be the folder's
    #[arg(long)]
    name: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, clap::ValueEnum)]
enum Template {
    /// King of the hill: two teams, in one short file
    Hill,
    /// A free-for-all shooter with physics, lag compensation and interest management
    Arena,
}

impl Template {
    /// Its folder and mode, and the title on its page.
    fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::Hill => ("hill", "King of the hill"),
            Self::Arena => ("arena", "Arena"),
        }
    }
}

/// Contents by `/`-separated path.
type Tree = BTreeMap<String, Vec<u8>>;

impl NewCommand {
    pub fn run(self) -> anyhow::Result<()> {
        let checkout = find_checkout(self.path.as_deref())?;
        let dir = resolve(&self.dir).with_context(|| format!("cannot use {}", self.dir.display()))?;
        ensure_usable(&dir, &checkout)?;
        let lock = fs::read_to_string(checkout.join("Cargo.lock")).context("cannot read the checkout's Cargo.lock")?;
        let wanted = self.name.unwrap_or_else(|| dir.file_name().unwrap_or_default().to_string_lossy().into());
        let is_taken = |name: &str| {
            let is_page = checkout.join("assets/web/games").join(name).is_dir();
            name == "lobby" || is_page || own_packages(&lock).any(|package| package == name)
        };
        let name = Name::new(&wanted, is_taken)?;

        let mut tree = sources(self.template, &name, &checkout)?;
        tree.append(&mut lobby_data(&checkout).context("cannot read the checkout's assets/data")?);
        let readme = include_str!("new/readme.md").replace("{name}", name.as_str()).replace("{title}", &name.title());
        tree.insert("README.md".into(), readme.into());
        tree.insert("Cargo.toml".into(), manifest(self.template, &name, &dir, &checkout)?.into());
        tree.insert("Cargo.lock".into(), lock.into());
        tree.insert(".gitignore".into(), "/target/\n/state/\n/relay.key\n/self-signed.pem\n".into());

        let existed = dir.exists();
        let written = write(&tree, &dir).inspect_err(|_| undo(&tree, &dir, existed));
        written.with_context(|| format!("cannot write {}", dir.display()))?;
        say(format_args!("wrote the game `{}` to {}", name.as_str(), dir.display()))?;
        say("`cargo run` in that folder serves it, and `cargo test` checks it")
    }
}

fn find_checkout(named: Option<&Path>) -> anyhow::Result<PathBuf> {
    let around = |place: &Path| {
        let is_checkout =
            |folder: &&Path| folder.join("server/crates/world").is_dir() && folder.join(TEMPLATES).is_dir();
        place.canonicalize().ok()?.ancestors().find(is_checkout).map(Path::to_owned)
    };
    if let Some(named) = named {
        return around(named).with_context(|| format!("{} is not a checkout of Pulsegate", named.display()));
    }
    let places = [Ok(env!("CARGO_MANIFEST_DIR").into()), env::current_exe(), env::current_dir()];
    let found = places.iter().flatten().find_map(|place| around(place));
    found.context("a game is built on Pulsegate's source: clone it, and name the clone with `--path`")
}

/// Like `canonicalize`, for a path whose last parts may not exist yet.
fn resolve(path: &Path) -> io::Result<PathBuf> {
    let path = std::path::absolute(path)?;
    match (path.canonicalize(), path.parent().zip(path.file_name())) {
        (Err(error), Some((parent, name))) if error.kind() == io::ErrorKind::NotFound => {
            Ok(resolve(parent)?.join(name))
        }
        (resolved, _) => resolved,
    }
}

fn ensure_usable(dir: &Path, checkout: &Path) -> anyhow::Result<()> {
    // The workspace would take it for a member, an example or game data, and then fail to build or to start.
    if let Some(part) = ["games", "server", "assets"].iter().find(|part| dir.starts_with(checkout.join(part))) {
        bail!("the checkout's `{part}` is for Pulsegate itself: put the game elsewhere, such as beside the checkout");
    }
    if dir.exists() {
        let entries = fs::read_dir(dir).with_context(|| format!("cannot use {}", dir.display()))?;
        let is_empty = entries.into_iter().all(|entry| entry.is_ok_and(|entry| entry.file_name() == ".git"));
        ensure!(is_empty, "{} is not empty, so nothing was written", dir.display());
    }
    Ok(())
}

/// A lock file cannot hold two packages of one name that both come from a path.
fn own_packages(lock: &str) -> impl Iterator<Item = &str> {
    let own = lock.split("[[package]]").filter(|package| !package.contains("\nsource = "));
    own.filter_map(|package| package.split_once("name = \"")?.1.split('"').next())
}

/// The template's files, renamed. Its data goes where the server watches it, and is built in from there.
fn sources(template: Template, name: &Name, checkout: &Path) -> anyhow::Result<Tree> {
    let (old, old_title) = template.names();
    let (folder, mut originals) = (checkout.join(TEMPLATES).join(old), Tree::new());
    read(&folder, "", &mut originals).with_context(|| format!("cannot read the template {}", folder.display()))?;
    let data_folder = format!("assets/data/{}", name.as_str());
    let adapt = |(path, bytes): (String, Vec<u8>)| {
        let path = path.strip_prefix("data/").map_or(format!("src/{path}"), |rest| format!("{data_folder}/{rest}"));
        let Ok(text) = str::from_utf8(&bytes) else { return (path, bytes) };
        let text = name.replace(old, text).replace("files!(\"data\"", &format!("files!(\"../{data_folder}\""));
        (path, text.replace(&format!("title: {old_title:?}"), &format!("title: {:?}", name.title())).into())
    };
    Ok(originals.into_iter().map(adapt).collect())
}

/// The lobby's files and their schemas. A data folder must have them.
fn lobby_data(checkout: &Path) -> io::Result<Tree> {
    let mut tree = Tree::new();
    for folder in ["assets/data/lobby/", "assets/data/.schemas/"] {
        read(&checkout.join(folder), folder, &mut tree)?;
    }
    tree.retain(|path, _| path.contains("/lobby"));
    Ok(tree)
}

fn manifest(template: Template, name: &Name, dir: &Path, checkout: &Path) -> anyhow::Result<String> {
    // A relative path holds on a colleague's machine too, but is worth having only between close neighbours.
    let path = match dir.parent().and_then(|parent| checkout.strip_prefix(parent).ok()) {
        Some(rest) if rest.iter().count() <= 1 => Path::new("..").join(rest).join("server"),
        _ => checkout.join("server"),
    };
    let path = toml::Value::from(path.to_str().context("Cargo needs the checkout's path to be UTF-8")?);
    let (features, physics) = match template {
        Template::Hill => ("", ""),
        Template::Arena => (", features = [\"physics\"]", "parry2d rapier2d"),
    };
    let others = HOT_CRATES.split(' ').chain(physics.split_terminator(' ')).filter(|other| *other != name.as_str());
    let hot: Vec<_> = [name.as_str()].into_iter().chain(others).map(|hot| format!("{hot}.opt-level = 3")).collect();
    let text = include_str!("new/manifest.toml").replace("{name}", name.as_str()).replace("{features}", features);
    Ok(text.replace("{hot}", &hot.join("\n")).replace("{path}", &path.to_string()))
}

fn read(folder: &Path, prefix: &str, tree: &mut Tree) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        match entry.file_name().to_string_lossy() {
            name if name.starts_with('.') => {}
            name if entry.path().is_dir() => read(&entry.path(), &format!("{prefix}{name}/"), tree)?,
            name => _ = tree.insert(format!("{prefix}{name}"), fs::read(entry.path())?),
        }
    }
    Ok(())
}

fn write(tree: &Tree, dir: &Path) -> io::Result<()> {
    tree.iter().try_for_each(|(path, bytes)| {
        let path = dir.join(path);
        fs::create_dir_all(path.parent().expect("inside the folder"))?;
        fs::write(path, bytes)
    })
}

/// Half a crate would make the next try fail, as a folder that is not empty.
fn undo(tree: &Tree, dir: &Path, existed: bool) {
    for path in tree.keys().filter_map(|path| path.split('/').next()).map(|top| dir.join(top)) {
        _ = fs::remove_dir_all(&path).or_else(|_| fs::remove_file(&path));
    }
    if !existed {
        _ = fs::remove_dir(dir);
    }
}

//! The server's settings. A flag wins over the environment, that over the file, and that over the default.

mod cluster;
mod network;
mod sources;
#[cfg(test)]
mod tests;

use std::net::SocketAddr;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use ipnet::IpNet;
use pulsegate_wire::link::LaneKind;
use tracing_subscriber::EnvFilter;
use tracing_subscriber::filter::LevelFilter;

pub use self::cluster::ClusterRole;
pub use self::network::is_loopback;
use self::sources::{Environment, File, Sources};

/// The name of the self-signed certificate's file, unless a setting gives another.
pub const SELF_SIGNED: &str = "self-signed.pem";
const DEFAULT_FILE: &str = "pulsegate.toml";
const SIZE_MB: RangeInclusive<u64> = 1..=1 << 30;

/// Declares each setting once, as `"help" name: Type = "default", parser;`.
macro_rules! settings {
    ($($(#[$flag:meta])* $help:literal $name:ident: $type:ty = $default:literal, $parse:expr;)*) => {
        /// Every setting, parsed, from whichever source won. Each field's text is its flag's help.
        #[derive(Debug, Clone, PartialEq, Eq)]
        pub struct Settings {
            $(#[doc = $help] pub $name: $type,)*
        }

        // The flags, to be flattened into a command. A doc comment here would become that command's description.
        #[allow(missing_docs)]
        #[derive(Debug, Clone, Default, clap::Args)]
        pub struct SettingsArgs {
            #[arg(long, value_name = "FILE", help = flag_help("A TOML file of settings", "config", DEFAULT_FILE))]
            config: Option<String>,
            $(
                #[arg(long, action = clap::ArgAction::Set, num_args = 1)]
                #[arg(help = flag_help($help, stringify!($name), $default))]
                $(#[$flag])*
                $name: Option<Vec<String>>,
            )*
        }

        const KEYS: &[&str] = &[$(stringify!($name)),*];

        impl Settings {
            /// Every setting is tried before any is missed, so that all faults are found in one run.
            fn read(flags: &SettingsArgs, sources: &mut Sources) -> Option<Self> {
                $(
                    let flag = flags.$name.as_ref().map(|values| values.join(","));
                    let $name = sources.value(stringify!($name), flag.as_deref(), $default, $parse);
                )*
                Some(Self { $($name: $name?),* })
            }
        }
    };
}

settings! {
    #[arg(value_name = "DIR")]
    "The folder for the database, journals and replays"
    state: PathBuf = "./state", |given| given.path().ok_or("expected a folder".into());

    #[arg(value_name = "DIR")]
    "The folder of game data; without it, assets/data if that is there, else the built-in copy"
    data: Option<PathBuf> = "", |given| Ok(given.path());

    #[arg(value_name = "ADDR")]
    "Where to listen for HTTP and WebSockets; port 0 picks a free one"
    http: SocketAddr = "127.0.0.1:8080", Given::address;

    #[arg(value_name = "ADDR")]
    "Where to listen for UDP; port 0 picks a free one"
    udp: SocketAddr = "127.0.0.1:8081", Given::address;

    #[arg(value_name = "URL")]
    "The address that players open, where it is not the bound one, such as `https://play.example.org`"
    public_url: Option<String> = "", |given| given.optional(Given::origin);

    #[arg(value_name = "ORIGIN", action = clap::ArgAction::Append, num_args = 1..)]
    "Other origins whose pages may sign in and play, such as `https://game.example.org` or `https://*.itch.zone`"
    allow_origin: Vec<String> = "", Given::origin_patterns;

    #[arg(value_name = "HOST:PORT")]
    "The UDP address that clients are told, where it is not the bound one"
    public_udp: Option<String> = "", |given| given.optional(Given::host_and_port);

    #[arg(value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    "Listens on every network instead of loopback, and prints the address to share"
    lan: bool = "false", Given::switch;

    #[arg(value_name = "FILE")]
    "The certificate chain, in PEM; without it, listening beyond loopback takes a self-signed one"
    tls_cert: Option<PathBuf> = "", |given| Ok(given.path());

    #[arg(value_name = "FILE")]
    "The certificate's private key, in PEM"
    tls_key: Option<PathBuf> = "", |given| Ok(given.path());

    #[arg(value_name = "FILE")]
    "Where the self-signed certificate is kept; without it, in the state folder, or for a gateway beside the relay key"
    self_signed: Option<PathBuf> = "", |given| Ok(given.path());

    #[arg(value_name = "RANGES")]
    "Speaks plain HTTP to these addresses alone, and believes their X-Forwarded-For, such as 127.0.0.1,10.0.0.0/24"
    behind_proxy: Vec<IpNet> = "", Given::address_ranges;

    #[arg(value_name = "N")]
    "How many threads run rooms, from 1 to 64"
    shards: usize = "1", |given| given.number(1..=64);

    #[arg(value_name = "NAME")]
    "The reliable lane over UDP: laminar or renet"
    lane: LaneKind = "laminar", Given::lane;

    #[arg(value_name = "HZ")]
    "Ticks a second, from 10 to 60"
    tick_rate: u32 = "30", |given| given.number(10..=60);

    #[arg(value_name = "N")]
    "How many players may share an address, from 10 to 10000; every per-address limit follows it"
    players_per_address: u32 = "300", |given| given.number(10..=10_000);

    #[arg(value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    "Lifts the per-address limits and the cap on links"
    load_test: bool = "false", Given::switch;

    #[arg(value_name = "MB")]
    "The size that old journals are pruned to"
    journal_mb: u64 = "512", |given| given.number(SIZE_MB);

    #[arg(value_name = "MB")]
    "The size that old replays are pruned to"
    replays_mb: u64 = "1024", |given| given.number(SIZE_MB);

    #[arg(value_name = "ADDR")]
    "Where `pulsegate logic` listens for `pulsegate gateway`; a loopback address"
    relay: SocketAddr = "127.0.0.1:8082", Given::loopback_address;

    #[arg(value_name = "FILE")]
    "The secret that gateway and logic share; the logic creates it"
    relay_key: PathBuf = "./relay.key", |given| given.path().ok_or("expected a file".into());

    #[arg(value_name = "URLS")]
    "Joins a cluster through NATS at nats://HOST:PORT or tls://HOST:PORT; commas part several servers"
    cluster: Option<String> = "", |given| given.optional(|given| Ok(given.text.trim().into()));

    #[arg(value_name = "ROLE")]
    "In a cluster: lobby, of which there is one, or rooms"
    role: Option<ClusterRole> = "", |given| given.optional(Given::cluster_role);

    #[arg(value_name = "FILE")]
    "A file for its owner alone with NATS credentials: a .creds file, an nkey seed, user:password or a token"
    cluster_credentials: Option<PathBuf> = "", |given| Ok(given.path());

    #[arg(value_name = "FILE")]
    "The authority that signed NATS's certificate, in PEM; without it, the system's"
    cluster_ca: Option<PathBuf> = "", |given| Ok(given.path());

    #[arg(value_name = "FILE")]
    "The certificate to show NATS, in PEM"
    cluster_cert: Option<PathBuf> = "", |given| Ok(given.path());

    #[arg(value_name = "FILE")]
    "That certificate's private key, in PEM"
    cluster_key: Option<PathBuf> = "", |given| Ok(given.path());

    #[arg(value_name = "N")]
    "On a cluster's lobby: how many NATS servers hold the logs; without it three, or one if NATS is a single server"
    cluster_replicas: Option<u8> = "", |given| given.optional(|given| given.number(1..=5));

    #[arg(value_name = "NAME")]
    "Takes the nodes of the cluster's former lobby, whose name /healthz gives"
    replace_lobby: Option<String> = "", |given| given.optional(|given| Ok(given.text.trim().into()));

    #[arg(value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    "Has a cluster's lobby give its persistent rooms to the nodes too"
    worlds_on_nodes: bool = "false", Given::switch;

    #[arg(value_name = "FILTER")]
    "What to log: a level, or a list such as warn,pulsegate::store=debug"
    log: String = "info", Given::log_filter;

    #[arg(value_name = "FORMAT")]
    "How to write the log: text, or json for an object a line"
    log_format: LogFormat = "text", |given| clap::ValueEnum::from_str(given.text.trim(), true).or(Err("expected text or json".into()));

    #[arg(value_name = "SECONDS")]
    "A tick that takes this long ends the process; 0 for never"
    hang_seconds: u32 = "30", |given| given.number(0..=3600);
}

/// How the log's lines are written.
#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum LogFormat {
    /// Lines for people to read.
    Text,
    /// One JSON object a line, for log collectors.
    Json,
}

/// Every fault that was found, a line each, with where it was written.
#[derive(Debug, thiserror::Error)]
#[error("{}", .0.join("\n"))]
pub struct SettingsError(Vec<String>);

impl Default for Settings {
    fn default() -> Self {
        let mut nothing = Sources { environment: &|_| None, file: File::default(), faults: Vec::new() };
        Self::read(&SettingsArgs::default(), &mut nothing).expect("the defaults are valid")
    }
}

impl SettingsArgs {
    /// Completes the flags from the process's environment, the file and the defaults.
    pub fn resolve(&self) -> Result<Settings, SettingsError> {
        let environment = |name: &str| std::env::var_os(name).map(|value| value.to_string_lossy().into_owned());
        self.resolve_from(&environment, Path::new(DEFAULT_FILE))
    }

    fn resolve_from(&self, environment: Environment, default_file: &Path) -> Result<Settings, SettingsError> {
        // Service managers and shells write an unset variable as an empty one.
        let environment = &|name: &str| environment(name).filter(|value| !value.is_empty());
        let named = self.config.clone().or_else(|| environment(&variable("config"))).map(PathBuf::from);
        let file = match named.or_else(|| default_file.exists().then(|| default_file.into())) {
            Some(path) => File::read(&path).map_err(|why| SettingsError(vec![format!("{}: {why}", path.display())]))?,
            None => File::default(),
        };
        let mut sources = Sources { environment, faults: file.unknown_keys(), file };
        let settings = Settings::read(self, &mut sources).map(Settings::widened_for_lan);
        sources.faults.extend(settings.iter().flat_map(Settings::network_conflicts));
        sources.faults.extend(settings.iter().flat_map(Settings::cluster_conflicts));
        settings.filter(|_| sources.faults.is_empty()).ok_or(SettingsError(sources.faults))
    }
}

fn variable(key: &str) -> String {
    format!("PULSEGATE_{}", key.to_uppercase())
}

fn flag_help(help: &str, key: &str, default: &str) -> String {
    let default = if default.is_empty() { String::new() } else { format!(" [default: {default}]") };
    format!("{help} [env: {}]{default}", variable(key))
}

/// A value as it was written. Every source goes through the same parsers.
struct Given {
    text: String,
    place: String,
    /// What a relative path starts from.
    folder: PathBuf,
}

impl Given {
    fn path(&self) -> Option<PathBuf> {
        (!self.text.is_empty()).then(|| self.folder.join(&self.text))
    }

    fn optional<T>(&self, parse: fn(&Self) -> Result<T, String>) -> Result<Option<T>, String> {
        (!self.text.trim().is_empty()).then(|| parse(self)).transpose()
    }

    fn number<T: std::str::FromStr + PartialOrd + std::fmt::Display>(
        &self,
        range: RangeInclusive<T>,
    ) -> Result<T, String> {
        let number = self.text.trim().parse().ok().filter(|number| range.contains(number));
        number.ok_or_else(|| format!("expected a whole number from {} to {}", range.start(), range.end()))
    }

    fn switch(&self) -> Result<bool, String> {
        match self.text.trim().to_lowercase().as_str() {
            "true" | "1" | "yes" | "on" => Ok(true),
            "false" | "0" | "no" | "off" => Ok(false),
            _ => Err("expected true or false".into()),
        }
    }

    fn lane(&self) -> Result<LaneKind, String> {
        let expected = |_| format!("expected {}", LaneKind::ALL.map(LaneKind::name).join(" or "));
        self.text.trim().to_lowercase().parse().map_err(expected)
    }

    fn log_filter(&self) -> Result<String, String> {
        let parts: Vec<_> = self.text.split(',').map(str::trim).collect();
        // A filter takes any bare word for a module's name, so a misspelt level would silence the log.
        let is_clear = |part: &&str| part.contains('=') || (!part.is_empty() && part.parse::<LevelFilter>().is_ok());
        let filter = parts.join(",");
        let is_valid = parts.iter().all(is_clear) && EnvFilter::builder().parse(&filter).is_ok();
        let expected = "expected off, error, warn, info, debug or trace, or a list such as warn,pulsegate=debug";
        is_valid.then(|| without_secrets(&parts)).ok_or(expected.into())
    }
}

/// Below `info`, these libraries log what they carry, with links' keys and NATS credentials.
fn without_secrets(filter: &[&str]) -> String {
    const TELLTALES: [&str; 2] = ["tungstenite", "async_nats"];
    if EnvFilter::new(filter.join(",")).max_level_hint().is_some_and(|level| level <= LevelFilter::INFO) {
        return filter.join(",");
    }
    let others = filter.iter().filter(|part| !TELLTALES.iter().any(|library| part.contains(library)));
    others
        .map(|part| part.to_string())
        .chain(TELLTALES.map(|library| format!("{library}=info")))
        .collect::<Vec<_>>()
        .join(",")
}

impl From<&Settings> for pulsegate_gateway::relay::Config {
    fn from(settings: &Settings) -> Self {
        Self { address: settings.relay, key_file: settings.relay_key.clone(), tick_rate: settings.tick_rate }
    }
}

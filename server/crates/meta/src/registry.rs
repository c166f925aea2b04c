//! What a build's modes and its program have registered.

use std::any::{Any, TypeId};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use pulsegate_base::result::MatchResult;
use pulsegate_data::{Files, Loader};
use pulsegate_wire::protocol::{AccountId, Event, Refusal};
use pulsegate_wire::schema::{Declared, Message};
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::admission::Admission;
use crate::calls::CallHandler;
use crate::limits::{LEDGER_ENTRIES_KEPT, NAME_BYTES_MAX};
use crate::record_kind::RecordKind;
use crate::requests::RequestHandler;
use crate::{Tx, admission, boards, calls, inbox, outside, records, wallets};

/// A loaded table of game data, of any type.
pub type Table = Arc<dyn Any + Send + Sync>;

pub(crate) type Chore = Arc<dyn Fn(&mut Tx) -> Result<(), Refusal> + Send + Sync>;
type ResultHook = Arc<dyn Fn(&mut Tx, &MatchResult) -> Result<(), Refusal> + Send + Sync>;
type ExportHook = Arc<dyn Fn(&mut Tx, AccountId) -> Result<Value, Refusal> + Send + Sync>;
type TableLoader = fn(&mut Loader, &str, &Files) -> Option<Table>;

/// Where a mode or a program registers its meta game: records, currencies, tables and handlers.
///
/// Names are shared by the whole build. Registering one twice panics, before the server starts.
#[derive(Clone)]
pub struct Meta {
    /// The mode that is registering, or `None` for the program.
    pub(crate) mode: Option<&'static str>,
    pub(crate) records: Vec<RecordKind>,
    pub(crate) record_of_type: BTreeMap<TypeId, usize>,
    pub(crate) currencies: BTreeSet<&'static str>,
    pub(crate) ledger_entries_kept: u64,
    /// By module and command.
    pub(crate) requests: BTreeMap<u8, BTreeMap<&'static str, RequestHandler>>,
    pub(crate) calls: BTreeMap<&'static str, CallHandler>,
    pub(crate) admissions: BTreeMap<&'static str, Admission>,
    /// Each with the mode whose results it takes, or `None` for all.
    pub(crate) result_hooks: Vec<(Option<&'static str>, ResultHook)>,
    /// Each with its period in seconds.
    pub(crate) chores: Vec<(u32, Chore)>,
    pub(crate) export_hooks: BTreeMap<&'static str, ExportHook>,
    pub(crate) boards: Vec<boards::Board>,
    pub(crate) gifts: BTreeMap<&'static str, inbox::OnGift>,
    pub(crate) outside: outside::Outside,
    pub(crate) level_of: fn(&Tx, u32) -> u32,
    tables: BTreeMap<&'static str, TableLoader>,
    /// By the mode that has registered it.
    declared: BTreeMap<Option<&'static str>, Declared>,
}

impl Default for Meta {
    fn default() -> Self {
        Self::new()
    }
}

impl Meta {
    /// With the handlers that every server has.
    pub fn new() -> Self {
        let mut meta = Self {
            mode: None,
            records: Vec::new(),
            record_of_type: BTreeMap::new(),
            currencies: BTreeSet::new(),
            ledger_entries_kept: LEDGER_ENTRIES_KEPT,
            requests: BTreeMap::new(),
            calls: BTreeMap::new(),
            admissions: BTreeMap::new(),
            result_hooks: Vec::new(),
            chores: Vec::new(),
            export_hooks: BTreeMap::new(),
            boards: Vec::new(),
            gifts: BTreeMap::new(),
            outside: outside::Outside::default(),
            level_of: |_, _| 1,
            tables: BTreeMap::new(),
            declared: BTreeMap::new(),
        };
        records::plugin(&mut meta);
        wallets::plugin(&mut meta);
        admission::plugin(&mut meta);
        calls::plugin(&mut meta);
        boards::plugin(&mut meta);
        inbox::plugin(&mut meta);
        meta
    }

    /// Runs a plugin on behalf of a mode, or of the program if `mode` is `None`. `Modes` calls this.
    pub fn add_plugin(&mut self, mode: Option<&'static str>, plugin: impl FnOnce(&mut Self)) {
        let outer = std::mem::replace(&mut self.mode, mode);
        plugin(self);
        self.mode = outer;
    }

    /// Loads a file of the game data as a live table, for [`Tx::data`]. A data folder that lacks the file gets the
    /// built-in one. Unlike a mode's own data, which is a live table too, it enters no room and no replay.
    pub fn table<T: DeserializeOwned + JsonSchema + Send + Sync + 'static>(&mut self, path: &'static str) -> &mut Self {
        let load: TableLoader =
            |loader, path, built_in| Some(Arc::new(loader.table_or::<T>(path, built_in.get(path))?));
        assert!(self.tables.insert(path, load).is_none(), "two tables are loaded from {path}");
        self
    }

    /// Reads the files that [`Meta::table`] has named. One with a fault is reported to `loader` and left out.
    pub fn load_tables(&self, loader: &mut Loader, built_in: impl FnOnce() -> Files) -> Vec<Table> {
        let built_in = if self.tables.is_empty() { Files::default() } else { built_in() };
        self.tables.iter().filter_map(|(path, load)| load(loader, path, &built_in)).collect()
    }

    /// Runs in the transaction that saves a match's result, so exactly once. A mode's hook gets that mode's results,
    /// and a program's gets all. Deleted accounts are left out of `players`.
    ///
    /// A refusal or a panic undoes this hook's changes and is logged. The result and the other hooks' changes stand.
    pub fn on_result(
        &mut self,
        hook: impl Fn(&mut Tx, &MatchResult) -> Result<(), Refusal> + Send + Sync + 'static,
    ) -> &mut Self {
        self.result_hooks.push((self.mode, Arc::new(hook)));
        self
    }

    /// Runs soon after each start, and then every `seconds` while the server is up. To act once a day whatever
    /// restarts, have it call [`Tx::once`] with a key made from [`Tx::day`]. Panics if `seconds` is 0.
    pub fn every(
        &mut self,
        seconds: u32,
        chore: impl Fn(&mut Tx) -> Result<(), Refusal> + Send + Sync + 'static,
    ) -> &mut Self {
        assert!(seconds > 0, "a periodic hook runs once a second at most");
        self.chores.push((seconds, Arc::new(chore)));
        self
    }

    /// Lists an event that [`Tx::tell`] sends, so that `pulsegate schema` gives clients its type.
    pub fn sends<E: Event>(&mut self) -> &mut Self {
        self.declaring().events.push(Message::event::<E>());
        self
    }

    /// What a mode has registered here for clients, or with `None` the program and the server itself.
    pub fn declared(&self, mode: Option<&'static str>) -> Declared {
        let mut declared = self.declared.get(&mode).cloned().unwrap_or_default();
        let is_visible = |name| self.records.iter().any(|kind| kind.name == name && !kind.is_hidden);
        declared.records.retain(|(name, _)| is_visible(*name));
        declared
    }

    pub(crate) fn declaring(&mut self) -> &mut Declared {
        self.declared.entry(self.mode).or_default()
    }

    /// Adds a part to [`Tx::export`], for what the game keeps of a player outside their own records.
    pub fn on_export(
        &mut self,
        name: &'static str,
        hook: impl Fn(&mut Tx, AccountId) -> Result<Value, Refusal> + Send + Sync + 'static,
    ) -> &mut Self {
        assert!(self.export_hooks.insert(name, Arc::new(hook)).is_none(), "two parts of an export are named {name}");
        self
    }
}

pub(crate) fn assert_plain_name(name: &str) {
    let is_plain = name.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-' | b'_' | b'.'));
    assert!(
        is_plain && (1..=NAME_BYTES_MAX).contains(&name.len()),
        "`{name}` cannot be a name: use 1 to {NAME_BYTES_MAX} lower-case letters, digits, dots, - and _"
    );
}

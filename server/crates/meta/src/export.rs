//! All that the server keeps of one player, for them to take away.

use pulsegate_base::clock::Now;
use pulsegate_store::accounts;
use pulsegate_store::store::calls::{Read, ReadHistory, ReadPlayers, Wanted};
use pulsegate_store::store::{Sql, Store};
use pulsegate_wire::protocol::player_data::{Export, ExportFrom};
use pulsegate_wire::protocol::{AccountId, Refusal};
use serde_json::{Map, Value, json};

use crate::limits::EXPORT_ENTRIES_MAX;
use crate::{MetaGame, Tx};

impl MetaGame {
    /// Answers `POST /api/export`, with JSON.
    pub fn export(&self, store: &mut Store, now: Now, export: &Export) -> Result<String, Refusal> {
        let account = accounts::owner_of(store, &export.token, now)?;
        let page = self.read(store, now, |tx| match export.from {
            Some(from) => tx.export_lists(account, from),
            None => tx.export(account),
        });
        Ok(page??.to_string())
    }
}

impl Tx<'_> {
    /// A player's account, profile, contacts, guild, wallet, records and choices, each part of
    /// [`Meta::on_export`](crate::Meta::on_export), and the first page of [`Tx::export_lists`].
    pub fn export(&mut self, account: AccountId) -> Result<Value, Refusal> {
        let records = self.records_json(account)?;
        let mut players = self.refusable(|db| ReadPlayers(vec![(account, Wanted::ALL)]).run(db))?;
        let (_, player) = players.players.pop().expect("the account exists");
        let profile = player.profile.expect("it was wanted");
        let sql = "SELECT name_key IS NULL, created_at, signed_in_at FROM accounts WHERE id = ?";
        let (guest, created, signed_in): (bool, i64, i64) =
            self.sql(|db| db.row(sql, [account], |row| row.try_into()))?.expect("the account exists");
        let sql = "SELECT mode, choice FROM choices WHERE account = ?";
        let choices: Vec<(String, String)> = self.sql(|db| db.rows(sql, [account], |row| row.try_into()))?;
        let parsed = choices.into_iter().map(|(mode, text)| (mode, serde_json::from_str(&text).unwrap_or_default()));
        let mut export = self.export_lists(account, ExportFrom::default())?;
        export["account"] = json!({
            "id": account, "name": profile.name, "guest": guest, "created_unix_s": created, "signed_in_unix_s": signed_in,
        });
        export["profile"] = json!({
            "level": self.level(account)?, "experience": profile.experience, "wins": profile.wins,
            "losses": profile.losses, "escapes": profile.escapes, "ratings": profile.ratings, "guild": profile.guild,
            "unlocked_heroes": profile.heroes,
        });
        export["contacts"] = json!(player.contacts);
        export["guild"] = json!(player.guild);
        export["wallet"] = json!(self.wallet(account).balances()?);
        export["records"] = json!(records);
        export["choices"] = Map::from_iter(parsed).into();
        for (name, hook) in &self.meta().export_hooks {
            export[name] = hook(self, account)?;
        }
        Ok(export)
    }

    /// A page of a player's `ledger` and `matches`, the newest first. Its `next` is null, or where the next begins.
    pub fn export_lists(&mut self, account: AccountId, from: ExportFrom) -> Result<Value, Refusal> {
        let ledger = self.wallet(account).ledger(from.ledger, EXPORT_ENTRIES_MAX)?;
        let (mut matches, mut before, mut more) = (Vec::new(), from.matches, true);
        while more && matches.len() < EXPORT_ENTRIES_MAX {
            let page = self.refusable(|db| ReadHistory { account, asker: account, before }.run(db))?;
            (before, more) = (page.matches.last().map(|last| last.area).or(before), page.more);
            matches.extend(page.matches);
        }
        let next = ExportFrom { ledger: Some(ledger.last().map_or(0, |last| last.id)), matches: before.or(Some(0)) };
        let next = Some(next).filter(|_| more || ledger.len() == EXPORT_ENTRIES_MAX);
        Ok(json!({ "ledger": ledger, "matches": matches, "next": next }))
    }
}

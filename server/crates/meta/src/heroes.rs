//! Levels, and the heroes that a player has before their level.

use std::collections::BTreeMap;

use pulsegate_store::store::Sql;
use pulsegate_wire::protocol::{AccountId, Refusal};

use crate::tx::Consequence;
use crate::{Meta, Tx};

impl Meta {
    /// Says which level an amount of experience is. The lobby does, from its rules.
    pub fn levels(&mut self, level_of: fn(&Tx, u32) -> u32) -> &mut Self {
        self.level_of = level_of;
        self
    }
}

impl Tx<'_> {
    /// The level that an account's profile shows, from 1.
    pub fn level(&self, account: AccountId) -> Result<u32, Refusal> {
        self.require(account)?;
        let sql = "SELECT experience FROM profiles WHERE account = ?";
        let experience = self.sql(|db| db.row(sql, [account], |row| row.get(0)))?;
        Ok((self.meta().level_of)(self, experience.unwrap_or(0)))
    }

    /// The heroes that an account cannot pick yet, by code, each with the level that would bring it.
    pub fn locked_heroes(&self, account: AccountId) -> Result<BTreeMap<u32, u32>, Refusal> {
        let (level, mut heroes) = (self.level(account)?, self.tables.hero_levels());
        let sql = "SELECT hero FROM unlocked_heroes WHERE account = ?";
        let unlocked: Vec<u32> = self.sql(|db| db.rows(sql, [account], |row| row.get(0)))?;
        heroes.retain(|hero, unlock_level| *unlock_level > level && !unlocked.contains(hero));
        Ok(heroes)
    }

    /// Whether any mode offers a hero with this code.
    pub fn is_hero(&self, hero: u32) -> bool {
        self.tables.hero_levels().contains_key(&hero)
    }

    /// Lets an account pick a hero whatever its level, in every mode that has that hero.
    pub fn unlock_hero(&mut self, account: AccountId, hero: u32) -> Result<(), Refusal> {
        self.require(account)?;
        self.sql(|db| db.run("INSERT OR IGNORE INTO unlocked_heroes VALUES (?, ?)", [account, hero]))?;
        self.consequences.push(Consequence::HeroesChanged(account));
        Ok(())
    }
}

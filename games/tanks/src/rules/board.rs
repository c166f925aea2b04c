//! The weekly board of kills. Its prizes are in `tanks/board.toml` of the game data.

use pulsegate::prelude::*;

const COINS: &str = "coins";

pub fn plugin(meta: &mut Meta) {
    meta.currency(COINS).table::<KillBoard>("tanks/board.toml");
    meta.board("tanks.kills", Scoring::Sum, Period::Weekly).title("Tank kills", "Kills").stat("kills").prizes(prizes);
}

table! {
    /// The board of kills, which begins anew each Monday at midnight UTC.
    struct KillBoard {
        /// What a week pays. A player gets the first that their rank is good enough for.
        #[schemars(length(max = 20))]
        prizes: Vec<KillPrize>,
    }

    /// A gift in the inbox.
    struct KillPrize {
        /// The worst rank that wins it. Players with as many kills share a rank.
        #[schemars(range(min = 1, max = 1_000_000))]
        through_rank: u32,
        /// For each of them.
        #[schemars(range(min = 1, max = 1_000_000))]
        coins: u32,
    }
}

fn prizes(tx: &Tx) -> Vec<Prize> {
    let prize =
        |it: &KillPrize| Prize { through_rank: it.through_rank, currencies: [(COINS.into(), it.coins.into())].into() };
    tx.data::<KillBoard>().prizes.iter().map(prize).collect()
}

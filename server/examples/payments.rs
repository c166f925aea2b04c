//! The built-in games with coins for money: a provider's webhook, receipts that a store checks, and a support call.

use pulsegate::prelude::*;

const PACK_COINS: u64 = 500;

fn main() -> std::process::ExitCode {
    pulsegate::cli::main(&pulsegate::modes::built_in().with_meta(payments))
}

fn payments(meta: &mut Meta) {
    meta.currency("coins");
    meta.route("pay", paid);
    meta.handle(redeem);
    meta.on_reply("receipt", receipt_checked);
    meta.console("refund", refund);
}

message! {
    struct Payment { id: String, account: AccountId, coins: u64 }
    struct Redeem { receipt: String }
    struct Verdict { purchase: String }
}
command!(Redeem, USER, "redeem", Empty);

/// The provider signs the body, and sends it again until it gets a 200.
fn paid(tx: &mut Tx, request: &HttpRequest) -> Result<HttpResponse, Refusal> {
    http::verify(tx.secret("provider")?.as_bytes(), &request.body, request.header("X-Signature")?)?;
    let Payment { id, account, coins } = request.json()?;
    let balance = tx.once(&format!("payment/{id}"), |tx| tx.wallet(account).earn("coins", coins, "purchase"))?;
    Ok(HttpResponse::ok(&json!({ "balance": balance })))
}

/// The client has bought a pack in an app store, which alone knows whether the receipt is good.
fn redeem(tx: &mut Tx, me: AccountId, Redeem { receipt }: Redeem) -> Result<Empty, Refusal> {
    tx.call(HttpCall::new("GET", "store", "/verify").query("receipt", &receipt).then("receipt", &me))?;
    Ok(Empty {})
}

fn receipt_checked(tx: &mut Tx, buyer: AccountId, answer: Result<HttpResponse, Refusal>) -> Result<(), Refusal> {
    let Some(answer) = answer.ok().filter(HttpResponse::is_success) else {
        return tx.notify(buyer, Mail::new("Your purchase could not be confirmed")).map(drop);
    };
    let Verdict { purchase } = answer.json()?;
    let gift = Mail::new("Thank you").text("Here is your pack of coins.").currency("coins", PACK_COINS);
    tx.once(&format!("receipt/{purchase}"), |tx| tx.notify(buyer, gift)).map(drop)
}

/// `game/refund` takes back what is left of a payment.
fn refund(tx: &mut Tx, Payment { id, account, coins }: Payment) -> Result<u64, Refusal> {
    tx.once(&format!("refund/{id}"), |tx| {
        let taken = coins.min(tx.wallet(account).balance("coins")?);
        tx.wallet(account).spend("coins", taken, "refund").map(|_| taken)
    })
}

//! A server of the travellers' game, for `travel.test.js`.

fn main() -> std::process::ExitCode {
    pulsegate::cli::main(&pulsegate_tests::realm::modes())
}

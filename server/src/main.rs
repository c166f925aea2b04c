fn main() -> std::process::ExitCode {
    pulsegate::cli::main(&pulsegate::modes::built_in())
}

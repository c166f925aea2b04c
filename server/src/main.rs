#[global_allocator]
static ALLOCATOR: pulsegate::Allocator = pulsegate::Allocator;

fn main() -> std::process::ExitCode {
    pulsegate::cli::main(&pulsegate::modes::built_in())
}

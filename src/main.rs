//! The `hillwise` program.

fn main() -> std::process::ExitCode {
    hillwise::run_program(std::env::args_os()).into()
}

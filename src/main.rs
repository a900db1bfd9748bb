//! The `mopup` command.

fn main() -> std::process::ExitCode {
    mopup_cli::main()
}

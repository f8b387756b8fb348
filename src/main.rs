//! The `tfjson` command.

fn main() -> std::process::ExitCode {
    tfjson::cli::run()
}

//! The `tfjson` command.

// Resources are decoded into many small values, which the system allocators are slow to hand out.
#[cfg(feature = "mimalloc")]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    tfjson::cli::run()
}

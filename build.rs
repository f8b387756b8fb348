//! Links the command at a fixed address on Linux, as the engines are.
//!
//! The tables of Rego's time zones hold tens of thousands of pointers. In a position-independent
//! binary the loader patches them all at each start, which costs every command 1 ms and 2 MB.

fn main() {
    let setting =
        |name: &str| std::env::var(format!("CARGO_CFG_TARGET_{name}")).unwrap_or_default();
    if setting("OS") == "linux"
        && setting("ENV") == "gnu"
        && !setting("FEATURE").contains("crt-static")
    {
        println!("cargo::rustc-link-arg-bins=-no-pie");
    }
    println!("cargo::rerun-if-changed=build.rs");
}

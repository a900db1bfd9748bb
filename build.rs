//! Links the unwinder into the executables on Linux. Loading it as a library of its own takes a
//! tenth of the time that a hook runs for.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    #[allow(clippy::disallowed_methods, reason = "Cargo describes the target through variables")]
    let target = |part| std::env::var(format!("CARGO_CFG_TARGET_{part}")).unwrap_or_default();
    if target("OS") == "linux"
        && target("ENV") == "gnu"
        && !target("FEATURE").contains("crt-static")
    {
        println!("cargo::rustc-link-lib=static:-bundle=gcc_eh");
    }
}

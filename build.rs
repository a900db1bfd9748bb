//! Links the executables on Linux so that they start sooner, since starting is most of a hook's time.

const HOOKS: [&str; 5] =
    ["worktree-gate", "claim-poster", "collision-checker", "reaper-launcher", "session-cleaner"];

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    #[allow(clippy::disallowed_methods, reason = "Cargo describes the target through variables")]
    let target = |part| std::env::var(format!("CARGO_CFG_TARGET_{part}")).unwrap_or_default();
    if target("OS") == "linux"
        && target("ENV") == "gnu"
        && !target("FEATURE").contains("crt-static")
    {
        // Loading the unwinder as a library of its own takes a tenth of a hook's time.
        println!("cargo::rustc-link-lib=static:-bundle=gcc_eh");
        // So does moving a hook to a random address. `mopup`, which may use the network, still is.
        HOOKS.iter().for_each(|hook| println!("cargo::rustc-link-arg-bin=mopup-{hook}=-no-pie"));
    }
}

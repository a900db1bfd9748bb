//! mopup's hooks in Codex, Gemini CLI and git. Each is checked only where it was set up.

use mopup_base::text::quote_path;
use mopup_core::Context;
use mopup_core::health::Fault;
use mopup_core::protocol::{Hook, Product};
use mopup_install::{git_hook, other_clients};

use super::registration::other_version;
use super::{Section, trial};

const PRODUCTS: [Product; 2] = [Product::Codex, Product::Gemini];

/// One for each client that has hooks of mopup's.
pub fn clients(context: &Context) -> Vec<Section> {
    let section = |product: Product| {
        let faults = other_clients::faults(context, product).unwrap_or_else(|error| {
            Some(vec![Fault::new("client-unreadable", error.to_string(), "correct it")])
        })?;
        let summary =
            format!("mopup's hooks are registered with {}, and switched on", product.title());
        Some(Section::new(product.name(), summary, faults))
    };
    PRODUCTS.into_iter().filter_map(section).collect()
}

/// Runs each client's executables, which is too slow for `mopup status`.
pub fn trials(context: &Context, has_git: bool) -> Vec<Section> {
    let section = |product: Product| {
        let programs = |hook| other_clients::programs(context, product, hook);
        let with_hook = |hook| programs(hook).into_iter().map(move |it| (hook, it));
        let mut all = Hook::ALL.into_iter().flat_map(with_hook).peekable();
        all.peek()?;
        let mut section = match has_git {
            true => trial::run(product.name(), product, programs),
            false => Section::new(product.name(), "", Vec::new()),
        };
        section.faults.extend(all.filter_map(|(hook, it)| other_version(product, hook, &it)));
        Some(section)
    };
    PRODUCTS.into_iter().filter_map(section).collect()
}

pub fn sections(context: &Context) -> Vec<Section> {
    let lost = context.or_warn(git_hook::lost(context)).unwrap_or_default().into_iter().map(|hook| {
        let problem = format!("{} no longer runs this mopup, so commits are not guarded", quote_path(&hook));
        let cure = "in that repository, run `mopup pre-commit --install`, or `--remove` if you meant it";
        Fault::new("git-hook-lost", problem, cure).at(&hook)
    });
    clients(context).into_iter().chain([Section::new("pre-commit", "", lost.collect())]).collect()
}

pub fn faults(context: &Context) -> impl Iterator<Item = Fault> {
    sections(context).into_iter().flat_map(|section| section.faults)
}

//! Codex and Gemini CLI keep hooks in Claude Code's layout, so the same editor serves. This is
//! what differs: the events, the spelling of a command, and what can switch a hook off.

mod codex;
mod gemini;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use mopup_base::paths;
use mopup_base::text::{count, quote_path};
use mopup_core::health::Fault;
use mopup_core::protocol::{Hook, Product};
use mopup_core::{Context, Result};

use crate::claude::{self, Registered, Registration};
use crate::setup::registrations_for;
use crate::{Scope, file, init_command};

pub(crate) fn hooks_of(product: Product) -> &'static [Registration] {
    match product {
        Product::Claude => claude::HOOKS,
        Product::Codex => codex::HOOKS,
        Product::Gemini => gemini::HOOKS,
        Product::Run => &[],
    }
}

/// What keeps mopup's hooks from running under `product`. `None` if none is registered there.
pub fn faults(context: &Context, product: Product) -> Result<Option<Vec<Fault>>> {
    let path = Scope::User.settings_file_for(context, product);
    let Some(text) = file::read(&path)?.filter(|text| text.contains("mopup-")) else {
        return Ok(None);
    };
    let settings = claude::parse(&text, product).map_err(|error| file::malformed(&path, error))?;
    let found = claude::registered(&settings);
    if found.is_empty() {
        return Ok(None);
    }
    let mut faults = Vec::new();
    let cure = format!("run `{}`", init_command(product));
    let is_there = |known: &&Registration| {
        found.iter().any(|found| found.is(known) && found.product == product)
    };
    let missing = hooks_of(product).iter().filter(|known| !is_there(known)).count();
    if missing > 0 {
        let (path, missing) = (quote_path(&path), count(missing, "hook"));
        faults.push(Fault::new(
            "partly-registered",
            format!("{path} lacks {missing} of mopup's"),
            &cure,
        ));
    }
    if let Some(broken) = found.iter().find(|found| !file::can_run(found.program.as_ref())) {
        let program = quote_path(&broken.program);
        let problem =
            format!("{}'s hook {program} is missing, empty or not executable", product.title());
        faults.push(Fault::new("hook-missing", problem, &cure));
    }
    faults.extend(match product {
        Product::Codex => codex::switched_off(&path, &settings, &found)?,
        Product::Gemini => gemini::switched_off(&path, &settings, &found),
        Product::Claude | Product::Run => None,
    });
    Ok(Some(faults))
}

/// The executables that `product` runs for `hook`. What cannot be read or run is among its [`faults`].
pub fn programs(context: &Context, product: Product, hook: Hook) -> BTreeSet<PathBuf> {
    let path = Scope::User.settings_file_for(context, product);
    let found = registrations_for(&path, product).unwrap_or_default().into_iter();
    let serving = found.filter(|found| found.hook == hook && found.product == product);
    serving.map(|found| PathBuf::from(found.program)).filter(|it| file::can_run(it)).collect()
}

/// These programs run a hook through a shell. Gemini stops a call on the 127 of a missing
/// executable and Codex does not, so any failure is turned into 1, a warning, or 2, which stops it.
pub(crate) fn shell_line(program: &str, product: Product, strict: bool) -> String {
    let (client, code) = (product.name(), if strict { 2 } else { 1 });
    if paths::IS_WINDOWS {
        let program = program.replace('\'', "''");
        format!("& '{program}' --client {client}; if (-not $?) {{ exit {code} }}")
    } else {
        format!("{} --client {client} || exit {code}", shell_words::quote(program))
    }
}

/// The program, product and strictness of a line that [`shell_line`] could have written.
pub(crate) fn read_shell_line(line: &str) -> Option<(String, Product, bool)> {
    let (quoted, _) = line.rsplit_once(" --client ")?;
    let program = match quoted.strip_prefix("& '") {
        Some(rest) => rest.strip_suffix('\'')?.replace("''", "'"),
        None => shell_words::split(quoted).ok()?.pop()?,
    };
    let mut forms = Product::WITH_HOOKS.into_iter().flat_map(|it| [(it, false), (it, true)]);
    let (product, strict) = forms.find(|&(it, strict)| shell_line(&program, it, strict) == line)?;
    Some((program, product, strict))
}

/// `seconds` in the product's unit, and within its limit.
pub(crate) fn timeout(product: Product, event: &str, seconds: u32) -> u32 {
    match (product, event) {
        (Product::Gemini, _) => seconds * 1_000,
        (Product::Codex, "SessionEnd") => codex::LONGEST_SESSION_END_SECONDS,
        _ => seconds,
    }
}

fn is_same_file(one: &Path, other: &Path) -> bool {
    paths::resolve(one) == paths::resolve(other)
}

fn entry<'a>(settings: &'a crate::json::Document, found: &Registered) -> &'a serde_json::Value {
    settings.get(&found.pointer).unwrap_or(&serde_json::Value::Null)
}

#[test]
fn every_registered_event_is_one_that_its_hook_answers() {
    for product in Product::WITH_HOOKS {
        for known in hooks_of(product) {
            let ours = product.our_event(known.event).unwrap();
            assert!(known.hook.events().contains(&ours), "{known:?}");
        }
    }
}

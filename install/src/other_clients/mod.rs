//! What keeps mopup's hooks from running under Codex and Gemini CLI.

mod codex;
mod gemini;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use mopup_base::paths;
use mopup_base::text::{count, quote_path};
use mopup_core::health::Fault;
use mopup_core::protocol::{Hook, Product};
use mopup_core::{Context, Result};

use crate::claude::{Registered, Registration, hooks_of};
use crate::setup::registrations_for;
use crate::{Scope, claude, file, init_command};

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
        let problem = format!("{path} lacks {missing} of mopup's");
        faults.push(Fault::new("partly-registered", problem, &cure));
    }
    if let Some(broken) = found.iter().find(|found| !file::can_run(found.program.as_ref())) {
        let program = quote_path(&broken.program);
        let problem =
            format!("{}'s hook {program} is missing, empty or not executable", product.title());
        faults.push(Fault::new("hook-missing", problem, &cure));
    }
    faults.extend(match product {
        Product::Codex => {
            crate::managed::codex_fault().or(codex::switched_off(&path, &settings, &found)?)
        }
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

fn is_same_file(one: &Path, other: &Path) -> bool {
    paths::resolve(one) == paths::resolve(other)
}

fn entry<'a>(settings: &'a crate::json::Document, found: &Registered) -> &'a serde_json::Value {
    settings.get(&found.pointer).unwrap_or(&serde_json::Value::Null)
}

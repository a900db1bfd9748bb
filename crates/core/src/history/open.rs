//! The store, under the user's settings.

use mopup_history::{History, Limits};

use crate::Context;
use crate::config::Source;

pub fn open(context: &Context) -> History<'_> {
    let settings = context.settings();
    // A setting that cannot be read may be the one that was to keep a secret out.
    let may_be_ours = |source: &Source| match source {
        Source::Variable(name) => name.starts_with("MOPUP_HISTORY"),
        _ => std::fs::read(&context.dirs.config_file).is_ok_and(|text| {
            memchr::memmem::find(&text, b"exclude").is_some()
                || memchr::memmem::find(&text, b"enabled").is_some()
        }),
    };
    let is_in_doubt = settings.problems.iter().any(|it| it.is_error && may_be_ours(&it.source));
    let limits = Limits {
        is_enabled: settings.history.enabled && !is_in_doubt,
        max_size: settings.history.max_size.0,
        max_file: settings.history.max_file.0,
        exclude: &settings.history.exclude,
        home: &context.dirs.home,
        caches: &settings.sweep.caches,
    };
    History::new(context.store(), limits)
}

//! Runs a hook: one JSON value in, an exit code and at most one JSON value out.
//!
//! A fault of ours never blocks a tool call and is never silent, and no hook ever answers `allow`.

use std::io::{self, IsTerminal, Write};
use std::panic::{self, AssertUnwindSafe};
use std::process::ExitCode;

use mopup_base::journal::{Entry, Logged};
use mopup_base::text;

use crate::protocol::{self, Event, Hook, Kind, Product, Reply, adapter};
use crate::{Context, Error, Result, background, failure, health, mail, twin};

pub type Handler = fn(&Context, &Event, &mut Reply) -> Result<()>;

/// The whole life of a hook process.
pub fn run_hook(hook: Hook, handler: Handler) -> ExitCode {
    let print = |text: String| {
        let _ = writeln!(io::stdout(), "{text}");
        ExitCode::SUCCESS
    };
    let arguments: Vec<_> =
        std::env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned()).collect();
    let unexpected = |word: &str| format!("unexpected argument {}; try --help", text::quote(word));
    let product = match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        [] => Ok(Product::Claude),
        ["-h" | "--help", ..] => return print(hook.usage()),
        ["-V" | "--version", ..] => {
            return print(format!("{} {}", hook.executable(), env!("CARGO_PKG_VERSION")));
        }
        ["--task", file] if hook == Hook::ReaperLauncher => {
            match background::Task::run(file.as_ref()) {
                Ok(has_succeeded) => return ExitCode::from(u8::from(!has_succeeded)),
                Err(error) => Err(error.to_string()),
            }
        }
        ["--client", name] => Product::named(name).ok_or_else(|| unexpected(name)),
        ["--client", _, other, ..] | [other, ..] => Err(unexpected(other)),
    };
    if product.is_ok() && io::stdin().is_terminal() {
        let _ = writeln!(io::stderr(), "{}", hook.usage());
        return ExitCode::FAILURE;
    }
    product.and_then(|product| serve(hook, product, handler)).unwrap_or_else(|problem| {
        if let Ok(context) = Context::from_env() {
            context.log(Entry::of(Logged::BadInput, &problem).with("hook", hook.executable()));
        }
        let _ = writeln!(io::stderr(), "{}: {problem}", hook.executable());
        if adapter::runs_under_copilot() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
    })
}

/// An error is bad input.
fn serve(hook: Hook, product: Product, handler: Handler) -> Result<ExitCode, String> {
    let Some(event) = protocol::receive(hook, product)? else {
        return Ok(ExitCode::SUCCESS);
    };
    let reply = answer(hook, product, &event, handler);
    Ok(match product.adapter() {
        Some(adapter) => reply.print_adapted(adapter, &event),
        None => reply.print(hook, &event.name),
    })
}

fn answer(hook: Hook, product: Product, event: &Event, handler: Handler) -> Reply {
    let mut reply = Reply::default();
    let context = match Context::from_env() {
        Ok(context) => context.under(product),
        Err(error) => return reply.failed(hook, event, &error),
    };
    let is_arrival = matches!(event.kind, Kind::SessionStart { .. } | Kind::SubagentStart);
    if is_arrival && twin::arrives_second(&context, hook.executable(), event) {
        return reply;
    }
    panic::set_hook(Box::new(|_| {}));
    let handled = panic::catch_unwind(AssertUnwindSafe(|| handler(&context, event, &mut reply)));
    let entry = |kind, reason: &str| {
        Entry::of(kind, reason).session(&event.writer.session).with("hook", hook.executable())
    };
    if let Err(error) = handled.unwrap_or_else(|panic| Err(describe_panic(&*panic))) {
        // The journal is likely to be out of reach for the same reason, which need not be told twice.
        let _ =
            mopup_base::journal::append(context.store(), &entry(Logged::Fault, &error.to_string()));
        reply = reply.failed(hook, event, &error);
    }
    if let Some(denial) = reply.denial()
        && !twin::arrives_second(&context, hook.executable(), event)
    {
        context.log(entry(Logged::Denied, &denial.for_journal()).with("rule", denial.rule));
    }
    if let Some(adapter) = product.adapter() {
        for line in reply.take_unheard(event, adapter) {
            context.or_warn(mail::send(&context, &event.writer, line));
        }
    }
    context.take_warnings().into_iter().for_each(|warning| reply.tell_user(warning));
    if let Some(fault) =
        reply.has_news_for_user().then(|| health::unwritable_state(&context)).flatten()
    {
        match health::is_unwritable_state_news(&context, &event.writer.session) {
            true => reply.tell_user(format!(
                "{}. To fix it: {}. This session is not told again.",
                fault.problem, fault.cure
            )),
            false => reply.spare_user(),
        }
    }
    for problem in context.settings_problems() {
        let line = problem.to_string();
        if problem.is_error
            || mail::note_if_news(&context, &event.writer.session, &line).unwrap_or(true)
        {
            reply.tell_user(line);
        }
    }
    context.take_warnings().into_iter().for_each(|warning| reply.tell_user(warning));
    reply
}

fn describe_panic(panic: &(dyn std::any::Any + Send)) -> Error {
    let message = panic
        .downcast_ref::<&str>()
        .copied()
        .or(panic.downcast_ref::<String>().map(String::as_str));
    failure!("internal error: {}", text::cut(message.unwrap_or("a panic"), 200))
}

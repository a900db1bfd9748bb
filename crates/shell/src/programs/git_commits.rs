//! Which commits a git command may leave on no branch.

use crate::options::{Options, listed};
use crate::shell::Shell;
use crate::value::Value;
use crate::{Abandonment, GitOp, GitPlace};

pub(super) const MOVE_BRANCHES: &str =
    "branch checkout commit fetch merge pull push rebase reset switch tag update-ref";

impl Shell<'_> {
    /// `op` is what the subcommand does to the checkout, if anything.
    pub(super) fn follow_branches(
        &mut self,
        place: &GitPlace,
        name: &str,
        args: &[Value],
        op: Option<&GitOp>,
    ) {
        let valued = match name {
            "checkout" => "b B",
            "switch" => "c C create force-create",
            "branch" => "u set-upstream-to contains merged no-merged format sort points-at",
            _ => "m message F file onto s strategy X strategy-option x exec",
        };
        let options = Options::parse(args, valued);
        let head = self.branches.head.clone().unwrap_or("HEAD".into());
        let revision = |value: &Value| value.text().map(|it| self.revision(it, &head));
        let operands: Vec<_> = options.operands.iter().map(|it| revision(it)).collect();
        let operand = |place: usize| operands.get(place).cloned().unwrap_or(Some(head.clone()));
        let is_forced = options.has("f force");
        // Each is a tip and what takes its place, which is nothing if that is not known.
        let (mut moves, mut within): (Vec<(Option<String>, Option<String>)>, _) =
            (Vec::new(), None);
        let on_head = Some(head.clone()).filter(|_| !self.branches.is_new);
        let verb = match (name, op) {
            (_, Some(GitOp::Commit { .. })) if !options.has("amend") => {
                return self.branches.own_commits += 1;
            }
            (_, Some(GitOp::Commit { .. })) => {
                moves.extend(
                    (self.branches.own_commits == 0).then(|| (on_head, Some(format!("{head}^@")))),
                );
                "commit --amend"
            }
            (_, Some(GitOp::Reset { target: Some(_), paths, .. })) if paths.is_absent() => {
                moves.push((on_head, operand(0)));
                "reset"
            }
            (_, Some(GitOp::Checkout(checkout))) if checkout.paths.is_absent() => {
                moves.extend(options.value("B C force-create").map(|it| (it.owned(), operand(0))));
                self.branches.is_new = checkout.new_branch.is_some() || checkout.detach;
                if checkout.new_branch.is_some() && moves.is_empty() {
                    self.branches.kept.extend(operand(0));
                }
                self.branches.head = checkout.target.clone().or(self.branches.head.take());
                self.branches.own_commits = 0;
                "checkout -B"
            }
            ("rebase", Some(_)) if options.has("skip") => {
                moves.push((Some("REBASE_HEAD".into()), Some("REBASE_HEAD^@".into())));
                "rebase --skip"
            }
            ("rebase", Some(_)) if options.has("onto i interactive") => {
                let upstream =
                    operands.first().cloned().unwrap_or(Some(format!("{head}@{{upstream}}")));
                let base = options.value("onto").map_or(upstream.clone(), revision);
                within = upstream.filter(|_| !options.has("i interactive"));
                moves.push((
                    operands.get(1).cloned().unwrap_or(on_head),
                    base.filter(|_| !options.has("root")),
                ));
                "rebase"
            }
            ("update-ref", Some(_)) => {
                moves.push((
                    operand(0),
                    operands.get(1).cloned().flatten().filter(|_| !options.has("d")),
                ));
                "update-ref"
            }
            ("branch", _) if options.has("r remotes") => return,
            ("branch", _) if options.has("D") || options.has("d delete") && is_forced => {
                moves.extend(
                    operands
                        .iter()
                        .map(|it| (it.clone().or(Some(Abandonment::ANY_BRANCH.into())), None)),
                );
                "branch -D"
            }
            ("branch", _) if options.has("M C") || options.has("m move c copy") && is_forced => {
                let from = if operands.len() > 1 { operand(0) } else { Some(head.clone()) };
                moves.extend(operands.last().map(|to| (to.clone(), from)));
                "branch -M"
            }
            ("branch", _) if is_forced && !operands.is_empty() => {
                moves.push((operand(0), operand(1)));
                "branch -f"
            }
            ("fetch" | "pull", _) if !options.has("dry-run") => {
                self.branches.has_fetched = true;
                let forced =
                    operands.iter().skip(1).flatten().filter(|it| is_forced || it.starts_with('+'));
                moves.extend(
                    forced.filter_map(|it| Some((Some(it.split_once(':')?.1.to_owned()), None))),
                );
                "fetch"
            }
            ("branch" | "tag", _) if options.given.is_empty() && !operands.is_empty() => {
                return self.branches.kept.extend(operand(1));
            }
            ("push", _) if !options.has("d delete n dry-run") => {
                let source =
                    |spec: String| spec.trim_start_matches('+').split(':').next().map(String::from);
                return self.branches.kept.extend(operand(1).and_then(source));
            }
            _ if listed("merge", name) => {
                return self.branches.kept.extend(operands.into_iter().flatten());
            }
            _ => return,
        };
        for (tip, new) in moves.into_iter().filter_map(|(tip, new)| Some((tip?, new))) {
            let kept = new.into_iter().chain(self.branches.kept.iter().take(16).cloned()).collect();
            self.asides.abandon(Abandonment {
                place: place.clone(),
                verb,
                tip,
                kept,
                within: within.clone(),
                follows_fetch: self.branches.has_fetched,
            });
        }
    }

    /// The same commit, named from before the command's own commits and switches.
    fn revision(&self, text: &str, head: &str) -> String {
        let Some(rest) =
            text.strip_prefix("HEAD").or(text.strip_prefix('@')).filter(|it| !it.starts_with('{'))
        else {
            return text.to_owned();
        };
        let back = match rest.strip_prefix('~') {
            Some(count) => {
                if count.is_empty() {
                    Some(1)
                } else {
                    count.parse::<usize>().ok()
                }
            }
            None => rest.bytes().all(|it| it == b'^').then_some(rest.len()),
        };
        match back.map(|back| back.saturating_sub(self.branches.own_commits)) {
            Some(0) => head.to_owned(),
            Some(back) => format!("{head}~{back}"),
            None => text.to_owned(),
        }
    }
}

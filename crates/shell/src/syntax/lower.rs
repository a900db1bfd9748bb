//! shuck-parser's tree to ours. `None` means that the text must be read word by word.

use std::sync::Arc;

use shuck_ast::{
    self as ast, BinaryOp, BuiltinCommand, Command, CompoundCommand, ConditionalBinaryOp,
    ConditionalExpr,
};

use super::word::{heredoc, whole};
use super::{Assign, Assigned, Link, Node, Part, Redirect, RedirectKind, Word};

/// Keeps our tree shallow enough to walk on a small stack.
const MOST_LEVELS: usize = 24;

pub(super) fn file(file: &ast::File, source: &str) -> Option<Node> {
    Lowering { source, depth: 0 }.list(&file.body)
}

#[derive(Clone, Copy)]
struct Lowering<'a> {
    source: &'a str,
    depth: usize,
}

impl<'a> Lowering<'a> {
    fn text(self, span: ast::Span) -> Option<&'a str> {
        self.source.get(span.start.offset()..span.end.offset())
    }

    fn word(self, word: &ast::Word) -> Option<Word> {
        self.text(word.span).map(whole)
    }

    fn words<'w>(self, words: impl IntoIterator<Item = &'w ast::Word>) -> Option<Vec<Word>> {
        words.into_iter().map(|word| self.word(word)).collect()
    }

    fn list(self, list: &ast::StmtSeq) -> Option<Node> {
        if let [only] = &list.stmts[..] {
            return self.statement(only);
        }
        let nodes =
            list.stmts.iter().map(|statement| Some((Link::Always, self.statement(statement)?)));
        nodes.collect::<Option<_>>().map(Node::Chain)
    }

    fn boxed(self, list: &ast::StmtSeq) -> Option<Box<Node>> {
        self.list(list).map(Box::new)
    }

    fn deeper(self) -> Option<Self> {
        (self.depth < MOST_LEVELS).then_some(Lowering { depth: self.depth + 1, ..self })
    }

    fn statement(self, statement: &ast::Stmt) -> Option<Node> {
        let redirects = statement.redirects.iter().map(|redirect| self.redirect(redirect));
        let redirects = redirects.collect::<Option<_>>()?;
        let mut node = self.deeper()?.command(&statement.command)?.redirected(redirects);
        if statement.negated {
            node = Node::Not(Box::new(node));
        }
        if matches!(statement.terminator, Some(ast::StmtTerminator::Background(_))) {
            node = Node::Background(Box::new(node));
        }
        Some(node)
    }

    fn command(self, command: &Command) -> Option<Node> {
        match command {
            Command::Simple(simple) => {
                let assigns = simple.assignments.iter().map(|assign| self.assign(assign));
                let assigns = assigns.collect::<Option<_>>()?;
                let name = Some(&simple.name).filter(|name| !name.parts.is_empty());
                let mut words = self.words(name.into_iter().chain(&simple.args))?;
                words.retain(|word| !word.is_empty());
                Some(Node::Simple { assigns, words })
            }
            Command::Builtin(builtin) => {
                let (name, operand) = match builtin {
                    BuiltinCommand::Break(command) => ("break", &command.depth),
                    BuiltinCommand::Continue(command) => ("continue", &command.depth),
                    BuiltinCommand::Return(command) => ("return", &command.code),
                    BuiltinCommand::Exit(command) => ("exit", &command.code),
                };
                let words = [vec![whole(name)], self.words(operand)?].concat();
                Some(Node::Simple { assigns: Vec::new(), words })
            }
            Command::Decl(clause) => self.declaration(clause),
            Command::Binary(binary) => self.chain(binary),
            Command::Compound(compound) => self.compound(compound),
            Command::Function(function) => {
                let name = self.text(function.header.entries.first()?.word.span)?.to_owned();
                Some(Node::Function { name, body: Arc::new(self.statement(&function.body)?) })
            }
            Command::AnonymousFunction(_) => None,
        }
    }

    /// Flattens a left-leaning run of `&&` and `||`, or of `|`.
    fn chain(self, mut binary: &ast::BinaryCommand) -> Option<Node> {
        let is_pipe = |op| matches!(op, BinaryOp::Pipe | BinaryOp::PipeAll);
        let piped = is_pipe(binary.op);
        let mut links = Vec::new();
        loop {
            let link = if binary.op == BinaryOp::Or { Link::Or } else { Link::And };
            links.push((link, self.statement(&binary.right)?));
            let left = &binary.left;
            match &left.command {
                Command::Binary(inner)
                    if is_pipe(inner.op) == piped && !left.negated && left.redirects.is_empty() =>
                {
                    binary = inner;
                }
                _ => break,
            }
        }
        links.push((Link::Always, self.statement(&binary.left)?));
        links.reverse();
        Some(if piped {
            Node::Pipe(links.into_iter().map(|(_, node)| node).collect())
        } else {
            Node::Chain(links)
        })
    }

    fn compound(self, compound: &CompoundCommand) -> Option<Node> {
        Some(match compound {
            CompoundCommand::If(command) => {
                let mut otherwise = command
                    .else_branch
                    .as_ref()
                    .map_or(Some(Node::nothing()), |list| self.list(list))?;
                let mut level = self;
                for (condition, then) in command.elif_branches.iter().rev() {
                    level = level.deeper()?;
                    let (condition, then) = (level.boxed(condition)?, level.boxed(then)?);
                    otherwise = Node::If { condition, then, otherwise: Box::new(otherwise) };
                }
                let (condition, then) =
                    (self.boxed(&command.condition)?, self.boxed(&command.then_branch)?);
                Node::If { condition, then, otherwise: Box::new(otherwise) }
            }
            CompoundCommand::For(command) => {
                let name = self.text(command.targets.first()?.span)?.to_owned();
                let words =
                    if let Some(words) = &command.words { Some(self.words(words)?) } else { None };
                Node::For { name, words, body: self.boxed(&command.body)? }
            }
            CompoundCommand::Select(command) => {
                let words = Some(self.words(&command.words)?);
                Node::For {
                    name: command.variable.to_string(),
                    words,
                    body: self.boxed(&command.body)?,
                }
            }
            CompoundCommand::ArithmeticFor(command) => {
                let header = self.text(command.left_paren_span.merge(command.right_paren_span))?;
                Node::While {
                    condition: Box::new(Node::arithmetic(header)),
                    body: self.boxed(&command.body)?,
                }
            }
            CompoundCommand::While(command) => Node::While {
                condition: self.boxed(&command.condition)?,
                body: self.boxed(&command.body)?,
            },
            CompoundCommand::Until(command) => {
                let condition = Box::new(Node::Not(self.boxed(&command.condition)?));
                Node::While { condition, body: self.boxed(&command.body)? }
            }
            CompoundCommand::Case(command) => self.case(command)?,
            CompoundCommand::Subshell(list) => Node::Subshell(self.boxed(list)?),
            CompoundCommand::BraceGroup(list) => self.list(list)?,
            CompoundCommand::Arithmetic(command) => Node::arithmetic(self.text(command.span)?),
            CompoundCommand::Time(time) => match &time.command {
                Some(statement) => self.statement(statement)?,
                None => Node::nothing(),
            },
            CompoundCommand::Conditional(command) => match self.comparison(&command.expression) {
                Some(node) => node,
                None => Node::Opaque { word: whole(self.text(command.span)?), changes: Vec::new() },
            },
            CompoundCommand::Coproc(command) => {
                Node::Background(Box::new(self.statement(&command.body)?))
            }
            CompoundCommand::Repeat(_)
            | CompoundCommand::Foreach(_)
            | CompoundCommand::Always(_) => return None,
        })
    }

    fn case(self, command: &ast::CaseCommand) -> Option<Node> {
        let arm = |item: &ast::CaseItem| {
            let patterns = item.patterns.iter().map(|pattern| self.text(pattern.span).map(whole));
            Some((patterns.collect::<Option<_>>()?, self.list(&item.body)?))
        };
        let mut word = self.word(&command.word)?;
        // With `;&` or `;;&`, the first match is not the only arm that runs.
        if command.cases.iter().any(|item| item.terminator != ast::CaseTerminator::Break) {
            word = vec![Part::Opaque(word)];
        }
        Some(Node::Case { word, arms: command.cases.iter().map(arm).collect::<Option<_>>()? })
    }

    fn comparison(self, expression: &ConditionalExpr) -> Option<Node> {
        let ConditionalExpr::Binary(binary) = expression else { return None };
        let (ConditionalExpr::Word(word), ConditionalExpr::Pattern(pattern)) =
            (&*binary.left, &*binary.right)
        else {
            return None;
        };
        let node = Node::Match { word: self.word(word)?, pattern: whole(self.text(pattern.span)?) };
        match binary.op {
            ConditionalBinaryOp::PatternEq | ConditionalBinaryOp::PatternEqShort => Some(node),
            ConditionalBinaryOp::PatternNe => Some(Node::Not(Box::new(node))),
            _ => None,
        }
    }

    fn declaration(self, clause: &ast::DeclClause) -> Option<Node> {
        let mut export = clause.variant.as_str() == "export";
        let (mut assigns, mut names) = (Vec::new(), Vec::new());
        for operand in &clause.operands {
            match operand {
                ast::DeclOperand::Flag(flag) => export |= self.text(flag.span)?.contains('x'),
                ast::DeclOperand::Name(reference) => names.push(reference.name.to_string()),
                ast::DeclOperand::Assignment(assign) => assigns.push(self.assign(assign)?),
                ast::DeclOperand::Dynamic(word) => {
                    let name = self
                        .text(word.span)?
                        .split('=')
                        .next()?
                        .trim_matches(['"', '\''])
                        .to_owned();
                    let value = Assigned::Scalar(vec![Part::Opaque(self.word(word)?)]);
                    assigns.push(Assign { name, append: false, value });
                }
            }
        }
        let local = matches!(clause.variant.as_str(), "local" | "declare" | "typeset");
        Some(Node::Declare { local, export, assigns, names })
    }

    fn assign(self, assign: &ast::Assignment) -> Option<Assign> {
        let raw = || Some(whole(self.text(assign.span)?.split_once('=')?.1));
        let plain = |element: &ast::ArrayElem| match element {
            ast::ArrayElem::Sequential(value) => self.word(&value.word),
            _ => None,
        };
        let known = match &assign.value {
            _ if assign.target.subscript.is_some() => None,
            ast::AssignmentValue::Scalar(_) => Some(Assigned::Scalar(raw()?)),
            ast::AssignmentValue::Compound(array) => {
                array.elements.iter().map(plain).collect::<Option<_>>().map(Assigned::Array)
            }
        };
        let value = known.or_else(|| Some(Assigned::Scalar(vec![Part::Opaque(raw()?)])))?;
        Some(Assign { name: assign.target.name.to_string(), append: assign.append, value })
    }

    fn redirect(self, redirect: &ast::Redirect) -> Option<Redirect> {
        use ast::RedirectKind as Theirs;
        let kind = match redirect.kind {
            Theirs::Output | Theirs::Clobber | Theirs::OutputBoth => RedirectKind::Overwrite,
            Theirs::Append => RedirectKind::Append,
            Theirs::ReadWrite => RedirectKind::ReadWrite,
            Theirs::DupOutput => RedirectKind::Duplicate,
            Theirs::Input | Theirs::DupInput => RedirectKind::Input,
            Theirs::HereDoc | Theirs::HereDocStrip | Theirs::HereString => RedirectKind::Here,
        };
        let word = match &redirect.target {
            ast::RedirectTarget::Word(word) => self.word(word)?,
            ast::RedirectTarget::Heredoc(here) => heredoc(
                self.text(here.body.span)?,
                here.delimiter.expands_body,
                here.delimiter.strip_tabs,
                0,
            ),
        };
        Some(Redirect { fd: redirect.fd, kind, word })
    }
}

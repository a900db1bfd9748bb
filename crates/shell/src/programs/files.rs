//! Programs that write, edit or remove the files named in their arguments.

use std::mem::take;

use crate::options::Options;
use crate::shell::Shell;
use crate::value::Value;
use crate::{How, Reach, paths};

impl Shell<'_> {
    pub(super) fn file_program(&mut self, name: &str, args: &[Value]) -> Option<Value> {
        let valued = match name {
            "sed" | "gsed" => return Some(self.sed(args)),
            "perl" | "ruby" => return self.perl(args),
            "dd" => return Some(self.dd(args)),
            "rm" | "unlink" | "trash" | "rimraf" | "tee" | "sponge" | "dos2unix" | "unix2dos" => "",
            "mkdir" => "m mode",
            "touch" => "d date r reference t",
            "truncate" => "s size r reference",
            "shred" => "n iterations s size",
            "patch" => "p strip i input o output d directory r F B z D V Y",
            "gzip" | "bzip2" | "xz" | "gunzip" | "bunzip2" | "unxz" => "S suffix T",
            "curl" => {
                "o output X request H header d data u user A e F form m max-time w write-out x T b c D"
            }
            "wget" => "O output-document o P t T U",
            "base64" => "o output i w",
            _ => return None,
        };
        let options = Options::parse(args, valued);
        if options.asks_for_help() {
            return Some(Value::UNKNOWN);
        }
        let (how, reach) = match name {
            "rm" if options.has("r R recursive") => (How::Remove, Reach::Tree),
            "trash" | "rimraf" => (How::Remove, Reach::Tree),
            "rm" | "unlink" => (How::Remove, Reach::File),
            "shred" if options.has("u remove") => (How::Remove, Reach::File),
            "tee" | "sponge" if options.has("a append") => (How::Append, Reach::File),
            "tee" | "sponge" | "shred" => (How::Overwrite, Reach::File),
            "truncate" | "dos2unix" | "unix2dos" => (How::Edit, Reach::File),
            "touch" => (How::Touch, Reach::File),
            "mkdir" => {
                options.operands.iter().for_each(|folder| self.make_folder(folder));
                return Some(Value::EMPTY);
            }
            "patch" => return Some(self.patch(&options)),
            "curl" | "wget" | "base64" => return Some(self.output_option(name, &options)),
            _ => return Some(self.compressor(name, &options)),
        };
        for operand in &options.operands {
            // `rm` refuses `.` and `..`.
            if name != "rm" || !matches!(operand.text().map(paths::base_name), Some("." | "..")) {
                self.write_reaching(operand, how, reach.clone());
            }
        }
        Some(if name == "tee" { take(&mut self.input) } else { Value::EMPTY })
    }

    pub fn make_folder(&mut self, folder: &Value) {
        let Some(path) = self.path(folder) else { return };
        for spelling in [paths::logical(&path, self.windows), path] {
            let mut path = spelling.trim_end_matches('/');
            while self.spend(path.len()) && self.new_folders.insert(path.to_owned()) {
                path = paths::dir_name(path);
            }
        }
    }

    fn sed(&mut self, args: &[Value]) -> Value {
        let mut options = Options::parse(args, "e expression f file l line-length i? I?");
        if !options.has("i I in-place") || options.asks_for_help() {
            return Value::UNKNOWN;
        }
        let mut suffix = options.value("i I in-place").cloned();
        // BSD sed takes the backup suffix as a separate argument: `-i ''` or `-i .bak`.
        let is_suffix = |arg: &Value| {
            arg.is("") || [".bak", ".orig", ".tmp", ".old", ".backup"].contains(&arg.start())
        };
        if suffix.is_none() && options.operands.first().is_some_and(|first| is_suffix(first)) {
            suffix = Some(options.operands.remove(0).clone());
        }
        let scripts = usize::from(!options.has("e expression f file"));
        self.edit_all(options.operands.into_iter().skip(scripts), suffix.as_ref());
        Value::EMPTY
    }

    fn edit_all<'v>(
        &mut self,
        files: impl Iterator<Item = &'v Value>,
        backup_suffix: Option<&Value>,
    ) {
        for file in files {
            self.write(file, How::Edit);
            if let Some(suffix) =
                backup_suffix.filter(|suffix| !suffix.is("") && self.spend(suffix.start().len()))
            {
                self.write(&file.clone().then(suffix.clone()), How::Overwrite);
            }
        }
    }

    /// `None` without `-i`: the script may then do anything.
    fn perl(&mut self, args: &[Value]) -> Option<Value> {
        let (options, rest) = Options::leading(args, "e E I r i? M? m? F? x? C? d? D? V?");
        if !options.has("i") {
            return None;
        }
        let inline = options.has("e E");
        self.edit_all(rest.iter().skip(usize::from(!inline)), options.value("i"));
        Some(if inline { Value::EMPTY } else { self.unseen() })
    }

    fn dd(&mut self, args: &[Value]) -> Value {
        let keeps_content = args
            .iter()
            .any(|arg| arg.start().starts_with("conv=") && arg.start().contains("notrunc"));
        if let Some(output) = args.iter().rfind(|arg| arg.start().starts_with("of=")) {
            self.write(&output.after(3), if keeps_content { How::Edit } else { How::Overwrite });
        }
        Value::UNKNOWN
    }

    fn patch(&mut self, options: &Options) -> Value {
        if options.has("dry-run C check") {
            return Value::UNKNOWN;
        }
        self.subshell(|shell| {
            if let Some(folder) = options.value("d directory") {
                shell.change_folder(folder);
            }
            if let Some(file) = options.value("o output").or(options.operands.first().copied()) {
                shell.write(file, How::Edit);
            } else if !options.has("i input") {
                shell.reverse_patch(options.has("R reverse"), true);
                shell.apply_diff(
                    options.value("p strip").and_then(|count| count.text()?.parse().ok()),
                );
            }
            // Rejects and backups, if nothing else.
            shell.unseen()
        })
    }

    /// Edits the files named by the unified diff on standard input. With no `strip`, only their last
    /// component counts.
    pub(super) fn apply_diff(&mut self, strip: Option<usize>) {
        let diff = take(&mut self.input);
        let lines = || diff.text().unwrap_or("").lines();
        for (old, new) in lines().zip(lines().skip(1)) {
            let (Some(old), Some(new)) = (old.strip_prefix("--- "), new.strip_prefix("+++ "))
            else {
                continue;
            };
            let (name, how) =
                if new.starts_with("/dev/null") { (old, How::Remove) } else { (new, How::Edit) };
            let name = name.split('\t').next().unwrap_or(name);
            let name = match strip {
                Some(count) => name.splitn(count.saturating_add(1), '/').nth(count),
                None => Some(paths::base_name(name)),
            };
            self.write(&name.map(String::from).into(), how);
        }
    }

    fn output_option(&mut self, name: &str, options: &Options) -> Value {
        let files = options.values(if name == "wget" { "O output-document" } else { "o output" });
        files.iter().filter(|file| !file.is("-")).for_each(|file| self.write(file, How::Overwrite));
        match name {
            "wget" if files.is_empty() && !options.has("spider") => self.unseen(),
            "curl" if options.has("O remote-name remote-name-all c D") => self.unseen(),
            _ => Value::UNKNOWN,
        }
    }

    fn compressor(&mut self, name: &str, options: &Options) -> Value {
        if options.has("c stdout t test l list") || options.operands.is_empty() {
            return Value::UNKNOWN;
        }
        if !options.has("k keep") && !name.contains("un") && !options.has("d decompress") {
            options.operands.iter().for_each(|file| self.write(file, How::MoveAway));
        }
        self.unseen()
    }
}

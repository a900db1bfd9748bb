//! What each cmdlet does.

use super::parameters::{Argument, Parameters};
use crate::options::listed;
use crate::programs::copy::Transfer;
use crate::programs::kill::windows_name;
use crate::programs::listings::port_target;
use crate::programs::text::refine;
use crate::shell::{STEP, Shell};
use crate::value::{Target, Value};
use crate::{Effect, How, Intent, Launch, Reach, Victims, paths};

/// Each cmdlet's name and aliases, and its positional parameters.
const CMDLETS: [(&str, &[&str]); 18] = [
    ("set-location cd sl chdir", &["path"]),
    ("push-location pushd", &["path"]),
    ("pop-location popd", &[]),
    ("set-content", &["path", "value"]),
    ("add-content ac", &["path", "value"]),
    ("clear-content clc", &["path"]),
    ("out-file tee-object tee export-csv", &["path"]),
    ("remove-item rm del erase ri rd rmdir", &["path"]),
    ("move-item mv move mi", &["path", "destination"]),
    ("copy-item cp copy cpi", &["path", "destination"]),
    ("rename-item ren rni", &["path", "newname"]),
    ("new-item ni", &["path"]),
    ("mkdir md", &["path"]),
    ("join-path", &["path", "childpath"]),
    ("stop-process kill spps", &["id"]),
    ("get-process ps gps", &["name"]),
    ("get-nettcpconnection", &[]),
    ("select-object select", &[]),
];

const READING_VERBS: &str = "get test select where sort format measure write compare convertto convertfrom resolve \
    split group out";
const READING_WORDS: &str = "if elseif else for foreach while do switch try catch finally function param return exit \
    throw break continue dir gci gc cat echo pwd sls cls ft fl measure sort % start-sleep foreach-object";

impl Shell<'_> {
    pub(super) fn powershell_command(
        &mut self,
        name: &str,
        args: &[Argument],
        input: Option<Vec<Value>>,
    ) -> Vec<Value> {
        let lower = name.to_ascii_lowercase();
        if let Some((names, positional)) = CMDLETS.iter().find(|(names, _)| listed(names, &lower)) {
            let parameters = Parameters::bind(args, positional);
            if parameters.has("whatif") {
                return Vec::new();
            }
            return self.cmdlet(names.split(' ').next().unwrap_or(names), &parameters, input);
        }
        if listed("start-process saps start", &lower) {
            self.start_process(&Parameters::bind(args, &["path", "argumentlist"]));
        }
        let values = || args.iter().flat_map(|arg| arg.values.iter().cloned());
        vec![match lower.as_str() {
            "invoke-expression" | "iex" => {
                super::run_text(self, &Value::joined(&input.unwrap_or_else(|| values().collect())))
            }
            "where-object" | "where" | "?" => {
                refine(Value::joined(&input.unwrap_or_default()), None)
            }
            _ if listed(READING_WORDS, &lower) => Value::UNKNOWN,
            _ if lower.split_once('-').is_some_and(|(verb, _)| listed(READING_VERBS, verb)) => {
                Value::UNKNOWN
            }
            _ => {
                let argv: Vec<_> = std::iter::once(Value::Text(lower.replace('\\', "/")))
                    .chain(values())
                    .collect();
                self.input = input.map_or(Value::UNKNOWN, |input| Value::joined(&input));
                self.execute(&argv)
            }
        }]
    }

    /// It is PowerShell's way to detach a program, as `nohup` is Bash's.
    fn start_process(&mut self, parameters: &Parameters) {
        if !parameters.has("wait") {
            let program = parameters.first("path").and_then(Value::owned);
            let arguments = parameters.get("argumentlist").unwrap_or_default().iter();
            let argv = std::iter::once(program).chain(arguments.map(Value::owned)).collect();
            self.emit(Effect::Launch(Launch { argv, intent: Intent::Outlive }));
        }
    }

    fn cmdlet(
        &mut self,
        name: &str,
        parameters: &Parameters,
        input: Option<Vec<Value>>,
    ) -> Vec<Value> {
        match name {
            "set-location" | "push-location" => {
                if name == "push-location" {
                    self.scope.push_folder();
                }
                match &self.items(parameters, None)[..] {
                    [folder] if !folder.is("-") => self.change_folder(folder),
                    _ => self.scope.enter(None),
                }
            }
            "pop-location" => self.scope.pop_folder(),
            "join-path" => {
                let part = |name| parameters.first(name).cloned().unwrap_or_default();
                return vec![part("path").then("/".into()).then(part("childpath"))];
            }
            "get-process" => return vec![Value::pids(processes(parameters, input))],
            "stop-process"
                if input.is_none()
                    && !["id", "name", "inputobject"].iter().any(|name| parameters.has(name)) => {}
            "stop-process" => self.signal("KILL", &processes(parameters, input), false),
            "get-nettcpconnection" => {
                let ports = parameters.get("localport").unwrap_or_default().iter();
                return vec![Value::pids(
                    ports.filter_map(|port| port_target(port.text()?, true)).collect(),
                )];
            }
            "select-object" => {
                let input = Value::joined(&input.unwrap_or_default());
                let keeps_all =
                    matches!(input, Value::Processes(..)) && !parameters.has_unknown_parameter;
                return vec![if keeps_all { input } else { refine(input, None) }];
            }
            _ if ["filter", "include", "exclude", "stream"]
                .iter()
                .any(|name| parameters.has(name)) =>
            {
                drop(self.unseen())
            }
            _ => self.file_cmdlet(name, parameters, input),
        }
        vec![Value::UNKNOWN]
    }

    fn file_cmdlet(&mut self, name: &str, parameters: &Parameters, input: Option<Vec<Value>>) {
        let mut items = self.items(parameters, input.filter(|_| name.ends_with("-item")));
        if let Some(leaf) =
            parameters.first("name").filter(|leaf| self.spend(leaf.start().len() * items.len()))
        {
            items = if items.is_empty() { vec![".".into()] } else { items };
            items = items
                .into_iter()
                .map(|folder| folder.then("/".into()).then(leaf.clone()))
                .collect();
        }
        let makes_folder =
            parameters.first("itemtype").is_some_and(|kind| kind.start().starts_with(['d', 'D']));
        let (how, reach) = match name {
            _ if name == "mkdir" || makes_folder => {
                return items.iter().for_each(|item| self.make_folder(item));
            }
            "copy-item" | "move-item" => {
                let (moves, here) = (name == "move-item", Value::from("."));
                let destination = self.with_home(parameters.first("destination").unwrap_or(&here));
                let transfer = Transfer {
                    moves,
                    recursive: moves || parameters.has("recurse"),
                    no_clobber: moves && !parameters.has("force"),
                    ..Transfer::default()
                };
                return self.transfer(&items.iter().collect::<Vec<_>>(), &destination, transfer);
            }
            "rename-item" => {
                let (Some(item), Some(new_name)) = (items.first(), parameters.first("newname"))
                else {
                    return;
                };
                let folder = Value::from(
                    self.path(item).map(|path| paths::child(paths::dir_name(&path), "")),
                );
                self.write_reaching(item, How::MoveAway, Reach::Tree);
                return self.write(&folder.then(new_name.clone()), How::Touch);
            }
            "remove-item" if parameters.has("recurse") => (How::Remove, Reach::Tree),
            "remove-item" => (How::Remove, Reach::File),
            _ if name == "add-content" || parameters.has("append") => (How::Append, Reach::File),
            _ if parameters.has("noclobber")
                || (name == "new-item" && !parameters.has("force")) =>
            {
                (How::Touch, Reach::File)
            }
            _ => (How::Overwrite, Reach::File),
        };
        items.iter().for_each(|item| self.write_reaching(item, how, reach.clone()));
    }

    /// The files that `-Path`, `-LiteralPath` or the pipeline name.
    fn items(&mut self, parameters: &Parameters, input: Option<Vec<Value>>) -> Vec<Value> {
        if let Some(paths) = parameters.get("literalpath") {
            return paths.to_vec();
        }
        let mut items = Vec::new();
        for path in parameters.get("path").or(input.as_deref()).unwrap_or_default() {
            let path = self.with_home(path);
            // Drives such as `Env:` and `HKCU:` hold no files.
            if path.start().split('/').next().is_some_and(|head| head.find(':') > Some(1)) {
                continue;
            }
            let wild =
                path.text().filter(|text| text.contains(['*', '?', '[']) && self.spend(STEP));
            let found = wild.map_or(Vec::new(), |pattern| self.glob(pattern));
            if found.is_empty() { items.push(path) } else { items.extend(found) }
        }
        items
    }

    /// Cmdlets take either slash on every system, and expand `~` themselves.
    fn with_home(&self, path: &Value) -> Value {
        let Some(text) = path.text().map(|text| text.replace('\\', "/")) else {
            return path.clone();
        };
        match text.strip_prefix('~').filter(|rest| rest.is_empty() || rest.starts_with('/')) {
            Some(rest) => self.home().then(rest.into()),
            None => Value::Text(text),
        }
    }
}

fn processes(parameters: &Parameters, input: Option<Vec<Value>>) -> Vec<Target> {
    if let Some(names) = parameters.get("name") {
        return names
            .iter()
            .filter_map(Value::text)
            .map(|name| Target::Victims(windows_name(name)))
            .collect();
    }
    let targets = |value: &Value| match value {
        Value::Processes(targets, _) => targets.iter().take(64).cloned().collect(),
        _ => {
            Vec::from_iter(value.start().parse().ok().map(|pid| Target::Victims(Victims::Pid(pid))))
        }
    };
    match parameters.get("id").or(parameters.get("inputobject")).or(input.as_deref()) {
        Some(values) => values
            .iter()
            .filter(|value| !matches!(value, Value::Unknown(_)))
            .flat_map(targets)
            .collect(),
        None if parameters.has_unknown_parameter => Vec::new(),
        None => vec![Target::Victims(windows_name("*"))],
    }
}

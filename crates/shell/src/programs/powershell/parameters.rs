//! Binds a cmdlet's arguments to its parameters, by name, by abbreviation and by position.

use crate::value::Value;

/// One argument, which may be a list.
pub(super) struct Argument {
    pub values: Vec<Value>,
    /// Written without quotes, so it can name a parameter.
    pub bare: bool,
}

impl Argument {
    pub fn text(&self) -> &str {
        self.values.first().and_then(Value::text).unwrap_or("")
    }
}

const SWITCHES: &str = "recurse force append whatif confirm passthru nonewline noclobber verbose container unique \
    asbytestream file directory wait";
const VALUED: &str = "path literalpath filepath pspath lp destination newname name value itemtype type id processname \
    inputobject encoding erroraction ea warningaction wa errorvariable outvariable filter include exclude width stream \
    localport state expandproperty variable childpath windowstyle workingdirectory";

#[derive(Default)]
pub(super) struct Parameters {
    named: Vec<(&'static str, Vec<Value>)>,
    /// A parameter was given that is not among those known here.
    pub has_unknown_parameter: bool,
}

impl Parameters {
    /// `positional` names the parameters that arguments without a name fill, in order.
    pub fn bind(args: &[Argument], positional: &[&'static str]) -> Self {
        let (mut bound, mut unnamed, mut args) = (Parameters::default(), Vec::new(), args.iter());
        while let Some(arg) = args.next() {
            let Some(written) =
                arg.text().strip_prefix('-').filter(|name| arg.bare && !name.is_empty())
            else {
                unnamed.push(arg.values.clone());
                continue;
            };
            let (written, attached) = written.split_once(':').unwrap_or((written, ""));
            let written = written.to_ascii_lowercase();
            let all =
                || positional.iter().copied().chain(SWITCHES.split(' ')).chain(VALUED.split(' '));
            let found = all()
                .find(|name| *name == written)
                .or_else(|| all().find(|name| name.starts_with(&written)));
            match found {
                None => bound.has_unknown_parameter = true,
                Some(_) if attached == "false" => {}
                Some(name) if SWITCHES.split(' ').any(|switch| switch == name) => {
                    bound.named.push((name, Vec::new()))
                }
                Some(name) if !attached.is_empty() => {
                    bound.named.push((name, vec![attached.into()]))
                }
                Some(name) => bound
                    .named
                    .push((name, args.next().map_or(Vec::new(), |next| next.values.clone()))),
            }
        }
        for (name, _) in &mut bound.named {
            *name = match *name {
                "filepath" | "pspath" => "path",
                "lp" => "literalpath",
                "type" => "itemtype",
                "processname" => "name",
                other => other,
            };
        }
        let is_bound = |name: &str| bound.has(name) || (name == "path" && bound.has("literalpath"));
        let open: Vec<_> = positional.iter().copied().filter(|name| !is_bound(name)).collect();
        bound.named.extend(open.into_iter().zip(unnamed));
        bound
    }

    pub fn get(&self, name: &str) -> Option<&[Value]> {
        self.named.iter().find(|(bound, _)| *bound == name).map(|(_, values)| &values[..])
    }

    pub fn first(&self, name: &str) -> Option<&Value> {
        self.get(name)?.first()
    }

    pub fn has(&self, name: &str) -> bool {
        self.get(name).is_some()
    }
}

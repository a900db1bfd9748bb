//! A Messages API on loopback that answers from scripts and remembers what it was shown.
//!
//! A prompt that holds [`cue`]`(name)` starts the script of that name, for a session and a
//! subagent alike. Each reply plays the next turn; after the last, the model says `done`.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::thread;

use serde_json::{Value, json};
use tiny_http::{Header, Request, Response, Server};

const CUE: &str = "play-script:";

/// The words that start script `name`.
pub fn cue(name: &str) -> String {
    format!("{CUE}{name}")
}

/// One tool call by the model.
#[derive(Debug, Clone)]
pub struct Call {
    tool: String,
    input: Value,
}

impl Call {
    pub fn new(tool: &str, input: Value) -> Self {
        Self { tool: tool.to_owned(), input }
    }

    pub fn write(path: impl AsRef<std::path::Path>, content: &str) -> Self {
        Self::new("Write", json!({"file_path": path.as_ref(), "content": content}))
    }

    pub fn read(path: impl AsRef<std::path::Path>) -> Self {
        Self::new("Read", json!({"file_path": path.as_ref()}))
    }

    pub fn bash(command: &str) -> Self {
        Self::new("Bash", json!({"command": command}))
    }

    /// A subagent that plays `script` while its parent waits.
    pub fn agent(script: &str) -> Self {
        let input =
            json!({"description": script, "prompt": cue(script), "run_in_background": false});
        Self::new("Agent", input)
    }

    pub fn with(mut self, key: &str, value: impl Into<Value>) -> Self {
        self.input[key] = value.into();
        self
    }
}

/// The calls of one reply. A single [`Call`] and an array of them both convert to it.
#[derive(Debug, Clone)]
pub struct Turn(Vec<Call>);

impl From<Call> for Turn {
    fn from(call: Call) -> Self {
        Self(vec![call])
    }
}

impl<const N: usize> From<[Call; N]> for Turn {
    fn from(calls: [Call; N]) -> Self {
        Self(calls.into())
    }
}

/// What the client answered to one call.
#[derive(Debug, Clone)]
pub struct ToolResult {
    pub failed: bool,
    pub text: String,
}

/// What the model had been shown by a script's latest request.
#[derive(Debug, Clone, Default)]
pub struct Shown {
    /// One for each of the script's calls so far, in the order of the calls.
    pub results: Vec<ToolResult>,
    /// Prompts, reminders and what hooks added, from the start of the conversation.
    pub context: String,
    /// Whether the script has played to its end.
    pub finished: bool,
}

impl Shown {
    /// The first paragraph of each text that a hook added. The rest of the context is no evidence
    /// of a briefing, since the client itself lists the uncommitted files there.
    pub fn briefing(&self) -> String {
        let added = self.context.split(" hook additional context: ").skip(1);
        added.filter_map(|text| text.split("\n\n").next()).collect::<Vec<_>>().join("\n")
    }

    /// For each call, whether it failed or was denied.
    pub fn failures(&self) -> Vec<bool> {
        self.results.iter().map(|result| result.failed).collect()
    }
}

#[derive(Default)]
struct Stage {
    scripts: HashMap<String, Vec<Turn>>,
    shown: HashMap<String, Shown>,
    replies: usize,
}

pub struct Model {
    server: Arc<Server>,
    stage: Arc<Mutex<Stage>>,
}

impl Model {
    pub fn start() -> Self {
        let server = Arc::new(Server::http("127.0.0.1:0").expect("a loopback port"));
        let stage = Arc::<Mutex<Stage>>::default();
        let model = Self { server: server.clone(), stage: stage.clone() };
        thread::spawn(move || {
            server.incoming_requests().for_each(|request| serve(&stage, request))
        });
        model
    }

    pub fn url(&self) -> String {
        format!("http://{}", self.server.server_addr())
    }

    pub fn script<T: Into<Turn>>(&self, name: &str, turns: impl IntoIterator<Item = T>) {
        let mut stage = self.stage.lock().unwrap();
        stage.shown.remove(name);
        stage.scripts.insert(name.to_owned(), turns.into_iter().map(Into::into).collect());
    }

    pub fn shown(&self, name: &str) -> Shown {
        self.stage.lock().unwrap().shown.get(name).cloned().unwrap_or_default()
    }
}

impl Drop for Model {
    fn drop(&mut self) {
        self.server.unblock();
    }
}

fn serve(stage: &Mutex<Stage>, mut request: Request) {
    let body: Value = serde_json::from_reader(request.as_reader()).unwrap_or_default();
    let (kind, text) = if request.url().contains("count_tokens") {
        ("application/json", json!({"input_tokens": 1}).to_string())
    } else {
        let message = stage.lock().unwrap().reply(&body);
        if body["stream"] == true {
            ("text/event-stream", event_stream(&message))
        } else {
            ("application/json", message.to_string())
        }
    };
    let header = Header::from_bytes("content-type", kind).unwrap();
    // Tests kill clients in mid-request.
    let _ = request.respond(Response::from_string(text).with_header(header));
}

impl Stage {
    fn reply(&mut self, request: &Value) -> Value {
        self.replies += 1;
        let id = self.replies;
        let calls = self.next_turn(request).map_or(Vec::new(), |turn| turn.0);
        let mut content: Vec<Value> = (calls.into_iter().enumerate())
            .map(|(index, Call { tool, input })| {
                let id = format!("toolu_{id:08}{index:04}");
                json!({"type": "tool_use", "id": id, "name": tool, "input": input})
            })
            .collect();
        let stop_reason = if content.is_empty() { "end_turn" } else { "tool_use" };
        if content.is_empty() {
            content.push(json!({"type": "text", "text": "done"}));
        }
        json!({
            "id": format!("msg_{id}"), "type": "message", "role": "assistant",
            "model": request["model"], "content": content, "stop_reason": stop_reason,
            "usage": {"input_tokens": 1, "output_tokens": 1},
        })
    }

    fn next_turn(&mut self, request: &Value) -> Option<Turn> {
        // A request without tools is the client's own, such as for a title.
        request["tools"].get(0)?;
        let (mut name, mut played) = (None, 0);
        let mut context = String::new();
        let mut results = Vec::new();
        for message in request["messages"].as_array()? {
            if message["role"] == "assistant" {
                played += 1;
                continue;
            }
            let content = &message["content"];
            for block in content.as_array().map_or(std::slice::from_ref(content), Vec::as_slice) {
                let text = text_of(block);
                if let Some(id) = block["tool_use_id"].as_str() {
                    results.push((id, ToolResult { failed: block["is_error"] == true, text }));
                    continue;
                }
                if let Some((_, rest)) = text.rsplit_once(CUE) {
                    let word = rest.split(|c: char| !c.is_alphanumeric() && c != '-').next();
                    (name, played) = (word.map(str::to_owned), 0);
                    results.clear();
                }
                context += &(text + "\n");
            }
        }
        let name = name?;
        let turn = self.scripts.get(&name).and_then(|turns| turns.get(played)).cloned();
        results.sort_by_key(|(id, _)| *id);
        let results = results.into_iter().map(|(_, result)| result).collect();
        self.shown.insert(name, Shown { results, context, finished: turn.is_none() });
        turn
    }
}

fn text_of(content: &Value) -> String {
    match content {
        Value::String(text) => text.clone(),
        Value::Array(blocks) => blocks.iter().map(text_of).collect::<Vec<_>>().join("\n"),
        Value::Object(block) => {
            block.get("text").or(block.get("content")).map(text_of).unwrap_or_default()
        }
        _ => String::new(),
    }
}

/// A whole message as server-sent events, with one delta for each block.
fn event_stream(message: &Value) -> String {
    let mut stream = String::new();
    let mut send = |kind: &str, mut event: Value| {
        event["type"] = kind.into();
        stream += &format!("event: {kind}\ndata: {event}\n\n");
    };
    let mut opening = message.clone();
    let blocks = std::mem::replace(&mut opening["content"], json!([]));
    let stop_reason = opening["stop_reason"].take();
    send("message_start", json!({"message": opening}));
    for (index, mut block) in blocks.as_array().into_iter().flatten().cloned().enumerate() {
        let delta = if block["type"] == "text" {
            json!({"type": "text_delta", "text": std::mem::replace(&mut block["text"], json!(""))})
        } else {
            let input = std::mem::replace(&mut block["input"], json!({}));
            json!({"type": "input_json_delta", "partial_json": input.to_string()})
        };
        send("content_block_start", json!({"index": index, "content_block": block}));
        send("content_block_delta", json!({"index": index, "delta": delta}));
        send("content_block_stop", json!({"index": index}));
    }
    send(
        "message_delta",
        json!({"delta": {"stop_reason": stop_reason}, "usage": message["usage"]}),
    );
    send("message_stop", json!({}));
    stream
}

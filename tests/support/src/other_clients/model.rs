//! OpenAI's Responses API and the Gemini API on loopback, answering from scripts.
//!
//! As for Claude Code, a prompt that holds [`cue`](crate::client::cue)`(name)` starts a script.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::thread;

use serde_json::{Value, json};
use tiny_http::{Header, Request, Response, Server};

use crate::client::cue;

/// One reply of the model.
#[derive(Clone)]
pub enum Step {
    /// Tool calls, by name. An input that is a string is for a free-form tool.
    Calls(Vec<(&'static str, Value)>),
    /// No reply ever comes, so the session stays open.
    Hang,
}

#[derive(Clone, Debug, Default)]
pub struct Shown {
    /// What the client answered to each call so far.
    pub results: Vec<String>,
    /// The whole conversation, as JSON.
    pub conversation: String,
    /// Whether the script has reached its end or a [`Step::Hang`].
    pub finished: bool,
}

#[derive(Default)]
struct Stage {
    scripts: HashMap<String, (Vec<Step>, usize)>,
    shown: HashMap<String, Shown>,
    hanging: Vec<Request>,
}

pub struct Model {
    server: Arc<Server>,
    stage: Arc<Mutex<Stage>>,
}

impl Model {
    pub(super) fn start() -> Self {
        let server = Arc::new(Server::http("127.0.0.1:0").expect("a loopback port"));
        let model = Self { server: server.clone(), stage: Arc::default() };
        let stage = model.stage.clone();
        thread::spawn(move || {
            server.incoming_requests().for_each(|request| stage.lock().unwrap().serve(request))
        });
        model
    }

    pub(super) fn url(&self) -> String {
        format!("http://{}", self.server.server_addr())
    }

    pub fn script(&self, name: &str, steps: &[Step]) {
        self.stage.lock().unwrap().scripts.insert(name.to_owned(), (steps.to_vec(), 0));
    }

    pub fn wait_for_end(&self, name: &str) -> Shown {
        let shown = || self.stage.lock().unwrap().shown.get(name).cloned().unwrap_or_default();
        crate::wait_until(&format!("script {name} has been played"), || shown().finished);
        shown()
    }
}

impl Drop for Model {
    fn drop(&mut self) {
        self.server.unblock();
    }
}

impl Stage {
    fn serve(&mut self, mut request: Request) {
        let body: Value = serde_json::from_reader(request.as_reader()).unwrap_or_default();
        let (calls, turn) = match self.next_step(&body) {
            Some((Step::Hang, _)) => return self.hanging.push(request),
            Some((Step::Calls(calls), turn)) => (calls, turn),
            None => (Vec::new(), usize::MAX),
        };
        let events =
            if body["input"].is_array() { for_codex(calls, turn) } else { for_gemini(calls) };
        let stream: String = events.iter().map(|event| format!("data: {event}\n\n")).collect();
        let header = Header::from_bytes("content-type", "text/event-stream").unwrap();
        // Tests kill clients in mid-request.
        let _ = request.respond(Response::from_string(stream).with_header(header));
    }

    fn next_step(&mut self, request: &Value) -> Option<(Step, usize)> {
        // The client's own requests, such as for a title, have no tools or ask for a format.
        request["tools"].get(0).filter(|_| request["text"]["format"].is_null())?;
        let items = request["input"].as_array().or(request["contents"].as_array())?;
        let conversation = json!(items).to_string();
        let (name, (steps, played)) =
            self.scripts.iter_mut().find(|(name, _)| conversation.contains(&cue(name)))?;
        let step = steps.get(*played).cloned();
        *played += 1;
        let results = items.iter().flat_map(|item| {
            let parts = item["parts"].as_array().into_iter().flatten();
            parts
                .filter_map(|part| part.pointer("/functionResponse/response"))
                .chain(item.get("output"))
        });
        let results = results.map(Value::to_string).collect();
        let finished = !matches!(step, Some(Step::Calls(_)));
        self.shown.insert(name.clone(), Shown { results, conversation, finished });
        Some((step?, *played))
    }
}

fn for_codex(calls: Vec<(&str, Value)>, turn: usize) -> Vec<Value> {
    let item = |(index, (name, input)): (usize, (&str, Value))| {
        let id = format!("call_{turn}_{index}");
        match input.is_string() {
            true => {
                json!({"type": "custom_tool_call", "call_id": id, "name": name, "input": input})
            }
            false => {
                json!({"type": "function_call", "call_id": id, "name": name, "arguments": input.to_string()})
            }
        }
    };
    let mut items: Vec<_> = calls.into_iter().enumerate().map(item).collect();
    if items.is_empty() {
        items.push(json!({"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": "done"}]}));
    }
    let about_response = |kind| json!({"type": kind, "response": {"id": format!("r{turn}")}});
    let items =
        items.into_iter().map(|item| json!({"type": "response.output_item.done", "item": item}));
    [about_response("response.created")]
        .into_iter()
        .chain(items)
        .chain([about_response("response.completed")])
        .collect()
}

fn for_gemini(calls: Vec<(&str, Value)>) -> Vec<Value> {
    let part = |(name, args)| json!({"functionCall": {"name": name, "args": args}});
    let mut parts: Vec<_> = calls.into_iter().map(part).collect();
    if parts.is_empty() {
        parts.push(json!({"text": "done"}));
    }
    vec![
        json!({"candidates": [{"content": {"role": "model", "parts": parts}, "finishReason": "STOP"}]}),
    ]
}

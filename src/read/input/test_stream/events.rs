//! Finds the engine's events in a text, among the lines and timestamps of a CI log.

use serde::Deserialize;

use crate::read::input::json_kind::Members;

pub struct Event<'a>(Members<'a>);

impl<'a> Event<'a> {
    pub fn get<T: Deserialize<'a>>(&self, name: &str) -> Option<T> {
        serde_json::from_str(self.0.get(name)?.get()).ok()
    }

    pub fn kind(&self) -> String {
        self.get("type").unwrap_or_default()
    }
}

#[derive(Default)]
pub struct Log<'a> {
    pub events: Vec<Event<'a>>,
    /// The number of the first line with an event that is not valid JSON.
    pub damaged_line: Option<usize>,
    /// Whether the output of `show -json` is there too.
    pub has_document: bool,
}

pub fn find(text: &str) -> Log<'_> {
    let (mut log, mut at) = (Log::default(), 0);
    while let Some(line) = text[at..].split_inclusive('\n').next() {
        let Some(start) = start_in(line).map(|offset| at + offset) else {
            at += line.len();
            continue;
        };
        let mut stream = serde_json::Deserializer::from_str(&text[start..]).into_iter::<Members>();
        match stream.next().transpose() {
            Ok(members) => {
                let members = members.unwrap_or_default();
                at = start + stream.byte_offset();
                log.has_document |= members.contains_key("format_version");
                if members.contains_key("@level") {
                    log.events.push(Event(members));
                }
            }
            Err(error) => {
                // Going on from the line of the error keeps the work linear.
                let lines = text[start..].split_inclusive('\n');
                let read = lines.take(error.line().saturating_sub(1).max(1));
                at = start + read.map(str::len).sum::<usize>();
                if log.damaged_line.is_none() && text[start..at].contains("\"@") {
                    log.damaged_line = Some(text[..start].matches('\n').count() + 1);
                }
            }
        }
    }
    log
}

fn start_in(line: &str) -> Option<usize> {
    let start = line.find("{\"").or_else(|| {
        let trimmed = line.trim_end();
        (trimmed.trim_start() == "{").then(|| trimmed.len() - 1)
    })?;
    // The setup-terraform wrapper repeats all of the output in such a line.
    let mut words = line[..start].split_whitespace();
    (!words.any(|word| word.starts_with("::") || word.starts_with("##["))).then_some(start)
}

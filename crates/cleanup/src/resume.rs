//! The way back into the conversation of a client that was ended.

use std::path::Path;

use mopup_base::text::shell_word;

/// Without a `session`, the client offers a list of the folder's conversations.
pub fn command(folder: Option<&Path>, session: Option<&str>) -> String {
    let enter = folder.map(|folder| format!("cd {} && ", shell_word(folder)));
    let id = session.map(|id| format!(" {}", shell_word(id)));
    format!("{}claude --resume{}", enter.unwrap_or_default(), id.unwrap_or_default())
}

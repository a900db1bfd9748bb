//! PowerShell, which is not read yet.

use crate::shell::Shell;
use crate::value::Value;

pub(crate) fn run_text(shell: &mut Shell, _script: &Value) -> Value {
    shell.unseen()
}

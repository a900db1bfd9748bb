//! Which worker is sleeping until a teammate's time is up, so that there is seldom more than one.

use mopup_base::store::Slot;
use mopup_base::time::Timestamp;
use mopup_os::{Answer, ProcessId};
use serde::{Deserialize, Serialize};

use crate::{Context, Result};

#[derive(Serialize, Deserialize)]
pub struct Alarm {
    at: Timestamp,
    sleeper: ProcessId,
}
mopup_base::stored!(Alarm, in "alarms", version 1);

impl Alarm {
    pub(crate) fn slot<'a>(context: &'a Context) -> Slot<'a, Self> {
        context.store().slot("agents")
    }

    /// Whether another process is going to run a pass between now and `due`.
    pub fn rings_by(context: &Context, due: Timestamp) -> bool {
        Self::slot(context).load_or_warn().is_some_and(|alarm| {
            Timestamp::now() < alarm.at
                && alarm.at <= due
                && alarm.sleeper.pid != context.system.own_pid()
                && context.system.is_alive(&alarm.sleeper) == Answer::Yes
        })
    }

    /// Says that this process will run a pass `at` that time.
    pub fn set(context: &Context, at: Timestamp) -> Result<()> {
        let Some(sleeper) = context.system.identify(context.system.own_pid())? else {
            return Ok(());
        };
        Self::slot(context).save(&Self { at, sleeper })
    }

    /// Withdraws this process's promise. A pass does so before it looks, so that whatever is
    /// recorded too late for it starts a pass of its own.
    pub fn clear(context: &Context) -> Result<()> {
        let slot = Self::slot(context);
        match slot.load()? {
            Some(alarm) if alarm.sleeper.pid == context.system.own_pid() => slot.remove(),
            _ => Ok(()),
        }
    }
}

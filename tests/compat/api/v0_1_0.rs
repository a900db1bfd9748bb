// Written by scripts/pin-api. Never edit it: people's code is written like this.
fn any<T>() -> T { unreachable!() }
use mopup_board::claim as _;
fn board_claim_0<T>(p0: &mopup_core::Context, p1: &[mopup_core::claims::manual::Wanted], p2: impl FnOnce() -> mopup_core::Result<T>) { let _: mopup_core::Result<T> = mopup_board::claim(p0, p1, p2); }
use mopup_board::lift as _;
fn board_lift_0(p0: &mopup_core::Context, p1: &std::path::Path, p2: &str, p3: Option<&str>, p4: &[mopup_core::claims::manual::Wanted]) { let _: mopup_core::Result<Vec<mopup_core::remote::Held>> = mopup_board::lift(p0, p1, p2, p3, p4); }
use mopup_board::look as _;
fn board_look_0(p0: &mopup_core::Context, p1: &std::path::Path) { let _: mopup_core::Result<Option<mopup_board::View>> = mopup_board::look(p0, p1); }
use mopup_board::publish as _;
fn board_publish_0(p0: &mopup_core::Context) { let _: () = mopup_board::publish(p0); }
use mopup_board::run_keeper as _;
fn board_run_keeper_0(p0: &mopup_core::Context) { let _: mopup_core::Result<()> = mopup_board::run_keeper(p0); }
use mopup_board::Presence as _;
fn board_Presence_0(it: &mopup_board::Presence) { let mopup_board::Presence { who: f0, since: f1, expires: f2, files: f3, holds: f4 } = it; let _: &mopup_core::remote::Who = f0; let _: &mopup_core::time::Timestamp = f1; let _: &mopup_core::time::Timestamp = f2; let _: &Vec<mopup_board::Written> = f3; let _: &Vec<mopup_core::claims::Hold> = f4; }
fn board_Presence_1(it: &mopup_board::Presence) { fn has(_: &(impl Clone + Send + Sync + std::fmt::Debug)) {} has(it); }
use mopup_board::Repository as _;
fn board_Repository_0(it: &mopup_board::Repository) { let mopup_board::Repository { key: f0, root: f1, is_shared: f2, fetched: f3, is_stale: f4, ignored: f5, writers: f6 } = it; let _: &String = f0; let _: &std::path::PathBuf = f1; let _: &bool = f2; let _: &Option<mopup_core::time::Timestamp> = f3; let _: &bool = f4; let _: &usize = f5; let _: &Vec<mopup_board::Presence> = f6; }
fn board_Repository_1(it: &mopup_board::Repository) { fn has(_: &(impl Clone + Send + Sync + std::fmt::Debug)) {} has(it); }
use mopup_board::View as _;
fn board_View_0(it: &mopup_board::View) { let mopup_board::View { server: f0, machine: f1, reached: f2, problem: f3, repositories: f4 } = it; let _: &String = f0; let _: &String = f1; let _: &Option<mopup_core::time::Timestamp> = f2; let _: &Option<String> = f3; let _: &Vec<mopup_board::Repository> = f4; }
fn board_View_1(it: &mopup_board::View) { fn has(_: &(impl Clone + Send + Sync + std::fmt::Debug)) {} has(it); }
use mopup_board::Written as _;
fn board_Written_0(it: &mopup_board::Written) { let mopup_board::Written { path: f0, at: f1 } = it; let _: &String = f0; let _: &mopup_core::time::Timestamp = f1; }
fn board_Written_1(it: &mopup_board::Written) { fn has(_: &(impl Clone + PartialEq + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug)) {} has(it); }
use mopup_cleanup::agents as _;
use mopup_cleanup::agents::Order as _;
fn cleanup_agents_Order_0(it: &mopup_cleanup::agents::Order) { let mopup_cleanup::agents::Order { trigger: f0, only_if_idle: f1, force: f2 } = it; let _: &mopup_cleanup::reap::Trigger = f0; let _: &bool = f1; let _: &bool = f2; }
fn cleanup_agents_Order_1(it: &mopup_cleanup::agents::Order) { fn has(_: &(impl Clone + Copy + Send + Sync + std::fmt::Debug)) {} has(it); }
use mopup_cleanup::agents::Outcome as _;
fn cleanup_agents_Outcome_0(it: &mopup_cleanup::agents::Outcome) { match it { mopup_cleanup::agents::Outcome::Exited => { } mopup_cleanup::agents::Outcome::Terminated => { } mopup_cleanup::agents::Outcome::Marked => { } mopup_cleanup::agents::Outcome::Skipped { 0: f0 } => { let _: &String = f0; } mopup_cleanup::agents::Outcome::Failed { 0: f0 } => { let _: &String = f0; } } }
fn cleanup_agents_Outcome_1(p0: &mopup_cleanup::agents::Outcome) { let _: bool = <mopup_cleanup::agents::Outcome>::is_done(p0); }
fn cleanup_agents_Outcome_2(p0: &mopup_cleanup::agents::Outcome, p1: &mopup_cleanup::agents::Row) { let _: String = <mopup_cleanup::agents::Outcome>::describe(p0, p1); }
fn cleanup_agents_Outcome_3(it: &mopup_cleanup::agents::Outcome) { fn has(_: &(impl Clone + Eq + PartialEq + Send + Sync + serde::Serialize + std::fmt::Debug)) {} has(it); }
use mopup_cleanup::agents::cancel as _;
fn cleanup_agents_cancel_0(p0: &mopup_core::Context, p1: &mopup_core::settings::Settings, p2: &mopup_cleanup::agents::Row, p3: mopup_cleanup::agents::Order) { let _: mopup_cleanup::agents::Outcome = mopup_cleanup::agents::cancel(p0, p1, p2, p3); }
use mopup_cleanup::agents::Reason as _;
fn cleanup_agents_Reason_0(it: &mopup_cleanup::agents::Reason) { match it { mopup_cleanup::agents::Reason::Working => { } mopup_cleanup::agents::Reason::BackgroundWork => { } mopup_cleanup::agents::Reason::Scheduled => { } mopup_cleanup::agents::Reason::UnreadMail => { } mopup_cleanup::agents::Reason::InUse { 0: f0 } => { let _: &&'static str = f0; } mopup_cleanup::agents::Reason::JustFinished { since: f0, due: f1 } => { let _: &mopup_core::time::Timestamp = f0; let _: &mopup_core::time::Timestamp = f1; } mopup_cleanup::agents::Reason::Cancelling => { } mopup_cleanup::agents::Reason::Idle { since: f0 } => { let _: &mopup_core::time::Timestamp = f0; } mopup_cleanup::agents::Reason::Unknown { 0: f0 } => { let _: &String = f0; } mopup_cleanup::agents::Reason::Ended { 0: f0 } => { let _: &mopup_core::agents::How = f0; } } }
fn cleanup_agents_Reason_1(p0: &mopup_cleanup::agents::Reason) { let _: &'static str = <mopup_cleanup::agents::Reason>::code(p0); }
fn cleanup_agents_Reason_2(it: &mopup_cleanup::agents::Reason) { fn has(_: &(impl Clone + Eq + PartialEq + Send + Sync + std::fmt::Debug + std::fmt::Display)) {} has(it); }
use mopup_cleanup::agents::State as _;
fn cleanup_agents_State_0(it: &mopup_cleanup::agents::State) { match it { mopup_cleanup::agents::State::Active => { } mopup_cleanup::agents::State::Idle => { } mopup_cleanup::agents::State::Unknown => { } mopup_cleanup::agents::State::Ended => { } } }
fn cleanup_agents_State_1(it: &mopup_cleanup::agents::State) { fn has(_: &(impl Clone + Copy + Eq + PartialEq + Send + Sync + serde::Serialize + std::fmt::Debug + std::fmt::Display)) {} has(it); }
use mopup_cleanup::agents::Roster as _;
fn cleanup_agents_Roster_0(it: &mopup_cleanup::agents::Roster) { let mopup_cleanup::agents::Roster { agents: f0, unreadable_teams: f1 } = it; let _: &Vec<mopup_cleanup::agents::Row> = f0; let _: &Vec<String> = f1; }
fn cleanup_agents_Roster_1(p0: &mopup_core::Context, p1: &mopup_core::settings::Settings) { let _: mopup_core::Result<mopup_cleanup::agents::Roster> = <mopup_cleanup::agents::Roster>::take(p0, p1); }
fn cleanup_agents_Roster_2(p0: &mopup_cleanup::agents::Roster) { let _: _ = <mopup_cleanup::agents::Roster>::live(p0); }
fn cleanup_agents_Roster_3(p0: &mopup_cleanup::agents::Roster) { let _: mopup_cleanup::agents::Counts = <mopup_cleanup::agents::Roster>::counts(p0); }
fn cleanup_agents_Roster_4(p0: &mopup_cleanup::agents::Roster, p1: usize) { let _: Vec<(&mopup_cleanup::agents::Row, Option<&'static str>)> = <mopup_cleanup::agents::Roster>::idle(p0, p1); }
fn cleanup_agents_Roster_5(p0: &mopup_cleanup::agents::Roster, p1: &str) { let _: mopup_core::Result<&mopup_cleanup::agents::Row> = <mopup_cleanup::agents::Roster>::find(p0, p1); }
fn cleanup_agents_Roster_6(it: &mopup_cleanup::agents::Roster) { fn has(_: &(impl Send + Sync)) {} has(it); }
use mopup_cleanup::agents::Row as _;
fn cleanup_agents_Row_0(it: &mopup_cleanup::agents::Row) { let mopup_cleanup::agents::Row { identity: f0, agent_type: f1, model: f2, team: f3, reason: f4, parent: f5, launched_by: f6, started: f7, last_activity: f8, ended: f9, process: f10, memory_bytes: f11, pane: f12, socket: f13, resume: f14, .. } = it; let _: &mopup_core::agents::Identity = f0; let _: &Option<String> = f1; let _: &Option<String> = f2; let _: &Option<String> = f3; let _: &mopup_cleanup::agents::Reason = f4; let _: &mopup_cleanup::agents::Parent = f5; let _: &Option<String> = f6; let _: &Option<mopup_core::time::Timestamp> = f7; let _: &Option<mopup_core::time::Timestamp> = f8; let _: &Option<mopup_core::time::Timestamp> = f9; let _: &Option<mopup_os::ProcessId> = f10; let _: &Option<u64> = f11; let _: &Option<String> = f12; let _: &Option<String> = f13; let _: &Option<String> = f14; }
fn cleanup_agents_Row_1(p0: &mopup_cleanup::agents::Row) { let _: mopup_cleanup::agents::State = <mopup_cleanup::agents::Row>::state(p0); }
fn cleanup_agents_Row_2(p0: &mopup_cleanup::agents::Row) { let _: Option<std::time::Duration> = <mopup_cleanup::agents::Row>::idle_for(p0); }
fn cleanup_agents_Row_3(p0: &mopup_cleanup::agents::Row) { let _: Option<u32> = <mopup_cleanup::agents::Row>::pid(p0); }
fn cleanup_agents_Row_4(it: &mopup_cleanup::agents::Row) { fn has(_: &(impl Clone + Send + Sync + std::fmt::Debug)) {} has(it); }
use mopup_cleanup::agents::Parent as _;
fn cleanup_agents_Parent_0(it: &mopup_cleanup::agents::Parent) { let mopup_cleanup::agents::Parent { session: f0, name: f1, pid: f2, life: f3 } = it; let _: &String = f0; let _: &Option<String> = f1; let _: &Option<u32> = f2; let _: &mopup_cleanup::agents::Life = f3; }
fn cleanup_agents_Parent_1(it: &mopup_cleanup::agents::Parent) { fn has(_: &(impl Clone + Eq + PartialEq + Send + Sync + serde::Serialize + std::fmt::Debug)) {} has(it); }
use mopup_cleanup::agents::Life as _;
fn cleanup_agents_Life_0(it: &mopup_cleanup::agents::Life) { match it { mopup_cleanup::agents::Life::Alive => { } mopup_cleanup::agents::Life::JustEnded => { } mopup_cleanup::agents::Life::Dead => { } mopup_cleanup::agents::Life::Unknown => { } } }
fn cleanup_agents_Life_1(it: &mopup_cleanup::agents::Life) { fn has(_: &(impl Clone + Copy + Eq + PartialEq + Send + Sync + serde::Serialize + std::fmt::Debug)) {} has(it); }
use mopup_cleanup::agents::Counts as _;
fn cleanup_agents_Counts_0(it: &mopup_cleanup::agents::Counts) { let mopup_cleanup::agents::Counts { total: f0, active: f1, idle: f2, unknown: f3, memory_bytes: f4, idle_memory_bytes: f5 } = it; let _: &usize = f0; let _: &usize = f1; let _: &usize = f2; let _: &usize = f3; let _: &u64 = f4; let _: &u64 = f5; }
fn cleanup_agents_Counts_1(it: &mopup_cleanup::agents::Counts) { fn has(_: &(impl Clone + Copy + Default + Send + Sync + serde::Serialize + std::fmt::Debug)) {} has(it); }
use mopup_cleanup::land as _;
use mopup_cleanup::land::Landed as _;
fn cleanup_land_Landed_0(it: &mopup_cleanup::land::Landed) { let mopup_cleanup::land::Landed { onto: f0, commits: f1, uncommitted: f2, is_hidden_from_client: f3 } = it; let _: &String = f0; let _: &usize = f1; let _: &usize = f2; let _: &bool = f3; }
fn cleanup_land_Landed_1(it: &mopup_cleanup::land::Landed) { fn has(_: &(impl Clone + Send + Sync + std::fmt::Debug)) {} has(it); }
use mopup_cleanup::land::candidates as _;
fn cleanup_land_candidates_0(p0: &mopup_cleanup::sweep::Plan) { let _: Vec<mopup_cleanup::sweep::Work> = mopup_cleanup::land::candidates(p0); }
use mopup_cleanup::land::land as _;
fn cleanup_land_land_0(p0: &mopup_core::Context, p1: &std::path::Path, p2: &mopup_cleanup::sweep::Work) { let _: mopup_core::Result<mopup_cleanup::land::Landed> = mopup_cleanup::land::land(p0, p1, p2); }
use mopup_cleanup::pass as _;
use mopup_cleanup::pass::after_exit as _;
fn cleanup_pass_after_exit_0(p0: &mopup_core::Context, p1: &mopup_os::ProcessId) { let _: () = mopup_cleanup::pass::after_exit(p0, p1); }
use mopup_cleanup::pass::Report as _;
fn cleanup_pass_Report_0(it: &mopup_cleanup::pass::Report) { let mopup_cleanup::pass::Report { lines: f0, failures: f1, again_at: f2 } = it; let _: &Vec<String> = f0; let _: &Vec<String> = f1; let _: &Option<mopup_core::time::Timestamp> = f2; }
fn cleanup_pass_Report_1(it: &mopup_cleanup::pass::Report) { fn has(_: &(impl Default + Send + Sync)) {} has(it); }
use mopup_cleanup::pass::lock as _;
fn cleanup_pass_lock_0(p0: &mopup_core::Context) { let _: mopup_core::Result<mopup_core::store::Lock> = mopup_cleanup::pass::lock(p0); }
use mopup_cleanup::pass::require_config_file as _;
fn cleanup_pass_require_config_file_0(p0: &mopup_core::Context) { let _: mopup_core::Result<()> = mopup_cleanup::pass::require_config_file(p0); }
use mopup_cleanup::pass::run as _;
fn cleanup_pass_run_0(p0: &mopup_core::Context, p1: Option<&mopup_os::ProcessId>) { let _: mopup_core::Result<mopup_cleanup::pass::Report> = mopup_cleanup::pass::run(p0, p1); }
use mopup_cleanup::pass::run_until_settled as _;
fn cleanup_pass_run_until_settled_0(p0: Option<&mopup_os::ProcessId>, p1: impl FnMut(&mopup_core::Context, &mopup_cleanup::pass::Report)) { let _: mopup_core::Result<()> = mopup_cleanup::pass::run_until_settled(p0, p1); }
use mopup_cleanup::reap as _;
use mopup_cleanup::reap::Outcome as _;
fn cleanup_reap_Outcome_0<'a>(it: &mopup_cleanup::reap::Outcome<'a>) { let mopup_cleanup::reap::Outcome { finding: f0, .. } = it; let _: &&'a mopup_cleanup::reap::Finding = f0; }
fn cleanup_reap_Outcome_1(p0: &mopup_cleanup::reap::Outcome<'_>) { let _: bool = <mopup_cleanup::reap::Outcome<'_>>::has_died(p0); }
fn cleanup_reap_Outcome_2(p0: &mopup_cleanup::reap::Outcome<'_>) { let _: usize = <mopup_cleanup::reap::Outcome<'_>>::ended_count(p0); }
fn cleanup_reap_Outcome_3(p0: &mopup_cleanup::reap::Outcome<'_>) { let _: u64 = <mopup_cleanup::reap::Outcome<'_>>::freed_bytes(p0); }
fn cleanup_reap_Outcome_4(p0: &mopup_cleanup::reap::Outcome<'_>) { let _: Option<String> = <mopup_cleanup::reap::Outcome<'_>>::problem(p0); }
fn cleanup_reap_Outcome_5<'a>(it: &mopup_cleanup::reap::Outcome<'a>) { fn has(_: &(impl Send + Sync)) {} has(it); }
use mopup_cleanup::reap::Trigger as _;
fn cleanup_reap_Trigger_0(it: &mopup_cleanup::reap::Trigger) { match it { mopup_cleanup::reap::Trigger::Automatic => { } mopup_cleanup::reap::Trigger::ByHand => { } } }
fn cleanup_reap_Trigger_1(it: &mopup_cleanup::reap::Trigger) { fn has(_: &(impl Clone + Copy + Eq + PartialEq + Send + Sync + serde::Serialize + std::fmt::Debug)) {} has(it); }
use mopup_cleanup::reap::Helper as _;
fn cleanup_reap_Helper_0(it: &mopup_cleanup::reap::Helper) { let mopup_cleanup::reap::Helper { pid: f0, kind: f1, what: f2, memory_bytes: f3 } = it; let _: &u32 = f0; let _: &mopup_core::processes::Kind = f1; let _: &String = f2; let _: &u64 = f3; }
fn cleanup_reap_Helper_1(it: &mopup_cleanup::reap::Helper) { fn has(_: &(impl Clone + Send + Sync + std::fmt::Debug)) {} has(it); }
use mopup_cleanup::reap::Household as _;
fn cleanup_reap_Household_0(it: &mopup_cleanup::reap::Household) { let mopup_cleanup::reap::Household { has_lost_window: f0, processes: f1, memory_bytes: f2, helpers: f3 } = it; let _: &bool = f0; let _: &usize = f1; let _: &Option<u64> = f2; let _: &Vec<mopup_cleanup::reap::Helper> = f3; }
fn cleanup_reap_Household_1(it: &mopup_cleanup::reap::Household) { fn has(_: &(impl Clone + Default + Send + Sync + std::fmt::Debug)) {} has(it); }
use mopup_cleanup::reap::record_descendants as _;
fn cleanup_reap_record_descendants_0(p0: &mopup_core::Context, p1: Option<&mopup_os::ProcessId>) { let _: mopup_core::Result<()> = mopup_cleanup::reap::record_descendants(p0, p1); }
use mopup_cleanup::reap::Finding as _;
fn cleanup_reap_Finding_0(it: &mopup_cleanup::reap::Finding) { let mopup_cleanup::reap::Finding { id: f0, what: f1, reason: f2, owner: f3, age: f4, members: f5, evidence: f6, session: f7, resume: f8, .. } = it; let _: &mopup_os::ProcessId = f0; let _: &String = f1; let _: &mopup_cleanup::reap::Reason = f2; let _: &Option<mopup_cleanup::reap::OwnerName> = f3; let _: &std::time::Duration = f4; let _: &Vec<mopup_cleanup::reap::Member> = f5; let _: &Vec<String> = f6; let _: &Option<String> = f7; let _: &Option<String> = f8; }
fn cleanup_reap_Finding_1(p0: &mopup_cleanup::reap::Finding) { let _: mopup_cleanup::reap::Verdict = <mopup_cleanup::reap::Finding>::verdict(p0); }
fn cleanup_reap_Finding_2(p0: &mopup_cleanup::reap::Finding) { let _: u64 = <mopup_cleanup::reap::Finding>::memory_bytes(p0); }
fn cleanup_reap_Finding_3(p0: &mopup_cleanup::reap::Finding) { let _: Vec<u16> = <mopup_cleanup::reap::Finding>::ports(p0); }
fn cleanup_reap_Finding_4(it: &mopup_cleanup::reap::Finding) { fn has(_: &(impl Clone + Send + Sync + std::fmt::Debug)) {} has(it); }
use mopup_cleanup::reap::Member as _;
fn cleanup_reap_Member_0(it: &mopup_cleanup::reap::Member) { let mopup_cleanup::reap::Member { pid: f0, what: f1, kind: f2, memory_bytes: f3, ports: f4 } = it; let _: &u32 = f0; let _: &String = f1; let _: &Option<mopup_core::processes::Kind> = f2; let _: &Option<u64> = f3; let _: &Vec<u16> = f4; }
fn cleanup_reap_Member_1(it: &mopup_cleanup::reap::Member) { fn has(_: &(impl Clone + Send + Sync + serde::Serialize + std::fmt::Debug)) {} has(it); }
use mopup_cleanup::reap::OwnerName as _;
fn cleanup_reap_OwnerName_0(it: &mopup_cleanup::reap::OwnerName) { let mopup_cleanup::reap::OwnerName { pid: f0, name: f1, session: f2, alive: f3 } = it; let _: &u32 = f0; let _: &Option<String> = f1; let _: &Option<String> = f2; let _: &mopup_os::Answer = f3; }
fn cleanup_reap_OwnerName_1(it: &mopup_cleanup::reap::OwnerName) { fn has(_: &(impl Clone + Send + Sync + serde::Serialize + std::fmt::Debug)) {} has(it); }
use mopup_cleanup::reap::Reason as _;
fn cleanup_reap_Reason_0(it: &mopup_cleanup::reap::Reason) { match it { mopup_cleanup::reap::Reason::HelperOfDeadClient => { } mopup_cleanup::reap::Reason::ShellOfDeadClient => { } mopup_cleanup::reap::Reason::DetachedHelper { 0: f0 } => { let _: &mopup_core::processes::Kind = f0; } mopup_cleanup::reap::Reason::BackgroundJob { 0: f0 } => { let _: &mopup_core::processes::Kind = f0; } mopup_cleanup::reap::Reason::FolderDeleted { 0: f0 } => { let _: &mopup_core::processes::Kind = f0; } mopup_cleanup::reap::Reason::StdinClosed { 0: f0 } => { let _: &mopup_core::processes::Kind = f0; } mopup_cleanup::reap::Reason::Windowless { idle: f0 } => { let _: &std::time::Duration = f0; } mopup_cleanup::reap::Reason::Unfinished { 0: f0 } => { let _: &String = f0; } mopup_cleanup::reap::Reason::Orphan { 0: f0 } => { let _: &mopup_core::processes::Kind = f0; } mopup_cleanup::reap::Reason::OtherSource { pid: f0 } => { let _: &u32 = f0; } mopup_cleanup::reap::Reason::WindowlessButBusy { since: f0 } => { let _: &std::time::Duration = f0; } mopup_cleanup::reap::Reason::OutOfScope => { } mopup_cleanup::reap::Reason::OwnAncestry => { } mopup_cleanup::reap::Reason::OtherUser => { } mopup_cleanup::reap::Reason::OtherNamespace => { } mopup_cleanup::reap::Reason::Protected => { } mopup_cleanup::reap::Reason::Marked => { } mopup_cleanup::reap::Reason::Guarded { 0: f0 } => { let _: &mopup_core::processes::Kind = f0; } mopup_cleanup::reap::Reason::Under { label: f0, pid: f1 } => { let _: &String = f0; let _: &u32 = f1; } mopup_cleanup::reap::Reason::Service { 0: f0 } => { let _: &String = f0; } mopup_cleanup::reap::Reason::InTerminal => { } mopup_cleanup::reap::Reason::Connected { pid: f0 } => { let _: &Option<u32> = f0; } mopup_cleanup::reap::Reason::Unknown { 0: f0 } => { let _: &&'static str = f0; } mopup_cleanup::reap::Reason::LiveOwner { pid: f0 } => { let _: &u32 = f0; } mopup_cleanup::reap::Reason::LiveParent { pid: f0 } => { let _: &u32 = f0; } mopup_cleanup::reap::Reason::OwnerJustEnded => { } mopup_cleanup::reap::Reason::Heir { pid: f0 } => { let _: &u32 = f0; } mopup_cleanup::reap::Reason::MeantToOutlive => { } mopup_cleanup::reap::Reason::MayBeWork => { } mopup_cleanup::reap::Reason::Working => { } mopup_cleanup::reap::Reason::NotWatched => { } mopup_cleanup::reap::Reason::NoSignature => { } mopup_cleanup::reap::Reason::WithinGrace { setting: f0 } => { let _: &&'static str = f0; } mopup_cleanup::reap::Reason::OpenWindow => { } mopup_cleanup::reap::Reason::BackgroundSession => { } mopup_cleanup::reap::Reason::NotInteractive => { } mopup_cleanup::reap::Reason::OtherProduct { 0: f0 } => { let _: &mopup_core::hook::Product = f0; } mopup_cleanup::reap::Reason::LaunchedThisPass => { } mopup_cleanup::reap::Reason::HasCrons => { } mopup_cleanup::reap::Reason::NotIdle => { } } }
fn cleanup_reap_Reason_1(p0: &mopup_cleanup::reap::Reason) { let _: bool = <mopup_cleanup::reap::Reason>::needs_a_person(p0); }
fn cleanup_reap_Reason_2(p0: &mopup_cleanup::reap::Reason) { let _: &'static str = <mopup_cleanup::reap::Reason>::code(p0); }
fn cleanup_reap_Reason_3(it: &mopup_cleanup::reap::Reason) { fn has(_: &(impl Clone + Eq + PartialEq + Send + Sync + std::fmt::Debug + std::fmt::Display)) {} has(it); }
use mopup_cleanup::reap::Verdict as _;
fn cleanup_reap_Verdict_0(it: &mopup_cleanup::reap::Verdict) { match it { mopup_cleanup::reap::Verdict::Abandoned => { } mopup_cleanup::reap::Verdict::Likely => { } mopup_cleanup::reap::Verdict::Keep => { } } }
fn cleanup_reap_Verdict_1(it: &mopup_cleanup::reap::Verdict) { fn has(_: &(impl Clone + Copy + Eq + Ord + PartialEq + PartialOrd + Send + Sync + serde::Serialize + std::fmt::Debug)) {} has(it); }
use mopup_cleanup::reap::Focus as _;
fn cleanup_reap_Focus_0(it: &mopup_cleanup::reap::Focus) { match it { mopup_cleanup::reap::Focus::Leftovers => { } mopup_cleanup::reap::Focus::Client { 0: f0 } => { let _: &u32 = f0; } mopup_cleanup::reap::Focus::Process { 0: f0 } => { let _: &u32 = f0; } mopup_cleanup::reap::Focus::Everything => { } } }
fn cleanup_reap_Focus_1(it: &mopup_cleanup::reap::Focus) { fn has(_: &(impl Clone + Copy + Eq + PartialEq + Send + Sync + std::fmt::Debug)) {} has(it); }
use mopup_cleanup::reap::Plan as _;
fn cleanup_reap_Plan_0(it: &mopup_cleanup::reap::Plan) { let mopup_cleanup::reap::Plan { findings: f0, .. } = it; let _: &Vec<mopup_cleanup::reap::Finding> = f0; }
fn cleanup_reap_Plan_1(p0: &mopup_cleanup::reap::Plan, p1: &mopup_core::Context, p2: mopup_cleanup::reap::Trigger, p3: impl Fn(&mopup_cleanup::reap::Finding) -> bool) { let _: mopup_core::Result<Vec<mopup_cleanup::reap::Outcome<'_>>> = <mopup_cleanup::reap::Plan>::carry_out(p0, p1, p2, p3); }
fn cleanup_reap_Plan_2(p0: &mopup_cleanup::reap::Plan, p1: &mopup_core::Context, p2: &mopup_os::ProcessId) { let _: Option<mopup_cleanup::reap::Household> = <mopup_cleanup::reap::Plan>::household(p0, p1, p2); }
fn cleanup_reap_Plan_3(it: &mopup_cleanup::reap::Plan) { fn has(_: &(impl Send + Sync)) {} has(it); }
use mopup_cleanup::reap::plan as _;
fn cleanup_reap_plan_0(p0: &mopup_core::Context, p1: &mopup_core::settings::Settings, p2: mopup_cleanup::reap::Focus, p3: &[mopup_os::ProcessId]) { let _: mopup_core::Result<mopup_cleanup::reap::Plan> = mopup_cleanup::reap::plan(p0, p1, p2, p3); }
use mopup_cleanup::repair as _;
use mopup_cleanup::repair::Done as _;
fn cleanup_repair_Done_0(it: &mopup_cleanup::repair::Done) { let mopup_cleanup::repair::Done { rescue: f0 } = it; let _: &Option<String> = f0; }
fn cleanup_repair_Done_1(it: &mopup_cleanup::repair::Done) { fn has(_: &(impl Clone + Send + Sync + std::fmt::Debug)) {} has(it); }
use mopup_cleanup::repair::carry_out as _;
fn cleanup_repair_carry_out_0(p0: &mopup_core::Context, p1: &mopup_cleanup::repair::Examination) { let _: mopup_core::Result<Vec<Option<mopup_core::Result<mopup_cleanup::repair::Done>>>> = mopup_cleanup::repair::carry_out(p0, p1); }
use mopup_cleanup::repair::check_objects as _;
fn cleanup_repair_check_objects_0(p0: &mopup_core::checkout::Checkout, p1: std::time::Duration) { let _: mopup_core::Result<Option<mopup_core::health::Fault>> = mopup_cleanup::repair::check_objects(p0, p1); }
use mopup_cleanup::repair::places_due as _;
fn cleanup_repair_places_due_0(p0: &mopup_core::Context) { let _: mopup_core::Result<Vec<mopup_core::health::Place>> = mopup_cleanup::repair::places_due(p0); }
use mopup_cleanup::repair::Finding as _;
fn cleanup_repair_Finding_0(it: &mopup_cleanup::repair::Finding) { let mopup_cleanup::repair::Finding { fault: f0, remedy: f1 } = it; let _: &mopup_core::health::Fault = f0; let _: &mopup_core::Result<mopup_cleanup::repair::Remedy, String> = f1; }
fn cleanup_repair_Finding_1(it: &mopup_cleanup::repair::Finding) { fn has(_: &(impl Clone + Send + Sync + std::fmt::Debug)) {} has(it); }
use mopup_cleanup::repair::Remedy as _;
fn cleanup_repair_Remedy_0(it: &mopup_cleanup::repair::Remedy) { let mopup_cleanup::repair::Remedy { .. } = it; }
fn cleanup_repair_Remedy_1(p0: &mopup_cleanup::repair::Remedy) { let _: String = <mopup_cleanup::repair::Remedy>::describe(p0); }
fn cleanup_repair_Remedy_2(it: &mopup_cleanup::repair::Remedy) { fn has(_: &(impl Clone + Send + Sync + std::fmt::Debug)) {} has(it); }
use mopup_cleanup::repair::Examination as _;
fn cleanup_repair_Examination_0(it: &mopup_cleanup::repair::Examination) { let mopup_cleanup::repair::Examination { checkout: f0, findings: f1, notes: f2 } = it; let _: &mopup_core::checkout::Checkout = f0; let _: &Vec<mopup_cleanup::repair::Finding> = f1; let _: &Vec<String> = f2; }
fn cleanup_repair_Examination_1(it: &mopup_cleanup::repair::Examination) { fn has(_: &(impl Send + Sync + std::fmt::Debug)) {} has(it); }
use mopup_cleanup::repair::examine as _;
fn cleanup_repair_examine_0(p0: &mopup_core::Context, p1: &mopup_core::checkout::Checkout) { let _: mopup_cleanup::repair::Examination = mopup_cleanup::repair::examine(p0, p1); }
use mopup_cleanup::restore as _;
use mopup_cleanup::restore::Restored as _;
fn cleanup_restore_Restored_0(it: &mopup_cleanup::restore::Restored) { let mopup_cleanup::restore::Restored { folder: f0, branch: f1, is_stash: f2, files: f3, beside: f4, not_deleted: f5 } = it; let _: &Option<std::path::PathBuf> = f0; let _: &Option<String> = f1; let _: &bool = f2; let _: &Vec<std::path::PathBuf> = f3; let _: &Vec<(std::path::PathBuf, std::path::PathBuf)> = f4; let _: &Vec<std::path::PathBuf> = f5; }
fn cleanup_restore_Restored_1(it: &mopup_cleanup::restore::Restored) { fn has(_: &(impl Clone + Default + Send + Sync + std::fmt::Debug)) {} has(it); }
use mopup_cleanup::restore::restore as _;
fn cleanup_restore_restore_0(p0: &mopup_core::Context, p1: &str, p2: Option<&std::path::Path>) { let _: mopup_core::Result<mopup_cleanup::restore::Restored> = mopup_cleanup::restore::restore(p0, p1, p2); }
use mopup_cleanup::review as _;
use mopup_cleanup::review::leave as _;
fn cleanup_review_leave_0(p0: &mopup_core::Context, p1: &mopup_cleanup::review::Item, p2: Option<std::time::Duration>) { let _: mopup_core::Result<()> = mopup_cleanup::review::leave(p0, p1, p2); }
use mopup_cleanup::review::end_processes as _;
fn cleanup_review_end_processes_0(p0: &mopup_core::Context, p1: &mopup_cleanup::reap::Finding) { let _: mopup_core::Result<u64> = mopup_cleanup::review::end_processes(p0, p1); }
use mopup_cleanup::review::process_items as _;
fn cleanup_review_process_items_0(p0: &mopup_core::Context) { let _: mopup_core::Result<Vec<mopup_cleanup::review::Item>> = mopup_cleanup::review::process_items(p0); }
use mopup_cleanup::review::Summary as _;
fn cleanup_review_Summary_0(it: &mopup_cleanup::review::Summary) { let mopup_cleanup::review::Summary { subjects: f0, last_commit: f1, diff: f2, other_files: f3 } = it; let _: &Vec<String> = f0; let _: &Option<mopup_core::time::Timestamp> = f1; let _: &String = f2; let _: &Vec<std::path::PathBuf> = f3; }
fn cleanup_review_Summary_1(p0: &mopup_core::Context, p1: &mopup_cleanup::sweep::Repository, p2: &mopup_cleanup::sweep::Work) { let _: mopup_core::Result<mopup_cleanup::review::Summary> = <mopup_cleanup::review::Summary>::of(p0, p1, p2); }
fn cleanup_review_Summary_2(it: &mopup_cleanup::review::Summary) { fn has(_: &(impl Clone + Default + Send + Sync + std::fmt::Debug)) {} has(it); }
use mopup_cleanup::review::diff as _;
fn cleanup_review_diff_0(p0: &mopup_cleanup::sweep::Repository, p1: &mopup_cleanup::sweep::Work) { let _: mopup_core::Result<Vec<u8>> = mopup_cleanup::review::diff(p0, p1); }
use mopup_cleanup::review::Item as _;
fn cleanup_review_Item_0(it: &mopup_cleanup::review::Item) { let mopup_cleanup::review::Item { id: f0, name: f1, reason: f2, code: f3, owner: f4, age: f5, bytes: f6, commits: f7, can_abandon: f8, subject: f9, .. } = it; let _: &String = f0; let _: &String = f1; let _: &String = f2; let _: &&'static str = f3; let _: &Option<String> = f4; let _: &Option<std::time::Duration> = f5; let _: &Option<u64> = f6; let _: &usize = f7; let _: &bool = f8; let _: &mopup_cleanup::review::Subject = f9; }
fn cleanup_review_Item_1(it: &mopup_cleanup::review::Item) { fn has(_: &(impl Clone + Send + Sync + std::fmt::Debug)) {} has(it); }
use mopup_cleanup::review::Subject as _;
fn cleanup_review_Subject_0(it: &mopup_cleanup::review::Subject) { match it { mopup_cleanup::review::Subject::Work { 0: f0 } => { let _: &mopup_cleanup::sweep::Work = f0; } mopup_cleanup::review::Subject::Processes { 0: f0 } => { let _: &Box<mopup_cleanup::reap::Finding> = f0; } } }
fn cleanup_review_Subject_1(it: &mopup_cleanup::review::Subject) { fn has(_: &(impl Clone + Send + Sync + std::fmt::Debug)) {} has(it); }
use mopup_cleanup::review::is_waiting as _;
fn cleanup_review_is_waiting_0(p0: &mopup_core::Context, p1: &mopup_cleanup::review::Item) { let _: bool = mopup_cleanup::review::is_waiting(p0, p1); }
use mopup_cleanup::review::items_in as _;
fn cleanup_review_items_in_0(p0: &mopup_core::Context, p1: &mopup_cleanup::sweep::Plan) { let _: mopup_core::Result<Vec<mopup_cleanup::review::Item>> = mopup_cleanup::review::items_in(p0, p1); }
use mopup_cleanup::run as _;
use mopup_cleanup::run::Run as _;
fn cleanup_run_Run_0(it: &mopup_cleanup::run::Run) { let mopup_cleanup::run::Run { writer: f0, .. } = it; let _: &mopup_core::ledger::Writer = f0; }
fn cleanup_run_Run_1(p0: &mopup_core::Context, p1: &str, p2: &std::path::Path, p3: &[mopup_core::claims::manual::Wanted]) { let _: mopup_core::Result<mopup_cleanup::run::Run> = <mopup_cleanup::run::Run>::begin(p0, p1, p2, p3); }
fn cleanup_run_Run_2(p0: &mopup_core::Context, p1: &str) { let _: mopup_core::Result<mopup_cleanup::run::Run> = <mopup_cleanup::run::Run>::load(p0, p1); }
fn cleanup_run_Run_3(p0: &mopup_cleanup::run::Run, p1: &mopup_core::Context) { let _: mopup_core::Result<()> = <mopup_cleanup::run::Run>::watch(p0, p1); }
fn cleanup_run_Run_4(it: &mopup_cleanup::run::Run) { fn has(_: &(impl Send + Sync)) {} has(it); }
use mopup_cleanup::sweep as _;
use mopup_cleanup::sweep::all_repositories as _;
fn cleanup_sweep_all_repositories_0(p0: &mopup_core::Context) { let _: mopup_core::Result<Vec<std::path::PathBuf>> = mopup_cleanup::sweep::all_repositories(p0); }
use mopup_cleanup::sweep::Ask as _;
fn cleanup_sweep_Ask_0(it: &mopup_cleanup::sweep::Ask) { match it { mopup_cleanup::sweep::Ask::All => { } mopup_cleanup::sweep::Ask::Finished => { } mopup_cleanup::sweep::Ask::None => { } } }
fn cleanup_sweep_Ask_1(it: &mopup_cleanup::sweep::Ask) { fn has(_: &(impl Clone + Copy + Eq + PartialEq + Send + Sync + std::fmt::Debug)) {} has(it); }
use mopup_cleanup::sweep::Examined as _;
fn cleanup_sweep_Examined_0(it: &mopup_cleanup::sweep::Examined) { let mopup_cleanup::sweep::Examined { folder: f0, verdict: f1, .. } = it; let _: &mopup_cleanup::sweep::Folder = f0; let _: &mopup_cleanup::sweep::Verdict = f1; }
fn cleanup_sweep_Examined_1(p0: &mopup_core::Context, p1: &mopup_cleanup::sweep::Repository, p2: &mopup_cleanup::sweep::Folder, p3: Option<mopup_cleanup::sweep::Standing>, p4: mopup_cleanup::sweep::Ask, p5: Option<&mopup_cleanup::sweep::Caller>) { let _: mopup_core::Result<mopup_cleanup::sweep::Examined> = <mopup_cleanup::sweep::Examined>::alone(p0, p1, p2, p3, p4, p5); }
fn cleanup_sweep_Examined_2(p0: &mopup_cleanup::sweep::Examined) { let _: Option<u64> = <mopup_cleanup::sweep::Examined>::bytes(p0); }
fn cleanup_sweep_Examined_3(p0: &mopup_cleanup::sweep::Examined) { let _: bool = <mopup_cleanup::sweep::Examined>::is_removable(p0); }
fn cleanup_sweep_Examined_4(p0: &mopup_cleanup::sweep::Examined) { let _: Option<mopup_core::worktrees::Stranded> = <mopup_cleanup::sweep::Examined>::stranded(p0); }
fn cleanup_sweep_Examined_5(it: &mopup_cleanup::sweep::Examined) { fn has(_: &(impl Clone + Send + Sync + std::fmt::Debug)) {} has(it); }
use mopup_cleanup::sweep::Plan as _;
fn cleanup_sweep_Plan_0(it: &mopup_cleanup::sweep::Plan) { let mopup_cleanup::sweep::Plan { repository: f0, folders: f1, branches: f2, .. } = it; let _: &mopup_cleanup::sweep::Repository = f0; let _: &Vec<mopup_cleanup::sweep::Examined> = f1; let _: &Vec<(String, mopup_cleanup::sweep::Standing)> = f2; }
fn cleanup_sweep_Plan_1(p0: &mopup_core::Context, p1: mopup_cleanup::sweep::Repository, p2: mopup_cleanup::sweep::Ask, p3: &(dyn mopup_cleanup::sweep::Progress)) { let _: mopup_core::Result<mopup_cleanup::sweep::Plan> = <mopup_cleanup::sweep::Plan>::make(p0, p1, p2, p3); }
fn cleanup_sweep_Plan_2(p0: &mopup_cleanup::sweep::Plan, p1: &mopup_core::Context) { let _: mopup_core::Result<mopup_core::worktrees::Survey> = <mopup_cleanup::sweep::Plan>::store_survey(p0, p1); }
fn cleanup_sweep_Plan_3(p0: &mut mopup_cleanup::sweep::Plan, p1: &mopup_core::Context, p2: impl Fn(&mopup_cleanup::sweep::Examined) -> bool, p3: &(dyn mopup_cleanup::sweep::Progress)) { let _: Vec<mopup_cleanup::sweep::Swept> = <mopup_cleanup::sweep::Plan>::carry_out(p0, p1, p2, p3); }
fn cleanup_sweep_Plan_4(it: &mopup_cleanup::sweep::Plan) { fn has(_: &(impl Clone + Send + Sync + std::fmt::Debug)) {} has(it); }
use mopup_cleanup::sweep::Progress as _;
fn cleanup_sweep_Progress_0() { struct It; impl mopup_cleanup::sweep::Progress for It { fn begin(self: &Self, _doing: &str, _steps: usize) -> () { any() } fn step(self: &Self) -> () { any() } } }
use mopup_cleanup::sweep::Folder as _;
fn cleanup_sweep_Folder_0(it: &mopup_cleanup::sweep::Folder) { let mopup_cleanup::sweep::Folder { name: f0, root: f1, head: f2, .. } = it; let _: &String = f0; let _: &std::path::PathBuf = f1; let _: &mopup_core::checkout::Head = f2; }
fn cleanup_sweep_Folder_1(p0: &mopup_cleanup::sweep::Folder) { let _: bool = <mopup_cleanup::sweep::Folder>::is_finished(p0); }
fn cleanup_sweep_Folder_2(p0: &mopup_cleanup::sweep::Folder) { let _: Option<&mopup_core::ledger::Writer> = <mopup_cleanup::sweep::Folder>::owner(p0); }
fn cleanup_sweep_Folder_3(p0: &mut mopup_cleanup::sweep::Folder, p1: &mopup_core::Context) { let _: mopup_core::Result<()> = <mopup_cleanup::sweep::Folder>::mark_finished(p0, p1); }
fn cleanup_sweep_Folder_4(it: &mopup_cleanup::sweep::Folder) { fn has(_: &(impl Clone + Send + Sync + std::fmt::Debug)) {} has(it); }
use mopup_cleanup::sweep::Cover as _;
fn cleanup_sweep_Cover_0(it: &mopup_cleanup::sweep::Cover) { match it { mopup_cleanup::sweep::Cover::Ancestor => { } mopup_cleanup::sweep::Cover::Rebased => { } mopup_cleanup::sweep::Cover::Squashed => { } mopup_cleanup::sweep::Cover::PullRequest { 0: f0 } => { let _: &u64 = f0; } } }
fn cleanup_sweep_Cover_1(it: &mopup_cleanup::sweep::Cover) { fn has(_: &(impl Clone + Copy + Eq + PartialEq + Send + Sync + std::fmt::Debug)) {} has(it); }
use mopup_cleanup::sweep::Standing as _;
fn cleanup_sweep_Standing_0(it: &mopup_cleanup::sweep::Standing) { let mopup_cleanup::sweep::Standing { cover: f0, ahead: f1, unpushed: f2 } = it; let _: &Option<mopup_cleanup::sweep::Cover> = f0; let _: &usize = f1; let _: &usize = f2; }
fn cleanup_sweep_Standing_1(it: &mopup_cleanup::sweep::Standing) { fn has(_: &(impl Clone + Copy + Default + Eq + PartialEq + Send + Sync + std::fmt::Debug)) {} has(it); }
use mopup_cleanup::sweep::Outcome as _;
fn cleanup_sweep_Outcome_0(it: &mopup_cleanup::sweep::Outcome) { match it { mopup_cleanup::sweep::Outcome::Removed { rescue: f0 } => { let _: &String = f0; } mopup_cleanup::sweep::Outcome::Kept { 0: f0 } => { let _: &mopup_cleanup::sweep::Reason = f0; } } }
fn cleanup_sweep_Outcome_1(it: &mopup_cleanup::sweep::Outcome) { fn has(_: &(impl Clone + Send + Sync + std::fmt::Debug)) {} has(it); }
use mopup_cleanup::sweep::recover as _;
fn cleanup_sweep_recover_0(p0: &mopup_core::Context) { let _: mopup_core::Result<()> = mopup_cleanup::sweep::recover(p0); }
use mopup_cleanup::sweep::Repository as _;
fn cleanup_sweep_Repository_0(it: &mopup_cleanup::sweep::Repository) { let mopup_cleanup::sweep::Repository { common_dir: f0, is_clone: f1, default: f2, .. } = it; let _: &std::path::PathBuf = f0; let _: &bool = f1; let _: &Option<String> = f2; }
fn cleanup_sweep_Repository_1(p0: &mopup_core::Context, p1: &std::path::Path) { let _: mopup_core::Result<mopup_cleanup::sweep::Repository> = <mopup_cleanup::sweep::Repository>::containing(p0, p1); }
fn cleanup_sweep_Repository_2(p0: &mopup_core::Context, p1: &std::path::Path) { let _: mopup_core::Result<mopup_cleanup::sweep::Repository> = <mopup_cleanup::sweep::Repository>::open(p0, p1); }
fn cleanup_sweep_Repository_3(p0: &mopup_cleanup::sweep::Repository) { let _: &std::path::Path = <mopup_cleanup::sweep::Repository>::root(p0); }
fn cleanup_sweep_Repository_4(p0: &mopup_cleanup::sweep::Repository) { let _: String = <mopup_cleanup::sweep::Repository>::default_name(p0); }
fn cleanup_sweep_Repository_5(p0: &mopup_cleanup::sweep::Repository, p1: &mopup_core::Context) { let _: mopup_core::Result<Vec<std::path::PathBuf>> = <mopup_cleanup::sweep::Repository>::clones(p0, p1); }
fn cleanup_sweep_Repository_6(it: &mopup_cleanup::sweep::Repository) { fn has(_: &(impl Clone + Send + Sync + std::fmt::Debug)) {} has(it); }
use mopup_cleanup::sweep::refresh_survey as _;
fn cleanup_sweep_refresh_survey_0(p0: &mopup_core::Context, p1: &std::path::Path) { let _: () = mopup_cleanup::sweep::refresh_survey(p0, p1); }
use mopup_cleanup::sweep::Caller as _;
fn cleanup_sweep_Caller_0(it: &mopup_cleanup::sweep::Caller) { let mopup_cleanup::sweep::Caller { writer: f0, client: f1 } = it; let _: &mopup_core::ledger::Writer = f0; let _: &Option<mopup_os::ProcessId> = f1; }
fn cleanup_sweep_Caller_1(it: &mopup_cleanup::sweep::Caller) { fn has(_: &(impl Clone + Send + Sync + std::fmt::Debug)) {} has(it); }
use mopup_cleanup::sweep::User as _;
fn cleanup_sweep_User_0(it: &mopup_cleanup::sweep::User) { match it { mopup_cleanup::sweep::User::Session { 0: f0 } => { let _: &String = f0; } mopup_cleanup::sweep::User::Lock { 0: f0 } => { let _: &String = f0; } mopup_cleanup::sweep::User::Process { pid: f0, name: f1 } => { let _: &u32 = f0; let _: &String = f1; } mopup_cleanup::sweep::User::Unreadable { pid: f0, name: f1 } => { let _: &u32 = f0; let _: &String = f1; } } }
fn cleanup_sweep_User_1(it: &mopup_cleanup::sweep::User) { fn has(_: &(impl Clone + Eq + PartialEq + Send + Sync + std::fmt::Debug + std::fmt::Display)) {} has(it); }
use mopup_cleanup::sweep::Reason as _;
fn cleanup_sweep_Reason_0(it: &mopup_cleanup::sweep::Reason) { match it { mopup_cleanup::sweep::Reason::OnDefaultBranch => { } mopup_cleanup::sweep::Reason::OutOfSight => { } mopup_cleanup::sweep::Reason::LostItsGit => { } mopup_cleanup::sweep::Reason::NoCommit => { } mopup_cleanup::sweep::Reason::Unknown { 0: f0 } => { let _: &String = f0; } mopup_cleanup::sweep::Reason::InUse { 0: f0 } => { let _: &mopup_cleanup::sweep::User = f0; } mopup_cleanup::sweep::Reason::InProgress { 0: f0 } => { let _: &&'static str = f0; } mopup_cleanup::sweep::Reason::Unmerged { 0: f0 } => { let _: &mopup_cleanup::sweep::Standing = f0; } mopup_cleanup::sweep::Reason::Changed { 0: f0 } => { let _: &Vec<std::path::PathBuf> = f0; } mopup_cleanup::sweep::Reason::HiddenEdits { 0: f0 } => { let _: &Vec<std::path::PathBuf> = f0; } mopup_cleanup::sweep::Reason::Untracked { 0: f0 } => { let _: &Vec<std::path::PathBuf> = f0; } mopup_cleanup::sweep::Reason::Ignored { 0: f0 } => { let _: &Vec<std::path::PathBuf> = f0; } mopup_cleanup::sweep::Reason::Nested { 0: f0 } => { let _: &Vec<std::path::PathBuf> = f0; } mopup_cleanup::sweep::Reason::HasWorktrees { 0: f0 } => { let _: &Vec<std::path::PathBuf> = f0; } mopup_cleanup::sweep::Reason::Mounted { 0: f0 } => { let _: &Vec<std::path::PathBuf> = f0; } mopup_cleanup::sweep::Reason::SubmoduleCommits { 0: f0 } => { let _: &Vec<std::path::PathBuf> = f0; } mopup_cleanup::sweep::Reason::OwnRefs { 0: f0 } => { let _: &Vec<String> = f0; } mopup_cleanup::sweep::Reason::TooYoung { 0: f0 } => { let _: &std::time::Duration = f0; } mopup_cleanup::sweep::Reason::ChangedMeanwhile => { } } }
fn cleanup_sweep_Reason_1(it: &mopup_cleanup::sweep::Reason) { fn has(_: &(impl Clone + Eq + PartialEq + Send + Sync + std::fmt::Debug)) {} has(it); }
use mopup_cleanup::sweep::Verdict as _;
fn cleanup_sweep_Verdict_0(it: &mopup_cleanup::sweep::Verdict) { match it { mopup_cleanup::sweep::Verdict::Remove { 0: f0 } => { let _: &mopup_cleanup::sweep::Cover = f0; } mopup_cleanup::sweep::Verdict::Keep { 0: f0 } => { let _: &mopup_cleanup::sweep::Reason = f0; } } }
fn cleanup_sweep_Verdict_1(p0: &mopup_cleanup::sweep::Verdict) { let _: &'static str = <mopup_cleanup::sweep::Verdict>::code(p0); }
fn cleanup_sweep_Verdict_2(p0: &mopup_cleanup::sweep::Verdict, p1: &str) { let _: String = <mopup_cleanup::sweep::Verdict>::explain(p0, p1); }
fn cleanup_sweep_Verdict_3(it: &mopup_cleanup::sweep::Verdict) { fn has(_: &(impl Clone + Eq + PartialEq + Send + Sync + std::fmt::Debug)) {} has(it); }
use mopup_cleanup::sweep::Work as _;
fn cleanup_sweep_Work_0(it: &mopup_cleanup::sweep::Work) { match it { mopup_cleanup::sweep::Work::Folder { 0: f0 } => { let _: &Box<mopup_cleanup::sweep::Folder> = f0; } mopup_cleanup::sweep::Work::Branch { name: f0, tip: f1 } => { let _: &String = f0; let _: &String = f1; } } }
fn cleanup_sweep_Work_1(p0: &mopup_core::Context, p1: &std::path::Path, p2: Option<&std::path::Path>) { let _: mopup_core::Result<(mopup_cleanup::sweep::Repository, mopup_cleanup::sweep::Work)> = <mopup_cleanup::sweep::Work>::find(p0, p1, p2); }
fn cleanup_sweep_Work_2(p0: &mopup_cleanup::sweep::Work) { let _: &str = <mopup_cleanup::sweep::Work>::name(p0); }
fn cleanup_sweep_Work_3(p0: &mopup_cleanup::sweep::Work) { let _: Option<&str> = <mopup_cleanup::sweep::Work>::branch(p0); }
fn cleanup_sweep_Work_4(p0: &mopup_cleanup::sweep::Work) { let _: Option<&mopup_cleanup::sweep::Folder> = <mopup_cleanup::sweep::Work>::folder(p0); }
fn cleanup_sweep_Work_5(it: &mopup_cleanup::sweep::Work) { fn has(_: &(impl Clone + Send + Sync + std::fmt::Debug)) {} has(it); }
use mopup_cleanup::sweep::Swept as _;
fn cleanup_sweep_Swept_0(it: &mopup_cleanup::sweep::Swept) { let mopup_cleanup::sweep::Swept { examined: f0, outcome: f1 } = it; let _: &mopup_cleanup::sweep::Examined = f0; let _: &mopup_core::Result<mopup_cleanup::sweep::Outcome> = f1; }
fn cleanup_sweep_Swept_1(it: &mopup_cleanup::sweep::Swept) { fn has(_: &(impl Send + Sync + std::fmt::Debug)) {} has(it); }
use mopup_cleanup::sweep::abandon as _;
fn cleanup_sweep_abandon_0(p0: &mopup_core::Context, p1: &mopup_cleanup::sweep::Repository, p2: &mopup_cleanup::sweep::Work) { let _: mopup_core::Result<String> = mopup_cleanup::sweep::abandon(p0, p1, p2); }
use mopup_cleanup::sweep::release as _;
fn cleanup_sweep_release_0(p0: &mopup_core::Context, p1: &std::path::Path, p2: mopup_core::ledger::Writer) { let _: mopup_core::Result<()> = mopup_cleanup::sweep::release(p0, p1, p2); }
use mopup_cleanup::sweep::register as _;
fn cleanup_sweep_register_0(p0: &mopup_core::Context, p1: &std::path::Path, p2: Option<mopup_core::ledger::Writer>) { let _: mopup_core::Result<mopup_core::checkout::Checkout> = mopup_cleanup::sweep::register(p0, p1, p2); }
use mopup_cli::main as _;
fn cli_main_0() { let _: std::process::ExitCode = mopup_cli::main(); }
use mopup_core::agents as _;
use mopup_core::agents::Alarm as _;
fn core_agents_Alarm_0(it: &mopup_core::agents::Alarm) { let mopup_core::agents::Alarm { .. } = it; }
fn core_agents_Alarm_1(p0: &mopup_core::Context, p1: mopup_core::time::Timestamp) { let _: bool = <mopup_core::agents::Alarm>::rings_by(p0, p1); }
fn core_agents_Alarm_2(p0: &mopup_core::Context, p1: mopup_core::time::Timestamp) { let _: mopup_core::Result<()> = <mopup_core::agents::Alarm>::set(p0, p1); }
fn core_agents_Alarm_3(p0: &mopup_core::Context) { let _: mopup_core::Result<()> = <mopup_core::agents::Alarm>::clear(p0); }
fn core_agents_Alarm_4(it: &mopup_core::agents::Alarm) { fn has(_: &(impl Send + Sync + serde::Serialize + serde::de::DeserializeOwned)) {} has(it); }
use mopup_core::agents::Crew as _;
fn core_agents_Crew_0(it: &mopup_core::agents::Crew) { let mopup_core::agents::Crew { client: f0, session: f1, tasks: f2, agents: f3 } = it; let _: &Option<mopup_os::ProcessId> = f0; let _: &String = f1; let _: &Vec<mopup_core::agents::Task> = f2; let _: &Vec<mopup_core::ledger::Writer> = f3; }
fn core_agents_Crew_1(p0: &mopup_core::Context) { let _: mopup_core::Result<Vec<mopup_core::agents::Crew>> = <mopup_core::agents::Crew>::all(p0); }
fn core_agents_Crew_2(p0: &mopup_core::agents::Crew, p1: &mopup_core::Context, p2: mopup_core::agents::How, p3: impl Fn(&mopup_core::agents::Task) -> bool) { let _: mopup_core::Result<()> = <mopup_core::agents::Crew>::end_tasks(p0, p1, p2, p3); }
fn core_agents_Crew_3(it: &mopup_core::agents::Crew) { fn has(_: &(impl Clone + Default + Eq + PartialEq + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug)) {} has(it); }
use mopup_core::agents::Fingerprint as _;
fn core_agents_Fingerprint_0(it: &mopup_core::agents::Fingerprint) { let mopup_core::agents::Fingerprint { .. } = it; }
fn core_agents_Fingerprint_1(p0: mopup_core::agents::Fingerprint, p1: &str) { let _: bool = <mopup_core::agents::Fingerprint>::is_in(p0, p1); }
fn core_agents_Fingerprint_2(it: &mopup_core::agents::Fingerprint) { fn has(_: &(impl Clone + Copy + Eq + PartialEq + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug)) {} has(it); }
use mopup_core::agents::Task as _;
fn core_agents_Task_0(it: &mopup_core::agents::Task) { let mopup_core::agents::Task { id: f0, kind: f1, description: f2, launched_by: f3, started: f4, born_by: f5, command: f6, ended: f7 } = it; let _: &String = f0; let _: &mopup_core::agents::AgentKind = f1; let _: &String = f2; let _: &mopup_core::ledger::Writer = f3; let _: &mopup_core::time::Timestamp = f4; let _: &Option<u64> = f5; let _: &mopup_core::agents::Fingerprint = f6; let _: &Option<mopup_core::agents::Ending> = f7; }
fn core_agents_Task_1(p0: &mopup_core::agents::Task) { let _: mopup_core::agents::Identity = <mopup_core::agents::Task>::identity(p0); }
fn core_agents_Task_2(it: &mopup_core::agents::Task) { fn has(_: &(impl Clone + Eq + PartialEq + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug)) {} has(it); }
use mopup_core::agents::AgentKind as _;
fn core_agents_AgentKind_0(it: &mopup_core::agents::AgentKind) { match it { mopup_core::agents::AgentKind::Subagent => { } mopup_core::agents::AgentKind::InProcessTeammate => { } mopup_core::agents::AgentKind::PaneTeammate => { } mopup_core::agents::AgentKind::Command => { } mopup_core::agents::AgentKind::Monitor => { } } }
fn core_agents_AgentKind_1(p0: mopup_core::agents::AgentKind) { let _: bool = <mopup_core::agents::AgentKind>::is_teammate(p0); }
fn core_agents_AgentKind_2(it: &mopup_core::agents::AgentKind) { fn has(_: &(impl Clone + Copy + Eq + PartialEq + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + std::fmt::Display)) {} has(it); }
use mopup_core::agents::Ending as _;
fn core_agents_Ending_0(it: &mopup_core::agents::Ending) { let mopup_core::agents::Ending { at: f0, how: f1 } = it; let _: &mopup_core::time::Timestamp = f0; let _: &mopup_core::agents::How = f1; }
fn core_agents_Ending_1(it: &mopup_core::agents::Ending) { fn has(_: &(impl Clone + Eq + PartialEq + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug)) {} has(it); }
use mopup_core::agents::How as _;
fn core_agents_How_0(it: &mopup_core::agents::How) { match it { mopup_core::agents::How::Finished => { } mopup_core::agents::How::Stopped => { } mopup_core::agents::How::Cancelled => { } mopup_core::agents::How::WithParent => { } mopup_core::agents::How::Gone => { } } }
fn core_agents_How_1(it: &mopup_core::agents::How) { fn has(_: &(impl Clone + Copy + Eq + PartialEq + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + std::fmt::Display)) {} has(it); }
use mopup_core::agents::Identity as _;
fn core_agents_Identity_0(it: &mopup_core::agents::Identity) { let mopup_core::agents::Identity { id: f0, name: f1, kind: f2, parent: f3 } = it; let _: &String = f0; let _: &String = f1; let _: &mopup_core::agents::AgentKind = f2; let _: &String = f3; }
fn core_agents_Identity_1(p0: &mopup_core::agents::Identity, p1: &str, p2: String) { let _: mopup_core::journal::Entry = <mopup_core::agents::Identity>::entry(p0, p1, p2); }
fn core_agents_Identity_2(it: &mopup_core::agents::Identity) { fn has(_: &(impl Clone + Eq + PartialEq + Send + Sync + std::fmt::Debug + std::fmt::Display)) {} has(it); }
use mopup_core::agents::Flags as _;
fn core_agents_Flags_0(it: &mopup_core::agents::Flags) { let mopup_core::agents::Flags { id: f0, name: f1, team: f2, parent: f3, agent_type: f4, model: f5 } = it; let _: &String = f0; let _: &String = f1; let _: &String = f2; let _: &String = f3; let _: &Option<String> = f4; let _: &Option<String> = f5; }
fn core_agents_Flags_1(p0: &[String]) { let _: Option<mopup_core::agents::Flags> = <mopup_core::agents::Flags>::read(p0); }
fn core_agents_Flags_2(p0: &mopup_core::agents::Flags) { let _: mopup_core::agents::Identity = <mopup_core::agents::Flags>::identity(p0); }
fn core_agents_Flags_3(it: &mopup_core::agents::Flags) { fn has(_: &(impl Clone + Eq + PartialEq + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug)) {} has(it); }
use mopup_core::agents::Teammate as _;
fn core_agents_Teammate_0(it: &mopup_core::agents::Teammate) { let mopup_core::agents::Teammate { process: f0, flags: f1, session: f2, lead: f3, started: f4, stopped: f5, has_agents: f6, ended: f7 } = it; let _: &mopup_os::ProcessId = f0; let _: &mopup_core::agents::Flags = f1; let _: &Option<String> = f2; let _: &Option<mopup_os::ProcessId> = f3; let _: &mopup_core::time::Timestamp = f4; let _: &Option<mopup_core::time::Timestamp> = f5; let _: &bool = f6; let _: &Option<mopup_core::agents::Ending> = f7; }
fn core_agents_Teammate_1(p0: mopup_os::ProcessId, p1: mopup_core::agents::Flags, p2: mopup_core::time::Timestamp) { let _: mopup_core::agents::Teammate = <mopup_core::agents::Teammate>::new(p0, p1, p2); }
fn core_agents_Teammate_2(p0: &mopup_core::Context) { let _: mopup_core::Result<Vec<mopup_core::agents::Teammate>> = <mopup_core::agents::Teammate>::all(p0); }
fn core_agents_Teammate_3(p0: &mopup_core::agents::Teammate, p1: &mopup_core::Context, p2: mopup_core::agents::How) { let _: mopup_core::Result<()> = <mopup_core::agents::Teammate>::end(p0, p1, p2); }
fn core_agents_Teammate_4(it: &mopup_core::agents::Teammate) { fn has(_: &(impl Clone + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug)) {} has(it); }
use mopup_core::agents::stop_if_cancelled as _;
fn core_agents_stop_if_cancelled_0(p0: &mopup_core::ledger::Party, p1: &mut mopup_core::hook::Reply) { let _: bool = mopup_core::agents::stop_if_cancelled(p0, p1); }
use mopup_core::agents::on_event as _;
fn core_agents_on_event_0(p0: &mopup_core::Context, p1: &mopup_core::hook::Event, p2: &mopup_core::ledger::Party) { let _: mopup_core::Result<()> = mopup_core::agents::on_event(p0, p1, p2); }
use mopup_core::background as _;
use mopup_core::background::executable as _;
fn core_background_executable_0(p0: &str) { let _: mopup_core::Result<std::path::PathBuf> = mopup_core::background::executable(p0); }
use mopup_core::background::mopup as _;
fn core_background_mopup_0(p0: &mopup_core::Context) { let _: mopup_core::Result<mopup_core::program::Program> = mopup_core::background::mopup(p0); }
use mopup_core::checkout as _;
use mopup_core::checkout::Head as _;
fn core_checkout_Head_0(it: &mopup_core::checkout::Head) { let mopup_core::checkout::Head { branch: f0, commit: f1 } = it; let _: &Option<String> = f0; let _: &Option<String> = f1; }
fn core_checkout_Head_1(it: &mopup_core::checkout::Head) { fn has(_: &(impl Clone + Eq + PartialEq + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug)) {} has(it); }
use mopup_core::checkout::Checkout as _;
fn core_checkout_Checkout_0(it: &mopup_core::checkout::Checkout) { let mopup_core::checkout::Checkout { root: f0, git_dir: f1, common_dir: f2 } = it; let _: &std::path::PathBuf = f0; let _: &std::path::PathBuf = f1; let _: &std::path::PathBuf = f2; }
fn core_checkout_Checkout_1(p0: &mopup_core::checkout::Checkout) { let _: mopup_core::Result<Option<String>> = <mopup_core::checkout::Checkout>::branch(p0); }
fn core_checkout_Checkout_2(p0: &mopup_core::checkout::Checkout) { let _: mopup_core::Result<mopup_core::checkout::Head> = <mopup_core::checkout::Checkout>::head(p0); }
fn core_checkout_Checkout_3(p0: &mopup_core::checkout::Checkout) { let _: mopup_core::Result<Option<String>> = <mopup_core::checkout::Checkout>::default_branch(p0); }
fn core_checkout_Checkout_4(p0: &std::path::Path) { let _: Option<mopup_core::checkout::Checkout> = <mopup_core::checkout::Checkout>::containing(p0); }
fn core_checkout_Checkout_5(p0: &std::path::Path) { let _: Option<mopup_core::checkout::Checkout> = <mopup_core::checkout::Checkout>::containing_resolved(p0); }
fn core_checkout_Checkout_6(p0: &std::path::Path) { let _: Option<mopup_core::checkout::Checkout> = <mopup_core::checkout::Checkout>::at(p0); }
fn core_checkout_Checkout_7(p0: &mopup_core::checkout::Checkout) { let _: bool = <mopup_core::checkout::Checkout>::is_linked(p0); }
fn core_checkout_Checkout_8(p0: &mopup_core::checkout::Checkout) { let _: Option<mopup_core::checkout::Checkout> = <mopup_core::checkout::Checkout>::main(p0); }
fn core_checkout_Checkout_9(p0: &mopup_core::checkout::Checkout) { let _: Vec<mopup_core::checkout::Checkout> = <mopup_core::checkout::Checkout>::linked(p0); }
fn core_checkout_Checkout_10(p0: &mopup_core::checkout::Checkout) { let _: mopup_core::checkout::Checkout = <mopup_core::checkout::Checkout>::outermost(p0); }
fn core_checkout_Checkout_11(p0: &mopup_core::checkout::Checkout) { let _: std::path::PathBuf = <mopup_core::checkout::Checkout>::config_file(p0); }
fn core_checkout_Checkout_12(it: &mopup_core::checkout::Checkout) { fn has(_: &(impl Clone + Eq + PartialEq + Send + Sync + std::fmt::Debug)) {} has(it); }
use mopup_core::checkout::folder_of as _;
fn core_checkout_folder_of_0(p0: &std::path::Path) { let _: Option<std::path::PathBuf> = mopup_core::checkout::folder_of(p0); }
use mopup_core::claims as _;
use mopup_core::claims::briefing as _;
use mopup_core::claims::briefing::arrive as _;
fn core_claims_briefing_arrive_0(p0: &mopup_core::Context, p1: &mopup_core::ledger::Party, p2: &std::path::Path) { let _: mopup_core::Result<Option<String>> = mopup_core::claims::briefing::arrive(p0, p1, p2); }
use mopup_core::claims::briefing::shortened as _;
fn core_claims_briefing_shortened_0(p0: Vec<String>) { let _: String = mopup_core::claims::briefing::shortened(p0); }
use mopup_core::claims::briefing::doings as _;
fn core_claims_briefing_doings_0<P: AsRef<std::path::Path>>(p0: &[P], p1: &[P], p2: &[P]) { let _: String = mopup_core::claims::briefing::doings(p0, p1, p2); }
use mopup_core::claims::compare as _;
use mopup_core::claims::compare::at_once as _;
fn core_claims_compare_at_once_0(p0: &mopup_core::Context, p1: &mopup_core::ledger::Writer, p2: &mopup_core::checkout::Checkout, p3: mopup_core::time::Timestamp) { let _: mopup_core::Result<mopup_core::time::Timestamp> = mopup_core::claims::compare::at_once(p0, p1, p2, p3); }
use mopup_core::claims::compare::work as _;
fn core_claims_compare_work_0(p0: &mopup_core::Context, p1: char) { let _: mopup_core::Result<()> = mopup_core::claims::compare::work(p0, p1); }
use mopup_core::claims::manual as _;
use mopup_core::claims::manual::Wanted as _;
fn core_claims_manual_Wanted_0(it: &mopup_core::claims::manual::Wanted) { let mopup_core::claims::manual::Wanted { area: f0, hold: f1 } = it; let _: &mopup_core::claims::Area = f0; let _: &mopup_core::claims::Hold = f1; }
fn core_claims_manual_Wanted_1(p0: &mopup_core::Context, p1: &std::path::Path, p2: &std::path::Path, p3: bool, p4: Option<std::time::Duration>) { let _: mopup_core::Result<mopup_core::claims::manual::Wanted> = <mopup_core::claims::manual::Wanted>::parse(p0, p1, p2, p3, p4); }
fn core_claims_manual_Wanted_2(it: &mopup_core::claims::manual::Wanted) { fn has(_: &(impl Send + Sync)) {} has(it); }
use mopup_core::claims::manual::acting_writer as _;
fn core_claims_manual_acting_writer_0(p0: &mopup_core::Context, p1: Option<&str>) { let _: mopup_core::Result<mopup_core::ledger::Writer> = mopup_core::claims::manual::acting_writer(p0, p1); }
use mopup_core::claims::manual::claim as _;
fn core_claims_manual_claim_0(p0: &mopup_core::Context, p1: &mopup_core::ledger::Writer, p2: &[mopup_core::claims::manual::Wanted]) { let _: mopup_core::Result<()> = mopup_core::claims::manual::claim(p0, p1, p2); }
use mopup_core::claims::manual::exclusive_reason as _;
fn core_claims_manual_exclusive_reason_0(p0: &mopup_core::ledger::Party, p1: &mopup_core::claims::Hold) { let _: String = mopup_core::claims::manual::exclusive_reason(p0, p1); }
use mopup_core::claims::manual::release as _;
fn core_claims_manual_release_0(p0: &mopup_core::Context, p1: &str, p2: &[mopup_core::claims::manual::Wanted]) { let _: mopup_core::Result<Vec<std::path::PathBuf>> = mopup_core::claims::manual::release(p0, p1, p2); }
use mopup_core::claims::record as _;
use mopup_core::claims::Area as _;
fn core_claims_Area_0(it: &mopup_core::claims::Area) { let mopup_core::claims::Area { checkout: f0, .. } = it; let _: &Option<mopup_core::checkout::Checkout> = f0; }
fn core_claims_Area_1(p0: mopup_core::checkout::Checkout) { let _: mopup_core::claims::Area = <mopup_core::claims::Area>::of(p0); }
fn core_claims_Area_2(p0: &std::path::Path) { let _: mopup_core::claims::Area = <mopup_core::claims::Area>::containing(p0); }
fn core_claims_Area_3(p0: &mopup_core::claims::Area) { let _: &std::path::Path = <mopup_core::claims::Area>::root(p0); }
fn core_claims_Area_4(p0: &mopup_core::claims::Area, p1: &mopup_core::Context) { let _: std::sync::Arc<mopup_core::settings::Loaded> = <mopup_core::claims::Area>::settings(p0, p1); }
fn core_claims_Area_5(p0: &mopup_core::claims::Area, p1: &std::path::Path) { let _: String = <mopup_core::claims::Area>::key(p0, p1); }
fn core_claims_Area_6(p0: &mopup_core::claims::Area, p1: std::path::PathBuf) { let _: mopup_core::claims::File = <mopup_core::claims::Area>::file(p0, p1); }
fn core_claims_Area_7(p0: &mopup_core::claims::Area) { let _: String = <mopup_core::claims::Area>::repository_key(p0); }
fn core_claims_Area_8(it: &mopup_core::claims::Area) { fn has(_: &(impl Clone + Send + Sync + std::fmt::Debug)) {} has(it); }
use mopup_core::claims::File as _;
fn core_claims_File_0(it: &mopup_core::claims::File) { let mopup_core::claims::File { area: f0, relative: f1, key: f2 } = it; let _: &mopup_core::claims::Area = f0; let _: &std::path::PathBuf = f1; let _: &String = f2; }
fn core_claims_File_1(p0: &std::path::Path) { let _: mopup_core::claims::File = <mopup_core::claims::File>::reached_by(p0); }
fn core_claims_File_2(p0: &mopup_core::hook::Call) { let _: Vec<mopup_core::claims::File> = <mopup_core::claims::File>::written_by(p0); }
fn core_claims_File_3(p0: &mopup_core::claims::File) { let _: std::path::PathBuf = <mopup_core::claims::File>::path(p0); }
fn core_claims_File_4(p0: &mopup_core::claims::File, p1: &mopup_core::settings::Loaded) { let _: bool = <mopup_core::claims::File>::never_collides(p0, p1); }
fn core_claims_File_5(p0: &mopup_core::claims::File) { let _: Option<mopup_core::time::Timestamp> = <mopup_core::claims::File>::changed(p0); }
fn core_claims_File_6(it: &mopup_core::claims::File) { fn has(_: &(impl Clone + Send + Sync + std::fmt::Debug)) {} has(it); }
use mopup_core::claims::BOARD as _;
fn core_claims_BOARD_0() { let _: &str = mopup_core::claims::BOARD; }
use mopup_core::claims::Board as _;
fn core_claims_Board_0<'a>(it: &mopup_core::claims::Board<'a>) { let mopup_core::claims::Board { .. } = it; }
fn core_claims_Board_1<'a>(p0: &'a mopup_core::Context, p1: &'a mopup_core::claims::Area) { let _: mopup_core::claims::Board<'a> = <mopup_core::claims::Board<'a>>::of(p0, p1); }
fn core_claims_Board_2<'a>(p0: &mopup_core::claims::Board<'a>, p1: &mopup_core::ledger::Writer, p2: impl FnOnce(&mut mopup_core::claims::Claim)) { let _: mopup_core::Result<()> = <mopup_core::claims::Board<'a>>::renew(p0, p1, p2); }
fn core_claims_Board_3<'a>(p0: &mopup_core::claims::Board<'a>) { let _: mopup_core::Result<Vec<mopup_core::claims::Posted>> = <mopup_core::claims::Board<'a>>::claims(p0); }
fn core_claims_Board_4<'a>(p0: &mopup_core::claims::Board<'a>) { let _: mopup_core::Result<Vec<mopup_core::claims::Posted>> = <mopup_core::claims::Board<'a>>::claims_here(p0); }
fn core_claims_Board_5<'a>(it: &mopup_core::claims::Board<'a>) { fn has(_: &(impl Send + Sync)) {} has(it); }
use mopup_core::claims::Posted as _;
fn core_claims_Posted_0(it: &mopup_core::claims::Posted) { let mopup_core::claims::Posted { claim: f0, party: f1, is_here: f2, .. } = it; let _: &mopup_core::claims::Claim = f0; let _: &mopup_core::ledger::Party = f1; let _: &bool = f2; }
fn core_claims_Posted_1<R>(p0: &mopup_core::claims::Posted, p1: &mopup_core::Context, p2: impl FnOnce(&mut mopup_core::claims::Claim) -> R) { let _: mopup_core::Result<Option<R>> = <mopup_core::claims::Posted>::amend(p0, p1, p2); }
fn core_claims_Posted_2(it: &mopup_core::claims::Posted) { fn has(_: &(impl Clone + Send + Sync + std::fmt::Debug)) {} has(it); }
use mopup_core::claims::all as _;
fn core_claims_all_0(p0: &mopup_core::Context) { let _: mopup_core::Result<Vec<mopup_core::claims::Posted>> = mopup_core::claims::all(p0); }
use mopup_core::claims::Claim as _;
fn core_claims_Claim_0(it: &mopup_core::claims::Claim) { let mopup_core::claims::Claim { writer: f0, root: f1, since: f2, expires: f3, head: f4, announced: f5, holds: f6, stashes: f7, files: f8, reserved: f9, warned: f10 } = it; let _: &mopup_core::ledger::Writer = f0; let _: &std::path::PathBuf = f1; let _: &mopup_core::time::Timestamp = f2; let _: &mopup_core::time::Timestamp = f3; let _: &Option<mopup_core::checkout::Head> = f4; let _: &bool = f5; let _: &Vec<mopup_core::claims::Hold> = f6; let _: &Vec<String> = f7; let _: &mopup_core::claims::Marks = f8; let _: &std::collections::BTreeMap<String, mopup_core::claims::Reservation> = f9; let _: &std::collections::BTreeMap<String, mopup_core::claims::Warning> = f10; }
fn core_claims_Claim_1<__S: serde::Serializer>(p0: &mopup_core::claims::Claim, p1: __S) { let _: std::result::Result<__S::Ok, __S::Error> = <mopup_core::claims::Claim>::serialize(p0, p1); }
fn core_claims_Claim_2<'de, __D: serde::Deserializer<'de>>(p0: __D) { let _: std::result::Result<mopup_core::claims::Claim, __D::Error> = <mopup_core::claims::Claim>::deserialize(p0); }
fn core_claims_Claim_3(p0: &mopup_core::claims::Claim) { let _: bool = <mopup_core::claims::Claim>::has_expired(p0); }
fn core_claims_Claim_4(p0: &mopup_core::claims::Claim) { let _: _ = <mopup_core::claims::Claim>::live_holds(p0); }
fn core_claims_Claim_5(p0: &mopup_core::claims::Claim, p1: &str) { let _: Option<mopup_core::claims::Mark<'_>> = <mopup_core::claims::Claim>::mark(p0, p1); }
fn core_claims_Claim_6(it: &mopup_core::claims::Claim) { fn has(_: &(impl Clone + PartialEq + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug)) {} has(it); }
use mopup_core::claims::Reservation as _;
fn core_claims_Reservation_0(it: &mopup_core::claims::Reservation) { let mopup_core::claims::Reservation { at: f0, stamp: f1, turn: f2 } = it; let _: &mopup_core::time::Timestamp = f0; let _: &i64 = f1; let _: &u64 = f2; }
fn core_claims_Reservation_1(p0: &mopup_core::claims::Reservation, p1: &mopup_core::ledger::Party) { let _: bool = <mopup_core::claims::Reservation>::stands(p0, p1); }
fn core_claims_Reservation_2(it: &mopup_core::claims::Reservation) { fn has(_: &(impl Clone + PartialEq + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug)) {} has(it); }
use mopup_core::claims::Warning as _;
fn core_claims_Warning_0(it: &mopup_core::claims::Warning) { let mopup_core::claims::Warning { at: f0, turn: f1, facts: f2, repeated: f3 } = it; let _: &mopup_core::time::Timestamp = f0; let _: &u64 = f1; let _: &std::collections::BTreeSet<String> = f2; let _: &bool = f3; }
fn core_claims_Warning_1(it: &mopup_core::claims::Warning) { fn has(_: &(impl Clone + PartialEq + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug)) {} has(it); }
use mopup_core::claims::Hold as _;
fn core_claims_Hold_0(it: &mopup_core::claims::Hold) { let mopup_core::claims::Hold { path: f0, glob: f1, exclusive: f2, since: f3, expires: f4 } = it; let _: &String = f0; let _: &Option<String> = f1; let _: &bool = f2; let _: &mopup_core::time::Timestamp = f3; let _: &mopup_core::time::Timestamp = f4; }
fn core_claims_Hold_1(p0: &mopup_core::claims::Hold) { let _: _ = <mopup_core::claims::Hold>::matcher(p0); }
fn core_claims_Hold_2(p0: &mopup_core::claims::Hold, p1: &mopup_core::claims::Hold) { let _: bool = <mopup_core::claims::Hold>::overlaps(p0, p1); }
fn core_claims_Hold_3(it: &mopup_core::claims::Hold) { fn has(_: &(impl Clone + PartialEq + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + std::fmt::Display)) {} has(it); }
use mopup_core::claims::Mark as _;
fn core_claims_Mark_0<'a>(it: &mopup_core::claims::Mark<'a>) { let mopup_core::claims::Mark { at: f0, stamp: f1, base: f2, inferred: f3 } = it; let _: &mopup_core::time::Timestamp = f0; let _: &i64 = f1; let _: &Option<&'a str> = f2; let _: &bool = f3; }
fn core_claims_Mark_1<'a>(it: &mopup_core::claims::Mark<'a>) { fn has(_: &(impl Clone + Copy + PartialEq + Send + Sync + std::fmt::Debug)) {} has(it); }
use mopup_core::claims::Marks as _;
fn core_claims_Marks_0(it: &mopup_core::claims::Marks) { let mopup_core::claims::Marks { .. } = it; }
fn core_claims_Marks_1(p0: &mopup_core::claims::Marks) { let _: bool = <mopup_core::claims::Marks>::is_empty(p0); }
fn core_claims_Marks_2(p0: &mopup_core::claims::Marks) { let _: _ = <mopup_core::claims::Marks>::keys(p0); }
fn core_claims_Marks_3(p0: &mopup_core::claims::Marks, p1: &str) { let _: Option<mopup_core::claims::Mark<'_>> = <mopup_core::claims::Marks>::get(p0, p1); }
fn core_claims_Marks_4(p0: &mopup_core::claims::Marks) { let _: Vec<(std::path::PathBuf, mopup_core::claims::Mark<'_>)> = <mopup_core::claims::Marks>::latest_first(p0); }
fn core_claims_Marks_5(it: &mopup_core::claims::Marks) { fn has(_: &(impl Clone + Default + PartialEq + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug)) {} has(it); }
use mopup_core::claude as _;
use mopup_core::claude::settings as _;
use mopup_core::claude::settings::LOCAL_SETTINGS as _;
fn core_claude_settings_LOCAL_SETTINGS_0() { let _: &str = mopup_core::claude::settings::LOCAL_SETTINGS; }
use mopup_core::claude::settings::files as _;
fn core_claude_settings_files_0(p0: &std::path::Path, p1: Option<&std::path::Path>) { let _: Vec<std::path::PathBuf> = mopup_core::claude::settings::files(p0, p1); }
use mopup_core::claude::settings::ClientSettings as _;
fn core_claude_settings_ClientSettings_0(it: &mopup_core::claude::settings::ClientSettings) { let mopup_core::claude::settings::ClientSettings { .. } = it; }
fn core_claude_settings_ClientSettings_1(p0: &std::path::Path, p1: Option<&std::path::Path>) { let _: mopup_core::claude::settings::ClientSettings = <mopup_core::claude::settings::ClientSettings>::load(p0, p1); }
fn core_claude_settings_ClientSettings_2(p0: &mopup_core::claude::settings::ClientSettings, p1: &str) { let _: Option<&serde_json::Value> = <mopup_core::claude::settings::ClientSettings>::get(p0, p1); }
fn core_claude_settings_ClientSettings_3(it: &mopup_core::claude::settings::ClientSettings) { fn has(_: &(impl Send + Sync)) {} has(it); }
use mopup_core::claude::status as _;
use mopup_core::claude::status::Status as _;
fn core_claude_status_Status_0(it: &mopup_core::claude::status::Status) { let mopup_core::claude::status::Status { pid: f0, proc_start: f1, pid_domain: f2, session_id: f3, cwd: f4, name: f5, kind: f6, entrypoint: f7, status: f8, started_at: f9, status_updated_at: f10, job_id: f11, version: f12, .. } = it; let _: &u32 = f0; let _: &Option<String> = f1; let _: &Option<String> = f2; let _: &Option<String> = f3; let _: &Option<String> = f4; let _: &Option<String> = f5; let _: &Option<String> = f6; let _: &Option<String> = f7; let _: &Option<String> = f8; let _: &Option<mopup_core::time::Timestamp> = f9; let _: &Option<mopup_core::time::Timestamp> = f10; let _: &Option<String> = f11; let _: &Option<String> = f12; }
fn core_claude_status_Status_1(p0: &std::path::Path, p1: u32) { let _: Option<mopup_core::claude::status::Status> = <mopup_core::claude::status::Status>::read_unchecked(p0, p1); }
fn core_claude_status_Status_2(p0: &mopup_os::System, p1: &std::path::Path, p2: &mopup_os::ProcessId) { let _: Option<mopup_core::claude::status::Status> = <mopup_core::claude::status::Status>::of(p0, p1, p2); }
fn core_claude_status_Status_3(p0: &mopup_core::claude::status::Status) { let _: bool = <mopup_core::claude::status::Status>::is_background(p0); }
fn core_claude_status_Status_4(it: &mopup_core::claude::status::Status) { fn has(_: &(impl Clone + Send + Sync + serde::de::DeserializeOwned + std::fmt::Debug)) {} has(it); }
use mopup_core::dirs as _;
use mopup_core::dirs::Dirs as _;
fn core_dirs_Dirs_0(it: &mopup_core::dirs::Dirs) { let mopup_core::dirs::Dirs { home: f0, config_file: f1, state: f2, claude: f3 } = it; let _: &std::path::PathBuf = f0; let _: &std::path::PathBuf = f1; let _: &std::path::PathBuf = f2; let _: &std::path::PathBuf = f3; }
fn core_dirs_Dirs_1(it: &mopup_core::dirs::Dirs) { fn has(_: &(impl Clone + Send + Sync + std::fmt::Debug)) {} has(it); }
use mopup_core::env as _;
use mopup_core::env::text as _;
fn core_env_text_0(p0: &str) { let _: Option<String> = mopup_core::env::text(p0); }
use mopup_core::env::path as _;
fn core_env_path_0(p0: &str) { let _: Option<std::path::PathBuf> = mopup_core::env::path(p0); }
use mopup_core::env::own_variables as _;
fn core_env_own_variables_0() { let _: Vec<(String, String)> = mopup_core::env::own_variables(); }
use mopup_core::expiry as _;
use mopup_core::expiry::run as _;
fn core_expiry_run_0(p0: &mopup_core::Context) { let _: mopup_core::Result<()> = mopup_core::expiry::run(p0); }
use mopup_core::gate as _;
use mopup_core::gate::judge_creation as _;
fn core_gate_judge_creation_0(p0: &mopup_core::Context, p1: &mopup_core::hook::Event) { let _: Option<mopup_core::hook::Denial> = mopup_core::gate::judge_creation(p0, p1); }
use mopup_core::gate::missing_client_settings as _;
fn core_gate_missing_client_settings_0(p0: &mopup_core::Context, p1: &std::path::Path) { let _: Option<String> = mopup_core::gate::missing_client_settings(p0, p1); }
use mopup_core::gate::judge as _;
fn core_gate_judge_0(p0: &mopup_core::Context, p1: &mopup_core::hook::Event, p2: &mopup_core::hook::Call, p3: &[mopup_core::claims::File], p4: Option<&mopup_core::shell::Command<'_>>) { let _: mopup_core::Result<Option<mopup_core::hook::Denial>> = mopup_core::gate::judge(p0, p1, p2, p3, p4); }
use mopup_core::gate::judge_file as _;
fn core_gate_judge_file_0(p0: &mopup_core::Context, p1: &mopup_core::claims::File) { let _: mopup_core::Result<Option<mopup_core::hook::Denial>> = mopup_core::gate::judge_file(p0, p1); }
use mopup_core::git as _;
use mopup_core::git::EVERYTHING as _;
fn core_git_EVERYTHING_0() { let _: &[&str] = mopup_core::git::EVERYTHING; }
use mopup_core::git::git as _;
fn core_git_git_0(p0: &std::path::Path) { let _: mopup_core::program::Program = mopup_core::git::git(p0); }
use mopup_core::git::records as _;
fn core_git_records_0(p0: &[u8]) { let _: _ = mopup_core::git::records(p0); }
use mopup_core::git::nul_separated as _;
fn core_git_nul_separated_0(p0: impl IntoIterator<Item = impl AsRef<std::path::Path>>) { let _: Vec<u8> = mopup_core::git::nul_separated(p0); }
use mopup_core::git::literal as _;
fn core_git_literal_0(p0: impl AsRef<std::ffi::OsStr>) { let _: std::ffi::OsString = mopup_core::git::literal(p0); }
use mopup_core::git::literals_if_few as _;
fn core_git_literals_if_few_0(p0: impl IntoIterator<Item = impl AsRef<std::ffi::OsStr>>) { let _: Vec<std::ffi::OsString> = mopup_core::git::literals_if_few(p0); }
use mopup_core::git::Change as _;
fn core_git_Change_0(it: &mopup_core::git::Change) { let mopup_core::git::Change { path: f0, code: f1 } = it; let _: &std::path::PathBuf = f0; let _: &[u8; 2] = f1; }
fn core_git_Change_1(p0: &mopup_core::git::Change) { let _: bool = <mopup_core::git::Change>::is_unstaged(p0); }
fn core_git_Change_2(it: &mopup_core::git::Change) { fn has(_: &(impl Clone + Eq + PartialEq + Send + Sync + std::fmt::Debug)) {} has(it); }
use mopup_core::git::status as _;
fn core_git_status_0(p0: &std::path::Path, p1: &[impl AsRef<std::ffi::OsStr>]) { let _: mopup_core::Result<Vec<mopup_core::git::Change>> = mopup_core::git::status(p0, p1); }
use mopup_core::git::ignored as _;
fn core_git_ignored_0(p0: &std::path::Path, p1: &[impl AsRef<std::path::Path>]) { let _: mopup_core::Result<std::collections::BTreeSet<std::path::PathBuf>> = mopup_core::git::ignored(p0, p1); }
use mopup_core::git::commit_of as _;
fn core_git_commit_of_0(p0: &std::path::Path, p1: &str) { let _: mopup_core::Result<Option<String>> = mopup_core::git::commit_of(p0, p1); }
use mopup_core::guard as _;
use mopup_core::guard::after_call as _;
fn core_guard_after_call_0(p0: &mopup_core::Context, p1: &mopup_core::hook::Event, p2: &mopup_core::ledger::Party, p3: &mopup_core::hook::Call, p4: &mopup_core::hook::Outcome) { let _: mopup_core::Result<()> = mopup_core::guard::after_call(p0, p1, p2, p3, p4); }
use mopup_core::guard::before_commit as _;
fn core_guard_before_commit_0(p0: &mopup_core::Context, p1: &mopup_core::checkout::Checkout) { let _: mopup_core::Result<Option<mopup_core::hook::Denial>> = mopup_core::guard::before_commit(p0, p1); }
use mopup_core::guard::before_call as _;
fn core_guard_before_call_0(p0: &mopup_core::Context, p1: &mopup_core::hook::Event, p2: &mopup_core::ledger::Party, p3: &mopup_core::hook::Call, p4: Option<&mopup_core::shell::Command<'_>>, p5: &mut mopup_core::hook::Reply) { let _: mopup_core::Result<()> = mopup_core::guard::before_call(p0, p1, p2, p3, p4, p5); }
use mopup_core::health as _;
use mopup_core::health::locks as _;
use mopup_core::health::locks::GitLock as _;
fn core_health_locks_GitLock_0(it: &mopup_core::health::locks::GitLock) { let mopup_core::health::locks::GitLock { path: f0, stamp: f1, age: f2, in_use: f3 } = it; let _: &std::path::PathBuf = f0; let _: &mopup_core::health::Stamp = f1; let _: &std::time::Duration = f2; let _: &Option<String> = f3; }
fn core_health_locks_GitLock_1(p0: &mopup_core::health::locks::GitLock, p1: &mopup_core::checkout::Checkout) { let _: Option<mopup_core::health::Fault> = <mopup_core::health::locks::GitLock>::fault(p0, p1); }
fn core_health_locks_GitLock_2(it: &mopup_core::health::locks::GitLock) { fn has(_: &(impl Clone + Send + Sync + std::fmt::Debug)) {} has(it); }
use mopup_core::health::locks::in_git_dir as _;
fn core_health_locks_in_git_dir_0(p0: &std::path::Path) { let _: Vec<std::path::PathBuf> = mopup_core::health::locks::in_git_dir(p0); }
use mopup_core::health::locks::nearby as _;
fn core_health_locks_nearby_0(p0: &mopup_core::checkout::Checkout) { let _: Vec<std::path::PathBuf> = mopup_core::health::locks::nearby(p0); }
use mopup_core::health::locks::judge as _;
fn core_health_locks_judge_0(p0: &mopup_core::Context, p1: &mopup_core::checkout::Checkout, p2: Vec<std::path::PathBuf>) { let _: Vec<mopup_core::health::locks::GitLock> = mopup_core::health::locks::judge(p0, p1, p2); }
use mopup_core::health::locks::holders as _;
fn core_health_locks_holders_0(p0: &mopup_os::System, p1: &[std::path::PathBuf]) { let _: Vec<Option<String>> = mopup_core::health::locks::holders(p0, p1); }
use mopup_core::health::locks::running_git as _;
fn core_health_locks_running_git_0(p0: &mopup_os::System, p1: &mopup_core::checkout::Checkout) { let _: Option<String> = mopup_core::health::locks::running_git(p0, p1); }
use mopup_core::health::operation as _;
use mopup_core::health::operation::MARKERS as _;
fn core_health_operation_MARKERS_0() { let _: &[(&str, &str, &str)] = mopup_core::health::operation::MARKERS; }
use mopup_core::health::operation::Operation as _;
fn core_health_operation_Operation_0(it: &mopup_core::health::operation::Operation) { let mopup_core::health::operation::Operation { command: f0, .. } = it; let _: &&'static str = f0; }
fn core_health_operation_Operation_1(p0: &mopup_core::health::operation::Operation, p1: &mopup_core::checkout::Checkout) { let _: mopup_core::health::Fault = <mopup_core::health::operation::Operation>::fault(p0, p1); }
fn core_health_operation_Operation_2(it: &mopup_core::health::operation::Operation) { fn has(_: &(impl Clone + Send + Sync + std::fmt::Debug)) {} has(it); }
use mopup_core::health::operation::unfinished as _;
fn core_health_operation_unfinished_0(p0: &mopup_core::checkout::Checkout) { let _: Option<mopup_core::health::operation::Operation> = mopup_core::health::operation::unfinished(p0); }
use mopup_core::health::operation::unfinished_asking_git as _;
fn core_health_operation_unfinished_asking_git_0(p0: &mopup_core::checkout::Checkout) { let _: Option<mopup_core::health::operation::Operation> = mopup_core::health::operation::unfinished_asking_git(p0); }
use mopup_core::health::Checkup as _;
fn core_health_Checkup_0(it: &mopup_core::health::Checkup) { let mopup_core::health::Checkup { at: f0, .. } = it; let _: &mopup_core::time::Timestamp = f0; }
fn core_health_Checkup_1(p0: &mopup_core::Context, p1: &std::path::Path) { let _: mopup_core::health::Checkup = <mopup_core::health::Checkup>::of_setup(p0, p1); }
fn core_health_Checkup_2(p0: &mopup_core::Context, p1: &mopup_core::checkout::Checkout) { let _: mopup_core::health::Checkup = <mopup_core::health::Checkup>::of_checkout(p0, p1); }
fn core_health_Checkup_3(p0: &mopup_core::Context, p1: &mopup_core::checkout::Checkout) { let _: mopup_core::health::Checkup = <mopup_core::health::Checkup>::of_objects(p0, p1); }
fn core_health_Checkup_4(p0: &mopup_core::health::Checkup) { let _: bool = <mopup_core::health::Checkup>::has_faults(p0); }
fn core_health_Checkup_5(p0: mopup_core::health::Checkup, p1: &mopup_core::Context, p2: mopup_core::time::Timestamp, p3: &[mopup_core::health::Fault]) { let _: mopup_core::Result<()> = <mopup_core::health::Checkup>::renew(p0, p1, p2, p3); }
fn core_health_Checkup_6(p0: &mopup_core::Context) { let _: mopup_core::Result<()> = <mopup_core::health::Checkup>::expire(p0); }
fn core_health_Checkup_7(it: &mopup_core::health::Checkup) { fn has(_: &(impl Clone + Default + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug)) {} has(it); }
use mopup_core::health::Stamp as _;
fn core_health_Stamp_0(it: &mopup_core::health::Stamp) { let mopup_core::health::Stamp { .. } = it; }
fn core_health_Stamp_1(p0: &std::path::Path) { let _: mopup_core::health::Stamp = <mopup_core::health::Stamp>::of(p0); }
fn core_health_Stamp_2(it: &mopup_core::health::Stamp) { fn has(_: &(impl Clone + Default + Eq + PartialEq + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug)) {} has(it); }
use mopup_core::health::locate_program as _;
fn core_health_locate_program_0(p0: &mopup_core::Context, p1: &std::path::Path, p2: &str) { let _: Option<std::path::PathBuf> = mopup_core::health::locate_program(p0, p1, p2); }
use mopup_core::health::Fault as _;
fn core_health_Fault_0(it: &mopup_core::health::Fault) { let mopup_core::health::Fault { code: f0, path: f1, problem: f2, cure: f3 } = it; let _: &String = f0; let _: &Option<String> = f1; let _: &String = f2; let _: &String = f3; }
fn core_health_Fault_1(p0: &str, p1: impl Into<String>, p2: impl Into<String>) { let _: mopup_core::health::Fault = <mopup_core::health::Fault>::new(p0, p1, p2); }
fn core_health_Fault_2(p0: mopup_core::health::Fault, p1: &std::path::Path) { let _: mopup_core::health::Fault = <mopup_core::health::Fault>::at(p0, p1); }
fn core_health_Fault_3(it: &mopup_core::health::Fault) { fn has(_: &(impl Clone + Eq + PartialEq + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug)) {} has(it); }
use mopup_core::health::without_repeats as _;
fn core_health_without_repeats_0(p0: impl IntoIterator<Item = mopup_core::health::Fault>) { let _: Vec<mopup_core::health::Fault> = mopup_core::health::without_repeats(p0); }
use mopup_core::health::repair_command as _;
fn core_health_repair_command_0(p0: &mopup_core::checkout::Checkout) { let _: String = mopup_core::health::repair_command(p0); }
use mopup_core::health::Place as _;
fn core_health_Place_0(it: &mopup_core::health::Place) { let mopup_core::health::Place { project: f0, checkouts: f1 } = it; let _: &std::path::PathBuf = f0; let _: &Vec<mopup_core::checkout::Checkout> = f1; }
fn core_health_Place_1(p0: &mopup_core::Context, p1: &std::path::Path) { let _: mopup_core::health::Place = <mopup_core::health::Place>::of(p0, p1); }
fn core_health_Place_2(p0: &mopup_core::health::Place, p1: &mopup_core::Context) { let _: Vec<mopup_core::health::Fault> = <mopup_core::health::Place>::setup_faults(p0, p1); }
fn core_health_Place_3(p0: &mopup_core::health::Place, p1: &mopup_core::Context) { let _: Vec<mopup_core::health::Fault> = <mopup_core::health::Place>::known_faults(p0, p1); }
fn core_health_Place_4(it: &mopup_core::health::Place) { fn has(_: &(impl Clone + Eq + PartialEq + Send + Sync + std::fmt::Debug)) {} has(it); }
use mopup_core::health::on_event as _;
fn core_health_on_event_0(p0: &mopup_core::Context, p1: &mopup_core::hook::Event, p2: &mut mopup_core::hook::Reply) { let _: mopup_core::Result<()> = mopup_core::health::on_event(p0, p1, p2); }
use mopup_core::hook as _;
use mopup_core::hook::BackgroundTask as _;
fn core_hook_BackgroundTask_0(it: &mopup_core::hook::BackgroundTask) { let mopup_core::hook::BackgroundTask { id: f0, kind: f1 } = it; let _: &String = f0; let _: &String = f1; }
fn core_hook_BackgroundTask_1(it: &mopup_core::hook::BackgroundTask) { fn has(_: &(impl Clone + Default + Eq + PartialEq + Send + Sync + serde::de::DeserializeOwned + std::fmt::Debug)) {} has(it); }
use mopup_core::hook::Call as _;
fn core_hook_Call_0(it: &mopup_core::hook::Call) { let mopup_core::hook::Call { id: f0, tool_name: f1, tool: f2 } = it; let _: &String = f0; let _: &String = f1; let _: &mopup_core::hook::Tool = f2; }
fn core_hook_Call_1(it: &mopup_core::hook::Call) { fn has(_: &(impl Clone + Eq + PartialEq + Send + Sync + std::fmt::Debug)) {} has(it); }
use mopup_core::hook::Event as _;
fn core_hook_Event_0(it: &mopup_core::hook::Event) { let mopup_core::hook::Event { name: f0, kind: f1, writer: f2, agent_type: f3, cwd: f4, fields: f5 } = it; let _: &String = f0; let _: &mopup_core::hook::Kind = f1; let _: &mopup_core::ledger::Writer = f2; let _: &Option<String> = f3; let _: &std::path::PathBuf = f4; let _: &mopup_core::hook::Fields = f5; }
fn core_hook_Event_1(p0: &str, p1: mopup_core::hook::Kind, p2: mopup_core::ledger::Writer, p3: std::path::PathBuf) { let _: mopup_core::hook::Event = <mopup_core::hook::Event>::own(p0, p1, p2, p3); }
fn core_hook_Event_2(it: &mopup_core::hook::Event) { fn has(_: &(impl Clone + Send + Sync + std::fmt::Debug)) {} has(it); }
use mopup_core::hook::Kind as _;
fn core_hook_Kind_0(it: &mopup_core::hook::Kind) { match it { mopup_core::hook::Kind::SessionStart { source: f0 } => { let _: &String = f0; } mopup_core::hook::Kind::SessionEnd { reason: f0 } => { let _: &String = f0; } mopup_core::hook::Kind::SubagentStart => { } mopup_core::hook::Kind::SubagentStop => { } mopup_core::hook::Kind::TeammateIdle => { } mopup_core::hook::Kind::Stop { has_crons: f0, background_tasks: f1 } => { let _: &bool = f0; let _: &Vec<mopup_core::hook::BackgroundTask> = f1; } mopup_core::hook::Kind::PreToolUse { 0: f0 } => { let _: &mopup_core::hook::Call = f0; } mopup_core::hook::Kind::PostToolUse { 0: f0, 1: f1 } => { let _: &mopup_core::hook::Call = f0; let _: &mopup_core::hook::Outcome = f1; } mopup_core::hook::Kind::PostToolBatch => { } mopup_core::hook::Kind::WorktreeCreate { name: f0 } => { let _: &String = f0; } mopup_core::hook::Kind::WorktreeRemove { path: f0 } => { let _: &std::path::PathBuf = f0; } } }
fn core_hook_Kind_1(it: &mopup_core::hook::Kind) { fn has(_: &(impl Clone + Eq + PartialEq + Send + Sync + std::fmt::Debug)) {} has(it); }
use mopup_core::hook::Outcome as _;
fn core_hook_Outcome_0(it: &mopup_core::hook::Outcome) { let mopup_core::hook::Outcome { failed: f0, was_interrupted: f1, duration: f2, changed_files: f3 } = it; let _: &bool = f0; let _: &bool = f1; let _: &std::time::Duration = f2; let _: &Option<Vec<std::path::PathBuf>> = f3; }
fn core_hook_Outcome_1(it: &mopup_core::hook::Outcome) { fn has(_: &(impl Clone + Default + Eq + PartialEq + Send + Sync + std::fmt::Debug)) {} has(it); }
use mopup_core::hook::Tool as _;
fn core_hook_Tool_0(it: &mopup_core::hook::Tool) { match it { mopup_core::hook::Tool::Write { paths: f0 } => { let _: &Vec<std::path::PathBuf> = f0; } mopup_core::hook::Tool::Shell { command: f0 } => { let _: &String = f0; } mopup_core::hook::Tool::EnterWorktree => { } mopup_core::hook::Tool::ExitWorktree { removes: f0 } => { let _: &bool = f0; } mopup_core::hook::Tool::Agent { in_worktree: f0 } => { let _: &bool = f0; } mopup_core::hook::Tool::Other => { } } }
fn core_hook_Tool_1(it: &mopup_core::hook::Tool) { fn has(_: &(impl Clone + Eq + PartialEq + Send + Sync + std::fmt::Debug)) {} has(it); }
use mopup_core::hook::Fields as _;
fn core_hook_Fields_0(it: &mopup_core::hook::Fields) { let mopup_core::hook::Fields { .. } = it; }
fn core_hook_Fields_1(it: &mopup_core::hook::Fields) { fn has(_: &(impl Clone + Default + Send + Sync + std::fmt::Debug)) {} has(it); }
use mopup_core::hook::Product as _;
fn core_hook_Product_0(it: &mopup_core::hook::Product) { match it { mopup_core::hook::Product::Claude => { } mopup_core::hook::Product::Codex => { } mopup_core::hook::Product::Gemini => { } mopup_core::hook::Product::Run => { } } }
fn core_hook_Product_1() { let _: [mopup_core::hook::Product; 3] = <mopup_core::hook::Product>::WITH_HOOKS; }
fn core_hook_Product_2(p0: mopup_core::hook::Product) { let _: &'static str = <mopup_core::hook::Product>::name(p0); }
fn core_hook_Product_3(p0: &str) { let _: Option<mopup_core::hook::Product> = <mopup_core::hook::Product>::named(p0); }
fn core_hook_Product_4(p0: mopup_core::hook::Product) { let _: &'static str = <mopup_core::hook::Product>::title(p0); }
fn core_hook_Product_5(p0: &mopup_core::hook::Product) { let _: bool = <mopup_core::hook::Product>::is_claude(p0); }
fn core_hook_Product_6(p0: mopup_core::hook::Product, p1: &str) { let _: Option<&str> = <mopup_core::hook::Product>::our_event(p0, p1); }
fn core_hook_Product_7(it: &mopup_core::hook::Product) { fn has(_: &(impl Clone + Copy + Default + Eq + PartialEq + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug)) {} has(it); }
use mopup_core::hook::Denial as _;
fn core_hook_Denial_0(it: &mopup_core::hook::Denial) { let mopup_core::hook::Denial { rule: f0, message: f1 } = it; let _: &&'static str = f0; let _: &String = f1; }
fn core_hook_Denial_1(it: &mopup_core::hook::Denial) { fn has(_: &(impl Clone + Eq + PartialEq + Send + Sync + std::fmt::Debug)) {} has(it); }
use mopup_core::hook::Reply as _;
fn core_hook_Reply_0(it: &mopup_core::hook::Reply) { let mopup_core::hook::Reply { .. } = it; }
fn core_hook_Reply_1(p0: &mut mopup_core::hook::Reply, p1: impl Into<String>) { let _: () = <mopup_core::hook::Reply>::tell_model(p0, p1); }
fn core_hook_Reply_2(p0: &mut mopup_core::hook::Reply, p1: impl Into<String>) { let _: () = <mopup_core::hook::Reply>::tell_user(p0, p1); }
fn core_hook_Reply_3(p0: &mut mopup_core::hook::Reply, p1: mopup_core::hook::Denial) { let _: () = <mopup_core::hook::Reply>::deny(p0, p1); }
fn core_hook_Reply_4(p0: &mut mopup_core::hook::Reply, p1: std::path::PathBuf) { let _: () = <mopup_core::hook::Reply>::worktree_made(p0, p1); }
fn core_hook_Reply_5(p0: &mopup_core::hook::Reply) { let _: Option<&mopup_core::hook::Denial> = <mopup_core::hook::Reply>::denial(p0); }
fn core_hook_Reply_6(it: &mopup_core::hook::Reply) { fn has(_: &(impl Default + Send + Sync + std::fmt::Debug)) {} has(it); }
use mopup_core::hook::Hook as _;
fn core_hook_Hook_0(it: &mopup_core::hook::Hook) { match it { mopup_core::hook::Hook::WorktreeGate => { } mopup_core::hook::Hook::ClaimPoster => { } mopup_core::hook::Hook::CollisionChecker => { } mopup_core::hook::Hook::ReaperLauncher => { } mopup_core::hook::Hook::SessionCleaner => { } } }
fn core_hook_Hook_1() { let _: [mopup_core::hook::Hook; 5] = <mopup_core::hook::Hook>::ALL; }
fn core_hook_Hook_2(p0: mopup_core::hook::Hook) { let _: &'static str = <mopup_core::hook::Hook>::executable(p0); }
fn core_hook_Hook_3(p0: mopup_core::hook::Hook) { let _: &'static [&'static str] = <mopup_core::hook::Hook>::events(p0); }
fn core_hook_Hook_4(it: &mopup_core::hook::Hook) { fn has(_: &(impl Clone + Copy + Eq + PartialEq + Send + Sync + std::fmt::Debug)) {} has(it); }
use mopup_core::hook::Handler as _;
use mopup_core::hook::run as _;
fn core_hook_run_0(p0: mopup_core::hook::Hook, p1: mopup_core::hook::Handler) { let _: std::process::ExitCode = mopup_core::hook::run(p0, p1); }
use mopup_core::journal as _;
use mopup_core::journal::Entry as _;
fn core_journal_Entry_0(it: &mopup_core::journal::Entry) { let mopup_core::journal::Entry { at: f0, kind: f1, session: f2, reason: f3, details: f4 } = it; let _: &mopup_core::time::Timestamp = f0; let _: &String = f1; let _: &Option<String> = f2; let _: &String = f3; let _: &serde_json::Map<String, serde_json::Value> = f4; }
fn core_journal_Entry_1(p0: &str, p1: impl Into<String>) { let _: mopup_core::journal::Entry = <mopup_core::journal::Entry>::new(p0, p1); }
fn core_journal_Entry_2(p0: mopup_core::journal::Entry, p1: &str) { let _: mopup_core::journal::Entry = <mopup_core::journal::Entry>::session(p0, p1); }
fn core_journal_Entry_3(p0: mopup_core::journal::Entry, p1: &str, p2: impl serde::Serialize) { let _: mopup_core::journal::Entry = <mopup_core::journal::Entry>::with(p0, p1, p2); }
fn core_journal_Entry_4(p0: mopup_core::journal::Entry, p1: &str, p2: &std::path::Path) { let _: mopup_core::journal::Entry = <mopup_core::journal::Entry>::with_path(p0, p1, p2); }
fn core_journal_Entry_5(it: &mopup_core::journal::Entry) { fn has(_: &(impl Clone + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug)) {} has(it); }
use mopup_core::journal::append as _;
fn core_journal_append_0(p0: &mopup_core::Context, p1: &mopup_core::journal::Entry) { let _: mopup_core::Result<()> = mopup_core::journal::append(p0, p1); }
use mopup_core::journal::read as _;
fn core_journal_read_0(p0: &mopup_core::Context) { let _: mopup_core::Result<Vec<mopup_core::journal::Entry>> = mopup_core::journal::read(p0); }
use mopup_core::ledger as _;
use mopup_core::ledger::Agent as _;
fn core_ledger_Agent_0(it: &mopup_core::ledger::Agent) { let mopup_core::ledger::Agent { session: f0, id: f1, agent_type: f2, cwd: f3, started: f4, last_event: f5, turn: f6, stopped: f7, client: f8, launched_by: f9, model: f10, membership: f11, cancelled: f12, ended: f13 } = it; let _: &String = f0; let _: &String = f1; let _: &String = f2; let _: &std::path::PathBuf = f3; let _: &mopup_core::time::Timestamp = f4; let _: &mopup_core::time::Timestamp = f5; let _: &u64 = f6; let _: &Option<mopup_core::time::Timestamp> = f7; let _: &Option<mopup_os::ProcessId> = f8; let _: &Option<String> = f9; let _: &Option<String> = f10; let _: &Option<mopup_core::ledger::Membership> = f11; let _: &Option<mopup_core::time::Timestamp> = f12; let _: &Option<mopup_core::agents::Ending> = f13; }
fn core_ledger_Agent_1(p0: &mopup_core::Context, p1: &mopup_core::ledger::Writer) { let _: mopup_core::Result<Option<mopup_core::ledger::Agent>> = <mopup_core::ledger::Agent>::load(p0, p1); }
fn core_ledger_Agent_2(p0: &mopup_core::Context) { let _: mopup_core::Result<Vec<mopup_core::ledger::Agent>> = <mopup_core::ledger::Agent>::all(p0); }
fn core_ledger_Agent_3(p0: &mopup_core::ledger::Agent) { let _: mopup_core::ledger::Writer = <mopup_core::ledger::Agent>::writer(p0); }
fn core_ledger_Agent_4(p0: &mopup_core::ledger::Agent) { let _: mopup_core::agents::Identity = <mopup_core::ledger::Agent>::identity(p0); }
fn core_ledger_Agent_5(p0: &mut mopup_core::ledger::Agent, p1: mopup_core::agents::How) { let _: () = <mopup_core::ledger::Agent>::end(p0, p1); }
fn core_ledger_Agent_6(p0: &mopup_core::Context, p1: &mopup_core::ledger::Writer, p2: impl FnOnce(&mut mopup_core::ledger::Agent)) { let _: mopup_core::Result<()> = <mopup_core::ledger::Agent>::change(p0, p1, p2); }
fn core_ledger_Agent_7(it: &mopup_core::ledger::Agent) { fn has(_: &(impl Clone + Default + Eq + PartialEq + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug)) {} has(it); }
use mopup_core::ledger::Membership as _;
fn core_ledger_Membership_0(it: &mopup_core::ledger::Membership) { let mopup_core::ledger::Membership { name: f0, team: f1, agent_type: f2 } = it; let _: &String = f0; let _: &Option<String> = f1; let _: &Option<String> = f2; }
fn core_ledger_Membership_1(it: &mopup_core::ledger::Membership) { fn has(_: &(impl Clone + Eq + PartialEq + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug)) {} has(it); }
use mopup_core::ledger::CLAUDE_PID as _;
fn core_ledger_CLAUDE_PID_0() { let _: &str = mopup_core::ledger::CLAUDE_PID; }
use mopup_core::ledger::CLAUDE_PROJECT as _;
fn core_ledger_CLAUDE_PROJECT_0() { let _: &str = mopup_core::ledger::CLAUDE_PROJECT; }
use mopup_core::ledger::CLAUDE_SESSION as _;
fn core_ledger_CLAUDE_SESSION_0() { let _: &str = mopup_core::ledger::CLAUDE_SESSION; }
use mopup_core::ledger::CODEX_SESSION as _;
fn core_ledger_CODEX_SESSION_0() { let _: &str = mopup_core::ledger::CODEX_SESSION; }
use mopup_core::ledger::RUN_SESSION as _;
fn core_ledger_RUN_SESSION_0() { let _: &str = mopup_core::ledger::RUN_SESSION; }
use mopup_core::ledger::calling_client as _;
fn core_ledger_calling_client_0(p0: &mopup_core::Context, p1: &str) { let _: Option<mopup_os::ProcessId> = mopup_core::ledger::calling_client(p0, p1); }
use mopup_core::ledger::enclosing_sessions as _;
fn core_ledger_enclosing_sessions_0(p0: &mopup_core::Context) { let _: Vec<String> = mopup_core::ledger::enclosing_sessions(p0); }
use mopup_core::ledger::CLIENTS as _;
fn core_ledger_CLIENTS_0() { let _: &str = mopup_core::ledger::CLIENTS; }
use mopup_core::ledger::Client as _;
fn core_ledger_Client_0(it: &mopup_core::ledger::Client) { let mopup_core::ledger::Client { process: f0, product: f1, parent: f2, first_seen: f3, claude_dir: f4, sessions: f5, has_crons: f6, exited: f7 } = it; let _: &mopup_os::ProcessId = f0; let _: &mopup_core::hook::Product = f1; let _: &Option<mopup_os::ProcessId> = f2; let _: &mopup_core::time::Timestamp = f3; let _: &std::path::PathBuf = f4; let _: &Vec<String> = f5; let _: &bool = f6; let _: &Option<mopup_core::ledger::Ending> = f7; }
fn core_ledger_Client_1(p0: &mopup_os::ProcessId) { let _: String = <mopup_core::ledger::Client>::key(p0); }
fn core_ledger_Client_2(p0: &mopup_core::Context, p1: &mopup_os::ProcessId) { let _: std::path::PathBuf = <mopup_core::ledger::Client>::path(p0, p1); }
fn core_ledger_Client_3(p0: &mopup_core::Context, p1: &mopup_os::ProcessId) { let _: mopup_core::Result<Option<mopup_core::ledger::Client>> = <mopup_core::ledger::Client>::load(p0, p1); }
fn core_ledger_Client_4(p0: &mopup_core::Context) { let _: mopup_core::Result<Vec<mopup_core::ledger::Client>> = <mopup_core::ledger::Client>::all(p0); }
fn core_ledger_Client_5(it: &mopup_core::ledger::Client) { fn has(_: &(impl Clone + Eq + PartialEq + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug)) {} has(it); }
use mopup_core::ledger::Whereabouts as _;
fn core_ledger_Whereabouts_0(it: &mopup_core::ledger::Whereabouts) { let mopup_core::ledger::Whereabouts { party: f0, folder: f1, is_base: f2 } = it; let _: &mopup_core::ledger::Party = f0; let _: &std::path::PathBuf = f1; let _: &bool = f2; }
fn core_ledger_Whereabouts_1(it: &mopup_core::ledger::Whereabouts) { fn has(_: &(impl Send + Sync)) {} has(it); }
use mopup_core::ledger::live_sessions as _;
fn core_ledger_live_sessions_0(p0: &mopup_core::Context) { let _: mopup_core::Result<Vec<mopup_core::ledger::Party>> = mopup_core::ledger::live_sessions(p0); }
use mopup_core::ledger::whereabouts as _;
fn core_ledger_whereabouts_0(p0: &mopup_core::Context) { let _: mopup_core::Result<Vec<mopup_core::ledger::Whereabouts>> = mopup_core::ledger::whereabouts(p0); }
use mopup_core::ledger::Party as _;
fn core_ledger_Party_0(it: &mopup_core::ledger::Party) { let mopup_core::ledger::Party { writer: f0, session: f1, agent: f2, standing: f3, name: f4 } = it; let _: &mopup_core::ledger::Writer = f0; let _: &mopup_core::ledger::Session = f1; let _: &Option<mopup_core::ledger::Agent> = f2; let _: &mopup_core::ledger::Standing = f3; let _: &Option<String> = f4; }
fn core_ledger_Party_1(p0: &mopup_core::Context, p1: &mopup_core::ledger::Writer) { let _: mopup_core::Result<mopup_core::ledger::Party> = <mopup_core::ledger::Party>::load(p0, p1); }
fn core_ledger_Party_2(p0: &mopup_core::ledger::Party, p1: &mopup_core::ledger::Party) { let _: bool = <mopup_core::ledger::Party>::is_neighbour_of(p0, p1); }
fn core_ledger_Party_3(p0: &mopup_core::ledger::Party) { let _: bool = <mopup_core::ledger::Party>::has_client(p0); }
fn core_ledger_Party_4(p0: &mopup_core::ledger::Party) { let _: String = <mopup_core::ledger::Party>::handle(p0); }
fn core_ledger_Party_5(p0: &mopup_core::ledger::Party) { let _: String = <mopup_core::ledger::Party>::label(p0); }
fn core_ledger_Party_6(it: &mopup_core::ledger::Party) { fn has(_: &(impl Clone + Send + Sync + std::fmt::Debug)) {} has(it); }
use mopup_core::ledger::Standing as _;
fn core_ledger_Standing_0(it: &mopup_core::ledger::Standing) { match it { mopup_core::ledger::Standing::Active => { } mopup_core::ledger::Standing::Inactive => { } mopup_core::ledger::Standing::Ended => { } mopup_core::ledger::Standing::Crashed => { } } }
fn core_ledger_Standing_1(p0: mopup_core::ledger::Standing) { let _: bool = <mopup_core::ledger::Standing>::is_live(p0); }
fn core_ledger_Standing_2(it: &mopup_core::ledger::Standing) { fn has(_: &(impl Clone + Copy + Eq + PartialEq + Send + Sync + serde::Serialize + std::fmt::Debug)) {} has(it); }
use mopup_core::ledger::Ending as _;
fn core_ledger_Ending_0(it: &mopup_core::ledger::Ending) { let mopup_core::ledger::Ending { at: f0, reason: f1 } = it; let _: &mopup_core::time::Timestamp = f0; let _: &String = f1; }
fn core_ledger_Ending_1(p0: &mopup_core::ledger::Ending) { let _: bool = <mopup_core::ledger::Ending>::client_goes_on(p0); }
fn core_ledger_Ending_2(it: &mopup_core::ledger::Ending) { fn has(_: &(impl Clone + Eq + PartialEq + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug)) {} has(it); }
use mopup_core::ledger::Session as _;
fn core_ledger_Session_0(it: &mopup_core::ledger::Session) { let mopup_core::ledger::Session { id: f0, product: f1, started: f2, last_event: f3, cwd: f4, claude_dir: f5, clients: f6, lead: f7, turn: f8, ended: f9 } = it; let _: &String = f0; let _: &mopup_core::hook::Product = f1; let _: &mopup_core::time::Timestamp = f2; let _: &mopup_core::time::Timestamp = f3; let _: &std::path::PathBuf = f4; let _: &std::path::PathBuf = f5; let _: &Vec<mopup_os::ProcessId> = f6; let _: &Option<String> = f7; let _: &u64 = f8; let _: &Option<mopup_core::ledger::Ending> = f9; }
fn core_ledger_Session_1(p0: &mopup_core::Context, p1: &str) { let _: mopup_core::Result<Option<mopup_core::ledger::Session>> = <mopup_core::ledger::Session>::load(p0, p1); }
fn core_ledger_Session_2(p0: &mopup_core::Context) { let _: mopup_core::Result<Vec<mopup_core::ledger::Session>> = <mopup_core::ledger::Session>::all(p0); }
fn core_ledger_Session_3(p0: &mopup_core::ledger::Session, p1: &mopup_core::Context) { let _: bool = <mopup_core::ledger::Session>::lost_its_client(p0, p1); }
fn core_ledger_Session_4(p0: &mopup_core::ledger::Session, p1: &mopup_core::Context) { let _: bool = <mopup_core::ledger::Session>::is_live(p0, p1); }
fn core_ledger_Session_5(p0: &mopup_core::ledger::Session, p1: &mopup_core::Context) { let _: Option<mopup_core::claude::status::Status> = <mopup_core::ledger::Session>::status(p0, p1); }
fn core_ledger_Session_6(it: &mopup_core::ledger::Session) { fn has(_: &(impl Clone + Default + Eq + PartialEq + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug)) {} has(it); }
use mopup_core::ledger::Writer as _;
fn core_ledger_Writer_0(it: &mopup_core::ledger::Writer) { let mopup_core::ledger::Writer { session: f0, agent: f1 } = it; let _: &String = f0; let _: &Option<String> = f1; }
fn core_ledger_Writer_1(p0: &str) { let _: mopup_core::ledger::Writer = <mopup_core::ledger::Writer>::main(p0); }
fn core_ledger_Writer_2(p0: &mopup_core::ledger::Writer) { let _: String = <mopup_core::ledger::Writer>::key(p0); }
fn core_ledger_Writer_3(it: &mopup_core::ledger::Writer) { fn has(_: &(impl Clone + Eq + Ord + PartialEq + PartialOrd + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + std::hash::Hash)) {} has(it); }
use mopup_core::ledger::note as _;
fn core_ledger_note_0(p0: &mopup_core::Context, p1: &mopup_core::hook::Event) { let _: mopup_core::Result<mopup_core::ledger::Party> = mopup_core::ledger::note(p0, p1); }
use mopup_core::ledger::note_from as _;
fn core_ledger_note_from_0(p0: &mopup_core::Context, p1: &mopup_core::hook::Event, p2: Option<mopup_os::ProcessId>) { let _: mopup_core::Result<mopup_core::ledger::Party> = mopup_core::ledger::note_from(p0, p1, p2); }
use mopup_core::mail as _;
use mopup_core::mail::send as _;
fn core_mail_send_0(p0: &mopup_core::Context, p1: &mopup_core::ledger::Writer, p2: String) { let _: mopup_core::Result<()> = mopup_core::mail::send(p0, p1, p2); }
use mopup_core::mail::deliver as _;
fn core_mail_deliver_0(p0: &mopup_core::Context, p1: &mopup_core::ledger::Writer, p2: &mut mopup_core::hook::Reply) { let _: mopup_core::Result<()> = mopup_core::mail::deliver(p0, p1, p2); }
use mopup_core::mail::note_if_news as _;
fn core_mail_note_if_news_0(p0: &mopup_core::Context, p1: &str, p2: &str) { let _: mopup_core::Result<bool> = mopup_core::mail::note_if_news(p0, p1, p2); }
use mopup_core::paths as _;
use mopup_core::paths::lossless as _;
use mopup_core::paths::lossless::serialize as _;
fn core_paths_lossless_serialize_0<S: serde::Serializer>(p0: &std::path::Path, p1: S) { let _: std::result::Result<S::Ok, S::Error> = mopup_core::paths::lossless::serialize(p0, p1); }
use mopup_core::paths::lossless::deserialize as _;
fn core_paths_lossless_deserialize_0<'de, D: serde::Deserializer<'de>>(p0: D) { let _: std::result::Result<std::path::PathBuf, D::Error> = mopup_core::paths::lossless::deserialize(p0); }
use mopup_core::paths::IS_WINDOWS as _;
fn core_paths_IS_WINDOWS_0() { let _: bool = mopup_core::paths::IS_WINDOWS; }
use mopup_core::paths::resolve as _;
fn core_paths_resolve_0(p0: &std::path::Path) { let _: std::path::PathBuf = mopup_core::paths::resolve(p0); }
use mopup_core::paths::ignores_case as _;
fn core_paths_ignores_case_0(p0: &std::path::Path) { let _: bool = mopup_core::paths::ignores_case(p0); }
use mopup_core::paths::from_bytes as _;
fn core_paths_from_bytes_0(p0: &[u8]) { let _: std::path::PathBuf = mopup_core::paths::from_bytes(p0); }
use mopup_core::paths::encode as _;
fn core_paths_encode_0(p0: &std::path::Path) { let _: String = mopup_core::paths::encode(p0); }
use mopup_core::paths::decode as _;
fn core_paths_decode_0(p0: &str) { let _: std::path::PathBuf = mopup_core::paths::decode(p0); }
use mopup_core::paths::encode_with_slashes as _;
fn core_paths_encode_with_slashes_0(p0: &std::path::Path) { let _: String = mopup_core::paths::encode_with_slashes(p0); }
use mopup_core::processes as _;
use mopup_core::processes::keep as _;
use mopup_core::processes::keep::mark as _;
fn core_processes_keep_mark_0(p0: &mopup_core::Context, p1: &mopup_os::ProcessId) { let _: mopup_core::Result<()> = mopup_core::processes::keep::mark(p0, p1); }
use mopup_core::processes::keep::unmark as _;
fn core_processes_keep_unmark_0(p0: &mopup_core::Context, p1: &mopup_os::ProcessId) { let _: mopup_core::Result<bool> = mopup_core::processes::keep::unmark(p0, p1); }
use mopup_core::processes::keep::marked as _;
fn core_processes_keep_marked_0(p0: &mopup_core::Context) { let _: mopup_core::Result<Vec<mopup_os::ProcessId>> = mopup_core::processes::keep::marked(p0); }
use mopup_core::processes::keep::expire as _;
fn core_processes_keep_expire_0(p0: &mopup_core::Context) { let _: mopup_core::Result<()> = mopup_core::processes::keep::expire(p0); }
use mopup_core::processes::Kind as _;
fn core_processes_Kind_0(it: &mopup_core::processes::Kind) { match it { mopup_core::processes::Kind::Mopup => { } mopup_core::processes::Kind::Init => { } mopup_core::processes::Kind::Multiplexer => { } mopup_core::processes::Kind::Supervisor => { } mopup_core::processes::Kind::Daemon => { } mopup_core::processes::Kind::Container => { } mopup_core::processes::Kind::Companion => { } mopup_core::processes::Kind::Editor => { } mopup_core::processes::Kind::Terminal => { } mopup_core::processes::Kind::Browser => { } mopup_core::processes::Kind::Application => { } mopup_core::processes::Kind::McpServer => { } mopup_core::processes::Kind::Relay => { } mopup_core::processes::Kind::Agent => { } mopup_core::processes::Kind::Client => { } mopup_core::processes::Kind::Build => { } mopup_core::processes::Kind::DevServer => { } mopup_core::processes::Kind::Launcher => { } mopup_core::processes::Kind::AgentScript => { } } }
fn core_processes_Kind_1(p0: mopup_core::processes::Kind) { let _: &'static str = <mopup_core::processes::Kind>::name(p0); }
fn core_processes_Kind_2(p0: mopup_core::processes::Kind) { let _: bool = <mopup_core::processes::Kind>::is_helper(p0); }
fn core_processes_Kind_3(p0: mopup_core::processes::Kind) { let _: bool = <mopup_core::processes::Kind>::is_client(p0); }
fn core_processes_Kind_4(p0: mopup_core::processes::Kind) { let _: bool = <mopup_core::processes::Kind>::is_guarded(p0); }
fn core_processes_Kind_5(p0: mopup_core::processes::Kind) { let _: bool = <mopup_core::processes::Kind>::passes_tags_on(p0); }
fn core_processes_Kind_6(it: &mopup_core::processes::Kind) { fn has(_: &(impl Clone + Copy + Eq + Ord + PartialEq + PartialOrd + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + std::fmt::Display + std::hash::Hash)) {} has(it); }
use mopup_core::processes::Intent as _;
use mopup_core::processes::LaunchCall as _;
fn core_processes_LaunchCall_0(it: &mopup_core::processes::LaunchCall) { let mopup_core::processes::LaunchCall { .. } = it; }
fn core_processes_LaunchCall_1(it: &mopup_core::processes::LaunchCall) { fn has(_: &(impl Clone + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug)) {} has(it); }
use mopup_core::processes::Notice as _;
fn core_processes_Notice_0(it: &mopup_core::processes::Notice) { let mopup_core::processes::Notice { held_back: f0, fault: f1, .. } = it; let _: &Option<usize> = f0; let _: &Option<String> = f1; }
fn core_processes_Notice_1(p0: &mopup_core::Context, p1: impl FnOnce(&mut mopup_core::processes::Notice)) { let _: mopup_core::Result<()> = <mopup_core::processes::Notice>::update(p0, p1); }
fn core_processes_Notice_2(p0: &mut mopup_core::processes::Notice, p1: &str, p2: usize, p3: u64) { let _: () = <mopup_core::processes::Notice>::add_freed(p0, p1, p2, p3); }
fn core_processes_Notice_3(it: &mopup_core::processes::Notice) { fn has(_: &(impl Default + Send + Sync + serde::Serialize + serde::de::DeserializeOwned)) {} has(it); }
use mopup_core::processes::Descendant as _;
fn core_processes_Descendant_0(it: &mopup_core::processes::Descendant) { let mopup_core::processes::Descendant { pid: f0, start: f1, role: f2, intent: f3 } = it; let _: &u32 = f0; let _: &u64 = f1; let _: &mopup_core::processes::Role = f2; let _: &Option<mopup_core::processes::Intent> = f3; }
fn core_processes_Descendant_1(it: &mopup_core::processes::Descendant) { fn has(_: &(impl Clone + Copy + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug)) {} has(it); }
use mopup_core::processes::RECORDS as _;
fn core_processes_RECORDS_0() { let _: &str = mopup_core::processes::RECORDS; }
use mopup_core::processes::Record as _;
fn core_processes_Record_0(it: &mopup_core::processes::Record) { let mopup_core::processes::Record { client: f0, process_session: f1, run_group: f2, descendants: f3, calls: f4 } = it; let _: &mopup_os::ProcessId = f0; let _: &Option<u32> = f1; let _: &Option<u32> = f2; let _: &Vec<mopup_core::processes::Descendant> = f3; let _: &Vec<mopup_core::processes::LaunchCall> = f4; }
fn core_processes_Record_1(p0: &mopup_core::processes::Record, p1: u64, p2: &[String]) { let _: Option<mopup_core::processes::Intent> = <mopup_core::processes::Record>::intent(p0, p1, p2); }
fn core_processes_Record_2(p0: &mopup_core::processes::Record, p1: u64, p2: impl FnOnce() -> Option<Vec<String>>) { let _: bool = <mopup_core::processes::Record>::launched(p0, p1, p2); }
fn core_processes_Record_3(p0: &mopup_core::Context, p1: &mopup_os::ProcessId) { let _: std::path::PathBuf = <mopup_core::processes::Record>::path(p0, p1); }
fn core_processes_Record_4(p0: &mopup_core::Context, p1: &mopup_os::ProcessId) { let _: mopup_core::Result<Option<mopup_core::processes::Record>> = <mopup_core::processes::Record>::load(p0, p1); }
fn core_processes_Record_5(p0: &mopup_core::Context, p1: &mopup_os::ProcessId, p2: impl FnOnce(&mut mopup_core::processes::Record)) { let _: mopup_core::Result<()> = <mopup_core::processes::Record>::update(p0, p1, p2); }
fn core_processes_Record_6(it: &mopup_core::processes::Record) { fn has(_: &(impl Clone + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug)) {} has(it); }
use mopup_core::processes::Role as _;
fn core_processes_Role_0(it: &mopup_core::processes::Role) { match it { mopup_core::processes::Role::Helper => { } mopup_core::processes::Role::HelperChild => { } mopup_core::processes::Role::ToolShell => { } mopup_core::processes::Role::Job => { } } }
fn core_processes_Role_1(it: &mopup_core::processes::Role) { fn has(_: &(impl Clone + Copy + Eq + PartialEq + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug)) {} has(it); }
use mopup_core::processes::Source as _;
fn core_processes_Source_0(it: &mopup_core::processes::Source) { match it { mopup_core::processes::Source::McpServer => { } mopup_core::processes::Source::Hook => { } mopup_core::processes::Source::Tool => { } } }
fn core_processes_Source_1(it: &mopup_core::processes::Source) { fn has(_: &(impl Clone + Copy + Eq + PartialEq + Send + Sync + std::fmt::Debug)) {} has(it); }
use mopup_core::processes::Tags as _;
fn core_processes_Tags_0(it: &mopup_core::processes::Tags) { let mopup_core::processes::Tags { client: f0, session: f1, source: f2 } = it; let _: &Option<u32> = f0; let _: &Option<String> = f1; let _: &mopup_core::processes::Source = f2; }
fn core_processes_Tags_1() { let _: &[&str] = <mopup_core::processes::Tags>::VARIABLES; }
fn core_processes_Tags_2(p0: &mopup_os::System, p1: u32) { let _: Option<mopup_core::processes::Tags> = <mopup_core::processes::Tags>::read(p0, p1); }
fn core_processes_Tags_3(p0: &mopup_os::System, p1: u32) { let _: Vec<mopup_core::processes::Tags> = <mopup_core::processes::Tags>::read_all(p0, p1); }
fn core_processes_Tags_4(it: &mopup_core::processes::Tags) { fn has(_: &(impl Clone + Eq + PartialEq + Send + Sync + std::fmt::Debug)) {} has(it); }
use mopup_core::processes::is_tool_shell as _;
fn core_processes_is_tool_shell_0(p0: &[String]) { let _: bool = mopup_core::processes::is_tool_shell(p0); }
use mopup_core::processes::on_event as _;
fn core_processes_on_event_0(p0: &mopup_core::Context, p1: mopup_core::hook::Hook, p2: &mopup_core::hook::Event, p3: &mut mopup_core::hook::Reply) { let _: mopup_core::Result<()> = mopup_core::processes::on_event(p0, p1, p2, p3); }
use mopup_core::processes::before_command as _;
fn core_processes_before_command_0(p0: &mopup_core::Context, p1: &mopup_core::hook::Event, p2: &mopup_core::hook::Call, p3: &mopup_core::shell::Command<'_>) { let _: mopup_core::Result<()> = mopup_core::processes::before_command(p0, p1, p2, p3); }
use mopup_core::program as _;
use mopup_core::program::Output as _;
fn core_program_Output_0(it: &mopup_core::program::Output) { let mopup_core::program::Output { code: f0, stdout: f1, stderr: f2 } = it; let _: &Option<i32> = f0; let _: &Vec<u8> = f1; let _: &Vec<u8> = f2; }
fn core_program_Output_1(p0: &mopup_core::program::Output) { let _: bool = <mopup_core::program::Output>::succeeded(p0); }
fn core_program_Output_2(p0: &mopup_core::program::Output) { let _: String = <mopup_core::program::Output>::complaint(p0); }
fn core_program_Output_3(it: &mopup_core::program::Output) { fn has(_: &(impl Send + Sync + std::fmt::Debug)) {} has(it); }
use mopup_core::program::Program as _;
fn core_program_Program_0(it: &mopup_core::program::Program) { let mopup_core::program::Program { .. } = it; }
fn core_program_Program_1(p0: impl AsRef<std::ffi::OsStr>) { let _: mopup_core::program::Program = <mopup_core::program::Program>::new(p0); }
fn core_program_Program_2(p0: mopup_core::program::Program, p1: impl AsRef<std::ffi::OsStr>) { let _: mopup_core::program::Program = <mopup_core::program::Program>::arg(p0, p1); }
fn core_program_Program_3(p0: mopup_core::program::Program, p1: impl IntoIterator<Item = impl AsRef<std::ffi::OsStr>>) { let _: mopup_core::program::Program = <mopup_core::program::Program>::args(p0, p1); }
fn core_program_Program_4(p0: mopup_core::program::Program, p1: &std::path::Path) { let _: mopup_core::program::Program = <mopup_core::program::Program>::current_dir(p0, p1); }
fn core_program_Program_5(p0: mopup_core::program::Program, p1: &str, p2: impl AsRef<std::ffi::OsStr>) { let _: mopup_core::program::Program = <mopup_core::program::Program>::env(p0, p1, p2); }
fn core_program_Program_6(p0: mopup_core::program::Program, p1: &[&str]) { let _: mopup_core::program::Program = <mopup_core::program::Program>::without_env(p0, p1); }
fn core_program_Program_7(p0: mopup_core::program::Program, p1: impl Into<Vec<u8>>) { let _: mopup_core::program::Program = <mopup_core::program::Program>::stdin(p0, p1); }
fn core_program_Program_8(p0: mopup_core::program::Program, p1: std::time::Duration) { let _: mopup_core::program::Program = <mopup_core::program::Program>::deadline(p0, p1); }
fn core_program_Program_9(p0: mopup_core::program::Program) { let _: mopup_core::Result<()> = <mopup_core::program::Program>::detach(p0); }
fn core_program_Program_10(p0: mopup_core::program::Program) { let _: std::io::Error = <mopup_core::program::Program>::hand_over(p0); }
fn core_program_Program_11(p0: mopup_core::program::Program) { let _: mopup_core::Result<mopup_core::program::Output> = <mopup_core::program::Program>::output(p0); }
fn core_program_Program_12(p0: mopup_core::program::Program) { let _: mopup_core::Result<Vec<u8>> = <mopup_core::program::Program>::stdout(p0); }
fn core_program_Program_13(p0: mopup_core::program::Program) { let _: mopup_core::Result<String> = <mopup_core::program::Program>::text(p0); }
fn core_program_Program_14(p0: mopup_core::program::Program) { let _: mopup_core::Result<bool> = <mopup_core::program::Program>::yes_or_no(p0); }
fn core_program_Program_15(p0: mopup_core::program::Program, p1: &[i32]) { let _: mopup_core::Result<mopup_core::program::Output> = <mopup_core::program::Program>::accepting(p0, p1); }
fn core_program_Program_16(it: &mopup_core::program::Program) { fn has(_: &(impl Send + Sync + std::fmt::Debug)) {} has(it); }
use mopup_core::remote as _;
use mopup_core::remote::briefing as _;
use mopup_core::remote::briefing::Overview as _;
fn core_remote_briefing_Overview_0(it: &mopup_core::remote::briefing::Overview) { let mopup_core::remote::briefing::Overview { lines: f0, expires: f1 } = it; let _: &String = f0; let _: &mopup_core::time::Timestamp = f1; }
fn core_remote_briefing_Overview_1(p0: &mopup_core::Context, p1: &str) { let _: std::path::PathBuf = <mopup_core::remote::briefing::Overview>::path(p0, p1); }
fn core_remote_briefing_Overview_2(it: &mopup_core::remote::briefing::Overview) { fn has(_: &(impl Clone + Default + PartialEq + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug)) {} has(it); }
use mopup_core::remote::briefing::catch_up as _;
fn core_remote_briefing_catch_up_0(p0: &mopup_core::Context, p1: &str) { let _: mopup_core::Result<()> = mopup_core::remote::briefing::catch_up(p0, p1); }
use mopup_core::remote::shards as _;
use mopup_core::remote::shards::Shard as _;
fn core_remote_shards_Shard_0(it: &mopup_core::remote::shards::Shard) { let mopup_core::remote::shards::Shard { files: f0, holds: f1 } = it; let _: &std::collections::BTreeMap<String, mopup_core::remote::shards::Sighting> = f0; let _: &std::collections::BTreeMap<String, Vec<mopup_core::remote::Held>> = f1; }
fn core_remote_shards_Shard_1(it: &mopup_core::remote::shards::Shard) { fn has(_: &(impl Clone + Default + PartialEq + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug)) {} has(it); }
use mopup_core::remote::shards::Sighting as _;
fn core_remote_shards_Sighting_0(it: &mopup_core::remote::shards::Sighting) { let mopup_core::remote::shards::Sighting { who: f0, expires: f1 } = it; let _: &String = f0; let _: &mopup_core::time::Timestamp = f1; }
fn core_remote_shards_Sighting_1(it: &mopup_core::remote::shards::Sighting) { fn has(_: &(impl Clone + PartialEq + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug)) {} has(it); }
use mopup_core::remote::shards::Index as _;
fn core_remote_shards_Index_0(it: &mopup_core::remote::shards::Index) { let mopup_core::remote::shards::Index { .. } = it; }
fn core_remote_shards_Index_1<'a>(p0: impl IntoIterator<Item = &'a mopup_core::remote::shards::Shard>) { let _: mopup_core::remote::shards::Index = <mopup_core::remote::shards::Index>::of(p0); }
fn core_remote_shards_Index_2(p0: &std::path::Path) { let _: std::path::PathBuf = <mopup_core::remote::shards::Index>::path(p0); }
fn core_remote_shards_Index_3(it: &mopup_core::remote::shards::Index) { fn has(_: &(impl Clone + Default + PartialEq + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug)) {} has(it); }
use mopup_core::remote::shards::hash as _;
fn core_remote_shards_hash_0(p0: &str) { let _: String = mopup_core::remote::shards::hash(p0); }
use mopup_core::remote::shards::folder as _;
fn core_remote_shards_folder_0(p0: &std::path::Path) { let _: std::path::PathBuf = mopup_core::remote::shards::folder(p0); }
use mopup_core::remote::shards::name as _;
fn core_remote_shards_name_0(p0: &str) { let _: String = mopup_core::remote::shards::name(p0); }
use mopup_core::remote::Followed as _;
fn core_remote_Followed_0(it: &mopup_core::remote::Followed) { let mopup_core::remote::Followed { root: f0, root_commit: f1, rooms: f2, former_rooms: f3, named: f4, asked: f5, fetched: f6 } = it; let _: &std::path::PathBuf = f0; let _: &Option<String> = f1; let _: &Vec<String> = f2; let _: &Vec<String> = f3; let _: &mopup_core::time::Timestamp = f4; let _: &mopup_core::time::Timestamp = f5; let _: &Option<mopup_core::time::Timestamp> = f6; }
fn core_remote_Followed_1(p0: &mopup_core::remote::Followed) { let _: bool = <mopup_core::remote::Followed>::is_fresh(p0); }
fn core_remote_Followed_2(it: &mopup_core::remote::Followed) { fn has(_: &(impl Clone + Default + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug)) {} has(it); }
use mopup_core::remote::Link as _;
fn core_remote_Link_0(it: &mopup_core::remote::Link) { let mopup_core::remote::Link { server: f0, last_writer: f1, reached: f2, problem: f3, repositories: f4 } = it; let _: &String = f0; let _: &String = f1; let _: &Option<mopup_core::time::Timestamp> = f2; let _: &Option<String> = f3; let _: &std::collections::BTreeMap<String, mopup_core::remote::Followed> = f4; }
fn core_remote_Link_1(p0: &mopup_core::Context) { let _: mopup_core::Result<mopup_core::remote::Link> = <mopup_core::remote::Link>::load(p0); }
fn core_remote_Link_2(p0: &mopup_core::remote::Link, p1: &mopup_core::Context) { let _: mopup_core::Result<()> = <mopup_core::remote::Link>::save(p0, p1); }
fn core_remote_Link_3(it: &mopup_core::remote::Link) { fn has(_: &(impl Clone + Default + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug)) {} has(it); }
use mopup_core::remote::REMOTE as _;
fn core_remote_REMOTE_0() { let _: &str = mopup_core::remote::REMOTE; }
use mopup_core::remote::KEEPER_LOCK as _;
fn core_remote_KEEPER_LOCK_0() { let _: &str = mopup_core::remote::KEEPER_LOCK; }
use mopup_core::remote::is_on as _;
fn core_remote_is_on_0(p0: &mopup_core::Context) { let _: bool = mopup_core::remote::is_on(p0); }
use mopup_core::remote::wake as _;
fn core_remote_wake_0(p0: &mopup_core::Context) { let _: () = mopup_core::remote::wake(p0); }
use mopup_core::remote::folder as _;
fn core_remote_folder_0(p0: &mopup_core::Context, p1: &str) { let _: std::path::PathBuf = mopup_core::remote::folder(p0, p1); }
use mopup_core::remote::fold as _;
fn core_remote_fold_0(p0: &str) { let _: String = mopup_core::remote::fold(p0); }
use mopup_core::remote::fold_hold as _;
fn core_remote_fold_hold_0(p0: &mopup_core::claims::Hold) { let _: mopup_core::claims::Hold = mopup_core::remote::fold_hold(p0); }
use mopup_core::remote::Who as _;
fn core_remote_Who_0(it: &mopup_core::remote::Who) { let mopup_core::remote::Who { machine: f0, session: f1, agent: f2, name: f3 } = it; let _: &String = f0; let _: &String = f1; let _: &Option<String> = f2; let _: &Option<String> = f3; }
fn core_remote_Who_1(p0: &mopup_core::remote::Who) { let _: String = <mopup_core::remote::Who>::label(p0); }
fn core_remote_Who_2(it: &mopup_core::remote::Who) { fn has(_: &(impl Clone + Eq + Ord + PartialEq + PartialOrd + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug)) {} has(it); }
use mopup_core::remote::Held as _;
fn core_remote_Held_0(it: &mopup_core::remote::Held) { let mopup_core::remote::Held { who: f0, hold: f1 } = it; let _: &mopup_core::remote::Who = f0; let _: &mopup_core::claims::Hold = f1; }
fn core_remote_Held_1(p0: &mopup_core::remote::Held) { let _: String = <mopup_core::remote::Held>::reason(p0); }
fn core_remote_Held_2(it: &mopup_core::remote::Held) { fn has(_: &(impl Clone + PartialEq + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug)) {} has(it); }
use mopup_core::rescue as _;
use mopup_core::rescue::FILES as _;
fn core_rescue_FILES_0() { let _: &str = mopup_core::rescue::FILES; }
use mopup_core::rescue::Import as _;
fn core_rescue_Import_0(it: &mopup_core::rescue::Import) { let mopup_core::rescue::Import { .. } = it; }
fn core_rescue_Import_1(p0: &mut mopup_core::rescue::Import, p1: &mopup_core::rescue::StagedFile) { let _: () = <mopup_core::rescue::Import>::add_staged(p0, p1); }
fn core_rescue_Import_2(p0: mopup_core::rescue::Import, p1: &std::path::Path, p2: &mopup_core::rescue::Rescue, p3: &[String], p4: std::time::Duration) { let _: mopup_core::Result<()> = <mopup_core::rescue::Import>::commit(p0, p1, p2, p3, p4); }
fn core_rescue_Import_3(it: &mopup_core::rescue::Import) { fn has(_: &(impl Default + Send + Sync)) {} has(it); }
use mopup_core::rescue::STAGED as _;
fn core_rescue_STAGED_0() { let _: &str = mopup_core::rescue::STAGED; }
use mopup_core::rescue::StagedFile as _;
fn core_rescue_StagedFile_0(it: &mopup_core::rescue::StagedFile) { let mopup_core::rescue::StagedFile { path: f0, mode: f1, object: f2 } = it; let _: &std::path::PathBuf = f0; let _: &String = f1; let _: &String = f2; }
fn core_rescue_StagedFile_1(it: &mopup_core::rescue::StagedFile) { fn has(_: &(impl Send + Sync)) {} has(it); }
use mopup_core::rescue::path_in_checkout as _;
fn core_rescue_path_in_checkout_0(p0: &[u8]) { let _: std::path::PathBuf = mopup_core::rescue::path_in_checkout(p0); }
use mopup_core::rescue::staged_files as _;
fn core_rescue_staged_files_0(p0: &mopup_core::checkout::Checkout, p1: std::time::Duration) { let _: mopup_core::Result<Vec<mopup_core::rescue::StagedFile>> = mopup_core::rescue::staged_files(p0, p1); }
use mopup_core::rescue::save as _;
fn core_rescue_save_0(p0: &mopup_core::Context, p1: &mopup_core::checkout::Checkout, p2: &[std::path::PathBuf], p3: &str, p4: Option<&str>) { let _: mopup_core::Result<Option<mopup_core::rescue::Rescue>> = mopup_core::rescue::save(p0, p1, p2, p3, p4); }
use mopup_core::rescue::Rescue as _;
fn core_rescue_Rescue_0(it: &mopup_core::rescue::Rescue) { let mopup_core::rescue::Rescue { id: f0, at: f1, reason: f2, session: f3, origin: f4, saved: f5, due_since: f6, .. } = it; let _: &String = f0; let _: &mopup_core::time::Timestamp = f1; let _: &String = f2; let _: &Option<String> = f3; let _: &std::path::PathBuf = f4; let _: &mopup_core::rescue::Saved = f5; let _: &Option<mopup_core::time::Timestamp> = f6; }
fn core_rescue_Rescue_1(p0: &mopup_core::Context, p1: &std::path::Path, p2: &str, p3: mopup_core::rescue::Saved) { let _: mopup_core::rescue::Rescue = <mopup_core::rescue::Rescue>::new(p0, p1, p2, p3); }
fn core_rescue_Rescue_2(p0: &mopup_core::Context, p1: &str) { let _: mopup_core::Result<Option<mopup_core::rescue::Rescue>> = <mopup_core::rescue::Rescue>::load(p0, p1); }
fn core_rescue_Rescue_3(p0: &mopup_core::Context) { let _: mopup_core::Result<Vec<mopup_core::rescue::Rescue>> = <mopup_core::rescue::Rescue>::all(p0); }
fn core_rescue_Rescue_4(p0: &mopup_core::rescue::Rescue, p1: &mopup_core::Context) { let _: mopup_core::Result<()> = <mopup_core::rescue::Rescue>::store(p0, p1); }
fn core_rescue_Rescue_5(p0: &mopup_core::rescue::Rescue, p1: &mopup_core::Context) { let _: mopup_core::Result<mopup_core::store::Lock> = <mopup_core::rescue::Rescue>::lock(p0, p1); }
fn core_rescue_Rescue_6(p0: &mopup_core::rescue::Rescue, p1: &mopup_core::Context) { let _: mopup_core::Result<()> = <mopup_core::rescue::Rescue>::forget(p0, p1); }
fn core_rescue_Rescue_7(p0: &mopup_core::rescue::Rescue) { let _: String = <mopup_core::rescue::Rescue>::git_ref(p0); }
fn core_rescue_Rescue_8(p0: &mopup_core::rescue::Rescue, p1: &mopup_core::Context) { let _: std::path::PathBuf = <mopup_core::rescue::Rescue>::shelf(p0, p1); }
fn core_rescue_Rescue_9(p0: &mopup_core::rescue::Rescue) { let _: Option<&std::path::Path> = <mopup_core::rescue::Rescue>::repository(p0); }
fn core_rescue_Rescue_10(it: &mopup_core::rescue::Rescue) { fn has(_: &(impl Clone + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug)) {} has(it); }
use mopup_core::rescue::Saved as _;
fn core_rescue_Saved_0(it: &mopup_core::rescue::Saved) { match it { mopup_core::rescue::Saved::Files { 0: f0 } => { let _: &mopup_core::rescue::SavedFiles = f0; } mopup_core::rescue::Saved::Worktree { 0: f0 } => { let _: &mopup_core::rescue::SavedWorktree = f0; } mopup_core::rescue::Saved::Branch { repository: f0, branch: f1 } => { let _: &std::path::PathBuf = f0; let _: &mopup_core::rescue::SavedBranch = f1; } mopup_core::rescue::Saved::Stash { repository: f0, commit: f1 } => { let _: &std::path::PathBuf = f0; let _: &String = f1; } mopup_core::rescue::Saved::Moved => { } } }
fn core_rescue_Saved_1(it: &mopup_core::rescue::Saved) { fn has(_: &(impl Clone + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug)) {} has(it); }
use mopup_core::rescue::SavedFiles as _;
fn core_rescue_SavedFiles_0(it: &mopup_core::rescue::SavedFiles) { let mopup_core::rescue::SavedFiles { repository: f0, head: f1, count: f2, bytes: f3, deleted: f4, has_tree: f5, empty_folders: f6, permissions: f7 } = it; let _: &std::path::PathBuf = f0; let _: &mopup_core::checkout::Head = f1; let _: &usize = f2; let _: &u64 = f3; let _: &Vec<mopup_core::rescue::StoredPath> = f4; let _: &bool = f5; let _: &Vec<mopup_core::rescue::StoredPath> = f6; let _: &Vec<(mopup_core::rescue::StoredPath, u32)> = f7; }
fn core_rescue_SavedFiles_1(it: &mopup_core::rescue::SavedFiles) { fn has(_: &(impl Clone + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug)) {} has(it); }
use mopup_core::rescue::SavedWorktree as _;
fn core_rescue_SavedWorktree_0(it: &mopup_core::rescue::SavedWorktree) { let mopup_core::rescue::SavedWorktree { repository: f0, git_dir: f1, tip: f2, branch: f3, deletes_branch: f4, shelved: f5, deleted: f6, stage: f7 } = it; let _: &std::path::PathBuf = f0; let _: &std::path::PathBuf = f1; let _: &String = f2; let _: &Option<mopup_core::rescue::SavedBranch> = f3; let _: &bool = f4; let _: &Vec<mopup_core::rescue::StoredPath> = f5; let _: &Vec<mopup_core::rescue::StoredPath> = f6; let _: &mopup_core::rescue::Stage = f7; }
fn core_rescue_SavedWorktree_1(it: &mopup_core::rescue::SavedWorktree) { fn has(_: &(impl Clone + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug)) {} has(it); }
use mopup_core::rescue::SavedBranch as _;
fn core_rescue_SavedBranch_0(it: &mopup_core::rescue::SavedBranch) { let mopup_core::rescue::SavedBranch { name: f0, tip: f1, config: f2 } = it; let _: &String = f0; let _: &String = f1; let _: &Vec<(String, String)> = f2; }
fn core_rescue_SavedBranch_1(it: &mopup_core::rescue::SavedBranch) { fn has(_: &(impl Clone + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug)) {} has(it); }
use mopup_core::rescue::Stage as _;
fn core_rescue_Stage_0(it: &mopup_core::rescue::Stage) { match it { mopup_core::rescue::Stage::Checking => { } mopup_core::rescue::Stage::Removing => { } mopup_core::rescue::Stage::LeftOver => { } mopup_core::rescue::Stage::Removed => { } } }
fn core_rescue_Stage_1(it: &mopup_core::rescue::Stage) { fn has(_: &(impl Clone + Copy + Eq + PartialEq + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug)) {} has(it); }
use mopup_core::rescue::StoredPath as _;
fn core_rescue_StoredPath_0(it: &mopup_core::rescue::StoredPath) { let mopup_core::rescue::StoredPath { 0: f0 } = it; let _: &std::path::PathBuf = f0; }
fn core_rescue_StoredPath_1(it: &mopup_core::rescue::StoredPath) { fn has(_: &(impl Clone + Eq + PartialEq + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug)) {} has(it); }
use mopup_core::settings as _;
use mopup_core::settings::Loaded as _;
fn core_settings_Loaded_0(it: &mopup_core::settings::Loaded) { let mopup_core::settings::Loaded { problems: f0, .. } = it; let _: &Vec<mopup_core::settings::Problem> = f0; }
fn core_settings_Loaded_1(p0: &mopup_core::settings::Loaded, p1: &std::path::Path) { let _: mopup_core::settings::Loaded = <mopup_core::settings::Loaded>::with_repository(p0, p1); }
fn core_settings_Loaded_2(p0: &mopup_core::settings::Loaded, p1: &str) { let _: &mopup_core::settings::Source = <mopup_core::settings::Loaded>::source(p0, p1); }
fn core_settings_Loaded_3(it: &mopup_core::settings::Loaded) { fn has(_: &(impl Clone + Default + Send + Sync + std::fmt::Debug + std::ops::Deref)) {} has(it); }
use mopup_core::settings::Problem as _;
fn core_settings_Problem_0(it: &mopup_core::settings::Problem) { let mopup_core::settings::Problem { source: f0, message: f1, is_error: f2 } = it; let _: &mopup_core::settings::Source = f0; let _: &String = f1; let _: &bool = f2; }
fn core_settings_Problem_1(it: &mopup_core::settings::Problem) { fn has(_: &(impl Clone + Eq + PartialEq + Send + Sync + std::fmt::Debug + std::fmt::Display)) {} has(it); }
use mopup_core::settings::Source as _;
fn core_settings_Source_0(it: &mopup_core::settings::Source) { match it { mopup_core::settings::Source::Default => { } mopup_core::settings::Source::File { path: f0, line: f1 } => { let _: &std::path::PathBuf = f0; let _: &usize = f1; } mopup_core::settings::Source::Variable { 0: f0 } => { let _: &String = f0; } } }
fn core_settings_Source_1(it: &mopup_core::settings::Source) { fn has(_: &(impl Clone + Eq + PartialEq + Send + Sync + std::fmt::Debug + std::fmt::Display)) {} has(it); }
use mopup_core::settings::Bytes as _;
fn core_settings_Bytes_0(it: &mopup_core::settings::Bytes) { let mopup_core::settings::Bytes { 0: f0 } = it; let _: &u64 = f0; }
fn core_settings_Bytes_1(it: &mopup_core::settings::Bytes) { fn has(_: &(impl Clone + Copy + Eq + Ord + PartialEq + PartialOrd + Send + Sync + mopup_core::settings::Value + std::fmt::Debug)) {} has(it); }
use mopup_core::settings::Raw as _;
fn core_settings_Raw_0(it: &mopup_core::settings::Raw) { match it { mopup_core::settings::Raw::Text { 0: f0 } => { let _: &String = f0; } mopup_core::settings::Raw::Bare { 0: f0 } => { let _: &String = f0; } mopup_core::settings::Raw::List { 0: f0 } => { let _: &Vec<mopup_core::settings::Raw> = f0; } mopup_core::settings::Raw::Table { 0: f0 } => { let _: &Vec<(String, mopup_core::settings::Raw)> = f0; } } }
fn core_settings_Raw_1(it: &mopup_core::settings::Raw) { fn has(_: &(impl Clone + Send + Sync + std::fmt::Debug)) {} has(it); }
use mopup_core::settings::Value as _;
fn core_settings_Value_0() { struct It; impl mopup_core::settings::Value for It { fn parse(raw: &mopup_core::settings::Raw) -> std::result::Result<Self, String> { any() } fn show(self: &Self) -> String { any() } } }
use mopup_core::settings::Settings as _;
fn core_settings_Settings_0(it: &mopup_core::settings::Settings) { let mopup_core::settings::Settings { policy: f0, dry_run: f1, claims: f2, gate: f3, reap: f4, agents: f5, sweep: f6, repair: f7, schedule: f8, board: f9 } = it; let _: &mopup_core::settings::Policy = f0; let _: &bool = f1; let _: &mopup_core::settings::Claims = f2; let _: &mopup_core::settings::Gate = f3; let _: &mopup_core::settings::Reap = f4; let _: &mopup_core::settings::Agents = f5; let _: &mopup_core::settings::Sweep = f6; let _: &mopup_core::settings::Repair = f7; let _: &mopup_core::settings::Schedule = f8; let _: &mopup_core::settings::Board = f9; }
fn core_settings_Settings_1(it: &mopup_core::settings::Settings) { fn has(_: &(impl Clone + Default + Send + Sync + std::fmt::Debug)) {} has(it); }
use mopup_core::settings::Key as _;
fn core_settings_Key_0(it: &mopup_core::settings::Key) { let mopup_core::settings::Key { name: f0, help: f1, show: f2, .. } = it; let _: &&'static str = f0; let _: &&'static str = f1; let _: &_ = f2; }
fn core_settings_Key_1() { let _: _ = <mopup_core::settings::Key>::all(); }
fn core_settings_Key_2(p0: &mopup_core::settings::Key) { let _: String = <mopup_core::settings::Key>::variable(p0); }
fn core_settings_Key_3(it: &mopup_core::settings::Key) { fn has(_: &(impl Send + Sync)) {} has(it); }
use mopup_core::settings::template as _;
fn core_settings_template_0() { let _: String = mopup_core::settings::template(); }
use mopup_core::settings::Agents as _;
fn core_settings_Agents_0(it: &mopup_core::settings::Agents) { let mopup_core::settings::Agents { auto_close: f0, idle_after: f1, idle_after_by_type: f2, keep_recent: f3 } = it; let _: &bool = f0; let _: &std::time::Duration = f1; let _: &std::collections::BTreeMap<String, std::time::Duration> = f2; let _: &usize = f3; }
fn core_settings_Agents_1(p0: &mopup_core::settings::Agents, p1: Option<&str>) { let _: std::time::Duration = <mopup_core::settings::Agents>::idle_after_for(p0, p1); }
fn core_settings_Agents_2(it: &mopup_core::settings::Agents) { fn has(_: &(impl Clone + Default + Send + Sync + std::fmt::Debug)) {} has(it); }
use mopup_core::settings::Board as _;
fn core_settings_Board_0(it: &mopup_core::settings::Board) { let mopup_core::settings::Board { url: f0, machine: f1, ca_file: f2 } = it; let _: &mopup_core::settings::ServerUrl = f0; let _: &String = f1; let _: &String = f2; }
fn core_settings_Board_1(it: &mopup_core::settings::Board) { fn has(_: &(impl Clone + Default + Send + Sync + std::fmt::Debug)) {} has(it); }
use mopup_core::settings::ServerUrl as _;
fn core_settings_ServerUrl_0(it: &mopup_core::settings::ServerUrl) { let mopup_core::settings::ServerUrl { .. } = it; }
fn core_settings_ServerUrl_1(p0: &mopup_core::settings::ServerUrl) { let _: bool = <mopup_core::settings::ServerUrl>::uses_tls(p0); }
fn core_settings_ServerUrl_2(p0: &mopup_core::settings::ServerUrl) { let _: String = <mopup_core::settings::ServerUrl>::with_secret(p0); }
fn core_settings_ServerUrl_3(it: &mopup_core::settings::ServerUrl) { fn has(_: &(impl Clone + Default + Eq + PartialEq + Send + Sync + mopup_core::settings::Value + std::fmt::Debug + std::fmt::Display)) {} has(it); }
use mopup_core::settings::hide_passwords as _;
fn core_settings_hide_passwords_0(p0: &str) { let _: String = mopup_core::settings::hide_passwords(p0); }
use mopup_core::settings::Claims as _;
fn core_settings_Claims_0(it: &mopup_core::settings::Claims) { let mopup_core::settings::Claims { ttl: f0, ignore: f1 } = it; let _: &std::time::Duration = f0; let _: &_ = f1; }
fn core_settings_Claims_1(it: &mopup_core::settings::Claims) { fn has(_: &(impl Clone + Default + Send + Sync + std::fmt::Debug)) {} has(it); }
use mopup_core::settings::Gate as _;
fn core_settings_Gate_0(it: &mopup_core::settings::Gate) { let mopup_core::settings::Gate { exempt: f0 } = it; let _: &Vec<String> = f0; }
fn core_settings_Gate_1(it: &mopup_core::settings::Gate) { fn has(_: &(impl Clone + Default + Send + Sync + std::fmt::Debug)) {} has(it); }
use mopup_core::settings::Policy as _;
fn core_settings_Policy_0(it: &mopup_core::settings::Policy) { match it { mopup_core::settings::Policy::OneFolder => { } mopup_core::settings::Policy::Worktrees => { } mopup_core::settings::Policy::Either => { } } }
fn core_settings_Policy_1() { let _: [mopup_core::settings::Policy; 3] = <mopup_core::settings::Policy>::ALL; }
fn core_settings_Policy_2(p0: mopup_core::settings::Policy) { let _: &'static str = <mopup_core::settings::Policy>::name(p0); }
fn core_settings_Policy_3(it: &mopup_core::settings::Policy) { fn has(_: &(impl Clone + Copy + Eq + PartialEq + Send + Sync + mopup_core::settings::Value + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + std::fmt::Display + std::str::FromStr)) {} has(it); }
use mopup_core::settings::Reap as _;
fn core_settings_Reap_0(it: &mopup_core::settings::Reap) { let mopup_core::settings::Reap { idle_after: f0, helper_grace: f1, build_grace: f2, editor_grace: f3, memory: f4, likely: f5, protect: f6, max_trees: f7, signatures: f8 } = it; let _: &std::time::Duration = f0; let _: &std::time::Duration = f1; let _: &std::time::Duration = f2; let _: &std::time::Duration = f3; let _: &mopup_core::settings::Bytes = f4; let _: &bool = f5; let _: &Vec<String> = f6; let _: &usize = f7; let _: &mopup_core::settings::UserSignatures = f8; }
fn core_settings_Reap_1(it: &mopup_core::settings::Reap) { fn has(_: &(impl Clone + Default + Send + Sync + std::fmt::Debug)) {} has(it); }
use mopup_core::settings::UserSignatures as _;
fn core_settings_UserSignatures_0(it: &mopup_core::settings::UserSignatures) { let mopup_core::settings::UserSignatures { 0: f0 } = it; let _: &std::collections::BTreeMap<mopup_core::processes::Kind, Vec<String>> = f0; }
fn core_settings_UserSignatures_1(it: &mopup_core::settings::UserSignatures) { fn has(_: &(impl Clone + Default + Send + Sync + mopup_core::settings::Value + std::fmt::Debug)) {} has(it); }
use mopup_core::settings::Repair as _;
fn core_settings_Repair_0(it: &mopup_core::settings::Repair) { let mopup_core::settings::Repair { lock_age: f0 } = it; let _: &std::time::Duration = f0; }
fn core_settings_Repair_1(it: &mopup_core::settings::Repair) { fn has(_: &(impl Clone + Default + Send + Sync + std::fmt::Debug)) {} has(it); }
use mopup_core::settings::Schedule as _;
fn core_settings_Schedule_0(it: &mopup_core::settings::Schedule) { let mopup_core::settings::Schedule { every: f0 } = it; let _: &std::time::Duration = f0; }
fn core_settings_Schedule_1(it: &mopup_core::settings::Schedule) { fn has(_: &(impl Clone + Default + Send + Sync + std::fmt::Debug)) {} has(it); }
use mopup_core::settings::Sweep as _;
fn core_settings_Sweep_0(it: &mopup_core::settings::Sweep) { let mopup_core::settings::Sweep { min_age: f0, land_on_end: f1, land_check: f2, land_check_limit: f3, keep_rescues: f4, caches: f5, ask_github: f6, ignore_unreadable: f7 } = it; let _: &std::time::Duration = f0; let _: &bool = f1; let _: &String = f2; let _: &std::time::Duration = f3; let _: &std::time::Duration = f4; let _: &_ = f5; let _: &bool = f6; let _: &Vec<String> = f7; }
fn core_settings_Sweep_1(it: &mopup_core::settings::Sweep) { fn has(_: &(impl Clone + Default + Send + Sync + std::fmt::Debug)) {} has(it); }
use mopup_core::shell as _;
use mopup_core::shell::Command as _;
fn core_shell_Command_0<'a>(it: &mopup_core::shell::Command<'a>) { let mopup_core::shell::Command { text: f0, reading: f1, .. } = it; let _: &&'a str = f0; let _: &mopup_shell::Reading = f1; }
fn core_shell_Command_1<'a>(p0: &'a mopup_core::Context, p1: &'a mopup_core::hook::Event, p2: &'a mopup_core::hook::Call) { let _: Option<mopup_core::shell::Command<'a>> = <mopup_core::shell::Command<'a>>::of(p0, p1, p2); }
fn core_shell_Command_2<'a>(it: &mopup_core::shell::Command<'a>) { fn has(_: &(impl Send + Sync)) {} has(it); }
use mopup_core::store as _;
use mopup_core::store::VERSION as _;
fn core_store_VERSION_0() { let _: u32 = mopup_core::store::VERSION; }
use mopup_core::store::LOCK_DEADLINE as _;
fn core_store_LOCK_DEADLINE_0() { let _: std::time::Duration = mopup_core::store::LOCK_DEADLINE; }
use mopup_core::store::key as _;
fn core_store_key_0(p0: &[impl AsRef<[u8]>]) { let _: String = mopup_core::store::key(p0); }
use mopup_core::store::Versioned as _;
fn core_store_Versioned_0<'a, T>(it: &mopup_core::store::Versioned<'a, T>) { let mopup_core::store::Versioned { .. } = it; }
fn core_store_Versioned_1<'a, T>(p0: &'a T) { let _: mopup_core::store::Versioned<'a, T> = <mopup_core::store::Versioned<'a, T>>::new(p0); }
use mopup_core::store::Lock as _;
fn core_store_Lock_0(it: &mopup_core::store::Lock) { let mopup_core::store::Lock { .. } = it; }
fn core_store_Lock_1(it: &mopup_core::store::Lock) { fn has(_: &(impl Send + Sync + std::fmt::Debug)) {} has(it); }
use mopup_core::store::Store as _;
fn core_store_Store_0<'a>(it: &mopup_core::store::Store<'a>) { let mopup_core::store::Store { .. } = it; }
fn core_store_Store_1(p0: &mopup_core::store::Store<'_>, p1: impl AsRef<std::path::Path>) { let _: std::path::PathBuf = <mopup_core::store::Store<'_>>::path(p0, p1); }
fn core_store_Store_2(p0: &mopup_core::store::Store<'_>, p1: &str, p2: &str) { let _: std::path::PathBuf = <mopup_core::store::Store<'_>>::record(p0, p1, p2); }
fn core_store_Store_3(p0: &mopup_core::store::Store<'_>, p1: &std::path::Path) { let _: mopup_core::Result<Vec<std::path::PathBuf>> = <mopup_core::store::Store<'_>>::list(p0, p1); }
fn core_store_Store_4<T: serde::de::DeserializeOwned>(p0: &mopup_core::store::Store<'_>, p1: &std::path::Path) { let _: mopup_core::Result<Option<T>> = <mopup_core::store::Store<'_>>::read(p0, p1); }
fn core_store_Store_5<T: serde::de::DeserializeOwned>(p0: &mopup_core::store::Store<'_>, p1: &std::path::Path) { let _: mopup_core::Result<Option<T>> = <mopup_core::store::Store<'_>>::read_or_set_aside(p0, p1); }
fn core_store_Store_6<T: serde::de::DeserializeOwned>(p0: &mopup_core::store::Store<'_>, p1: &std::path::Path) { let _: mopup_core::Result<Vec<T>> = <mopup_core::store::Store<'_>>::read_all(p0, p1); }
fn core_store_Store_7<T: serde::Serialize>(p0: &mopup_core::store::Store<'_>, p1: &std::path::Path, p2: &T) { let _: mopup_core::Result<()> = <mopup_core::store::Store<'_>>::write(p0, p1, p2); }
fn core_store_Store_8(p0: &mopup_core::store::Store<'_>, p1: &std::path::Path) { let _: mopup_core::Result<()> = <mopup_core::store::Store<'_>>::remove(p0, p1); }
fn core_store_Store_9<T: serde::Serialize + serde::de::DeserializeOwned, R>(p0: &mopup_core::store::Store<'_>, p1: &std::path::Path, p2: impl FnOnce(&mut Option<T>) -> R) { let _: mopup_core::Result<R> = <mopup_core::store::Store<'_>>::update(p0, p1, p2); }
fn core_store_Store_10(p0: &mopup_core::store::Store<'_>, p1: &str, p2: std::time::Duration) { let _: mopup_core::Result<mopup_core::store::Lock> = <mopup_core::store::Store<'_>>::lock(p0, p1, p2); }
fn core_store_Store_11<'a>(it: &mopup_core::store::Store<'a>) { fn has(_: &(impl Clone + Copy + Send + Sync)) {} has(it); }
use mopup_core::store::entries as _;
fn core_store_entries_0(p0: &std::path::Path) { let _: mopup_core::Result<Vec<std::path::PathBuf>> = mopup_core::store::entries(p0); }
use mopup_core::store::read_bytes as _;
fn core_store_read_bytes_0(p0: &std::path::Path) { let _: mopup_core::Result<Option<Vec<u8>>> = mopup_core::store::read_bytes(p0); }
use mopup_core::text as _;
use mopup_core::text::clean as _;
fn core_text_clean_0(p0: &str) { let _: String = mopup_core::text::clean(p0); }
use mopup_core::text::cut as _;
fn core_text_cut_0(p0: &str, p1: usize) { let _: String = mopup_core::text::cut(p0, p1); }
use mopup_core::text::quote as _;
fn core_text_quote_0(p0: &str) { let _: String = mopup_core::text::quote(p0); }
use mopup_core::text::quote_path as _;
fn core_text_quote_path_0(p0: impl AsRef<std::path::Path>) { let _: String = mopup_core::text::quote_path(p0); }
use mopup_core::text::list_paths as _;
fn core_text_list_paths_0(p0: impl IntoIterator<Item = impl AsRef<std::path::Path>>, p1: usize) { let _: String = mopup_core::text::list_paths(p0, p1); }
use mopup_core::text::count as _;
fn core_text_count_0(p0: usize, p1: &str) { let _: String = mopup_core::text::count(p0, p1); }
use mopup_core::text::size as _;
fn core_text_size_0(p0: u64) { let _: String = mopup_core::text::size(p0); }
use mopup_core::text::shell_word as _;
fn core_text_shell_word_0(p0: impl AsRef<std::path::Path>) { let _: String = mopup_core::text::shell_word(p0); }
use mopup_core::time as _;
use mopup_core::time::MINUTE as _;
fn core_time_MINUTE_0() { let _: std::time::Duration = mopup_core::time::MINUTE; }
use mopup_core::time::HOUR as _;
fn core_time_HOUR_0() { let _: std::time::Duration = mopup_core::time::HOUR; }
use mopup_core::time::DAY as _;
fn core_time_DAY_0() { let _: std::time::Duration = mopup_core::time::DAY; }
use mopup_core::time::Timestamp as _;
fn core_time_Timestamp_0(it: &mopup_core::time::Timestamp) { let mopup_core::time::Timestamp { 0: f0 } = it; let _: &i64 = f0; }
fn core_time_Timestamp_1() { let _: mopup_core::time::Timestamp = <mopup_core::time::Timestamp>::now(); }
fn core_time_Timestamp_2(p0: std::time::SystemTime) { let _: mopup_core::time::Timestamp = <mopup_core::time::Timestamp>::of_file(p0); }
fn core_time_Timestamp_3(p0: mopup_core::time::Timestamp, p1: mopup_core::time::Timestamp) { let _: std::time::Duration = <mopup_core::time::Timestamp>::since(p0, p1); }
fn core_time_Timestamp_4(p0: mopup_core::time::Timestamp) { let _: std::time::Duration = <mopup_core::time::Timestamp>::elapsed(p0); }
fn core_time_Timestamp_5(p0: mopup_core::time::Timestamp, p1: std::time::Duration) { let _: bool = <mopup_core::time::Timestamp>::is_within(p0, p1); }
fn core_time_Timestamp_6(p0: mopup_core::time::Timestamp) { let _: String = <mopup_core::time::Timestamp>::ago(p0); }
fn core_time_Timestamp_7(p0: mopup_core::time::Timestamp) { let _: String = <mopup_core::time::Timestamp>::local(p0); }
fn core_time_Timestamp_8(it: &mopup_core::time::Timestamp) { fn has(_: &(impl Clone + Copy + Default + Eq + From<std::time::SystemTime> + Ord + PartialEq + PartialOrd + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + std::hash::Hash + std::ops::Add<std::time::Duration> + std::ops::Sub<std::time::Duration>)) {} has(it); }
use mopup_core::time::rough as _;
fn core_time_rough_0(p0: std::time::Duration) { let _: String = mopup_core::time::rough(p0); }
use mopup_core::time::parse_duration as _;
fn core_time_parse_duration_0(p0: &str) { let _: std::result::Result<std::time::Duration, String> = mopup_core::time::parse_duration(p0); }
use mopup_core::worktrees as _;
use mopup_core::worktrees::git as _;
use mopup_core::worktrees::git::in_checkout as _;
fn core_worktrees_git_in_checkout_0(p0: &mopup_core::checkout::Checkout) { let _: mopup_core::program::Program = mopup_core::worktrees::git::in_checkout(p0); }
use mopup_core::worktrees::git::in_repository as _;
fn core_worktrees_git_in_repository_0(p0: &std::path::Path) { let _: mopup_core::program::Program = mopup_core::worktrees::git::in_repository(p0); }
use mopup_core::worktrees::git::filtered as _;
fn core_worktrees_git_filtered_0(p0: &mopup_core::checkout::Checkout, p1: impl IntoIterator<Item = impl AsRef<std::path::Path>>) { let _: mopup_core::Result<Vec<std::path::PathBuf>> = mopup_core::worktrees::git::filtered(p0, p1); }
use mopup_core::worktrees::git::is_ancestor as _;
fn core_worktrees_git_is_ancestor_0(p0: &std::path::Path, p1: &str, p2: &str) { let _: mopup_core::Result<bool> = mopup_core::worktrees::git::is_ancestor(p0, p1, p2); }
use mopup_core::worktrees::may_be_handmade as _;
fn core_worktrees_may_be_handmade_0(p0: &std::path::Path, p1: &std::path::Path) { let _: mopup_core::Result<Vec<std::path::PathBuf>> = mopup_core::worktrees::may_be_handmade(p0, p1); }
use mopup_core::worktrees::Contents as _;
fn core_worktrees_Contents_0(it: &mopup_core::worktrees::Contents) { let mopup_core::worktrees::Contents { changed: f0, hidden: f1, untracked: f2, precious: f3, nested: f4, copies: f5, submodules: f6, caches: f7, .. } = it; let _: &Vec<std::path::PathBuf> = f0; let _: &Vec<std::path::PathBuf> = f1; let _: &Vec<std::path::PathBuf> = f2; let _: &Vec<std::path::PathBuf> = f3; let _: &Vec<std::path::PathBuf> = f4; let _: &Vec<std::path::PathBuf> = f5; let _: &Vec<std::path::PathBuf> = f6; let _: &Vec<std::path::PathBuf> = f7; }
fn core_worktrees_Contents_1(p0: &mopup_core::Context, p1: &mopup_core::checkout::Checkout, p2: Option<&mopup_core::checkout::Checkout>) { let _: mopup_core::Result<mopup_core::worktrees::Contents> = <mopup_core::worktrees::Contents>::of(p0, p1, p2); }
fn core_worktrees_Contents_2(p0: &mopup_core::worktrees::Contents) { let _: _ = <mopup_core::worktrees::Contents>::irreplaceable(p0); }
fn core_worktrees_Contents_3(p0: &mopup_core::worktrees::Contents) { let _: _ = <mopup_core::worktrees::Contents>::uncommitted(p0); }
fn core_worktrees_Contents_4(p0: &mopup_core::worktrees::Contents) { let _: _ = <mopup_core::worktrees::Contents>::folders_without_caches(p0); }
fn core_worktrees_Contents_5(it: &mopup_core::worktrees::Contents) { fn has(_: &(impl Clone + Default + Eq + PartialEq + Send + Sync + std::fmt::Debug)) {} has(it); }
use mopup_core::worktrees::Base as _;
fn core_worktrees_Base_0(it: &mopup_core::worktrees::Base) { match it { mopup_core::worktrees::Base::LikeClient => { } mopup_core::worktrees::Base::Newest => { } } }
fn core_worktrees_Base_1(it: &mopup_core::worktrees::Base) { fn has(_: &(impl Clone + Copy + Eq + PartialEq + Send + Sync + std::fmt::Debug)) {} has(it); }
use mopup_core::worktrees::create as _;
fn core_worktrees_create_0(p0: &mopup_core::Context, p1: &mopup_core::hook::Event, p2: &str) { let _: mopup_core::Result<std::path::PathBuf> = mopup_core::worktrees::create(p0, p1, p2); }
use mopup_core::worktrees::make as _;
fn core_worktrees_make_0(p0: &mopup_core::Context, p1: &mopup_core::checkout::Checkout, p2: &str, p3: mopup_core::worktrees::Base, p4: Option<&mopup_core::ledger::Writer>) { let _: mopup_core::Result<mopup_core::checkout::Checkout> = mopup_core::worktrees::make(p0, p1, p2, p3, p4); }
use mopup_core::worktrees::on_event as _;
fn core_worktrees_on_event_0(p0: &mopup_core::Context, p1: &mopup_core::hook::Event, p2: &mopup_core::ledger::Party, p3: &mut mopup_core::hook::Reply) { let _: mopup_core::Result<()> = mopup_core::worktrees::on_event(p0, p1, p2, p3); }
use mopup_core::worktrees::remove as _;
fn core_worktrees_remove_0(p0: &mopup_core::Context, p1: &mopup_core::hook::Event, p2: &std::path::Path) { let _: mopup_core::Result<()> = mopup_core::worktrees::remove(p0, p1, p2); }
use mopup_core::worktrees::KnownRepository as _;
fn core_worktrees_KnownRepository_0(it: &mopup_core::worktrees::KnownRepository) { let mopup_core::worktrees::KnownRepository { common_dir: f0, changed: f1 } = it; let _: &std::path::PathBuf = f0; let _: &mopup_core::time::Timestamp = f1; }
fn core_worktrees_KnownRepository_1(p0: &mopup_core::Context) { let _: mopup_core::Result<Vec<mopup_core::worktrees::KnownRepository>> = <mopup_core::worktrees::KnownRepository>::all(p0); }
fn core_worktrees_KnownRepository_2(p0: &mopup_core::Context, p1: &std::path::Path) { let _: mopup_core::Result<()> = <mopup_core::worktrees::KnownRepository>::remember(p0, p1); }
fn core_worktrees_KnownRepository_3(p0: &mopup_core::Context, p1: &std::path::Path) { let _: mopup_core::Result<()> = <mopup_core::worktrees::KnownRepository>::note_change(p0, p1); }
fn core_worktrees_KnownRepository_4(p0: &mopup_core::worktrees::KnownRepository, p1: &mopup_core::Context) { let _: mopup_core::Result<()> = <mopup_core::worktrees::KnownRepository>::forget(p0, p1); }
fn core_worktrees_KnownRepository_5(it: &mopup_core::worktrees::KnownRepository) { fn has(_: &(impl Clone + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug)) {} has(it); }
use mopup_core::worktrees::Registration as _;
fn core_worktrees_Registration_0(it: &mopup_core::worktrees::Registration) { let mopup_core::worktrees::Registration { git_dir: f0, owner: f1, is_clone: f2, made_by_hook: f3, base: f4, finished_at: f5, awaits_landing: f6, .. } = it; let _: &std::path::PathBuf = f0; let _: &Option<mopup_core::ledger::Writer> = f1; let _: &bool = f2; let _: &bool = f3; let _: &Option<String> = f4; let _: &Option<String> = f5; let _: &bool = f6; }
fn core_worktrees_Registration_1(p0: &mopup_core::Context, p1: &mopup_core::checkout::Checkout) { let _: mopup_core::Result<Option<mopup_core::worktrees::Registration>> = <mopup_core::worktrees::Registration>::load(p0, p1); }
fn core_worktrees_Registration_2(p0: &mopup_core::Context) { let _: mopup_core::Result<Vec<mopup_core::worktrees::Registration>> = <mopup_core::worktrees::Registration>::all(p0); }
fn core_worktrees_Registration_3(p0: &mopup_core::Context, p1: &mopup_core::checkout::Checkout, p2: impl FnOnce(&mut mopup_core::worktrees::Registration)) { let _: mopup_core::Result<()> = <mopup_core::worktrees::Registration>::update(p0, p1, p2); }
fn core_worktrees_Registration_4(p0: &mopup_core::Context, p1: &std::path::Path) { let _: mopup_core::Result<()> = <mopup_core::worktrees::Registration>::forget(p0, p1); }
fn core_worktrees_Registration_5(p0: &mopup_core::Context, p1: &std::path::Path) { let _: mopup_core::Result<()> = <mopup_core::worktrees::Registration>::forget_if_gone(p0, p1); }
fn core_worktrees_Registration_6(p0: &mopup_core::worktrees::Registration) { let _: bool = <mopup_core::worktrees::Registration>::is_current(p0); }
fn core_worktrees_Registration_7(it: &mopup_core::worktrees::Registration) { fn has(_: &(impl Clone + Default + Eq + PartialEq + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug)) {} has(it); }
use mopup_core::worktrees::born as _;
fn core_worktrees_born_0(p0: &std::path::Path) { let _: Option<mopup_core::time::Timestamp> = mopup_core::worktrees::born(p0); }
use mopup_core::worktrees::key as _;
fn core_worktrees_key_0(p0: &std::path::Path) { let _: String = mopup_core::worktrees::key(p0); }
use mopup_core::worktrees::Stranded as _;
fn core_worktrees_Stranded_0(it: &mopup_core::worktrees::Stranded) { let mopup_core::worktrees::Stranded { name: f0, path: f1, tip: f2, commits: f3, files: f4, session: f5 } = it; let _: &String = f0; let _: &Option<String> = f1; let _: &String = f2; let _: &usize = f3; let _: &usize = f4; let _: &Option<String> = f5; }
fn core_worktrees_Stranded_1(it: &mopup_core::worktrees::Stranded) { fn has(_: &(impl Clone + Eq + PartialEq + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug)) {} has(it); }
use mopup_core::worktrees::Survey as _;
fn core_worktrees_Survey_0(it: &mopup_core::worktrees::Survey) { let mopup_core::worktrees::Survey { common_dir: f0, root: f1, at: f2, worktrees: f3, removable: f4, removable_bytes: f5, in_review: f6, stranded: f7, pull_requests: f8 } = it; let _: &std::path::PathBuf = f0; let _: &std::path::PathBuf = f1; let _: &mopup_core::time::Timestamp = f2; let _: &usize = f3; let _: &usize = f4; let _: &u64 = f5; let _: &usize = f6; let _: &Vec<mopup_core::worktrees::Stranded> = f7; let _: &std::collections::BTreeMap<String, u64> = f8; }
fn core_worktrees_Survey_1(p0: &mopup_core::Context) { let _: mopup_core::Result<Vec<mopup_core::worktrees::Survey>> = <mopup_core::worktrees::Survey>::all(p0); }
fn core_worktrees_Survey_2(p0: &mopup_core::Context, p1: &std::path::Path) { let _: mopup_core::Result<Option<mopup_core::worktrees::Survey>> = <mopup_core::worktrees::Survey>::load(p0, p1); }
fn core_worktrees_Survey_3(p0: &mopup_core::worktrees::Survey, p1: &mopup_core::Context) { let _: mopup_core::Result<()> = <mopup_core::worktrees::Survey>::store(p0, p1); }
fn core_worktrees_Survey_4(p0: &mopup_core::Context, p1: &std::path::Path) { let _: mopup_core::Result<()> = <mopup_core::worktrees::Survey>::forget(p0, p1); }
fn core_worktrees_Survey_5(it: &mopup_core::worktrees::Survey) { fn has(_: &(impl Clone + Default + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug)) {} has(it); }
use mopup_core::worktrees::lock_repository as _;
fn core_worktrees_lock_repository_0(p0: &mopup_core::Context, p1: &std::path::Path, p2: std::time::Duration) { let _: mopup_core::Result<mopup_core::store::Lock> = mopup_core::worktrees::lock_repository(p0, p1, p2); }
use mopup_core::Context as _;
fn core_Context_0(it: &mopup_core::Context) { let mopup_core::Context { dirs: f0, system: f1, product: f2, .. } = it; let _: &mopup_core::dirs::Dirs = f0; let _: &mopup_os::System = f1; let _: &mopup_core::hook::Product = f2; }
fn core_Context_1() { let _: mopup_core::Result<mopup_core::Context> = <mopup_core::Context>::from_env(); }
fn core_Context_2(p0: mopup_core::Context, p1: mopup_core::hook::Product) { let _: mopup_core::Context = <mopup_core::Context>::under(p0, p1); }
fn core_Context_3(p0: &mopup_core::Context) { let _: mopup_core::store::Store<'_> = <mopup_core::Context>::store(p0); }
fn core_Context_4(p0: &mopup_core::Context) { let _: &mopup_core::settings::Loaded = <mopup_core::Context>::settings(p0); }
fn core_Context_5(p0: &mopup_core::Context) { let _: mopup_core::Result<&mopup_core::settings::Settings> = <mopup_core::Context>::require_settings(p0); }
fn core_Context_6(p0: &mopup_core::Context, p1: &mopup_core::checkout::Checkout) { let _: std::sync::Arc<mopup_core::settings::Loaded> = <mopup_core::Context>::settings_in(p0, p1); }
fn core_Context_7(p0: &mopup_core::Context) { let _: Vec<mopup_core::settings::Problem> = <mopup_core::Context>::settings_problems(p0); }
fn core_Context_8(p0: &mopup_core::Context, p1: impl Into<String>) { let _: () = <mopup_core::Context>::warn(p0, p1); }
fn core_Context_9<T>(p0: &mopup_core::Context, p1: mopup_core::Result<T>) { let _: Option<T> = <mopup_core::Context>::or_warn(p0, p1); }
fn core_Context_10(p0: &mopup_core::Context) { let _: Vec<String> = <mopup_core::Context>::take_warnings(p0); }
fn core_Context_11(p0: &mopup_core::Context, p1: mopup_core::journal::Entry) { let _: () = <mopup_core::Context>::log(p0, p1); }
fn core_Context_12(it: &mopup_core::Context) { fn has(_: &(impl Send + Sync)) {} has(it); }
use mopup_core::Error as _;
fn core_Error_0(it: &mopup_core::Error) { match it { mopup_core::Error::Io { action: f0, path: f1, source: f2 } => { let _: &&'static str = f0; let _: &std::path::PathBuf = f1; let _: &std::io::Error = f2; } mopup_core::Error::Locked { 0: f0 } => { let _: &std::path::PathBuf = f0; } mopup_core::Error::Corrupt { path: f0, cause: f1 } => { let _: &std::path::PathBuf = f0; let _: &String = f1; } mopup_core::Error::NewerFormat { path: f0, version: f1 } => { let _: &std::path::PathBuf = f0; let _: &u32 = f1; } mopup_core::Error::Program { command: f0, problem: f1 } => { let _: &String = f0; let _: &String = f1; } mopup_core::Error::Os { 0: f0 } => { let _: &mopup_os::Error = f0; } mopup_core::Error::Usage { 0: f0 } => { let _: &String = f0; } mopup_core::Error::Failed { 0: f0 } => { let _: &String = f0; } } }
fn core_Error_1(it: &mopup_core::Error) { fn has(_: &(impl From<mopup_os::Error> + Send + Sync + std::error::Error + std::fmt::Debug + std::fmt::Display)) {} has(it); }
use mopup_core::IoResultExt as _;
fn core_IoResultExt_0() { struct It; impl<T> mopup_core::IoResultExt<T> for It { fn cannot(self: Self, action: &'static str, path: &std::path::Path) -> mopup_core::Result<T> { any() } } }
use mopup_core::Result as _;
use mopup_install::claude as _;
use mopup_install::claude::HOOKS as _;
fn install_claude_HOOKS_0() { let _: &[mopup_install::claude::Registration] = mopup_install::claude::HOOKS; }
use mopup_install::claude::Registered as _;
fn install_claude_Registered_0(it: &mopup_install::claude::Registered) { let mopup_install::claude::Registered { event: f0, matcher: f1, hook: f2, program: f3, .. } = it; let _: &String = f0; let _: &Option<String> = f1; let _: &mopup_core::hook::Hook = f2; let _: &String = f3; }
fn install_claude_Registered_1(p0: &mopup_install::claude::Registered) { let _: bool = <mopup_install::claude::Registered>::is_worktree_event(p0); }
fn install_claude_Registered_2(it: &mopup_install::claude::Registered) { fn has(_: &(impl Clone + Send + Sync + std::fmt::Debug)) {} has(it); }
use mopup_install::claude::Registration as _;
fn install_claude_Registration_0(it: &mopup_install::claude::Registration) { let mopup_install::claude::Registration { event: f0, hook: f1, matcher: f2, role: f3 } = it; let _: &&'static str = f0; let _: &mopup_core::hook::Hook = f1; let _: &Option<&'static str> = f2; let _: &mopup_install::claude::Role = f3; }
fn install_claude_Registration_1(it: &mopup_install::claude::Registration) { fn has(_: &(impl Eq + PartialEq + Send + Sync + std::fmt::Debug)) {} has(it); }
use mopup_install::claude::Role as _;
fn install_claude_Role_0(it: &mopup_install::claude::Role) { match it { mopup_install::claude::Role::Guard => { } mopup_install::claude::Role::Observer => { } mopup_install::claude::Role::Worktrees => { } } }
fn install_claude_Role_1(it: &mopup_install::claude::Role) { fn has(_: &(impl Clone + Copy + Eq + PartialEq + Send + Sync + std::fmt::Debug)) {} has(it); }
use mopup_install::git_hook as _;
use mopup_install::git_hook::path as _;
fn install_git_hook_path_0(p0: &mopup_core::checkout::Checkout) { let _: mopup_core::Result<std::path::PathBuf> = mopup_install::git_hook::path(p0); }
use mopup_install::git_hook::lost as _;
fn install_git_hook_lost_0(p0: &mopup_core::Context) { let _: mopup_core::Result<Vec<std::path::PathBuf>> = mopup_install::git_hook::lost(p0); }
use mopup_install::others as _;
use mopup_install::others::faults as _;
fn install_others_faults_0(p0: &mopup_core::Context, p1: mopup_core::hook::Product) { let _: mopup_core::Result<Option<Vec<mopup_core::health::Fault>>> = mopup_install::others::faults(p0, p1); }
use mopup_install::others::programs as _;
fn install_others_programs_0(p0: &mopup_core::Context, p1: mopup_core::hook::Product, p2: mopup_core::hook::Hook) { let _: std::collections::BTreeSet<std::path::PathBuf> = mopup_install::others::programs(p0, p1, p2); }
use mopup_install::schedule as _;
use mopup_install::schedule::Scheduler as _;
fn install_schedule_Scheduler_0(it: &mopup_install::schedule::Scheduler) { let mopup_install::schedule::Scheduler { .. } = it; }
fn install_schedule_Scheduler_1(p0: &mopup_core::Context) { let _: mopup_core::Result<mopup_install::schedule::Scheduler> = <mopup_install::schedule::Scheduler>::for_user(p0); }
fn install_schedule_Scheduler_2(p0: &mopup_install::schedule::Scheduler) { let _: &'static str = <mopup_install::schedule::Scheduler>::name(p0); }
fn install_schedule_Scheduler_3(p0: &mopup_install::schedule::Scheduler) { let _: mopup_core::Result<()> = <mopup_install::schedule::Scheduler>::check_answers(p0); }
fn install_schedule_Scheduler_4(p0: &mopup_install::schedule::Scheduler, p1: &mopup_install::schedule::Job) { let _: mopup_core::Result<()> = <mopup_install::schedule::Scheduler>::install(p0, p1); }
fn install_schedule_Scheduler_5(p0: &mopup_install::schedule::Scheduler) { let _: mopup_core::Result<()> = <mopup_install::schedule::Scheduler>::remove(p0); }
fn install_schedule_Scheduler_6(it: &mopup_install::schedule::Scheduler) { fn has(_: &(impl Send + Sync + std::fmt::Debug)) {} has(it); }
use mopup_install::schedule::Schedule as _;
fn install_schedule_Schedule_0(it: &mopup_install::schedule::Schedule) { match it { mopup_install::schedule::Schedule::Timer => { } mopup_install::schedule::Schedule::Watch => { } mopup_install::schedule::Schedule::Off => { } } }
fn install_schedule_Schedule_1(p0: mopup_install::schedule::Schedule) { let _: Option<mopup_install::schedule::Mode> = <mopup_install::schedule::Schedule>::mode(p0); }
fn install_schedule_Schedule_2(it: &mopup_install::schedule::Schedule) { fn has(_: &(impl Clone + Copy + Default + Eq + PartialEq + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug)) {} has(it); }
use mopup_install::schedule::Mode as _;
fn install_schedule_Mode_0(it: &mopup_install::schedule::Mode) { match it { mopup_install::schedule::Mode::Timer => { } mopup_install::schedule::Mode::Watch => { } } }
fn install_schedule_Mode_1(it: &mopup_install::schedule::Mode) { fn has(_: &(impl Clone + Copy + Eq + PartialEq + Send + Sync + std::fmt::Debug)) {} has(it); }
use mopup_install::schedule::Job as _;
fn install_schedule_Job_0(it: &mopup_install::schedule::Job) { let mopup_install::schedule::Job { .. } = it; }
fn install_schedule_Job_1(p0: &mopup_core::Context, p1: mopup_install::schedule::Mode) { let _: mopup_core::Result<mopup_install::schedule::Job> = <mopup_install::schedule::Job>::new(p0, p1); }
fn install_schedule_Job_2(p0: &mopup_install::schedule::Job) { let _: Option<String> = <mopup_install::schedule::Job>::cron_line(p0); }
fn install_schedule_Job_3(it: &mopup_install::schedule::Job) { fn has(_: &(impl Send + Sync + std::fmt::Debug)) {} has(it); }
use mopup_install::schedule::interval as _;
fn install_schedule_interval_0(p0: &mopup_core::Context) { let _: mopup_core::Result<std::time::Duration> = mopup_install::schedule::interval(p0); }
use mopup_install::schedule::shell_only_settings as _;
fn install_schedule_shell_only_settings_0() { let _: Vec<String> = mopup_install::schedule::shell_only_settings(); }
use mopup_install::schedule::Status as _;
fn install_schedule_Status_0(it: &mopup_install::schedule::Status) { match it { mopup_install::schedule::Status::Running { 0: f0 } => { let _: &mopup_install::schedule::Mode = f0; } mopup_install::schedule::Status::Stopped => { } mopup_install::schedule::Status::NotInstalled => { } mopup_install::schedule::Status::Declined => { } mopup_install::schedule::Status::Unknown { 0: f0 } => { let _: &mopup_core::Error = f0; } } }
fn install_schedule_Status_1(it: &mopup_install::schedule::Status) { fn has(_: &(impl Send + Sync + std::fmt::Debug)) {} has(it); }
use mopup_install::schedule::status as _;
fn install_schedule_status_0(p0: &mopup_core::Context) { let _: mopup_install::schedule::Status = mopup_install::schedule::status(p0); }
use mopup_install::zclean as _;
use mopup_install::zclean::Whitelist as _;
fn install_zclean_Whitelist_0(it: &mopup_install::zclean::Whitelist) { let mopup_install::zclean::Whitelist { patterns: f0, skipped: f1 } = it; let _: &Vec<String> = f0; let _: &Vec<String> = f1; }
fn install_zclean_Whitelist_1(it: &mopup_install::zclean::Whitelist) { fn has(_: &(impl Default + Send + Sync + std::fmt::Debug)) {} has(it); }
use mopup_install::zclean::read as _;
fn install_zclean_read_0(p0: &mopup_core::Context) { let _: mopup_core::Result<mopup_install::zclean::Whitelist> = mopup_install::zclean::read(p0); }
use mopup_install::Change as _;
fn install_Change_0(it: &mopup_install::Change) { let mopup_install::Change { path: f0, before: f1, after: f2, backup: f3, .. } = it; let _: &std::path::PathBuf = f0; let _: &Option<String> = f1; let _: &Option<String> = f2; let _: &Option<std::path::PathBuf> = f3; }
fn install_Change_1(it: &mopup_install::Change) { fn has(_: &(impl Clone + Send + Sync + std::fmt::Debug)) {} has(it); }
use mopup_install::Unwritable as _;
fn install_Unwritable_0(it: &mopup_install::Unwritable) { let mopup_install::Unwritable { error: f0, snippet: f1 } = it; let _: &mopup_core::Error = f0; let _: &Option<String> = f1; }
fn install_Unwritable_1(it: &mopup_install::Unwritable) { fn has(_: &(impl From<mopup_core::Error> + Send + Sync + std::fmt::Debug)) {} has(it); }
use mopup_install::Scope as _;
fn install_Scope_0(it: &mopup_install::Scope) { match it { mopup_install::Scope::User => { } mopup_install::Scope::Repository { 0: f0 } => { let _: &mopup_core::checkout::Checkout = f0; } } }
fn install_Scope_1(p0: &std::path::Path) { let _: Option<mopup_install::Scope> = <mopup_install::Scope>::repository_at(p0); }
fn install_Scope_2(p0: &mopup_install::Scope, p1: &mopup_core::Context) { let _: std::path::PathBuf = <mopup_install::Scope>::settings_file(p0, p1); }
fn install_Scope_3(p0: &mopup_install::Scope, p1: &mopup_core::Context, p2: mopup_core::hook::Product) { let _: std::path::PathBuf = <mopup_install::Scope>::settings_file_for(p0, p1, p2); }
fn install_Scope_4(p0: &mopup_install::Scope, p1: &mopup_core::Context) { let _: Option<mopup_core::settings::Policy> = <mopup_install::Scope>::policy(p0, p1); }
fn install_Scope_5(it: &mopup_install::Scope) { fn has(_: &(impl Clone + Send + Sync + std::fmt::Debug)) {} has(it); }
use mopup_install::Choices as _;
fn install_Choices_0(it: &mopup_install::Choices) { let mopup_install::Choices { product: f0, policy: f1, dry_run: f2, strict: f3, schedule: f4 } = it; let _: &mopup_core::hook::Product = f0; let _: &Option<mopup_core::settings::Policy> = f1; let _: &Option<bool> = f2; let _: &Option<bool> = f3; let _: &Option<mopup_install::schedule::Schedule> = f4; }
fn install_Choices_1(it: &mopup_install::Choices) { fn has(_: &(impl Default + Send + Sync + std::fmt::Debug)) {} has(it); }
use mopup_install::Setup as _;
fn install_Setup_0<'a>(it: &mopup_install::Setup<'a>) { let mopup_install::Setup { .. } = it; }
fn install_Setup_1(p0: &mut mopup_install::Setup<'_>, p1: &mopup_core::checkout::Checkout) { let _: mopup_core::Result<std::path::PathBuf> = <mopup_install::Setup<'_>>::install_git_hook(p0, p1); }
fn install_Setup_2(p0: &mut mopup_install::Setup<'_>, p1: &std::path::Path) { let _: mopup_core::Result<bool> = <mopup_install::Setup<'_>>::remove_git_hook(p0, p1); }
fn install_Setup_3<'a>(p0: &'a mopup_core::Context, p1: bool) { let _: mopup_core::Result<mopup_install::Setup<'a>> = <mopup_install::Setup<'a>>::begin(p0, p1); }
fn install_Setup_4<'a>(p0: &mopup_install::Setup<'a>) { let _: bool = <mopup_install::Setup<'a>>::is_rehearsal(p0); }
fn install_Setup_5<'a>(p0: &mopup_install::Setup<'a>) { let _: mopup_install::schedule::Schedule = <mopup_install::Setup<'a>>::schedule(p0); }
fn install_Setup_6<'a>(p0: &mut mopup_install::Setup<'a>, p1: Vec<String>) { let _: &[String] = <mopup_install::Setup<'a>>::adopt_protection(p0, p1); }
fn install_Setup_7<'a>(p0: &mut mopup_install::Setup<'a>, p1: &mopup_install::Scope, p2: mopup_install::Choices) { let _: mopup_core::Result<bool> = <mopup_install::Setup<'a>>::plan_init(p0, p1, p2); }
fn install_Setup_8<'a>(p0: &mut mopup_install::Setup<'a>, p1: &mopup_install::Scope, p2: mopup_core::settings::Policy) { let _: mopup_core::Result<()> = <mopup_install::Setup<'a>>::plan_policy(p0, p1, p2); }
fn install_Setup_9<'a>(p0: &mut mopup_install::Setup<'a>) { let _: mopup_core::Result<Vec<mopup_install::Change>, mopup_install::Unwritable> = <mopup_install::Setup<'a>>::commit(p0); }
fn install_Setup_10(p0: mopup_install::Setup<'_>, p1: &std::path::Path) { let _: mopup_install::Uninstalled = <mopup_install::Setup<'_>>::uninstall(p0, p1); }
fn install_Setup_11<'a>(it: &mopup_install::Setup<'a>) { fn has(_: &(impl Send + Sync)) {} has(it); }
use mopup_install::init_command as _;
fn install_init_command_0(p0: mopup_core::hook::Product) { let _: String = mopup_install::init_command(p0); }
use mopup_install::registrations as _;
fn install_registrations_0(p0: &std::path::Path) { let _: mopup_core::Result<Vec<mopup_install::claude::Registered>> = mopup_install::registrations(p0); }
use mopup_install::Uninstalled as _;
fn install_Uninstalled_0(it: &mopup_install::Uninstalled) { let mopup_install::Uninstalled { changes: f0, units: f1, git_hooks: f2, kept: f3, failures: f4 } = it; let _: &Vec<mopup_install::Change> = f0; let _: &Vec<std::path::PathBuf> = f1; let _: &Vec<std::path::PathBuf> = f2; let _: &Vec<std::path::PathBuf> = f3; let _: &Vec<mopup_core::Error> = f4; }
fn install_Uninstalled_1(it: &mopup_install::Uninstalled) { fn has(_: &(impl Default + Send + Sync + std::fmt::Debug)) {} has(it); }
use mopup_os::fs as _;
use mopup_os::fs::create_private_dir as _;
fn os_fs_create_private_dir_0(p0: impl AsRef<std::path::Path>) { let _: std::io::Result<()> = mopup_os::fs::create_private_dir(p0); }
use mopup_os::fs::is_executable as _;
fn os_fs_is_executable_0(p0: impl AsRef<std::path::Path>) { let _: bool = mopup_os::fs::is_executable(p0); }
use mopup_os::fs::symlink as _;
fn os_fs_symlink_0(p0: impl AsRef<std::path::Path>, p1: impl AsRef<std::path::Path>) { let _: std::io::Result<()> = mopup_os::fs::symlink(p0, p1); }
use mopup_os::fs::set_executable as _;
fn os_fs_set_executable_0(p0: impl AsRef<std::path::Path>, p1: bool) { let _: std::io::Result<()> = mopup_os::fs::set_executable(p0, p1); }
use mopup_os::fs::changed_at as _;
fn os_fs_changed_at_0(p0: &std::fs::Metadata) { let _: std::time::SystemTime = mopup_os::fs::changed_at(p0); }
use mopup_os::fs::replace as _;
fn os_fs_replace_0(p0: impl AsRef<std::path::Path>, p1: impl AsRef<std::path::Path>) { let _: std::io::Result<()> = mopup_os::fs::replace(p0, p1); }
use mopup_os::fs::replace_lazily as _;
fn os_fs_replace_lazily_0(p0: impl AsRef<std::path::Path>, p1: impl AsRef<std::path::Path>) { let _: std::io::Result<()> = mopup_os::fs::replace_lazily(p0, p1); }
use mopup_os::fs::permission_bits as _;
fn os_fs_permission_bits_0(p0: &std::fs::Metadata) { let _: Option<u32> = mopup_os::fs::permission_bits(p0); }
use mopup_os::fs::set_permission_bits as _;
fn os_fs_set_permission_bits_0(p0: impl AsRef<std::path::Path>, p1: u32) { let _: std::io::Result<()> = mopup_os::fs::set_permission_bits(p0, p1); }
use mopup_os::fs::is_socket as _;
fn os_fs_is_socket_0() { let _: bool = mopup_os::fs::is_socket(any()); }
use mopup_os::fs::is_dead_socket as _;
fn os_fs_is_dead_socket_0(p0: &std::path::Path) { let _: bool = mopup_os::fs::is_dead_socket(p0); }
use mopup_os::path as _;
use mopup_os::path::canonicalize as _;
fn os_path_canonicalize_0(p0: impl AsRef<std::path::Path>) { let _: std::io::Result<std::path::PathBuf> = mopup_os::path::canonicalize(p0); }
use mopup_os::path::native as _;
fn os_path_native_0(p0: &std::path::Path) { let _: std::borrow::Cow<'_, std::path::Path> = mopup_os::path::native(p0); }
use mopup_os::simulated as _;
use mopup_os::simulated::Recorded as _;
fn os_simulated_Recorded_0(it: &mopup_os::simulated::Recorded) { let mopup_os::simulated::Recorded { pid: f0, signal: f1 } = it; let _: &u32 = f0; let _: &mopup_os::Signal = f1; }
fn os_simulated_Recorded_1(it: &mopup_os::simulated::Recorded) { fn has(_: &(impl Clone + Copy + Eq + PartialEq + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug)) {} has(it); }
use mopup_os::simulated::recorded_signals as _;
fn os_simulated_recorded_signals_0(p0: &std::path::Path) { let _: Vec<mopup_os::simulated::Recorded> = mopup_os::simulated::recorded_signals(p0); }
use mopup_os::Error as _;
fn os_Error_0(it: &mopup_os::Error) { match it { mopup_os::Error::Probe { what: f0, source: f1 } => { let _: &String = f0; let _: &std::io::Error = f1; } mopup_os::Error::EmptyTable => { } mopup_os::Error::Simulated { path: f0, cause: f1 } => { let _: &std::path::PathBuf = f0; let _: &String = f1; } mopup_os::Error::Signal { pid: f0, source: f1 } => { let _: &u32 = f0; let _: &std::io::Error = f1; } mopup_os::Error::Unsupported => { } } }
fn os_Error_1(it: &mopup_os::Error) { fn has(_: &(impl Send + Sync + std::error::Error + std::fmt::Debug + std::fmt::Display)) {} has(it); }
use mopup_os::Folders as _;
fn os_Folders_0(it: &mopup_os::Folders) { let mopup_os::Folders { home: f0, config: f1, state: f2 } = it; let _: &std::path::PathBuf = f0; let _: &std::path::PathBuf = f1; let _: &std::path::PathBuf = f2; }
fn os_Folders_1(it: &mopup_os::Folders) { fn has(_: &(impl Send + Sync)) {} has(it); }
use mopup_os::folders as _;
fn os_folders_0() { let _: Option<mopup_os::Folders> = mopup_os::folders(); }
use mopup_os::Holder as _;
fn os_Holder_0(it: &mopup_os::Holder) { let mopup_os::Holder { pid: f0, name: f1, how: f2 } = it; let _: &u32 = f0; let _: &String = f1; let _: &mopup_os::Use = f2; }
fn os_Holder_1(it: &mopup_os::Holder) { fn has(_: &(impl Clone + Eq + PartialEq + Send + Sync + std::fmt::Debug)) {} has(it); }
use mopup_os::Holders as _;
fn os_Holders_0(it: &mopup_os::Holders) { let mopup_os::Holders { by_folder: f0, unreadable: f1 } = it; let _: &Vec<Vec<mopup_os::Holder>> = f0; let _: &Vec<mopup_os::Unreadable> = f1; }
fn os_Holders_1(it: &mopup_os::Holders) { fn has(_: &(impl Clone + Default + Eq + PartialEq + Send + Sync + std::fmt::Debug)) {} has(it); }
use mopup_os::Unreadable as _;
fn os_Unreadable_0(it: &mopup_os::Unreadable) { let mopup_os::Unreadable { pid: f0, name: f1, same_user: f2 } = it; let _: &u32 = f0; let _: &String = f1; let _: &mopup_os::Answer = f2; }
fn os_Unreadable_1(it: &mopup_os::Unreadable) { fn has(_: &(impl Clone + Eq + PartialEq + Send + Sync + std::fmt::Debug)) {} has(it); }
use mopup_os::Use as _;
fn os_Use_0(it: &mopup_os::Use) { match it { mopup_os::Use::Cwd => { } mopup_os::Use::Executable => { } mopup_os::Use::OpenFile => { } mopup_os::Use::MappedFile => { } } }
fn os_Use_1(it: &mopup_os::Use) { fn has(_: &(impl Clone + Copy + Eq + PartialEq + Send + Sync + std::fmt::Debug)) {} has(it); }
use mopup_os::Limit as _;
fn os_Limit_0(it: &mopup_os::Limit) { let mopup_os::Limit { cannot_tell: f0, cost: f1 } = it; let _: &&'static str = f0; let _: &&'static str = f1; }
fn os_Limit_1(it: &mopup_os::Limit) { fn has(_: &(impl Clone + Copy + Eq + PartialEq + Send + Sync + serde::Serialize + std::fmt::Debug)) {} has(it); }
use mopup_os::limits as _;
fn os_limits_0() { let _: &'static [mopup_os::Limit] = mopup_os::limits(); }
use mopup_os::Input as _;
fn os_Input_0(it: &mopup_os::Input) { match it { mopup_os::Input::Open => { } mopup_os::Input::Closed => { } mopup_os::Input::Other => { } mopup_os::Input::Unknown => { } } }
fn os_Input_1(it: &mopup_os::Input) { fn has(_: &(impl Clone + Copy + Default + Eq + PartialEq + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug)) {} has(it); }
use mopup_os::Links as _;
fn os_Links_0(it: &mopup_os::Links) { let mopup_os::Links { stdin: f0, ports: f1, clients: f2, unnamed_client: f3, readers: f4, has_display: f5 } = it; let _: &mopup_os::Input = f0; let _: &Vec<u16> = f1; let _: &Vec<u32> = f2; let _: &bool = f3; let _: &Vec<u32> = f4; let _: &bool = f5; }
fn os_Links_1(it: &mopup_os::Links) { fn has(_: &(impl Clone + Default + Eq + PartialEq + Send + Sync + serde::de::DeserializeOwned + std::fmt::Debug)) {} has(it); }
use mopup_os::Opener as _;
fn os_Opener_0(it: &mopup_os::Opener) { let mopup_os::Opener { .. } = it; }
fn os_Opener_1(p0: &std::path::Path) { let _: std::io::Result<mopup_os::Opener> = <mopup_os::Opener>::of(p0); }
fn os_Opener_2(p0: &mopup_os::Opener, p1: &std::ffi::OsStr) { let _: std::io::Result<std::fs::File> = <mopup_os::Opener>::open(p0, p1); }
fn os_Opener_3(it: &mopup_os::Opener) { fn has(_: &(impl Send + Sync)) {} has(it); }
use mopup_os::hand_over as _;
fn os_hand_over_0(p0: std::process::Command) { let _: std::io::Error = mopup_os::hand_over(p0); }
use mopup_os::spawn_detached as _;
fn os_spawn_detached_0(p0: std::process::Command) { let _: std::io::Result<()> = mopup_os::spawn_detached(p0); }
use mopup_os::Answer as _;
fn os_Answer_0(it: &mopup_os::Answer) { match it { mopup_os::Answer::Yes => { } mopup_os::Answer::No => { } mopup_os::Answer::Unknown => { } } }
fn os_Answer_1(it: &mopup_os::Answer) { fn has(_: &(impl Clone + Copy + Eq + From<Option<bool>> + From<bool> + PartialEq + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + std::hash::Hash)) {} has(it); }
use mopup_os::Process as _;
fn os_Process_0(it: &mopup_os::Process) { let mopup_os::Process { pid: f0, ppid: f1, start: f2, name: f3, state: f4, group: f5, session: f6, age: f7, cpu: f8 } = it; let _: &u32 = f0; let _: &u32 = f1; let _: &u64 = f2; let _: &String = f3; let _: &mopup_os::RunState = f4; let _: &u32 = f5; let _: &u32 = f6; let _: &std::time::Duration = f7; let _: &std::time::Duration = f8; }
fn os_Process_1(it: &mopup_os::Process) { fn has(_: &(impl Clone + Eq + PartialEq + Send + Sync + std::fmt::Debug)) {} has(it); }
use mopup_os::ProcessId as _;
fn os_ProcessId_0(it: &mopup_os::ProcessId) { let mopup_os::ProcessId { pid: f0, start: f1, domain: f2 } = it; let _: &u32 = f0; let _: &u64 = f1; let _: &String = f2; }
fn os_ProcessId_1(it: &mopup_os::ProcessId) { fn has(_: &(impl Clone + Eq + Ord + PartialEq + PartialOrd + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug + std::hash::Hash)) {} has(it); }
use mopup_os::RunState as _;
fn os_RunState_0(it: &mopup_os::RunState) { match it { mopup_os::RunState::Running => { } mopup_os::RunState::Sleeping => { } mopup_os::RunState::Stopped => { } mopup_os::RunState::Defunct => { } } }
fn os_RunState_1(it: &mopup_os::RunState) { fn has(_: &(impl Clone + Copy + Default + Eq + PartialEq + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug)) {} has(it); }
use mopup_os::Service as _;
fn os_Service_0(it: &mopup_os::Service) { match it { mopup_os::Service::Yes { 0: f0 } => { let _: &String = f0; } mopup_os::Service::No => { } mopup_os::Service::Unknown => { } } }
fn os_Service_1(it: &mopup_os::Service) { fn has(_: &(impl Clone + Eq + PartialEq + Send + Sync + std::fmt::Debug)) {} has(it); }
use mopup_os::Terminal as _;
fn os_Terminal_0(it: &mopup_os::Terminal) { match it { mopup_os::Terminal::Foreground => { } mopup_os::Terminal::Background => { } mopup_os::Terminal::Attached => { } mopup_os::Terminal::None => { } mopup_os::Terminal::Unsupported => { } mopup_os::Terminal::Unknown => { } } }
fn os_Terminal_1(it: &mopup_os::Terminal) { fn has(_: &(impl Clone + Copy + Default + Eq + PartialEq + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug)) {} has(it); }
use mopup_os::Delivery as _;
fn os_Delivery_0(it: &mopup_os::Delivery) { match it { mopup_os::Delivery::Sent => { } mopup_os::Delivery::Gone => { } mopup_os::Delivery::Changed => { } mopup_os::Delivery::OutOfScope => { } mopup_os::Delivery::Forbidden => { } } }
fn os_Delivery_1(it: &mopup_os::Delivery) { fn has(_: &(impl Clone + Copy + Eq + PartialEq + Send + Sync + std::fmt::Debug)) {} has(it); }
use mopup_os::Signal as _;
fn os_Signal_0(it: &mopup_os::Signal) { match it { mopup_os::Signal::Term => { } mopup_os::Signal::Kill => { } } }
fn os_Signal_1(it: &mopup_os::Signal) { fn has(_: &(impl Clone + Copy + Eq + PartialEq + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug)) {} has(it); }
use mopup_os::Target as _;
fn os_Target_0(it: &mopup_os::Target) { let mopup_os::Target { id: f0, argv: f1 } = it; let _: &mopup_os::ProcessId = f0; let _: &Vec<String> = f1; }
fn os_Target_1(it: &mopup_os::Target) { fn has(_: &(impl Clone + Eq + PartialEq + Send + Sync + std::fmt::Debug)) {} has(it); }
use mopup_os::spread as _;
fn os_spread_0<'a, T: Sync, R: Send>(p0: &'a [T], p1: impl Fn(&'a T) -> Option<R> + Sync) { let _: Vec<R> = mopup_os::spread(p0, p1); }
use mopup_os::SCOPE_VARIABLE as _;
fn os_SCOPE_VARIABLE_0() { let _: &str = mopup_os::SCOPE_VARIABLE; }
use mopup_os::System as _;
fn os_System_0(it: &mopup_os::System) { let mopup_os::System { .. } = it; }
fn os_System_1(p0: &mopup_os::System, p1: &[std::path::PathBuf]) { let _: std::result::Result<mopup_os::Holders, mopup_os::Error> = <mopup_os::System>::holders(p0, p1); }
fn os_System_2(p0: Option<&std::path::Path>, p1: Option<&str>) { let _: std::result::Result<mopup_os::System, mopup_os::Error> = <mopup_os::System>::open(p0, p1); }
fn os_System_3(p0: &mopup_os::System) { let _: bool = <mopup_os::System>::is_simulated(p0); }
fn os_System_4(p0: &mopup_os::System) { let _: std::result::Result<&str, mopup_os::Error> = <mopup_os::System>::domain(p0); }
fn os_System_5(p0: &mopup_os::System) { let _: u32 = <mopup_os::System>::own_pid(p0); }
fn os_System_6(p0: &mopup_os::System, p1: u32) { let _: std::result::Result<Option<mopup_os::Process>, mopup_os::Error> = <mopup_os::System>::process(p0, p1); }
fn os_System_7(p0: &mopup_os::System, p1: u32) { let _: std::result::Result<Option<mopup_os::ProcessId>, mopup_os::Error> = <mopup_os::System>::identify(p0, p1); }
fn os_System_8(p0: &mopup_os::System, p1: &mopup_os::ProcessId) { let _: mopup_os::Answer = <mopup_os::System>::is_alive(p0, p1); }
fn os_System_9(p0: &mopup_os::System) { let _: std::result::Result<mopup_os::Table, mopup_os::Error> = <mopup_os::System>::scan(p0); }
fn os_System_10(p0: &mopup_os::System, p1: u32) { let _: Option<Vec<String>> = <mopup_os::System>::argv(p0, p1); }
fn os_System_11(p0: &mopup_os::System, p1: u32) { let _: Option<std::path::PathBuf> = <mopup_os::System>::cwd(p0, p1); }
fn os_System_12(p0: &mopup_os::System, p1: u32) { let _: bool = <mopup_os::System>::is_cwd_deleted(p0, p1); }
fn os_System_13(p0: &mopup_os::System, p1: u32) { let _: Option<std::path::PathBuf> = <mopup_os::System>::executable(p0, p1); }
fn os_System_14(p0: &mopup_os::System, p1: u32, p2: &[&str]) { let _: Option<std::collections::BTreeMap<String, String>> = <mopup_os::System>::env(p0, p1, p2); }
fn os_System_15(p0: &mopup_os::System, p1: u32) { let _: bool = <mopup_os::System>::in_scope(p0, p1); }
fn os_System_16(p0: &mopup_os::System, p1: u32) { let _: mopup_os::Answer = <mopup_os::System>::is_same_user(p0, p1); }
fn os_System_17(p0: &mopup_os::System, p1: u32) { let _: mopup_os::Answer = <mopup_os::System>::is_same_namespace(p0, p1); }
fn os_System_18(p0: &mopup_os::System, p1: u32) { let _: mopup_os::Terminal = <mopup_os::System>::terminal(p0, p1); }
fn os_System_19(p0: &mopup_os::System, p1: u32) { let _: mopup_os::Service = <mopup_os::System>::service(p0, p1); }
fn os_System_20(p0: &mopup_os::System, p1: u32) { let _: bool = <mopup_os::System>::looks_nohup(p0, p1); }
fn os_System_21(p0: &mopup_os::System, p1: u32) { let _: Option<Vec<std::path::PathBuf>> = <mopup_os::System>::open_files(p0, p1); }
fn os_System_22(p0: &mopup_os::System, p1: u32) { let _: Option<u64> = <mopup_os::System>::memory_bytes(p0, p1); }
fn os_System_23(p0: &mopup_os::System, p1: u32) { let _: Option<u64> = <mopup_os::System>::bytes_written(p0, p1); }
fn os_System_24(p0: &mopup_os::System, p1: &[u32]) { let _: std::collections::HashMap<u32, mopup_os::Links> = <mopup_os::System>::links(p0, p1); }
fn os_System_25(p0: &mopup_os::System, p1: &mopup_os::ProcessId, p2: &str, p3: Option<&str>) { let _: mopup_os::Answer = <mopup_os::System>::matches_status_file(p0, p1, p2, p3); }
fn os_System_26(p0: &mopup_os::System, p1: &mopup_os::Target, p2: mopup_os::Signal) { let _: std::result::Result<mopup_os::Delivery, mopup_os::Error> = <mopup_os::System>::signal(p0, p1, p2); }
fn os_System_27(it: &mopup_os::System) { fn has(_: &(impl Clone + Send + Sync + std::fmt::Debug)) {} has(it); }
use mopup_os::Table as _;
fn os_Table_0(it: &mopup_os::Table) { let mopup_os::Table { .. } = it; }
fn os_Table_1(p0: &mopup_os::Table) { let _: _ = <mopup_os::Table>::iter(p0); }
fn os_Table_2(p0: &mopup_os::Table) { let _: &[mopup_os::Process] = <mopup_os::Table>::as_slice(p0); }
fn os_Table_3(p0: &mopup_os::Table, p1: u32) { let _: Option<&mopup_os::Process> = <mopup_os::Table>::get(p0, p1); }
fn os_Table_4(p0: &mopup_os::Table, p1: &mopup_os::ProcessId) { let _: Option<&mopup_os::Process> = <mopup_os::Table>::find(p0, p1); }
fn os_Table_5(p0: &mopup_os::Table, p1: &mopup_os::Process) { let _: mopup_os::ProcessId = <mopup_os::Table>::id(p0, p1); }
fn os_Table_6(p0: &mopup_os::Table) { let _: &str = <mopup_os::Table>::domain(p0); }
fn os_Table_7(p0: &mopup_os::Table, p1: u32) { let _: Option<&mopup_os::Process> = <mopup_os::Table>::parent(p0, p1); }
fn os_Table_8(p0: &mopup_os::Table, p1: u32) { let _: _ = <mopup_os::Table>::ancestors(p0, p1); }
fn os_Table_9(p0: &mopup_os::Table, p1: u32) { let _: _ = <mopup_os::Table>::children(p0, p1); }
fn os_Table_10(p0: &mopup_os::Table, p1: u32) { let _: Vec<&mopup_os::Process> = <mopup_os::Table>::descendants(p0, p1); }
fn os_Table_11(p0: &mopup_os::Table, p1: u32) { let _: Vec<&mopup_os::Process> = <mopup_os::Table>::subtree(p0, p1); }
fn os_Table_12(p0: &mopup_os::Table, p1: u32, p2: impl Fn(&mopup_os::Process) -> bool) { let _: Vec<&mopup_os::Process> = <mopup_os::Table>::subtree_where(p0, p1, p2); }
fn os_Table_13(it: &mopup_os::Table) { fn has(_: &(impl Clone + Send + Sync + std::fmt::Debug)) {} has(it); }
use mopup_shell::Entry as _;
fn shell_Entry_0(it: &mopup_shell::Entry) { match it { mopup_shell::Entry::File => { } mopup_shell::Entry::Folder => { } mopup_shell::Entry::LinkToFolder => { } } }
fn shell_Entry_1(it: &mopup_shell::Entry) { fn has(_: &(impl Clone + Copy + Eq + PartialEq + Send + Sync + std::fmt::Debug)) {} has(it); }
use mopup_shell::World as _;
fn shell_World_0() { struct It; impl mopup_shell::World for It { fn cwd(self: &Self) -> Option<&std::path::Path> { any() } fn home(self: &Self) -> Option<&std::path::Path> { any() } fn is_windows(self: &Self) -> bool { any() } fn variable(self: &Self, _name: &str) -> Option<String> { any() } fn entry(self: &Self, path: &std::path::Path) -> Option<mopup_shell::Entry> { any() } fn list(self: &Self, folder: &std::path::Path, limit: usize) -> Vec<String> { any() } fn git_alias(self: &Self, place: &mopup_shell::GitPlace, name: &str) -> Option<String> { any() } } }
use mopup_shell::Dialect as _;
fn shell_Dialect_0(it: &mopup_shell::Dialect) { match it { mopup_shell::Dialect::Bash => { } mopup_shell::Dialect::PowerShell => { } } }
fn shell_Dialect_1(it: &mopup_shell::Dialect) { fn has(_: &(impl Clone + Copy + Eq + PartialEq + Send + Sync + std::fmt::Debug)) {} has(it); }
use mopup_shell::read as _;
fn shell_read_0(p0: &str, p1: mopup_shell::Dialect, p2: &(dyn mopup_shell::World)) { let _: mopup_shell::Reading = mopup_shell::read(p0, p1, p2); }
use mopup_shell::Reading as _;
fn shell_Reading_0(it: &mopup_shell::Reading) { let mopup_shell::Reading { effects: f0, may_write_unseen: f1, used_fallback: f2 } = it; let _: &Vec<mopup_shell::Effect> = f0; let _: &bool = f1; let _: &bool = f2; }
fn shell_Reading_1(it: &mopup_shell::Reading) { fn has(_: &(impl Clone + Default + PartialEq + Send + Sync + std::fmt::Debug)) {} has(it); }
use mopup_shell::Effect as _;
fn shell_Effect_0(it: &mopup_shell::Effect) { match it { mopup_shell::Effect::Write { 0: f0 } => { let _: &mopup_shell::Write = f0; } mopup_shell::Effect::Git { 0: f0 } => { let _: &mopup_shell::Git = f0; } mopup_shell::Effect::Kill { 0: f0 } => { let _: &mopup_shell::Kill = f0; } mopup_shell::Effect::KillHolders { path: f0 } => { let _: &std::path::PathBuf = f0; } mopup_shell::Effect::ClaudeWorktree { dir: f0 } => { let _: &std::path::PathBuf = f0; } mopup_shell::Effect::Launch { 0: f0 } => { let _: &mopup_shell::Launch = f0; } } }
fn shell_Effect_1(it: &mopup_shell::Effect) { fn has(_: &(impl Clone + PartialEq + Send + Sync + std::fmt::Debug)) {} has(it); }
use mopup_shell::Launch as _;
fn shell_Launch_0(it: &mopup_shell::Launch) { let mopup_shell::Launch { argv: f0, intent: f1 } = it; let _: &Vec<Option<String>> = f0; let _: &mopup_core::processes::Intent = f1; }
fn shell_Launch_1(it: &mopup_shell::Launch) { fn has(_: &(impl Clone + Eq + PartialEq + Send + Sync + std::fmt::Debug)) {} has(it); }
use mopup_shell::Intent as _;
fn shell_Intent_0(it: &mopup_shell::Intent) { match it { mopup_shell::Intent::Background => { } mopup_shell::Intent::Outlive => { } } }
fn shell_Intent_1(it: &mopup_shell::Intent) { fn has(_: &(impl Clone + Copy + Eq + Ord + PartialEq + PartialOrd + Send + Sync + serde::Serialize + serde::de::DeserializeOwned + std::fmt::Debug)) {} has(it); }
use mopup_shell::UNRESOLVED as _;
fn shell_UNRESOLVED_0() { let _: &str = mopup_shell::UNRESOLVED; }
use mopup_shell::Git as _;
fn shell_Git_0(it: &mopup_shell::Git) { let mopup_shell::Git { place: f0, op: f1 } = it; let _: &mopup_shell::GitPlace = f0; let _: &mopup_shell::GitOp = f1; }
fn shell_Git_1(it: &mopup_shell::Git) { fn has(_: &(impl Clone + Eq + PartialEq + Send + Sync + std::fmt::Debug)) {} has(it); }
use mopup_shell::GitPlace as _;
fn shell_GitPlace_0(it: &mopup_shell::GitPlace) { let mopup_shell::GitPlace { dir: f0, git_dir: f1, work_tree: f2, private_index: f3 } = it; let _: &std::path::PathBuf = f0; let _: &Option<std::path::PathBuf> = f1; let _: &Option<std::path::PathBuf> = f2; let _: &bool = f3; }
fn shell_GitPlace_1(it: &mopup_shell::GitPlace) { fn has(_: &(impl Clone + Default + Eq + PartialEq + Send + Sync + std::fmt::Debug)) {} has(it); }
use mopup_shell::Pathspecs as _;
fn shell_Pathspecs_0(it: &mopup_shell::Pathspecs) { let mopup_shell::Pathspecs { specs: f0, unresolved: f1 } = it; let _: &Vec<String> = f0; let _: &bool = f1; }
fn shell_Pathspecs_1(p0: &mopup_shell::Pathspecs) { let _: bool = <mopup_shell::Pathspecs>::is_absent(p0); }
fn shell_Pathspecs_2(it: &mopup_shell::Pathspecs) { fn has(_: &(impl Clone + Default + Eq + PartialEq + Send + Sync + std::fmt::Debug)) {} has(it); }
use mopup_shell::GitOp as _;
fn shell_GitOp_0(it: &mopup_shell::GitOp) { match it { mopup_shell::GitOp::Reset { mode: f0, target: f1, ambiguous: f2, paths: f3 } => { let _: &mopup_shell::ResetMode = f0; let _: &Option<String> = f1; let _: &bool = f2; let _: &mopup_shell::Pathspecs = f3; } mopup_shell::GitOp::Checkout { 0: f0 } => { let _: &mopup_shell::Checkout = f0; } mopup_shell::GitOp::Restore { staged: f0, worktree: f1, source: f2, paths: f3 } => { let _: &bool = f0; let _: &bool = f1; let _: &Option<String> = f2; let _: &mopup_shell::Pathspecs = f3; } mopup_shell::GitOp::Clean { force: f0, folders: f1, ignored: f2, excludes: f3, paths: f4 } => { let _: &u8 = f0; let _: &bool = f1; let _: &mopup_shell::Ignored = f2; let _: &Vec<String> = f3; let _: &mopup_shell::Pathspecs = f4; } mopup_shell::GitOp::StashPush { untracked: f0, all: f1, staged: f2, paths: f3 } => { let _: &bool = f0; let _: &bool = f1; let _: &bool = f2; let _: &mopup_shell::Pathspecs = f3; } mopup_shell::GitOp::StashTake { how: f0, entry: f1 } => { let _: &mopup_shell::StashUse = f0; let _: &Option<String> = f1; } mopup_shell::GitOp::StashClear => { } mopup_shell::GitOp::Add { all: f0, update: f1, paths: f2 } => { let _: &bool = f0; let _: &bool = f1; let _: &mopup_shell::Pathspecs = f2; } mopup_shell::GitOp::Rm { cached: f0, force: f1, recursive: f2, paths: f3 } => { let _: &bool = f0; let _: &bool = f1; let _: &bool = f2; let _: &mopup_shell::Pathspecs = f3; } mopup_shell::GitOp::Mv => { } mopup_shell::GitOp::Commit { all: f0, include: f1, only: f2, paths: f3 } => { let _: &bool = f0; let _: &bool = f1; let _: &bool = f2; let _: &mopup_shell::Pathspecs = f3; } mopup_shell::GitOp::Rebase { step: f0 } => { let _: &mopup_shell::Step = f0; } mopup_shell::GitOp::Pull { rebase: f0, autostash: f1, ff_only: f2 } => { let _: &Option<bool> = f0; let _: &Option<bool> = f1; let _: &bool = f2; } mopup_shell::GitOp::Merge { step: f0, ff_only: f1, autostash: f2 } => { let _: &mopup_shell::Step = f0; let _: &bool = f1; let _: &Option<bool> = f2; } mopup_shell::GitOp::Replay { kind: f0, step: f1 } => { let _: &mopup_shell::Replay = f0; let _: &mopup_shell::Step = f1; } mopup_shell::GitOp::Apply { worktree: f0 } => { let _: &bool = f0; } mopup_shell::GitOp::Bisect { subcommand: f0 } => { let _: &String = f0; } mopup_shell::GitOp::ReadTree { update: f0, reset: f1, target: f2 } => { let _: &bool = f0; let _: &bool = f1; let _: &Option<String> = f2; } mopup_shell::GitOp::CheckoutIndex { force: f0, all: f1, paths: f2 } => { let _: &bool = f0; let _: &bool = f1; let _: &mopup_shell::Pathspecs = f2; } mopup_shell::GitOp::UpdateRef { name: f0 } => { let _: &String = f0; } mopup_shell::GitOp::PointHead => { } mopup_shell::GitOp::WorktreeAdd { path: f0 } => { let _: &Option<std::path::PathBuf> = f0; } mopup_shell::GitOp::WorktreeRemove { path: f0, written: f1, force: f2 } => { let _: &Option<std::path::PathBuf> = f0; let _: &Option<String> = f1; let _: &bool = f2; } mopup_shell::GitOp::WorktreeMove { from: f0 } => { let _: &Option<std::path::PathBuf> = f0; } } }
fn shell_GitOp_1(it: &mopup_shell::GitOp) { fn has(_: &(impl Clone + Eq + PartialEq + Send + Sync + std::fmt::Debug)) {} has(it); }
use mopup_shell::Checkout as _;
fn shell_Checkout_0(it: &mopup_shell::Checkout) { let mopup_shell::Checkout { force: f0, detach: f1, new_branch: f2, target: f3, ambiguous: f4, paths: f5 } = it; let _: &bool = f0; let _: &bool = f1; let _: &Option<String> = f2; let _: &Option<String> = f3; let _: &bool = f4; let _: &mopup_shell::Pathspecs = f5; }
fn shell_Checkout_1(it: &mopup_shell::Checkout) { fn has(_: &(impl Clone + Default + Eq + PartialEq + Send + Sync + std::fmt::Debug)) {} has(it); }
use mopup_shell::ResetMode as _;
fn shell_ResetMode_0(it: &mopup_shell::ResetMode) { match it { mopup_shell::ResetMode::Soft => { } mopup_shell::ResetMode::Mixed => { } mopup_shell::ResetMode::Hard => { } mopup_shell::ResetMode::Merge => { } mopup_shell::ResetMode::Keep => { } } }
fn shell_ResetMode_1(it: &mopup_shell::ResetMode) { fn has(_: &(impl Clone + Copy + Eq + PartialEq + Send + Sync + std::fmt::Debug)) {} has(it); }
use mopup_shell::Ignored as _;
fn shell_Ignored_0(it: &mopup_shell::Ignored) { match it { mopup_shell::Ignored::Kept => { } mopup_shell::Ignored::Too => { } mopup_shell::Ignored::Only => { } } }
fn shell_Ignored_1(it: &mopup_shell::Ignored) { fn has(_: &(impl Clone + Copy + Eq + PartialEq + Send + Sync + std::fmt::Debug)) {} has(it); }
use mopup_shell::StashUse as _;
fn shell_StashUse_0(it: &mopup_shell::StashUse) { match it { mopup_shell::StashUse::Pop => { } mopup_shell::StashUse::Apply => { } mopup_shell::StashUse::Drop => { } mopup_shell::StashUse::Branch => { } } }
fn shell_StashUse_1(it: &mopup_shell::StashUse) { fn has(_: &(impl Clone + Copy + Eq + PartialEq + Send + Sync + std::fmt::Debug)) {} has(it); }
use mopup_shell::Step as _;
fn shell_Step_0(it: &mopup_shell::Step) { match it { mopup_shell::Step::Start => { } mopup_shell::Step::Continue => { } mopup_shell::Step::Skip => { } mopup_shell::Step::Abort => { } mopup_shell::Step::Quit => { } } }
fn shell_Step_1(it: &mopup_shell::Step) { fn has(_: &(impl Clone + Copy + Eq + PartialEq + Send + Sync + std::fmt::Debug)) {} has(it); }
use mopup_shell::Replay as _;
fn shell_Replay_0(it: &mopup_shell::Replay) { match it { mopup_shell::Replay::CherryPick => { } mopup_shell::Replay::Revert => { } mopup_shell::Replay::Am => { } } }
fn shell_Replay_1(it: &mopup_shell::Replay) { fn has(_: &(impl Clone + Copy + Eq + PartialEq + Send + Sync + std::fmt::Debug)) {} has(it); }
use mopup_shell::Kill as _;
fn shell_Kill_0(it: &mopup_shell::Kill) { let mopup_shell::Kill { signal: f0, victims: f1, tree: f2 } = it; let _: &String = f0; let _: &mopup_shell::Victims = f1; let _: &bool = f2; }
fn shell_Kill_1(it: &mopup_shell::Kill) { fn has(_: &(impl Clone + Eq + PartialEq + Send + Sync + std::fmt::Debug)) {} has(it); }
use mopup_shell::Victims as _;
fn shell_Victims_0(it: &mopup_shell::Victims) { match it { mopup_shell::Victims::Pid { 0: f0 } => { let _: &u32 = f0; } mopup_shell::Victims::Group { 0: f0 } => { let _: &u32 = f0; } mopup_shell::Victims::Everyone => { } mopup_shell::Victims::Matching { 0: f0 } => { let _: &mopup_shell::Selector = f0; } mopup_shell::Victims::Ports { first: f0, last: f1, listeners_only: f2 } => { let _: &u16 = f0; let _: &u16 = f1; let _: &bool = f2; } } }
fn shell_Victims_1(it: &mopup_shell::Victims) { fn has(_: &(impl Clone + Eq + PartialEq + Send + Sync + std::fmt::Debug)) {} has(it); }
use mopup_shell::Selector as _;
fn shell_Selector_0(it: &mopup_shell::Selector) { let mopup_shell::Selector { patterns: f0, users: f1, parents: f2, newest: f3, oldest: f4, narrowed: f5 } = it; let _: &Vec<mopup_shell::Pattern> = f0; let _: &Vec<String> = f1; let _: &Vec<u32> = f2; let _: &bool = f3; let _: &bool = f4; let _: &bool = f5; }
fn shell_Selector_1(p0: &mopup_shell::Selector) { let _: _ = <mopup_shell::Selector>::matcher(p0); }
fn shell_Selector_2(it: &mopup_shell::Selector) { fn has(_: &(impl Clone + Default + Eq + PartialEq + Send + Sync + std::fmt::Debug)) {} has(it); }
use mopup_shell::Pattern as _;
fn shell_Pattern_0(it: &mopup_shell::Pattern) { let mopup_shell::Pattern { regex: f0, subject: f1, ignore_case: f2, negated: f3 } = it; let _: &String = f0; let _: &mopup_shell::Subject = f1; let _: &bool = f2; let _: &bool = f3; }
fn shell_Pattern_1(it: &mopup_shell::Pattern) { fn has(_: &(impl Clone + Eq + PartialEq + Send + Sync + std::fmt::Debug)) {} has(it); }
use mopup_shell::Subject as _;
fn shell_Subject_0(it: &mopup_shell::Subject) { match it { mopup_shell::Subject::Name => { } mopup_shell::Subject::CommandLine => { } } }
fn shell_Subject_1(it: &mopup_shell::Subject) { fn has(_: &(impl Clone + Copy + Eq + PartialEq + Send + Sync + std::fmt::Debug)) {} has(it); }
use mopup_shell::Search as _;
fn shell_Search_0(it: &mopup_shell::Search) { let mopup_shell::Search { .. } = it; }
fn shell_Search_1(it: &mopup_shell::Search) { fn has(_: &(impl Clone + PartialEq + Send + Sync + std::fmt::Debug)) {} has(it); }
use mopup_shell::Write as _;
fn shell_Write_0(it: &mopup_shell::Write) { let mopup_shell::Write { path: f0, how: f1, reach: f2 } = it; let _: &std::path::PathBuf = f0; let _: &mopup_shell::How = f1; let _: &mopup_shell::Reach = f2; }
fn shell_Write_1(p0: &mopup_shell::Write, p1: &std::path::Path, p2: &(dyn mopup_shell::World)) { let _: bool = <mopup_shell::Write>::covers(p0, p1, p2); }
fn shell_Write_2(it: &mopup_shell::Write) { fn has(_: &(impl Clone + PartialEq + Send + Sync + std::fmt::Debug)) {} has(it); }
use mopup_shell::How as _;
fn shell_How_0(it: &mopup_shell::How) { match it { mopup_shell::How::Overwrite => { } mopup_shell::How::Append => { } mopup_shell::How::Edit => { } mopup_shell::How::Touch => { } mopup_shell::How::Remove => { } mopup_shell::How::MoveAway => { } } }
fn shell_How_1(it: &mopup_shell::How) { fn has(_: &(impl Clone + Copy + Eq + PartialEq + Send + Sync + std::fmt::Debug)) {} has(it); }
use mopup_shell::Reach as _;
fn shell_Reach_0(it: &mopup_shell::Reach) { match it { mopup_shell::Reach::File => { } mopup_shell::Reach::Tree => { } mopup_shell::Reach::Found { 0: f0 } => { let _: &mopup_shell::Search = f0; } mopup_shell::Reach::CopyOf { 0: f0 } => { let _: &std::path::PathBuf = f0; } } }
fn shell_Reach_1(it: &mopup_shell::Reach) { fn has(_: &(impl Clone + PartialEq + Send + Sync + std::fmt::Debug)) {} has(it); }

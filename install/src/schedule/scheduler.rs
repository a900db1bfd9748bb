//! Talks to the user's scheduler.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use mopup_base::env;
use mopup_base::program::Program;
use mopup_core::{Context, IoResultExt, Result, bail};

use super::{Job, Mode, launchd, systemd, task};
use crate::file;

/// The path of a `systemctl`, `launchctl` or `schtasks` to use instead of this system's own.
const SCHEDULER_VARIABLE: &str = "MOPUP_SCHEDULER";
/// launchd refuses to load an agent while the one before it is still on its way out.
const LOAD_TRIES: u32 = 5;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Kind {
    Systemd,
    Launchd,
    TaskScheduler,
}

#[derive(Debug)]
pub struct Scheduler {
    kind: Kind,
    tool: PathBuf,
    folder: PathBuf,
}

impl Scheduler {
    /// A scheduler belongs to the logged-in user, whatever `HOME` says. So under `MOPUP_SCOPE`
    /// there is none but the one that `MOPUP_SCHEDULER` names.
    pub fn for_user(context: &Context) -> Result<Self> {
        let tool = match (env::path(SCHEDULER_VARIABLE), std::env::consts::OS) {
            (Some(tool), _) => tool,
            _ if env::text(mopup_os::SCOPE_VARIABLE).is_some() => {
                bail!("MOPUP_SCOPE keeps mopup away from the system's scheduler");
            }
            (None, "macos") => "launchctl".into(),
            (None, "windows") => "schtasks".into(),
            (None, _) => "systemctl".into(),
        };
        let home = &context.dirs.home;
        let (kind, folder) = match tool.file_stem().and_then(|name| name.to_str()) {
            Some("systemctl") => {
                let config = env::path("XDG_CONFIG_HOME").unwrap_or_else(|| home.join(".config"));
                (Kind::Systemd, config.join("systemd/user"))
            }
            Some("launchctl") => (Kind::Launchd, home.join("Library/LaunchAgents")),
            Some("schtasks") => (Kind::TaskScheduler, context.store().path("tasks")),
            _ => {
                bail!("{SCHEDULER_VARIABLE} must name a systemctl, launchctl or schtasks");
            }
        };
        Ok(Self { kind, tool, folder })
    }

    pub fn name(&self) -> &'static str {
        match self.kind {
            Kind::Systemd => "systemd",
            Kind::Launchd => "launchd",
            Kind::TaskScheduler => "Task Scheduler",
        }
    }

    pub(crate) fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn check_answers(&self) -> Result<()> {
        match self.kind {
            Kind::Systemd => self.run(&["show", "--property=Version"]),
            Kind::Launchd => self.run(&["print-disabled", &launchd_domain()?]),
            Kind::TaskScheduler => self.run(&["/?"]),
        }
    }

    /// Has the scheduler run `job`, in place of any earlier one. A first try that fails leaves nothing.
    pub fn install(&self, job: &Job) -> Result<()> {
        self.check_answers()?;
        let files = self.render(job);
        let is_current =
            files.iter().all(|(path, bytes)| fs::read(path).is_ok_and(|found| found == *bytes));
        if !is_current || !self.is_running(job.mode)? {
            let was_installed = self.is_installed(job.mode);
            let write = |(path, bytes): &(PathBuf, Vec<u8>)| {
                let draft = file::draft(path, bytes);
                draft.and_then(|draft| file::put_in_place(draft, path)).cannot("write", path)
            };
            if let Err(error) = files.iter().try_for_each(write).and_then(|()| self.start(job.mode))
            {
                if !was_installed {
                    let _ = self.remove_mode(job.mode);
                }
                return Err(error);
            }
        }
        let mut others = Mode::ALL.into_iter().filter(|&mode| mode != job.mode);
        others.try_for_each(|mode| self.remove_mode(mode))
    }

    pub fn remove(&self) -> Result<()> {
        Mode::ALL.into_iter().try_for_each(|mode| self.remove_mode(mode))
    }

    pub(crate) fn installed_files(&self) -> Vec<PathBuf> {
        Mode::ALL.iter().flat_map(|&mode| self.files(mode)).filter(|it| it.exists()).collect()
    }

    pub(super) fn is_installed(&self, mode: Mode) -> bool {
        self.files(mode).iter().any(|path| path.exists())
    }

    pub(super) fn is_running(&self, mode: Mode) -> Result<bool> {
        let succeeds =
            |arguments: &[&str]| self.tool(arguments).output().map(|output| output.succeeded());
        match self.kind {
            Kind::Systemd => succeeds(&["is-active", "--quiet", systemd::main_unit(mode)]),
            Kind::Launchd => succeeds(&["print", &launchd_service(mode)?]),
            Kind::TaskScheduler => {
                // The listing is in the user's language; the XML is not.
                let output = self.tool(&["/Query", "/TN", task::name(mode), "/XML"]).output()?;
                let xml = String::from_utf8_lossy(&output.stdout).replace('\0', "");
                Ok(output.succeeded() && !xml.contains("<Enabled>false</Enabled>"))
            }
        }
    }

    fn files(&self, mode: Mode) -> Vec<PathBuf> {
        let names = match self.kind {
            Kind::Systemd => {
                systemd::unit_names(mode).iter().map(|&name| name.to_owned()).collect()
            }
            Kind::Launchd => vec![launchd::file_name(mode)],
            Kind::TaskScheduler => {
                vec![task::job_name(mode), task::definition_name(mode), task::script_name(mode)]
            }
        };
        names.iter().map(|name| self.folder.join(name)).collect()
    }

    fn render(&self, job: &Job) -> Vec<(PathBuf, Vec<u8>)> {
        let contents = match self.kind {
            Kind::Systemd => systemd::units(job).into_iter().map(String::into_bytes).collect(),
            Kind::Launchd => vec![launchd::plist(job).into_bytes()],
            Kind::TaskScheduler => {
                vec![task::job(job), task::definition(job, &self.folder)]
            }
        };
        self.files(job.mode).into_iter().zip(contents).collect()
    }

    fn start(&self, mode: Mode) -> Result<()> {
        match self.kind {
            Kind::Systemd => {
                self.run(&["daemon-reload"])?;
                self.run(&["enable", systemd::main_unit(mode)])?;
                self.run(&["restart", systemd::main_unit(mode)])
            }
            Kind::Launchd => {
                // It fails when nothing is loaded, which is as good.
                let _ = self.stop(mode);
                let plist = self.folder.join(launchd::file_name(mode));
                let load = || self.tool(&["bootstrap", &launchd_domain()?]).arg(&plist).succeed();
                (1..LOAD_TRIES).fold(load(), |loaded, _| {
                    loaded.or_else(|_| {
                        std::thread::sleep(Duration::from_millis(400));
                        load()
                    })
                })
            }
            Kind::TaskScheduler => {
                let definition = self.folder.join(task::definition_name(mode));
                let name = task::name(mode);
                self.tool(&["/Create", "/F", "/TN", name, "/XML"]).arg(definition).succeed()?;
                if mode == Mode::Watch { self.run(&["/Run", "/TN", name]) } else { Ok(()) }
            }
        }
    }

    fn stop(&self, mode: Mode) -> Result<()> {
        match self.kind {
            Kind::Systemd => self.run(&["disable", "--now", systemd::main_unit(mode)]),
            Kind::Launchd => self.run(&["bootout", &launchd_service(mode)?]),
            Kind::TaskScheduler => {
                let _ = self.run(&["/End", "/TN", task::name(mode)]);
                self.run(&["/Delete", "/F", "/TN", task::name(mode)])
            }
        }
    }

    /// A scheduler that does not answer, as over SSH, is no obstacle: without its files the job
    /// does not come back.
    fn remove_mode(&self, mode: Mode) -> Result<()> {
        if !self.is_installed(mode) {
            return Ok(());
        }
        if let Err(error) = self.stop(mode)
            && self.is_running(mode).unwrap_or(false)
        {
            return Err(error);
        }
        let mut files = self.files(mode);
        let is_systemd = self.kind == Kind::Systemd;
        files.extend(is_systemd.then(|| self.folder.join(systemd::enabling_link(mode))));
        for path in files.iter().filter(|path| path.symlink_metadata().is_ok()) {
            file::remove(path)?;
        }
        if is_systemd {
            let _ = self.run(&["daemon-reload"]);
        }
        Ok(())
    }

    fn tool(&self, arguments: &[&str]) -> Program {
        let for_user = (self.kind == Kind::Systemd).then_some("--user");
        Program::new(&self.tool).args(for_user).args(arguments).deadline(Duration::from_secs(30))
    }

    fn run(&self, arguments: &[&str]) -> Result<()> {
        self.tool(arguments).succeed()
    }
}

fn launchd_domain() -> Result<String> {
    Ok(format!("gui/{}", Program::new("id").arg("-u").text()?))
}

fn launchd_service(mode: Mode) -> Result<String> {
    Ok(format!("{}/{}", launchd_domain()?, launchd::label(mode)))
}

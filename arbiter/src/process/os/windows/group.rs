//! A child in a job object, so that all that it starts is ended with it, even if the arbiter dies.

use std::os::windows::io::{AsRawHandle, HandleOrNull, OwnedHandle};
use std::os::windows::process::CommandExt;
use std::process::{Child, Command};
use std::time::Duration;
use std::{io, ptr};

use wait_timeout::ChildExt;
use windows_sys::Win32::System::JobObjects::{
    AssignProcessToJobObject, CreateJobObjectW, JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION,
    JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE, JOBOBJECT_BASIC_ACCOUNTING_INFORMATION,
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION, JobObjectBasicAccountingInformation,
    JobObjectExtendedLimitInformation, QueryInformationJobObject, SetInformationJobObject,
    TerminateJobObject,
};
use windows_sys::Win32::System::Threading::CREATE_NEW_PROCESS_GROUP;
use windows_sys::core::BOOL;

use crate::process::exit::Exit;
use crate::process::os::REAP_LIMIT;

/// A job object and its first process. Dropping it ends all its processes.
pub(crate) struct Group {
    pub(crate) leader: Child,
    job: OwnedHandle,
}

impl Group {
    /// The child joins its job just after it has started, so a process that it starts in that
    /// instant escapes.
    pub(crate) fn spawn(command: &mut Command) -> io::Result<Self> {
        let job = new_job()?;
        // In a group of its own it does not get the Ctrl-C that is meant for the arbiter.
        let leader = command.creation_flags(CREATE_NEW_PROCESS_GROUP).spawn()?;
        let mut group = Self { leader, job };
        let handles = (group.job.as_raw_handle(), group.leader.as_raw_handle());
        // SAFETY: both handles are open.
        match check(unsafe { AssignProcessToJobObject(handles.0, handles.1) }) {
            Err(error) if group.exit().is_none() => Err(error),
            _ => Ok(group),
        }
    }

    pub(crate) fn exit(&mut self) -> Option<Exit> {
        self.leader.try_wait().ok()??.code().map(Exit::Code)
    }

    /// The processor time of all the job's processes.
    pub(crate) fn cpu_time(&self) -> Option<Duration> {
        let mut used = JOBOBJECT_BASIC_ACCOUNTING_INFORMATION::default();
        // SAFETY: the handle is open, and the place has the type and size that this class takes.
        let asked = unsafe {
            QueryInformationJobObject(
                self.job.as_raw_handle(),
                JobObjectBasicAccountingInformation,
                (&raw mut used).cast(),
                size_of_val(&used) as u32,
                ptr::null_mut(),
            )
        };
        check(asked).ok()?;
        let ticks = u64::try_from(used.TotalUserTime + used.TotalKernelTime).ok()?;
        Some(Duration::from_nanos(ticks.saturating_mul(100)))
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        // SAFETY: the handle is open.
        unsafe { TerminateJobObject(self.job.as_raw_handle(), 1) };
        let _ = self.leader.kill();
        let _ = self.leader.wait_timeout(REAP_LIMIT);
    }
}

/// A job whose processes die with its handle, and crash with no dialog box to wait for.
fn new_job() -> io::Result<OwnedHandle> {
    // SAFETY: null asks for the defaults. What comes back is null, or a handle that is now ours.
    let job = unsafe { HandleOrNull::from_raw_handle(CreateJobObjectW(ptr::null(), ptr::null())) };
    let job = OwnedHandle::try_from(job).map_err(|_| io::Error::last_os_error())?;
    let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
    limits.BasicLimitInformation.LimitFlags =
        JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
    // SAFETY: the handle is open, and the value has the type and size that this class takes.
    let set = unsafe {
        SetInformationJobObject(
            job.as_raw_handle(),
            JobObjectExtendedLimitInformation,
            (&raw const limits).cast(),
            size_of_val(&limits) as u32,
        )
    };
    check(set).map(|()| job)
}

fn check(succeeded: BOOL) -> io::Result<()> {
    if succeeded == 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}

/// Windows has no SIGCHLD.
pub(crate) fn reset_sigchld() {}

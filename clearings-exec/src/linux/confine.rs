//! A worker's confinement: no privileges, bounded resources, Landlock and a seccomp allow-list.

use std::collections::BTreeMap;
use std::error::Error;
use std::fs::File;
use std::io;
use std::os::unix::net::UnixDatagram;
use std::os::unix::process::CommandExt;
use std::process::Command;

use clearings_core::Limits;
use landlock::{ABI, Access, AccessFs, AccessNet, Ruleset, RulesetAttr, RulesetStatus, Scope};
use rustix::process::{Resource, Rlimit, setrlimit};
use rustix::thread::{CapabilitySet, CapabilitySets, set_capabilities};
use seccompiler::SeccompCmpOp::{Eq, MaskedEq};
use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCondition, SeccompFilter, SeccompRule,
};

/// System calls that are allowed with any arguments. None takes a path or makes a descriptor.
const ALLOWED: &[i64] = &[
    // Talking to the host, and taking the descriptors that it passes.
    libc::SYS_recvmsg,
    libc::SYS_sendto,
    // The runtime's last words, on a panic or a failed allocation.
    libc::SYS_write,
    // Reading and releasing those descriptors.
    libc::SYS_read,
    libc::SYS_pread64,
    libc::SYS_lseek,
    libc::SYS_fstat,
    libc::SYS_close,
    // The allocator.
    libc::SYS_brk,
    libc::SYS_mremap,
    libc::SYS_munmap,
    libc::SYS_madvise,
    // Seeds for hash tables and `Math.random`.
    libc::SYS_getrandom,
    // The engine's timers, where the kernel does not answer from user space.
    libc::SYS_clock_gettime,
    // One-time initialisation wakes its waiters, though there are none.
    libc::SYS_futex,
    // Dying of a stack overflow or an abort, and leaving.
    libc::SYS_rt_sigaction,
    libc::SYS_rt_sigprocmask,
    libc::SYS_rt_sigreturn,
    libc::SYS_exit_group,
];

/// What every worker applies to itself, worked out once before they are forked.
#[derive(Debug)]
pub(crate) struct Confinement {
    filter: BpfProgram,
    /// The address space of an idle worker, which a call's memory limit comes on top of.
    pub(crate) idle_bytes: u64,
}

impl Confinement {
    /// Call this once the realm and the stack are in place.
    pub(crate) fn prepare() -> Result<Self, Box<dyn Error>> {
        let when = |argument, test, value| {
            SeccompRule::new(vec![SeccompCondition::new(
                argument,
                SeccompCmpArgLen::Dword,
                test,
                value,
            )?])
        };
        let not_executable = || when(2, MaskedEq(libc::PROT_EXEC.cast_unsigned().into()), 0);
        let mut rules: BTreeMap<_, _> = ALLOWED.iter().map(|call| (*call, Vec::new())).collect();
        // The allocator again, but never for new code.
        rules.insert(libc::SYS_mmap, vec![not_executable()?]);
        rules.insert(libc::SYS_mprotect, vec![not_executable()?]);
        // Lowering its own limits to the call's. Without privileges it cannot raise them again.
        rules.insert(libc::SYS_prlimit64, vec![when(0, Eq, 0)?]);
        // A debug build checks each descriptor before closing it.
        rules.insert(libc::SYS_fcntl, vec![when(1, Eq, libc::F_GETFD.cast_unsigned().into())?]);

        let refuse = SeccompAction::Errno(libc::EPERM.cast_unsigned());
        let filter = SeccompFilter::new(
            rules,
            refuse,
            SeccompAction::Allow,
            std::env::consts::ARCH.try_into()?,
        )?;
        let sizes = std::fs::read_to_string("/proc/self/statm")?;
        let pages: u64 = sizes.split(' ').next().unwrap_or_default().parse()?;
        Ok(Self {
            filter: filter.try_into()?,
            idle_bytes: pages * rustix::param::page_size() as u64,
        })
    }

    /// Confines this process for good, and says whether the kernel has Landlock too.
    pub(crate) fn apply(&self) -> Result<bool, Box<dyn Error>> {
        let none = CapabilitySet::empty();
        set_capabilities(
            None,
            CapabilitySets { effective: none, permitted: none, inheritable: none },
        )?;
        // A limit of one byte also keeps the kernel from piping a dump to a crash handler.
        limit(Resource::Core, 1).or_else(|_| limit(Resource::Core, 0))?;
        // A ruleset with no rules refuses every kind of access that it names.
        let landlock = Ruleset::default()
            .handle_access(AccessFs::from_all(ABI::V6))?
            .handle_access(AccessNet::from_all(ABI::V6))?
            .scope(Scope::from_all(ABI::V6))?
            .create()?
            .restrict_self()?;
        seccompiler::apply_filter(&self.filter)?;
        Ok(landlock.ruleset != RulesetStatus::NotEnforced)
    }
}

/// Bounds the worker for one call. The host enforces the time limit; the CPU limit is there for a
/// worker whose host has been suspended.
pub(crate) fn limit_call(limits: Limits, idle_bytes: u64) -> io::Result<()> {
    let lower = |resource, value| match limit(resource, value) {
        // The user's own limit is lower still.
        Err(error) if error.kind() == io::ErrorKind::PermissionDenied => Ok(()),
        other => other,
    };
    lower(Resource::As, idle_bytes + (u64::from(limits.memory_mb) << 20))?;
    lower(Resource::Cpu, u64::from(limits.wall_ms) / 1000 + 2)
}

fn limit(resource: Resource, value: u64) -> io::Result<()> {
    Ok(setrlimit(resource, Rlimit { current: Some(value), maximum: Some(value) })?)
}

/// Tries each thing that a worker must be unable to do, and says of each whether it was refused.
pub(crate) fn probe() -> Vec<(String, bool)> {
    let refused = |error: Option<io::Error>| {
        error.is_some_and(|it| it.kind() == io::ErrorKind::PermissionDenied)
    };
    vec![
        ("open a file".to_owned(), refused(File::open("/dev/null").err())),
        ("make a socket".to_owned(), refused(UnixDatagram::unbound().err())),
        ("see the environment".to_owned(), std::env::vars_os().next().is_none()),
        // Last, because it would not return if it were allowed.
        ("start a program".to_owned(), refused(Some(Command::new("/bin/true").exec()))),
    ]
}

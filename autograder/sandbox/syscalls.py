"""Seccomp: the few system calls that computing needs are allowed, and all others fail."""

import ctypes
import errno
import fcntl
import os
import signal
import struct
import tempfile
from typing import Any

_ALWAYS = """
    read readv pread64 write writev close lseek fstat newfstatat stat lstat statx getdents64
    getcwd mmap munmap mremap mprotect madvise brk futex rseq set_robust_list sched_yield
    sched_getaffinity rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack restart_syscall
    clock_gettime clock_getres gettimeofday time clock_nanosleep nanosleep pselect6 select poll
    ppoll pause getrandom getpid getppid gettid getuid geteuid getgid getegid getrusage times
    uname exit exit_group
""".split()  # noqa: SIM905
_WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC | os.O_APPEND
_CLONE_THREAD = 0x10000
_PR_SET_PDEATHSIG, _PR_SET_SECCOMP, _PR_SET_NO_NEW_PRIVS = 1, 22, 38
_SECCOMP_MODE_FILTER = 2

_prctl = ctypes.CDLL(None, use_errno=True).prctl
_prctl.argtypes = [ctypes.c_int, *[ctypes.c_ulong] * 4]


class Filter:
    """Compiled once in the template, so that loading it costs a worker two system calls."""

    def __init__(self, rules: Any) -> None:
        with tempfile.TemporaryFile() as file:
            rules.export_bpf(file)
            file.seek(0)
            code = file.read()
        self._code = ctypes.create_string_buffer(code)
        header = struct.pack("HP", len(code) // 8, ctypes.addressof(self._code))
        self._program = ctypes.create_string_buffer(header)

    def load(self) -> None:
        _control(_PR_SET_NO_NEW_PRIVS, 1)
        _control(_PR_SET_SECCOMP, _SECCOMP_MODE_FILTER, ctypes.addressof(self._program))


def computing_only() -> Filter:
    """No writing, sockets, signals or new processes, and no way to raise a limit."""
    import pyseccomp as seccomp

    rules = seccomp.SyscallFilter(seccomp.ERRNO(errno.EPERM))

    def allow_if(name: str, position: int, mask: int, value: int) -> None:
        rules.add_rule(seccomp.ALLOW, name, seccomp.Arg(position, seccomp.MASKED_EQ, mask, value))

    for name in _ALWAYS:
        if seccomp.resolve_syscall(seccomp.Arch.NATIVE, name) != -1:
            rules.add_rule(seccomp.ALLOW, name)
    everything = 2**64 - 1
    allow_if("open", 1, _WRITING, 0)
    allow_if("openat", 2, _WRITING, 0)
    allow_if("clone", 0, _CLONE_THREAD, _CLONE_THREAD)
    allow_if("prlimit64", 2, everything, 0)
    allow_if("prctl", 0, everything, _PR_SET_SECCOMP)  # a further filter can only take away
    allow_if("prctl", 0, everything, _PR_SET_NO_NEW_PRIVS)
    for command in (fcntl.F_GETFD, fcntl.F_SETFD, fcntl.F_GETFL):  # F_SETOWN would send signals
        allow_if("fcntl", 1, everything, command)
    rules.add_rule(seccomp.ERRNO(errno.ENOTTY), "ioctl")
    rules.add_rule(seccomp.ERRNO(errno.ENOSYS), "clone3")  # the C library then falls back on clone
    return Filter(rules)


def no_files() -> Filter:
    """Stands in for Landlock where the kernel lacks it: no file at all can be opened."""
    import pyseccomp as seccomp

    rules = seccomp.SyscallFilter(seccomp.ALLOW)
    for name in ("open", "openat"):
        rules.add_rule(seccomp.ERRNO(errno.EACCES), name)
    return Filter(rules)


def die_with_parent() -> None:
    _control(_PR_SET_PDEATHSIG, signal.SIGKILL)


def _control(option: int, first: int, second: int = 0) -> None:
    if _prctl(option, first, second, 0, 0) != 0:
        raise OSError(ctypes.get_errno(), f"prctl({option}): {os.strerror(ctypes.get_errno())}")

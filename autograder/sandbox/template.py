"""The template: a warm process that forks one confined worker at a time.

It is started afresh, and never holds the reference, the checks, the seed or any student's code.
"""

import gc
import importlib
import os
import resource
import signal
import socket
from functools import partial
from typing import NoReturn

from autograder.sandbox import filesystem, syscalls
from course.running import stand_ins, worker

# NumPy imports these on first use, which is too late where no file can be opened.
_LAZY_MODULES = ("numpy.testing", "numpy.fft", "numpy.polynomial", "numpy.char", "numpy.rec")


def main(descriptor: str, use_landlock: str) -> None:
    control = socket.socket(fileno=int(descriptor))
    try:
        worker.warm_up()
        filters = [syscalls.computing_only()]
        size = worker.address_space()
        if use_landlock and filesystem.has_landlock():
            filesystem.restrict_to_libraries()
        else:
            filters.append(syscalls.no_files())
            for module in _LAZY_MODULES:
                importlib.import_module(module)
    except Exception as error:
        control.send(f"error: {error!r}".encode())
        return
    stand_ins.install()
    gc.freeze()  # a collection in a worker would copy every page that it looks at
    control.send(b"landlock+seccomp" if len(filters) == 1 else b"seccomp")
    child = 0
    while True:
        megabytes, descriptors, _, _ = socket.recv_fds(control, 32, 1)
        if child:  # not reaped until now, so that its id stayed safe for the judge to kill
            os.kill(child, signal.SIGKILL)
            os.waitpid(child, 0)
        if not descriptors:
            return
        if (child := os.fork()) == 0:
            _become_worker(descriptors[0], size + int(megabytes) * 2**20, filters)
        os.close(descriptors[0])
        control.send(str(child).encode())


def _become_worker(descriptor: int, memory: int, filters: list[syscalls.Filter]) -> NoReturn:
    try:
        syscalls.die_with_parent()
        os.closerange(3, descriptor)
        os.closerange(descriptor + 1, 2**16)
        requests, replies = (
            stand_ins.real_open(descriptor, "rb"),
            stand_ins.real_open(descriptor, "wb"),
        )
        for kind, limit in [
            (resource.RLIMIT_AS, memory),
            (resource.RLIMIT_CORE, 0),
            (resource.RLIMIT_FSIZE, 0),
            (resource.RLIMIT_NOFILE, 64),
        ]:
            resource.setrlimit(kind, (limit, limit))
        filters[0].load()
        seal = filters[1].load if len(filters) > 1 else lambda: None
        worker.serve(partial(worker.read_frame, requests), replies, seal)
    finally:
        os._exit(1)

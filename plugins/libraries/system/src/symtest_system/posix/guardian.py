"""The guardian: a keeper's parent, which sleeps unless a command turns on the keeper.

It continues a keeper that is stopped. It is a subreaper too, so when the keeper is killed it
inherits all of the command's processes, and ends them. It holds the keeper's pipes open until
then: end of file tells the runner that nothing is left.
"""

import os
import select

TYPE_CHECKING = False
if TYPE_CHECKING:
    import signal
else:
    import _signal as signal


_LINGER_SECONDS = 2
"""How long a keeper may outlive the runner."""


def _watch(keeper: int) -> None:
    """Return once the keeper has died."""
    wakeup, alarm = os.pipe()
    os.set_blocking(alarm, False)
    signal.set_wakeup_fd(alarm, warn_on_full_buffer=False)
    signal.signal(signal.SIGCHLD, lambda *_: None)
    signal.signal(signal.SIGALRM, lambda *_: None)
    deaf_to = signal.valid_signals() - {signal.SIGCHLD, signal.SIGALRM}
    signal.pthread_sigmask(signal.SIG_SETMASK, deaf_to)
    poller = select.poll()
    poller.register(wakeup, select.POLLIN)
    poller.register(0, select.POLLHUP)
    while True:
        changed, status = os.waitpid(keeper, os.WNOHANG | os.WUNTRACED)
        if changed and not os.WIFSTOPPED(status):
            return
        if changed:
            os.kill(keeper, signal.SIGCONT)
        for descriptor, _ in poller.poll():
            if descriptor == 0:
                poller.unregister(0)
                signal.alarm(_LINGER_SECONDS)
            elif signal.SIGALRM in os.read(wakeup, 4096):
                os.kill(keeper, signal.SIGKILL)


def _kill_descendants() -> bool:
    """True if the signal reached anyone."""
    import psutil

    reached = False
    for process in psutil.Process().children(recursive=True):
        try:
            process.kill()
            reached = True
        except psutil.Error:
            continue
    return reached


def main(keeper: int) -> None:
    try:
        _watch(keeper)
        # Ends with ChildProcessError when no child is left, which is usually at once.
        while True:
            if not os.waitpid(-1, os.WNOHANG)[0]:
                if not _kill_descendants():
                    break
                os.wait()
    finally:
        os._exit(0)

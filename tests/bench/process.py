"""Runs a program with a time limit."""

import os
import signal
import subprocess
from pathlib import Path
from typing import Sequence


class Failure(Exception):
    """A program gave no result. The message fits on a line."""


def run(command: Sequence[str | Path], timeout: float) -> str:
    """Returns the standard output."""
    try:
        # In a group of its own, so that ending it ends its children too.
        child = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.PIPE,
                                 text=True, errors="replace", start_new_session=True)
    except OSError as error:
        raise Failure(f"cannot run {command[0]}: {error.strerror}") from None
    with child:
        try:
            output, errors = child.communicate(timeout=timeout)
        except subprocess.TimeoutExpired:
            raise Failure(f"took over {timeout:g} s") from None
        finally:
            if child.poll() is None:
                os.killpg(child.pid, signal.SIGKILL)
    if child.returncode < 0:
        raise Failure(f"ended by {signal.Signals(-child.returncode).name}")
    if child.returncode > 0:
        lines = errors.strip().splitlines() or [""]
        reason = next((line for line in lines if "error" in line.lower()), lines[0])
        raise Failure(f"exit {child.returncode}: {reason[:300]}")
    return output

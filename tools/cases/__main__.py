"""Answers tools/cli/table_helper.cpp: one line of JSON for each that it sends."""

import ctypes
import json
import os
import signal
import sys

PR_SET_PDEATHSIG = 1


def main() -> None:
    # A golden script may never end, and its worker is then killed.
    ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGKILL)
    # The other processors have workers of their own.
    os.environ.setdefault("OMP_NUM_THREADS", "1")
    answers = os.fdopen(os.dup(sys.stdout.fileno()), "w")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    from aivsim_cases.server import Server

    server = Server()
    for line in sys.stdin.buffer:
        print(json.dumps(server.answer(json.loads(line))), file=answers, flush=True)


main()

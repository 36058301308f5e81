"""Times whole processes for measure.js, whose own way of starting one costs milliseconds.

Reads {"commands": [{"argv", "stdin"?, "stdout"?}], "rounds", "budgetMs"} and prints each command's runs.
"""

import json
import os
import sys
import time

LEAST_ROUNDS = 3


def run(argv: list[str], stdin: str = os.devnull, stdout: str = os.devnull) -> dict[str, float]:
    streams = [(os.POSIX_SPAWN_OPEN, 0, stdin, os.O_RDONLY, 0)]
    streams += [(os.POSIX_SPAWN_OPEN, fd, path, os.O_WRONLY, 0) for fd, path in ((1, stdout), (2, os.devnull))]
    start = time.perf_counter()
    _, status = os.waitpid(os.posix_spawnp(argv[0], argv, os.environ, file_actions=streams), 0)
    return {"ms": (time.perf_counter() - start) * 1000, "status": os.waitstatus_to_exitcode(status)}


def main() -> None:
    plan = json.load(sys.stdin)
    commands = plan["commands"]
    runs: list[list[dict[str, float]]] = [[] for _ in commands]
    end = time.monotonic() + plan["budgetMs"] / 1000
    for turn in range(plan["rounds"]):
        if turn >= LEAST_ROUNDS and time.monotonic() > end:
            break
        for place in range(len(commands)):
            index = (place + turn) % len(commands)
            runs[index].append(run(**commands[index]))
    json.dump(runs, sys.stdout)


main()

"""Times warm calls of pydantic-monty, each in a fresh process that was started ahead."""

import json
import sys
import time

from pydantic_monty import Monty


def main(calls: int, gap_ms: int) -> None:
    times: list[float] = []
    with Monty(max_checkouts_per_worker=1, pre_warm=2, max_processes=4) as pool:
        for _ in range(calls):
            time.sleep(gap_ms / 1000)
            began = time.perf_counter()
            with pool.checkout() as session:
                total = session.feed_run("a + b", inputs={"a": 2, "b": 3})
            times.append((time.perf_counter() - began) * 1000)
            assert total == 5
    json.dump({"times": times}, sys.stdout)


main(int(sys.argv[1]), int(sys.argv[2]))

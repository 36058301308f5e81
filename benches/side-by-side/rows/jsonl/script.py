import json
import sys


def main(path: str) -> None:
    groups: dict[str, list[int]] = {}
    with open(path, encoding="utf-8") as lines:
        for row in map(json.loads, lines):
            if row["status"] in {404, 500, 503}:
                group = groups.setdefault(row["route"], [0, 0])
                group[0] += 1
                group[1] += row["timing"]["ms"]
    rows = [{"route": route, "count": n, "meanMs": ms / n} for route, (n, ms) in groups.items()]
    print(json.dumps(rows))


main(sys.argv[1])

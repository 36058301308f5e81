import json
import re
import sys


def main(path: str) -> None:
    record = re.compile(r"\S+ ([A-Z]+) \[(\w+)\] (\d+)ms ", re.ASCII).match
    groups: dict[tuple[str, str], list[int]] = {}
    with open(path, encoding="utf-8") as lines:
        for found in filter(None, map(record, lines)):
            level, service, text = found.groups()
            group = groups.setdefault((level, service), [0, 0])
            group[0] += 1
            if (ms := int(text)) > group[1]:
                group[1] = ms
    rows = [
        {"level": level, "service": service, "count": count, "slowest": slowest}
        for (level, service), (count, slowest) in groups.items()
    ]
    print(json.dumps(rows))


main(sys.argv[1])

import json
import re
import sys


def main(path: str) -> None:
    record = re.compile(r"\d\S* (INFO|DEBUG|WARN|ERROR|FATAL) ", re.ASCII).match
    variable = re.compile(r"[\w.:/@+~%-]*[\d/@](?:[\w.:/@+~%-]*[\w/])?", re.ASCII).sub
    frames = re.compile(r"\n[ \t].*").sub
    levels: dict[str, int] = {}
    records: list[tuple[int, list[str]]] = []
    number, open_record = 0, None
    with open(path, encoding="utf-8") as lines:
        for number, line in enumerate(lines, 1):
            if found := record(line):
                level = found[1]
                levels[level] = levels.get(level, 0) + 1
                open_record = None
                if level in ("ERROR", "FATAL"):
                    open_record = [line[found.start(1) :]]
                    records.append((number, open_record))
            elif open_record:
                open_record.append(line)

    patterns: dict[str, dict] = {}
    for first, parts in records:
        text = "".join(parts).rstrip()
        message = variable("<*>", frames("", text))
        patterns.setdefault(message, {"count": 0, "message": message, "line": first, "example": text})["count"] += 1
    errors = sorted(patterns.values(), key=lambda error: -error["count"])[:10]
    counts = {"error_count": len(records), "error_kinds": len(patterns)}
    print(json.dumps({"format": "text", "lines": number, "levels": levels, **counts, "errors": errors}))


main(sys.argv[1])

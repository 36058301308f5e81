import json
import sys


def main(path: str) -> None:
    seen: set[str] = set()
    rules: dict[str, int] = {}
    levels: dict[str, list[dict]] = {"error": [], "warning": []}
    with open(path, encoding="utf-8") as lines:
        for line in lines:
            if not line.startswith('{"reason":"compiler-message"'):
                continue
            message = json.loads(line)["message"]
            level = message["level"]
            if level not in levels or message["rendered"] in seen:
                continue
            seen.add(message["rendered"])
            span = next(each for each in message["spans"] if each["is_primary"])
            rule = message["code"]["code"]
            place = {"file": span["file_name"], "line": span["line_start"]}
            levels[level].append({"level": level, "rule": rule, **place, "message": message["message"]})
            rules[rule] = rules.get(rule, 0) + 1
    counts = {"total": len(seen), "errors": len(levels["error"]), "warnings": len(levels["warning"])}
    findings = (levels["error"] + levels["warning"])[:20]
    print(json.dumps({"ok": not seen, "format": "cargo", **counts, "rules": rules, "findings": findings, "problems": []}))


main(sys.argv[1])

import json
import os
import re
import subprocess
import sys


def changed_lines() -> dict[str, set[int]]:
    patch = subprocess.check_output(["git", "diff", "--unified=0", "HEAD"], text=True)
    changed: dict[str, set[int]] = {}
    for path, first, count in re.findall(r"^\+\+\+ b/(.*)|^@@ \S+ \+(\d+)(?:,(\d+))?", patch, re.M):
        if path:
            current = changed[path] = set()
        else:
            current.update(range(int(first), int(first) + int(count or 1)))
    return changed


def main(report: str) -> None:
    changed = changed_lines()
    stale = [path for path in changed if os.path.getmtime(path) > os.path.getmtime(report) + 2]
    with open(report, encoding="utf-8") as lcov:
        records = lcov.read().split("end_of_record")
    covered, gaps = 0, []
    for record in records:
        name = re.search(r"SF:(.*)", record)
        if not name or not (wanted := changed.pop(name[1], None)):
            continue
        runs: list[list[int]] = []
        for text, hits in re.findall(r"\nDA:(\d+),(\d+)", record):
            if (line := int(text)) not in wanted:
                continue
            if hits != "0":
                covered += 1
            elif runs and runs[-1][-1] == line - 1:
                runs[-1].append(line)
            else:
                runs.append([line])
        if runs:
            lines = ", ".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
            gaps.append({"path": name[1], "uncovered": sum(map(len, runs)), "lines": lines})
    gaps.sort(key=lambda gap: (-gap["uncovered"], gap["path"]))
    counts = {"covered": covered, "uncovered": sum(gap["uncovered"] for gap in gaps), "files_with_gaps": len(gaps)}
    ok = not (gaps or changed or stale)
    print(json.dumps({"ok": ok, **counts, "gaps": gaps[:30], "unmeasured": list(changed), "stale": stale}))


main(sys.argv[1])

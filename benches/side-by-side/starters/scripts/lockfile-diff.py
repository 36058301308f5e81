import json
import subprocess
import sys


def versions(text: bytes) -> dict[str, set[str]]:
    found: dict[str, set[str]] = {}
    for key, entry in json.loads(text)["packages"].items():
        if key:
            found.setdefault(key.rpartition("node_modules/")[2], set()).add(entry["version"])
    return found


def main(path: str) -> None:
    before = versions(subprocess.check_output(["git", "show", f"HEAD:{path}"]))
    with open(path, "rb") as lockfile:
        after = versions(lockfile.read())
    counts: dict[str, int] = {}
    changes = []
    for name in sorted(name for name in before.keys() | after.keys() if before.get(name) != after.get(name)):
        old, new = sorted(before.get(name, ())), sorted(after.get(name, ()))
        kind = "added" if not old else "removed" if not new else "changed"
        change = {"file": path, "name": name, "from": old, "to": new}
        if len(old) == len(new) == 1:
            a, b = ([int(part) for part in each[0].split(".")] for each in (old, new))
            kind = "upgraded" if a < b else "downgraded"
            if a[0] != b[0]:
                change["major"] = True
        counts[kind] = counts.get(kind, 0) + 1
        changes.append({**change, "kind": kind})
    changes.sort(key=lambda change: "major" not in change)
    print(json.dumps({"total": len(changes), "counts": counts, "changes": changes[:50]}))


main(sys.argv[1])

import json
import sys
from collections.abc import Callable

found: dict[str, list[dict]] = {"missing": [], "type": [], "value": []}


def partition(holders: dict[str, object], trait: Callable) -> list[list[str]]:
    groups: dict[object, list[str]] = {}
    for path, value in holders.items():
        groups.setdefault(trait(value), []).append(path)
    return list(groups.values())


def compare(tables: dict[str, dict], prefix: str) -> None:
    for name in sorted(set().union(*tables.values())):
        holders = {path: table[name] for path, table in tables.items() if name in table}
        values = list(holders.values())
        if values.count(values[0]) == len(tables):
            continue
        key = prefix + name
        if lacking := [path for path in tables if path not in holders]:
            found["missing"].append({"key": key, "kind": "missing", "missing_from": lacking})
        if len(groups := partition(holders, type)) > 1:
            found["type"].append({"key": key, "kind": "type", "groups": groups})
        elif isinstance(values[0], dict):
            compare(holders, f"{key}.")
        elif len(groups := partition(holders, repr)) > 1:
            found["value"].append({"key": key, "kind": "value", "groups": groups})


def load(path: str) -> dict:
    with open(path, "rb") as config:
        return json.load(config)


def main(files: list[str]) -> None:
    compare({path: load(path) for path in files}, "")
    drift = [each for some in found.values() for each in some]
    counts = {kind: len(some) for kind, some in found.items()}
    print(json.dumps({"ok": not drift, "files": files, "total": len(drift), "counts": counts, "drift": drift[:50]}))


main(sys.argv[1:])

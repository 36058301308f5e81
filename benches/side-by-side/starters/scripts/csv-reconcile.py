import csv
import json
import sys
from decimal import Decimal


def read(path: str) -> tuple[list[str], dict[str, list[list[str]]], Decimal, int]:
    with open(path, newline="", encoding="utf-8") as lines:
        header, *rows = csv.reader(lines)
    key, amount = header.index("id"), header.index("amount")
    by_key: dict[str, list[list[str]]] = {}
    for row in rows:
        by_key.setdefault(row[key], []).append(row)
    return header, by_key, sum((Decimal(row[amount]) for row in rows), Decimal()), len(rows)


def main(left_path: str, right_path: str) -> None:
    header, left, left_total, left_rows = read(left_path)
    _, right, right_total, right_rows = read(right_path)
    found: dict[str, list[dict]] = {"duplicate": [], "different": [], "only_left": [], "only_right": []}
    matched = 0
    for key, a in left.items():
        b = right.get(key, [])
        if len(a) > 1 or len(b) > 1:
            found["duplicate"].append({"key": key, "detail": f"{len(a)} left, {len(b)} right"})
        elif not b:
            found["only_left"].append({"key": key})
        elif a != b and (
            changed := [
                f"{name}: {x} | {y}"
                for name, x, y in zip(header, a[0], b[0])
                if x != y and (name != "amount" or Decimal(x) != Decimal(y))
            ]
        ):
            found["different"].append({"key": key, "detail": "; ".join(changed)})
        else:
            matched += 1
    found["only_right"] = [{"key": key} for key in right if key not in left]

    findings = [{"kind": kind, **finding} for kind, some in found.items() for finding in some[:10]]
    counts = {"duplicates" if kind == "duplicate" else kind: len(some) for kind, some in found.items()}
    amount = {"left": str(left_total), "right": str(right_total), "difference": str(right_total - left_total)}
    head = {"ok": not findings, "left_rows": left_rows, "right_rows": right_rows, "matched": matched}
    print(json.dumps({**head, **counts, "totals": {"amount": amount}, "unshared_columns": [], "findings": findings}))


main(*sys.argv[1:])

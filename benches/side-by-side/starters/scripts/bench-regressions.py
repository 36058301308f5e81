import json
import math
import os
import sys


def benchmarks(folder: str) -> list[str]:
    names = os.listdir(folder)
    if "new" in names:
        return [folder]
    return [found for name in names if name != "report" for found in benchmarks(f"{folder}/{name}")]


def mean(folder: str) -> tuple[float, float, float]:
    with open(f"{folder}/estimates.json", "rb") as estimates:
        estimate = json.load(estimates)["mean"]
    interval = estimate["confidence_interval"]
    return estimate["point_estimate"], interval["lower_bound"], interval["upper_bound"]


def duration(nanoseconds: float) -> str:
    scale = min(3, int(math.log10(nanoseconds) // 3))
    return f"{nanoseconds / 1000**scale:.2f} {('ns', 'µs', 'ms', 's')[scale]}"


def main(root: str, saved: str) -> None:
    folders = sorted(benchmarks(root))
    counts: dict[str, int] = {}
    changes = []
    for folder in folders:
        (a, a_low, a_high), (b, b_low, b_high) = mean(f"{folder}/{saved}"), mean(f"{folder}/new")
        change, is_clear = b / a - 1, b_low > a_high or b_high < a_low
        if change > 0.05:
            verdict = "regressed" if is_clear else "unclear"
        else:
            verdict = "improved" if change < -0.05 and is_clear else "unchanged"
        counts[verdict] = counts.get(verdict, 0) + 1
        if verdict != "unchanged":
            times = {"percent": round(change * 100, 1), "before": duration(a), "after": duration(b)}
            changes.append({"name": folder[len(root) + 1 :], "verdict": verdict, **times})
    changes.sort(key=lambda change: -change["percent"])
    ok = counts.keys().isdisjoint(("regressed", "unclear"))
    print(json.dumps({"ok": ok, "format": "criterion", "total": len(folders), "counts": counts, "changes": changes[:20]}))


main(*sys.argv[1:])

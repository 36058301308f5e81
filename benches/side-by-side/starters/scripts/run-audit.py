import json
import math
import os
import sys


def best_of(root: str, run: str, findings: list[dict]) -> dict | None:
    with open(f"{root}/{run}/metrics.jsonl", encoding="utf-8") as lines:
        rows = json.loads(f"[{','.join(lines)}]")
    for number, row in enumerate(rows, 1):
        if not math.isfinite(row["loss"]):
            findings.append({"kind": "nan", "where": run, "detail": f"loss is not finite at line {number}"})
            return None
    best = min(rows, key=lambda row: row["loss"])
    return {"run": run, "value": best["loss"], "step": best["step"]}


def config_of(root: str, run: str) -> dict:
    with open(f"{root}/{run}/config.json", "rb") as config:
        return json.load(config)


def main(root: str) -> None:
    findings: list[dict] = []
    groups = {name: [f"{name}/{seed}" for seed in sorted(os.listdir(f"{root}/{name}"))] for name in sorted(os.listdir(root))}
    configs = {run: config_of(root, run) for runs in groups.values() for run in runs}
    bests = {run: best_of(root, run, findings) for run in configs}
    expected = {config["seed"] for config in configs.values()}
    experiments = []
    for name, runs in groups.items():
        seeds = [configs[run]["seed"] for run in runs]
        if missing := sorted(expected.difference(seeds)):
            findings.append({"kind": "missing_seed", "where": name, "detail": ", ".join(map(str, missing))})
        for key in configs[runs[0]]:
            values: dict[object, list[str]] = {}
            for run in runs:
                values.setdefault(configs[run][key], []).append(run)
            if key != "seed" and len(values) > 1:
                told = (f"{value} in {f'{len(alike)} runs' if alike[1:] else alike[0]}" for value, alike in values.items())
                findings.append({"kind": "drift", "where": name, "detail": f"{key}: {'; '.join(told)}"})
        results = [best for run in runs if (best := bests[run])]
        mean = float(f"{sum(each['value'] for each in results) / len(results):.6g}")
        best = min(results, key=lambda each: each["value"])
        experiments.append({"name": name, "seeds": seeds, "sound_runs": len(results), "mean": mean, "best": best})
    experiments.sort(key=lambda experiment: experiment["mean"])
    head = {"ok": not findings, "runs": len(configs), "metric": "loss", "goal": "min", "experiment_count": len(groups)}
    print(json.dumps({**head, "experiments": experiments[:20], "total": len(findings), "findings": findings[:20]}))


main(sys.argv[1])

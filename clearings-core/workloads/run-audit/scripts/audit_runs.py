"""Audits a folder of training runs, and prints JSON. Exits with a reason when it cannot."""

import csv
import json
import math
import sys
from pathlib import Path


def read(path: Path) -> list[str]:
    if not path.resolve().is_relative_to(Path.cwd()):
        sys.exit(f"{path} leads out of the project")
    return path.read_text().splitlines()


def config_of(run: Path) -> dict:
    if (run / "config.json").exists():
        return json.loads("".join(read(run / "config.json")))
    return dict(line.split(": ", 1) for line in read(run / "config.yaml"))


def metrics_of(run: Path) -> list[dict]:
    if (run / "metrics.csv").exists():
        return list(csv.DictReader(read(run / "metrics.csv")))
    if (run / "metrics.jsonl").exists():
        return [json.loads(line) for line in read(run / "metrics.jsonl")]
    return []


def audit(folder: Path) -> dict:
    runs = sorted(run for run in folder.iterdir() if run.is_dir())
    nan, empty, best, experiments = [], [], {}, {}
    for run in runs:
        config, rows = config_of(run), metrics_of(run)
        experiments.setdefault(run.name.rsplit("-seed", 1)[0], {})[int(config.pop("seed"))] = config
        if not rows:
            empty.append(run.name)
        elif any(math.isnan(float(row[key])) for row in rows for key in row if "loss" in key):
            nan.append(run.name)
        elif "val_loss" in rows[0]:
            best[run.name] = min(float(row["val_loss"]) for row in rows)
    if not best:
        sys.exit("no run has a val_loss")
    return {
        "runs": len(runs),
        "nan_runs": nan,
        "runs_without_metrics": empty,
        "missing_seeds": [name for name, seeds in experiments.items() if {1, 2, 3} - set(seeds)],
        "drifted": [name for name, seeds in experiments.items() if any(c != seeds[min(seeds)] for c in seeds.values())],
        "best_run": min(best, key=best.get),
    }


print(json.dumps(audit(Path(sys.argv[1]))))

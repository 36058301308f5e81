import csv
import json
import sys


def main(path: str) -> None:
    groups: dict[str, list[float]] = {}
    with open(path, encoding="utf-8", newline="") as lines:
        reader = csv.reader(lines)
        region, quantity, price = map(next(reader).index, ["region", "quantity", "price"])
        for cells in reader:
            group = groups.setdefault(cells[region], [0, 0, 0])
            group[0] += 1
            group[1] += int(cells[quantity])
            if (amount := float(cells[price])) > group[2]:
                group[2] = amount
    rows = [
        {"region": name, "orders": orders, "units": units, "dearest": dearest}
        for name, (orders, units, dearest) in groups.items()
    ]
    print(json.dumps(rows))


main(sys.argv[1])

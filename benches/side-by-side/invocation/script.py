import json
import sys

given: dict[str, float] = json.loads(sys.argv[1])
print(given["a"] + given["b"])

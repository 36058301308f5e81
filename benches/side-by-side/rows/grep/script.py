import glob
import json
import re
import sys


def main(root: str) -> None:
    # Searching the whole text is quicker than splitting it into lines, and a pattern that starts
    # with its letters is searched for far more quickly than one that starts with `\b`.
    pattern = re.compile(r"(?:TODO(?<!\w....)|FIXME(?<!\w.....))\b.*", re.ASCII)
    hits = []
    for path in sorted(glob.glob(f"{root}/**/*.js", recursive=True)):
        with open(path, encoding="utf-8") as file:
            text = file.read()
        line, counted = 1, 0
        for found in pattern.finditer(text):
            start = text.rfind("\n", 0, found.start()) + 1
            line += text.count("\n", counted, start)
            counted = start
            hits.append({"path": path, "line": line, "text": text[start : found.end()]})
    print(json.dumps(hits))


main(sys.argv[1])

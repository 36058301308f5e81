import json
import re
import sys
from xml.etree import ElementTree


def main(path: str) -> None:
    total = skipped = 0
    failures = []
    for case in ElementTree.parse(path).iter("testcase"):
        total += 1
        for child in case:
            if child.tag in ("failure", "error"):
                place = re.search(r"[\w./-]+\.[a-z]+:\d+", child.text or "")
                name = f"{case.get('classname')}.{case.get('name')}"
                failures.append({"name": name, "cause": child.get("message"), "at": place and place[0]})
            elif child.tag == "skipped":
                skipped += 1
    failed = len(failures)
    counts = {"total": total, "passed": total - failed - skipped, "failed": failed, "skipped": skipped}
    print(json.dumps({"ok": not failed, "format": "junit", **counts, "failures": failures[:20], "problems": []}))


main(sys.argv[1])

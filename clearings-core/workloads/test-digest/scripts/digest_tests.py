"""Digests a folder of JUnit reports, and prints JSON. Exits with a reason when it cannot."""

import json
import sys
from pathlib import Path
from xml.etree import ElementTree


def cases_of(report: Path) -> list[ElementTree.Element]:
    if not report.resolve().is_relative_to(Path.cwd()):
        sys.exit(f"{report} leads out of the project")
    try:
        return list(ElementTree.parse(report).iter("testcase"))
    except ElementTree.ParseError as error:
        sys.exit(f"{report}: {error}")


cases = [case for report in Path(sys.argv[1]).rglob("*.xml") for case in cases_of(report)]
if not cases:
    sys.exit("no report lists a test")
failing = [case for case in cases if any(child.tag in ("failure", "error") for child in case)]
digest = {
    "total": len(cases),
    "skipped": sum(case.find("skipped") is not None for case in cases),
    "failing": sorted(f"{case.get('classname')}.{case.get('name')}" for case in failing),
}
print(json.dumps(digest))

import json
import os
import re
import sys

find_placeholders = re.compile(r"\{\{[^{}]+\}\}").findall


def flatten(table: dict, prefix: str, flat: dict[str, str]) -> dict[str, str]:
    for name, value in table.items():
        if isinstance(value, dict):
            flatten(value, f"{prefix}{name}.", flat)
        else:
            flat[prefix + name] = value
    return flat


def read(folder: str, locale: str) -> dict[str, str]:
    with open(f"{folder}/{locale}.json", "rb") as messages:
        return flatten(json.load(messages), "", {})


def main(folder: str) -> None:
    base = {key: sorted(find_placeholders(message)) for key, message in read(folder, "en").items()}
    locales: dict[str, dict[str, int]] = {name[:-5]: {} for name in sorted(os.listdir(folder)) if name != "en.json"}
    findings = []
    for locale in locales:
        messages = read(folder, locale)
        for key, expected in base.items():
            if not (message := messages.get(key)):
                findings.append({"locale": locale, "kind": "missing" if message is None else "empty", "key": key})
            elif (found := sorted(find_placeholders(message))) != expected:
                both = {"expected": " ".join(expected), "found": " ".join(found)}
                findings.append({"locale": locale, "kind": "placeholders", "key": key, **both})
        findings += ({"locale": locale, "kind": "extra", "key": key} for key in messages.keys() - base.keys())
    for finding in findings:
        counts = locales[finding["locale"]]
        counts[finding["kind"]] = counts.get(finding["kind"], 0) + 1
    findings.sort(key=lambda finding: ("placeholders", "missing", "empty", "extra").index(finding["kind"]))
    head = {"ok": not findings, "base": "en", "keys": len(base), "locales": locales}
    print(json.dumps({**head, "total": len(findings), "findings": findings[:30]}))


main(sys.argv[1])

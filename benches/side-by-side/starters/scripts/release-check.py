import functools
import json
import os
import re
import subprocess


def git(*args: str) -> list[str]:
    return subprocess.run(["git", *args], capture_output=True, text=True).stdout.splitlines()


def read(path: str) -> str:
    with open(path, encoding="utf-8") as page:
        return page.read()


def main() -> None:
    version = json.loads(read("package.json"))["version"]
    findings = []
    newest = re.search(r"^#+ \W*(\d[\w.-]*)", read("CHANGELOG.md"), re.M)
    if not newest or newest[1] != version:
        findings.append({"kind": "changelog", "where": "CHANGELOG.md", "detail": f"the newest entry is not {version}"})
    if git("describe", "--tags", "--dirty", "--exact-match") != [f"v{version}"]:
        findings.append({"kind": "tag", "where": f"v{version}", "detail": "it is not the working tree"})

    find_links = re.compile(r"```.*?```|`[^`\n]*`|\]\((?!\w+:|#)([^\s)]+)", re.S).finditer
    exists = functools.cache(os.path.exists)
    links = 0
    for page in git("ls-files", "*.md"):
        text, folder = read(page), os.path.dirname(page)
        for found in find_links(text):
            if not (link := found[1]):
                continue
            links += 1
            if not exists(os.path.join(folder, link.partition("#")[0])):
                line = text.count("\n", 0, found.start()) + 1
                findings.append({"kind": "link", "where": f"{page}:{line}", "detail": f"{link} leads nowhere"})
    head = {"ok": not findings, "version": version, "checked": {"versions": 1, "links": links}}
    print(json.dumps({**head, "total": len(findings), "findings": findings[:30]}))


main()

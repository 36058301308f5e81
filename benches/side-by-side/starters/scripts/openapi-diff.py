import json
import sys
from collections.abc import Iterator


def load(path: str) -> dict:
    with open(path, "rb") as description:
        return json.load(description)


before, after = map(load, sys.argv[1:])
Changes = Iterator[tuple[str, str]]


def resolve(api: dict, schema: dict) -> dict:
    return api["components"]["schemas"][schema["$ref"].rpartition("/")[2]] if "$ref" in schema else schema


def compare_schema(given: dict, taken: dict, at: str, is_request: bool) -> Changes:
    was, now = resolve(before, given), resolve(after, taken)
    if was.get("type") != now.get("type"):
        yield at, f"type changed from {was.get('type')} to {now.get('type')}"
        return
    narrow, wide = (was, now) if is_request else (now, was)
    for name in wide.get("required", ()):
        if name not in narrow.get("required", ()):
            yield f"{at}.{name}", "became required" if is_request else "no longer required"
    for name, schema in was.get("properties", {}).items():
        if name in now.get("properties", ()):
            yield from compare_schema(schema, now["properties"][name], f"{at}.{name}", is_request)
        else:
            yield f"{at}.{name}", "removed"
    if "items" in was:
        yield from compare_schema(was["items"], now["items"], f"{at}[]", is_request)


def compare_body(was: dict, now: dict, at: str, is_request: bool) -> Changes:
    for kind, media in was.get("content", {}).items():
        if kind in now.get("content", ()):
            yield from compare_schema(media["schema"], now["content"][kind]["schema"], f"{at} body", is_request)
        else:
            yield at, f"{kind} was removed"


def compare_operation(was: dict, now: dict | None) -> Changes:
    if now is None:
        yield "", "the operation was removed"
        return
    known = {(each["in"], each["name"]): each for each in was.get("parameters", ())}
    for parameter in now.get("parameters", ()):
        earlier = known.get((parameter["in"], parameter["name"]), {})
        at = f"{parameter['in']} parameter {parameter['name']}"
        if parameter.get("required") and not earlier.get("required"):
            yield at, "became required" if earlier else "added as required"
        if earlier:
            yield from compare_schema(earlier["schema"], parameter["schema"], at, True)
    yield from compare_body(was.get("requestBody", {}), now.get("requestBody", {}), "request", True)
    for status, response in was["responses"].items():
        yield from compare_body(response, now["responses"].get(status, {}), f"response {status}", False)


def operations_of(api: dict) -> dict[str, dict]:
    return {f"{method.upper()} {path}": each for path, item in api["paths"].items() for method, each in item.items()}


def main() -> None:
    old, current = operations_of(before), operations_of(after)
    breaking = [
        {"operation": name, "at": at, "change": change}
        for name, was in old.items()
        for at, change in compare_operation(was, current.get(name))
    ]
    counts = {"operations": len(current), "added": len(current.keys() - old.keys()), "total": len(breaking)}
    print(json.dumps({"ok": not breaking, **counts, "breaking": breaking[:30]}))


main()

import { file, handoff } from "clearings";

export default function ({ path }: { path: string }) {
  const records = file(path).match(/^\S+ (?<level>[A-Z]+) /);
  const levels = records.group(["level"], { count: "count" });
  if (levels.length === 0) return handoff("No line looks like a log record.", { path });
  return levels;
}

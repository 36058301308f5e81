import { file } from "clearings";

export default function ({ path }: { path: string }) {
  return file(path)
    .match(/^\S+ (?<level>[A-Z]+) \[(?<service>\w+)\] (?<ms>\d+)ms /)
    .group(["level", "service"], { count: "count", slowest: ["max", "ms"] });
}

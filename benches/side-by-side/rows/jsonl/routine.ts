import { file } from "clearings";

export default function ({ path }: { path: string }) {
  return file(path)
    .jsonl()
    .where({ status: [404, 500, 503] })
    .group(["route"], { count: "count", meanMs: ["mean", "timing.ms"] });
}

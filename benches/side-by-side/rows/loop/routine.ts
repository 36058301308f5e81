import { file } from "clearings";

/** The `jsonl` job with its work left in JavaScript, to show what that costs. */
export default function ({ path }: { path: string }) {
  const groups = new Map<string, { count: number; ms: number }>();
  for (const { route, status, timing } of file(path).jsonl()) {
    if (status !== 404 && status !== 500 && status !== 503) continue;
    let group = groups.get(route);
    if (!group) groups.set(route, (group = { count: 0, ms: 0 }));
    group.count++;
    group.ms += timing.ms;
  }
  return [...groups].map(([route, { count, ms }]) => ({ route, count, meanMs: ms / count }));
}

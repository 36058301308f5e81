import { handoff } from "clearings";

export default function ({ part, whole }: { part: number; whole: number }) {
  return whole === 0 ? handoff("The whole is zero.") : Math.round((1000 * part) / whole) / 10;
}

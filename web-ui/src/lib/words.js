// Numbers, times and addresses as people read them.

import { isObject } from "./json.js";

/** @type {(value: unknown) => number} */
export const toNumber = (value) => Number(JSON.stringify(value));

export const number = (/** @type {unknown} */ value) => toNumber(value).toLocaleString("en");

/** @type {(count: number, noun: string) => string} */
export const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

export function duration(/** @type {number} */ elapsed) {
  const ms = toNumber(elapsed);
  return ms < 1000 ? `${ms.toFixed(ms < 10 ? 1 : 0)} ms` : `${(ms / 1000).toFixed(1)} s`;
}

export function size(/** @type {number} */ bytes) {
  if (bytes < 1000) return counted(bytes, "byte");
  return bytes < 1e6 ? `${(bytes / 1e3).toFixed(1)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
}

export function ago(/** @type {string} */ time) {
  const minutes = Math.floor((Date.now() - Date.parse(time)) / 60_000);
  if (minutes < 1) return "just now";
  if (minutes < 60) return `${minutes} min ago`;
  return minutes < 1440 ? `${Math.floor(minutes / 60)} h ago` : `${counted(Math.floor(minutes / 1440), "day")} ago`;
}

/** The start of an input, much as it is typed on the command line. */
export function brief(/** @type {unknown} */ input) {
  const word = (/** @type {unknown} */ value) => (typeof value === "string" && /^[^\s"]+$/.test(value) ? value : JSON.stringify(value));
  const fields = isObject(input) && Object.entries(input).map(([name, value]) => `${name}=${word(value)}`).join(" ");
  return (fields || JSON.stringify(input)).slice(0, 200);
}

/** @type {(name: string, tab?: string) => string} */
export const routineHref = (name, tab) => `#/routines/${name}${tab ? `/${tab}` : ""}`;

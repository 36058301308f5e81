// What a person has typed. It outlasts navigation, a reload and an expired link, but not the tab.

import { parse } from "./json.js";

/** @type {Map<string, any>} */
const drafts = new Map(parse(sessionStorage.getItem("drafts") ?? "[]"));

addEventListener("pagehide", () => {
  // If they are too large to store, older ones must not come back in their place.
  sessionStorage.removeItem("drafts");
  sessionStorage.setItem("drafts", JSON.stringify([...drafts]));
});

/**
 * The object kept under `key`, to be edited in place.
 * @type {<T>(key: string, fresh: () => T) => T}
 */
export function draft(key, fresh) {
  if (!drafts.has(key)) drafts.set(key, fresh());
  return drafts.get(key);
}

export const forget = (/** @type {string} */ key) => void drafts.delete(key);

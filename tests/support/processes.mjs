// Running other programs, watching them and waiting for them.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";

/**
 * @typedef {{ cwd: string, input?: string, env?: Record<string, string>, timeoutMs?: number }} Launch
 * @typedef {{ status: number | null, stdout: string, stderr: string }} Finished
 */

/**
 * Runs a program with exactly this environment. It does not block, so a model in this process can answer.
 * @param {string} program
 * @param {string[]} args
 * @param {Launch} launch
 * @returns {Promise<Finished>}
 */
export async function runProgram(program, args, { cwd, input = "", env = {}, timeoutMs = 120_000 }) {
  const child = spawn(program, args, { cwd, env, timeout: timeoutMs, killSignal: "SIGKILL" });
  // A program may exit without reading its input.
  child.stdin.on("error", () => {}).end(input);
  const [stdout, stderr, [status]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "close")]);
  return { status, stdout, stderr };
}

/** A process as the kernel lists it, with its state as one letter; nothing once it is gone. */
export function statusOf(pid) {
  try {
    const [, name, state, parent] = /^\d+ \((.*)\) (\S) (\d+)/s.exec(readFileSync(`/proc/${pid}/stat`, "utf8"));
    return { pid: Number(pid), name, state, parent: Number(parent) };
  } catch {
    return undefined;
  }
}

export const childrenOf = (pid) => readdirSync("/proc").map(statusOf).filter((it) => it?.parent === pid);

export const descendants = (pid) => childrenOf(pid).flatMap((child) => [child, ...descendants(child.pid)]);

/** Waits for something that must happen soon, however busy the machine is. */
export async function until(condition, limitMs = 60_000) {
  for (const deadline = Date.now() + limitMs; !(await condition()); await sleep(50)) {
    if (Date.now() > deadline) throw new Error(`This never held: ${condition}`);
  }
}

// The peak memory of whole processes.

import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { setTimeout } from "node:timers/promises";

/**
 * Notes the peak resident size of a process and of each of its descendants, in kilobytes.
 * @param {string} pid
 * @param {Map<string, number>} peaks
 */
function notePeaks(pid, peaks) {
  try {
    const peak = /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"));
    if (peak) peaks.set(pid, Number(peak[1]));
    for (const child of readFileSync(`/proc/${pid}/task/${pid}/children`, "utf8").match(/\d+/g) ?? []) notePeaks(child, peaks);
  } catch {
    // It has just exited.
  }
}

/**
 * The peaks of a command's processes, summed, in megabytes. Pages that they share count twice.
 * @param {import("./measure.js").Bench} bench
 * @param {string[]} argv
 * @param {number} [processes] How many must be seen.
 * @returns {Promise<number>}
 */
export async function peakMemory(bench, [program, ...args], processes = 1) {
  const child = spawn(program, args, { cwd: bench.project, env: bench.env, stdio: "ignore" });
  const peaks = new Map();
  for (; child.exitCode === null && child.signalCode === null; await setTimeout(5)) notePeaks(String(child.pid), peaks);
  if (child.exitCode !== 0 || peaks.size < processes) throw new Error("The run failed, or one of its processes was not seen.");
  return [...peaks.values()].reduce((sum, peak) => sum + peak) * 1024 / 1e6;
}

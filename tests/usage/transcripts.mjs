// Writes transcripts in the shapes that Claude Code 2.1 and Codex 0.177 write, with known totals.

import { createHash } from "node:crypto";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

/** @typedef {{input: number, cache_read: number, cache_write: number, output: number, reasoning: number}} Tokens */

/**
 * One tool call: a shell `command`, a file to `read` or `edit`, or a Clearings `tool` with `input`.
 * @typedef {{command?: string, read?: string, edit?: string, tool?: string, input?: object, output?: string, failed?: boolean}} Call
 */

/** @type {Tokens} */
export const TOKENS = { input: 1000, cache_read: 400, cache_write: 100, output: 50, reasoning: 20 };

/**
 * The five counters of a report's entry.
 * @type {(entry: Tokens) => Tokens}
 */
export const countersOf = ({ input, cache_read, cache_write, output, reasoning }) => ({ input, cache_read, cache_write, output, reasoning });

/**
 * What `count` responses spend.
 * @param {number} count
 */
export const times = (count, each = TOKENS) => Object.fromEntries(Object.entries(each).map(([name, tokens]) => [name, count * tokens]));

let serial = 0;

/** An id that no other record has, shaped like a UUID. */
function newId() {
  const hex = createHash("md5").update(String(serial++)).digest("hex");
  return hex.replace(/(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");
}

/** What the two clients' conversations have in common. */
class Conversation {
  /** @type {string[]} */
  lines = [];
  id = newId();
  /** @type {Tokens} */
  totals = { input: 0, cache_read: 0, cache_write: 0, output: 0, reasoning: 0 };
  ms = Date.UTC(2026, 8, 1) + serial * 1000;

  /** @param {string} cwd */
  constructor(cwd) {
    this.cwd = cwd;
  }

  /** @param {number} ms */
  after(ms) {
    return new Date((this.ms += ms)).toISOString();
  }

  /** @param {Tokens} tokens */
  spend(tokens) {
    for (const [name, count] of Object.entries(tokens)) {
      this.totals[/** @type {keyof Tokens} */ (name)] += count;
    }
  }

  /** @param {string} path */
  writeTo(path) {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, this.lines.join("\n") + "\n");
    return path;
  }
}

/** A conversation with Claude Code. */
export class Claude extends Conversation {
  /** @param {object} fields @param {number} ms @param {object} [last] */
  record(fields, ms, last = {}) {
    const place = { userType: "external", entrypoint: "cli", cwd: this.cwd, sessionId: this.id };
    const stamp = { uuid: newId(), timestamp: this.after(ms) };
    const record = { parentUuid: this.id, isSidechain: false, ...fields, ...stamp, ...last };
    this.lines.push(JSON.stringify({ ...record, ...place, version: "2.1.358", gitBranch: "main" }));
    return this;
  }

  /** @param {string} text */
  prompt(text) {
    return this.record({ type: "user", message: { role: "user", content: text } }, 60_000);
  }

  /** Context that the client adds by itself. @param {string} text */
  context(text) {
    return this.record({ attachment: { type: "skill_listing", content: text }, type: "attachment" }, 0);
  }

  /** @param {string} text */
  hint(text) {
    const attachment = { type: "hook_additional_context", content: [text] };
    return this.record({ attachment, type: "attachment" }, 0);
  }

  /** One response, and the results of its calls. @param {Call[]} calls */
  respond(calls = [], tokens = TOKENS, text = "Here is what I found.") {
    const request = { type: "api-request", sessionId: this.id, timestamp: this.after(30) };
    this.lines.push(JSON.stringify({ ...request, tail: Array(16).fill(this.id.repeat(2)) }));
    const uses = calls.map((call) => ({ type: "tool_use", id: `toolu_${newId()}`, ...claudeTool(call) }));
    const usage = {
      input_tokens: tokens.input,
      cache_creation_input_tokens: tokens.cache_write,
      cache_read_input_tokens: tokens.cache_read,
      output_tokens: tokens.output,
      output_tokens_details: { thinking_tokens: tokens.reasoning },
      server_tool_use: { web_search_requests: 0, web_fetch_requests: 0 },
      service_tier: "standard",
      cache_creation: { ephemeral_1h_input_tokens: 0, ephemeral_5m_input_tokens: tokens.cache_write },
      speed: "standard",
    };
    const head = { id: `msg_${newId()}`, type: "message", role: "assistant", model: "claude-opus-5-6" };
    const stop_reason = calls.length > 0 ? "tool_use" : "end_turn";
    this.ms += 2000;
    for (const block of [{ type: "text", text }, ...uses]) {
      const message = { ...head, content: [block], stop_reason, usage };
      this.record({ message, requestId: `req_${head.id}`, type: "assistant" }, 0);
    }
    this.ms += 100;
    calls.forEach(({ output = "ok", failed = false }, index) => {
      const result = { tool_use_id: uses[index].id, type: "tool_result", content: output, is_error: failed };
      this.record({ type: "user", message: { role: "user", content: [result] } }, 0, {
        toolUseResult: { stdout: output, stderr: "" },
        permissionDecision: { decision: "accept", source: "config" },
      });
    });
    this.spend(tokens);
    return this;
  }

  /** @param {string} home */
  write(home) {
    return this.writeTo(join(home, ".claude/projects", this.cwd.replace(/\W|_/g, "-"), `${this.id}.jsonl`));
  }
}

/** @param {Call} call */
function claudeTool({ command, read, edit, tool, input }) {
  if (tool) return { name: `mcp__clearings__${tool}`, input };
  if (read) return { name: "Read", input: { file_path: read } };
  if (edit) return { name: "Edit", input: { file_path: edit, old_string: "a", new_string: "b" } };
  return { name: "Bash", input: { command } };
}

/** A conversation with Codex. An `old` one has only cumulative counters, and no items. */
export class Codex extends Conversation {
  /** @param {string} cwd @param {{old?: boolean, meta?: object}} [options] */
  constructor(cwd, { old = false, meta = {} } = {}) {
    super(cwd);
    this.old = old;
    this.record("session_meta", { id: this.id, cwd, cli_version: "0.177.4", source: "cli", ...meta }, 0);
  }

  /** @param {string} type @param {object} payload @param {number} ms */
  record(type, payload, ms) {
    this.lines.push(JSON.stringify({ timestamp: this.after(ms), ordinal: this.lines.length, type, payload }));
    return this;
  }

  /** @param {object} item @param {number} ms */
  item(item, ms) {
    return this.record("event_msg", { type: "item_completed", thread_id: this.id, item }, ms);
  }

  /** @param {string} text */
  prompt(text) {
    this.record("event_msg", { type: "task_started" }, 60_000);
    this.record("turn_context", { cwd: this.cwd, model: "gpt-6.1-sol" }, 0);
    if (this.old) return this.record("event_msg", { type: "user_message", message: text }, 30);
    return this.item({ type: "UserMessage", id: newId(), content: [{ type: "text", text }] }, 30);
  }

  /** Context that the client adds by itself. @param {string} text */
  context(text, kind = "model.base_instructions") {
    const message = { type: "message", role: "developer", content: [{ type: "input_text", text }] };
    const internal_chat_message_metadata_passthrough = { content_item_kinds: [kind] };
    return this.record("response_item", { ...message, internal_chat_message_metadata_passthrough }, 0);
  }

  /** @param {string} text */
  hint(text) {
    return this.context(text, "hooks.additional_context");
  }

  /** One response, and the results of its calls. @param {Call[]} calls */
  respond(calls = [], tokens = TOKENS, text = "Here is what I found.") {
    const ids = calls.map(() => `call_${newId()}`);
    const content = [{ type: "output_text", text }];
    this.record("response_item", { type: "message", role: "assistant", content }, 2000);
    calls.forEach((call, index) => {
      const named = call.tool ? { name: call.tool } : { name: call.edit ? "apply_patch" : "exec_command" };
      const args = JSON.stringify(call.input ?? { cmd: commandOf(call) });
      this.record("response_item", { type: "function_call", ...named, arguments: args, call_id: ids[index] }, 0);
    });
    this.spend(tokens);
    const [usage, total] = [codexUsage(tokens), codexUsage(this.totals)];
    if (!this.old) {
      const head = { thread_id: this.id, response_id: `resp_${newId()}`, model: "gpt-6.1-sol" };
      this.record("token_usage_record", { ...head, usage, turn_token_usage: total, thread_token_usage: total }, 0);
    }
    if (calls.length > 0) this.ms += 100;
    calls.forEach((call, index) => {
      if (!this.old) this.item({ ...codexItem(call), id: ids[index] }, 0);
      this.record("response_item", { type: "function_call_output", call_id: ids[index], output: call.output ?? "ok" }, 0);
    });
    const info = { total_token_usage: total, last_token_usage: usage, model_context_window: 475_000 };
    return this.record("event_msg", { type: "token_count", info, rate_limits: null }, 0);
  }

  /** @param {string} home */
  write(home) {
    const time = new Date(this.ms).toISOString().slice(0, 19).replaceAll(":", "-");
    const day = time.slice(0, 10).replaceAll("-", "/");
    return this.writeTo(join(home, ".codex/sessions", day, `rollout-${time}-${this.id}.jsonl`));
  }
}

/** @param {Call} call */
function commandOf({ command, read }) {
  return command ?? `cat ${read}`;
}

/** @param {Call} call */
function codexItem(call) {
  const { tool, input, edit, output = "ok", failed } = call;
  const status = failed ? "failed" : "completed";
  const result = { content: [{ type: "text", text: output }] };
  if (tool) return { type: "McpToolCall", server: "clearings", tool, arguments: input, status, result };
  if (edit) return { type: "FileChange", changes: { [edit]: { type: "update" } }, status };
  const command = ["/bin/bash", "-lc", commandOf(call)];
  return { type: "CommandExecution", command, status, aggregated_output: output, exit_code: failed ? 1 : 0 };
}

/** @param {Tokens} tokens */
function codexUsage({ input, cache_read, cache_write, output, reasoning }) {
  return {
    input_tokens: input,
    cached_input_tokens: cache_read,
    cache_write_input_tokens: cache_write,
    output_tokens: output,
    reasoning_output_tokens: reasoning,
    total_tokens: input + output,
  };
}

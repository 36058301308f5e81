// How each API spells the scripted model's replies.

/**
 * Counters as the provider reports them: `input` includes the cache for OpenAI and not for Anthropic.
 * @typedef {{ input?: number, output?: number, cacheRead?: number, cacheWrite?: number, reasoning?: number }} Usage
 */

/**
 * @typedef {import("./model.mjs").ToolCall} ToolCall
 * @typedef {import("./model.mjs").Reply & { id: string, model: string, calls: ToolCall[] }} Turn
 * @typedef {object} Format
 * @property {(turn: Turn) => any} whole The response when it is not streamed.
 * @property {(whole: any) => ({ type: string } & Record<string, unknown>)[]} [events] The same as a stream.
 * @property {(body: any) => unknown[]} toolResults The contents of a request's tool results.
 */

/** What a reply costs unless it says otherwise. */
const DEFAULT_USAGE = { input: 100, output: 20, cacheRead: 0, cacheWrite: 0, reasoning: 0 };

/** @type {(turn: Turn, spell: (usage: Required<Usage>) => object) => object | undefined} */
const counters = ({ usage }, spell) => (usage === null ? undefined : spell({ ...DEFAULT_USAGE, ...usage }));

/** @type {(call: ToolCall) => string} */
const fullName = ({ server, name }) => (server ? `mcp__${server}__${name}` : name);

/** @type {(turn: Turn, input: string, output: string) => object | undefined} */
const openAiUsage = (turn, input, output) =>
  counters(turn, (usage) => ({
    [input]: usage.input,
    [output]: usage.output,
    total_tokens: usage.input + usage.output,
    [`${input}_details`]: { cached_tokens: usage.cacheRead, cache_write_tokens: usage.cacheWrite },
    [`${output}_details`]: { reasoning_tokens: usage.reasoning },
  }));

/** @type {Format} */
const messages = {
  whole: (turn) => ({
    id: turn.id,
    type: "message",
    role: "assistant",
    model: turn.model,
    content: [
      ...(turn.text === undefined ? [] : [{ type: "text", text: turn.text }]),
      ...turn.calls.map((call) => ({ type: "tool_use", id: call.id, name: fullName(call), input: call.input ?? {} })),
    ],
    stop_reason: turn.stop ?? (turn.refusal ? "refusal" : turn.calls.length > 0 ? "tool_use" : "end_turn"),
    usage: counters(turn, (usage) => ({
      input_tokens: usage.input,
      output_tokens: usage.output,
      cache_read_input_tokens: usage.cacheRead,
      cache_creation_input_tokens: usage.cacheWrite,
      ...(usage.reasoning > 0 && { output_tokens_details: { thinking_tokens: usage.reasoning } }),
    })),
  }),
  events: ({ content, stop_reason, usage, ...message }) => [
    {
      type: "message_start",
      message: { ...message, content: [], stop_reason: null, usage: usage && { ...usage, output_tokens: 1 } },
    },
    ...content.flatMap(blockEvents),
    { type: "message_delta", delta: { stop_reason }, usage },
    { type: "message_stop" },
  ],
  toolResults: (body) =>
    /** @type {any[]} */ (body.messages)
      .flatMap((message) => message.content)
      .filter((block) => block.type === "tool_result")
      .map((block) => block.content),
};

/** @type {(block: any, index: number) => object[]} */
function blockEvents(block, index) {
  const [empty, delta] =
    block.type === "text"
      ? [{ text: "" }, { type: "text_delta", text: block.text }]
      : [{ input: {} }, { type: "input_json_delta", partial_json: JSON.stringify(block.input) }];
  return [
    { type: "content_block_start", index, content_block: { ...block, ...empty } },
    { type: "content_block_delta", index, delta },
    { type: "content_block_stop", index },
  ];
}

/** @type {Format} */
const responses = {
  whole: (turn) => {
    const { id, text, refusal, code, stop } = turn;
    const part = refusal ? { type: "refusal", refusal } : text !== undefined && { type: "output_text", text };
    const calls = turn.calls.map((call) => ({
      type: "function_call",
      call_id: call.id,
      namespace: call.server && `mcp__${call.server}`,
      name: call.name,
      arguments: JSON.stringify(call.input ?? {}),
    }));
    return {
      id: `resp_${id}`,
      object: "response",
      model: turn.model,
      status: stop ? "incomplete" : "completed",
      incomplete_details: stop && { reason: stop },
      output: [
        ...(part ? [{ type: "message", role: "assistant", id, content: [part] }] : []),
        ...calls,
        ...(code ? [{ type: "custom_tool_call", call_id: `call_${id}`, name: "exec", input: code }] : []),
      ],
      usage: openAiUsage(turn, "input_tokens", "output_tokens"),
    };
  },
  events: (response) => [
    .../** @type {object[]} */ (response.output).map((item) => ({ type: "response.output_item.done", item })),
    { type: `response.${response.status}`, response },
  ],
  toolResults: (body) =>
    /** @type {any[]} */ (body.input).filter((item) => item.type?.endsWith("_call_output")).map((item) => item.output),
};

/** @type {Format} */
const chat = {
  whole: (turn) => {
    const calls = turn.calls.map((call) => ({
      id: call.id,
      type: "function",
      function: { name: fullName(call), arguments: JSON.stringify(call.input ?? {}) },
    }));
    const message = {
      role: "assistant",
      content: turn.text ?? null,
      refusal: turn.refusal ?? null,
      ...(calls.length > 0 && { tool_calls: calls }),
    };
    return {
      id: turn.id,
      object: "chat.completion",
      model: turn.model,
      choices: [{ index: 0, message, finish_reason: turn.stop ?? (calls.length > 0 ? "tool_calls" : "stop") }],
      usage: openAiUsage(turn, "prompt_tokens", "completion_tokens"),
    };
  },
  toolResults: (body) =>
    /** @type {any[]} */ (body.messages).filter((message) => message.role === "tool").map((message) => message.content),
};

export const FORMATS = { messages, responses, chat };

/** Our messages, as the Chat Completions API takes them. */
import { callsIn, type JsonObject, type Message, resultsIn, textIn } from '../../core/messages.ts';
import type { ModelRequest } from '../../core/model.ts';
import { wellFormedJson, wireId } from '../wire.ts';

interface WireMessage extends JsonObject {
  role: 'system' | 'user' | 'assistant' | 'tool';
  content: string;
}

function wireMessages({ role, content }: Message, origin: string): WireMessage[] {
  const text = textIn(content);
  const tool_calls = callsIn(content).map(({ id, name, input }) => ({
    id: wireId(id),
    type: 'function',
    // A name that a model made up would be refused in every later request.
    function: { name: name.replace(/[^\w-]/g, '_'), arguments: wellFormedJson(JSON.stringify(input)) },
  }));
  if (tool_calls.length > 0) {
    // Some reasoning models need the reasoning behind their calls back, in the field that they sent it in.
    const reasoning = content.find((block) => block.type === 'opaque');
    return [{ ...(reasoning?.origin === origin && reasoning.data), role, content: text, tool_calls }];
  }
  const results = resultsIn(content).map(
    (result): WireMessage => ({ role: 'tool', tool_call_id: wireId(result.tool_use_id), content: result.content }),
  );
  return text.trim() ? [...results, { role, content: text }] : results;
}

export function wireRequest({ system, tools, messages }: ModelRequest, origin: string, model: string) {
  const wire: WireMessage[] = system.trim() ? [{ role: 'system', content: system }] : [];
  for (const message of messages.flatMap((message) => wireMessages(message, origin))) {
    // A cancelled turn leaves two user messages in a row, which many chat templates refuse.
    const last = wire.at(-1);
    if (last?.role === 'user' && message.role === 'user') last.content += `\n\n${message.content}`;
    else wire.push(message);
  }
  const functions = tools.map(({ name, description, input_schema }) => ({
    type: 'function',
    function: { name, description, parameters: { properties: {}, ...input_schema } },
  }));
  return {
    model,
    messages: wire,
    ...(tools.length > 0 && { tools: functions }),
    // From GPT-5.6 on, this API takes tools only with reasoning off.
    ...(tools.length > 0 && /^gpt-5\.[6-9]/.test(model) && { reasoning_effort: 'none' }),
    stream: true,
    stream_options: { include_usage: true },
  };
}

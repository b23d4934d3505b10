/**
 * A strict loopback emulator of the Chat Completions API. It is scripted (see scripts.js): no model stands behind it.
 * It has the faults of anthropic.js. To act as a server with habits of its own, a reply may give its `deltas` as they
 * are to be sent, any finish reason as `stop`, `promptTokens`, or `noEndMarker`.
 */

import { sendJson, startLoopback } from './loopback.js';
import { problemWith } from './openai-rules.js';
import { scriptedEndpoint } from './scripted-endpoint.js';
import { parsedIfJson } from './scripts.js';

export const OPENAI_KEY = 'sk-dummy-0123456789';
const FINISH_REASONS = { max_tokens: 'length', refusal: 'content_filter' };

function refuse(response, { status, message = 'error', code = null, headers }) {
  const type = status < 500 ? 'invalid_request_error' : 'server_error';
  sendJson(response, status, { error: { message, type, param: null, code } }, headers);
}

const frame = (chunk) => `data: ${JSON.stringify(chunk)}\n\n`;
const chunkOf = (delta, finish_reason = null) => ({
  object: 'chat.completion.chunk',
  choices: [{ index: 0, delta, finish_reason }],
  usage: null,
});

function viewOf(body) {
  const turn = body.messages.slice(body.messages.findLastIndex(({ role }) => role === 'user'));
  return {
    prompt: turn[0].content,
    step: turn.filter(({ role }) => role === 'assistant').length + 1,
    results: turn.filter(({ role }) => role === 'tool').map(({ content }) => parsedIfJson(content)),
    body,
  };
}

function deltasFor({ thinking, text = [], calls = [] }, nextId) {
  return [
    ...(thinking ? [{ role: 'assistant', content: null, reasoning_content: thinking }] : []),
    ...[text].flat().map((content) => ({ content })),
    ...calls.flatMap(({ name, input, id = `call_e${nextId()}`, json = JSON.stringify(input) }, index) => [
      { content: null, tool_calls: [{ index, id, type: 'function', function: { name, arguments: '' } }] },
      ...[json.slice(0, 5), json.slice(5)].map((piece) => ({
        tool_calls: [{ index, function: { arguments: piece } }],
      })),
    ]),
  ];
}

function framesFor(reply, body, nextId) {
  const { deltas = deltasFor(reply, nextId), stop = reply.calls?.length ? 'tool_calls' : 'stop' } = reply;
  const cached_tokens = body.messages.filter(({ role }) => role !== 'system').length > 1 ? 80 : 0;
  const usage = {
    prompt_tokens: reply.promptTokens ?? 100,
    completion_tokens: 10,
    prompt_tokens_details: { cached_tokens },
  };
  return {
    deltas: deltas.map((delta) => frame(chunkOf(delta))),
    ending: [
      frame(chunkOf({}, FINISH_REASONS[stop] ?? stop)),
      body.stream_options?.include_usage ? frame({ choices: [], usage }) : '',
      reply.noEndMarker ? '' : 'data: [DONE]\n\n',
    ],
    error: frame({ error: { message: 'The server is overloaded.', type: 'server_error', code: 503 } }),
  };
}

/** With `key: null` it is a server of the user's own, which needs none. */
export async function startOpenAi(script, { key = OPENAI_KEY, models = ['gpt-5.4-mini', 'gpt-5.6'] } = {}) {
  const { answer, seen } = scriptedEndpoint(script, { problemWith, refuse, viewOf, framesFor });
  const loopback = await startLoopback(async ({ url, headers }, response, text) => {
    if (!/^\/v1\/(models|chat\/completions)$/.test(url)) return response.writeHead(404).end('404 page not found');
    if (key && headers.authorization !== `Bearer ${key}`) {
      return refuse(response, { status: 401, message: 'Incorrect API key provided', code: 'invalid_api_key' });
    }
    if (url.endsWith('models')) return sendJson(response, 200, { object: 'list', data: models.map((id) => ({ id })) });

    const body = JSON.parse(text);
    if (!models.includes(body.model)) return refuse(response, { status: 404, code: 'model_not_found' });
    await answer(response, body);
  });

  const env = { ...(key && { OPENAI_API_KEY: key }), OPENAI_BASE_URL: `${loopback.url}/v1` };
  return { ...loopback, ...seen, env };
}

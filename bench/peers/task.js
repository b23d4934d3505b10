// What every peer is given: vuelta's own prompt and tool schemas, and the cheapest possible tools behind them.
import { readFileSync } from 'node:fs';

export const prompt = process.argv[2];
export const { model, system, tools } = JSON.parse(readFileSync(process.env.BENCH_TASK, 'utf8'));
export const baseUrl = process.env.ANTHROPIC_BASE_URL;
export const MAX_STEPS = 200;

export function runTool(name, input) {
  if (name === 'set_reminder') return JSON.stringify({ id: '1', due: input.timestamp });
  const start = name === 'get_current_datetime' ? Date.now() : Date.parse(input.datetime);
  return JSON.stringify({ datetime: new Date(start + (input.duration ?? 0) * 86_400_000).toISOString() });
}

/** The user message that answers a reply's calls. */
export function resultsFor(calls) {
  const content = calls.map(({ id, name, input }) => ({
    type: 'tool_result',
    tool_use_id: id,
    content: runTool(name, input),
  }));
  return { role: 'user', content };
}

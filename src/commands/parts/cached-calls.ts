import { lazily } from '../../core/async.ts';
import type { ToolContext } from '../../core/context.ts';
import type { Dispatch, ToolCall, ToolOutcome, ToolSpec } from '../../core/tool.ts';
import { checkInput } from '../../core/validation.ts';
import { version } from '../../package-files.ts';
import { ResultCache } from '../../storage/result-cache.ts';
import { isBuiltIn } from '../../tools/built-in.ts';
import type { App } from './app.ts';
import type { ConversationId } from './dispatch.ts';

/** Outcomes that came from the cache. They are told apart here so that nothing is added to events or histories. */
export const cacheHits = new WeakSet<ToolOutcome>();

/** All that a result depends on. A tool with no outside effect reads the catalogue; the others read the web. */
async function keyFor(tool: ToolSpec, call: ToolCall, context: ToolContext): Promise<string | undefined> {
  const checked = checkInput(tool, call);
  if ('problem' in checked) return undefined;
  const input = Object.entries(checked.input).sort(([a], [b]) => (a < b ? -1 : 1));
  const source = tool.effect === 'outside' ? context.origins : (await context.catalog()).revision();
  const { createHash } = await import('node:crypto');
  return createHash('sha256')
    .update(JSON.stringify([version, tool.name, input, context.language, source]))
    .digest('base64');
}

/** A result that was made while part of the search was down, or was cut short, should not outlast that. */
function isWorthKeeping({ content, is_error }: ToolOutcome): boolean {
  try {
    return !is_error && !JSON.parse(content).degraded;
  } catch {
    return false;
  }
}

/** Answers a repeated call from the database. When the cache itself fails, the call just runs. */
export function withCache(run: Dispatch, app: App, lifetimeMs: number, conversation: ConversationId): Dispatch {
  const openCache = lazily(async () => new ResultCache(await app.database(), lifetimeMs));

  async function lookUp(tool: ToolSpec, call: ToolCall, context: ToolContext) {
    const [key, cache] = await Promise.all([keyFor(tool, call, context), openCache()]);
    if (!key) return undefined;
    return {
      found: cache.get(key, context.now()),
      async keep(content: string, notices: string[]) {
        // The catalogue may have been replaced while the tool ran.
        if (key === (await keyFor(tool, call, context)))
          cache.put(key, { content, notices }, context.now(), conversation());
      },
    };
  }

  return async (call, context) => {
    const tool = context.tools.find(({ name }) => name === call.name);
    if (!tool?.cache || tool.confirm || !isBuiltIn(tool.name)) return run(call, context);

    const entry = await lookUp(tool, call, context).catch(() => undefined);
    if (entry?.found && !context.signal.aborted) {
      for (const notice of entry.found.notices) context.notify(notice);
      const outcome = { content: context.redact(entry.found.content), is_error: false };
      cacheHits.add(outcome);
      return outcome;
    }

    const notices: string[] = [];
    const notify = (notice: string) => {
      notices.push(context.redact(notice));
      context.notify(notice);
    };
    const outcome = await run(call, { ...context, notify });
    if (isWorthKeeping(outcome)) await entry?.keep(outcome.content, notices).catch(() => {});
    return outcome;
  };
}

import * as formats from '../../config/formats.ts';
import { lazily } from '../../core/async.ts';
import { messageOf } from '../../core/errors.ts';
import { failure } from '../../core/outcomes.ts';
import type { Dispatch } from '../../core/tool.ts';
import { type App, withScratchData } from './app.ts';

const DEFAULT_CACHE_SECONDS = 3600;

/** The stored conversation that calls belong to. What is kept of them is deleted with it. */
export type ConversationId = () => string | null;

/** `runTool` as commands use it, inside the cache and the call log. All three are loaded at the first call. */
export function openDispatch(app: App, conversation: ConversationId = () => null): Dispatch {
  const { config, options } = app;
  const isCaching = config.read('ENABLE_CACHING', formats.flag) ?? true;
  const lifetimeMs = (config.read('CACHE_TTL', formats.seconds) ?? DEFAULT_CACHE_SECONDS) * 1000;

  const load = lazily(async (): Promise<Dispatch> => {
    const [{ runTool }, { withCache }, { withCallLog }] = await Promise.all([
      import('../../run-tool.ts'),
      import('./cached-calls.ts'),
      import('./logged-calls.ts'),
    ]);
    // A result shows what was asked, so with no history the cache lasts only as long as the process.
    if (options.history === false) {
      return isCaching ? withCache(runTool, withScratchData(app), lifetimeMs, () => null) : runTool;
    }
    return withCallLog(isCaching ? withCache(runTool, app, lifetimeMs, conversation) : runTool, app, conversation);
  });
  return (call, context) =>
    load().then(
      (dispatch) => dispatch(call, context),
      (error) => failure(`The tools could not be loaded: ${messageOf(error)}`),
    );
}

import type { Dispatch } from '../../core/tool.ts';
import type { App } from './app.ts';

/** `runTool` as commands use it, loaded at the first call. */
export function openDispatch(_app: App, _conversation?: () => string | null): Dispatch {
  return async (call, context) => (await import('../../run-tool.ts')).runTool(call, context);
}

import type { Consumer } from '../../core/events.ts';
import type { Dispatch } from '../../core/tool.ts';
import type { Fetch } from '../../net/transport.ts';
import type { App } from './app.ts';

/** What the teaching options hang on the three seams. */
export interface Lab {
  view?: Consumer;
  wrapDispatch?(dispatch: Dispatch): Dispatch;
  wrapFetch?(fetch: Fetch): Fetch;
}

export async function openLab({ options, terminal }: App): Promise<Lab> {
  return options.trace ? { view: (await import('../../lab/trace.ts')).traceView(terminal) } : {};
}

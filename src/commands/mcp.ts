import { unlessAborted } from '../core/async.ts';
import { counted } from '../core/text.ts';
import { serveTools } from '../mcp/server.ts';
import type { App } from './parts/app.ts';
import { contextFactory } from './parts/context.ts';
import { openDispatch } from './parts/dispatch.ts';
import { chosenTools, openToolbox } from './parts/toolbox.ts';

export async function mcp(app: App): Promise<void> {
  const toolbox = await openToolbox(app);
  const tools = chosenTools(app, toolbox);
  const contextFor = contextFactory(app, toolbox);
  const dispatch = openDispatch(app);
  if (process.stdin.isTTY)
    app.terminal.say(`Serving ${counted(tools.length, 'tool')} to an MCP client on stdin and stdout. Ctrl-C stops.`);

  const serving = serveTools(tools, (call, signal) => dispatch(call, { ...contextFor(signal), tools }));
  await unlessAborted(serving, app.signal);
}

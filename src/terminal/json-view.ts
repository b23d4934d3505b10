import type { Consumer } from '../core/events.ts';
import type { Terminal } from './terminal.ts';

/** `--json`: one event a line. Requests and whole replies are left out, since the other events already tell them. */
export function jsonView(terminal: Terminal, conversationId: () => string | null): Consumer {
  return (event) => {
    if (event.type === 'user' || event.type === 'request' || event.type === 'reply') return;
    terminal.printJson(event.type === 'done' ? { ...event, conversation: conversationId() } : event);
  };
}

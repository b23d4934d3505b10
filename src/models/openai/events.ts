import { createParser } from 'eventsource-parser';

/** The data of each server-sent event. A stream that breaks simply ends: the caller knows whether it was complete. */
export async function* eventsIn(response: Response): AsyncGenerator<string> {
  const events: string[] = [];
  const parser = createParser({ onEvent: ({ data }) => events.push(data) });
  const decoder = new TextDecoder();
  try {
    // A server that does not stream answers with one JSON body.
    if (response.headers.get('content-type')?.includes('application/json')) return yield await response.text();
    for await (const bytes of response.body ?? []) {
      parser.feed(decoder.decode(bytes, { stream: true }));
      yield* events.splice(0);
    }
  } catch {
    return;
  }
  // The last event may lack its blank line.
  parser.feed('\n\n');
  yield* events;
}

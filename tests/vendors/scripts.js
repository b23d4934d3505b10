/**
 * What an emulated model says. A script is a function from a view of the request to a reply, or a list of replies.
 *
 * view:  { prompt, step, results, body }: the turn's prompt, the step within the turn (from 1),
 *        this turn's tool results (parsed where they are JSON), and the raw request.
 * reply: { thinking?, text?: string | string[], calls?: [{ name, input, id?, json? }], stop?, fault? }
 */

export const call = (name, input = {}) => ({ calls: [{ name, input }] });

/** Gives a list's replies in order, one for each request, and then keeps giving the last. */
export function asFunction(script) {
  if (typeof script === 'function') return script;
  let next = 0;
  return (view) => {
    const reply = script[Math.min(next++, script.length - 1)];
    return typeof reply === 'function' ? reply(view) : reply;
  };
}

export function parsedIfJson(text) {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

export const echo = ({ prompt }) => ({ text: `You said: ${prompt}` });

/** The 100-day reminder. Each call is computed from the result before it. */
export function reminderChain({ results: [now, later, reminder] }) {
  if (!now) return { thinking: 'I need the date first.', ...call('get_current_datetime') };
  if (!later) return call('add_duration_to_datetime', { datetime: now.datetime, duration: 100, unit: 'days' });
  if (!reminder) return call('set_reminder', { content: 'Ir al médico', timestamp: later.datetime });
  return { text: ['Listo: ', `recordatorio ${reminder.id} `, `para ${reminder.due}.`] };
}

/** Every vendor's failures, as one plain sentence with the remedy. */
import { codeOf, messageOf } from '../core/errors.ts';
import { isJsonObject } from '../core/messages.ts';
import { ModelError } from '../core/model.ts';
import { oneLine } from '../core/text.ts';
import type { Vendor } from './vendors.ts';
import { parsedJson } from './wire.ts';

export interface Refusal {
  status: number;
  /** The vendor's own message. */
  detail: string;
  /** The vendor's error codes, if it has any. */
  code?: string | null;
  /** Seconds, or an HTTP date. */
  retryAfter?: string | null;
}

const BAD_KEY = /API_KEY_INVALID|API key (not valid|expired)/;
const SPENT = /spend.limit|credit balance|insufficient.quota|billing_|usage limits|PerDay|limit: 0\b/i;
const TOO_LONG = /prompt is too long|context.(window|length|size)|input token count|too many tokens/i;
const NO_TOOLS = /does not support tools|--jinja|--enable-auto-tool-choice/;

const midSentence = (label: string) => label.replace(/^The /, 'the ');

function retryAfterMs(header: string | null | undefined): number | undefined {
  const ms = /^[\d.]+$/.test(header ?? '') ? Number(header) * 1000 : Date.parse(header ?? '') - Date.now();
  return ms >= 0 ? Math.round(ms) : undefined;
}

/** Reads an error body. Servers nest the message under `error`, or put it there as a text, or send a web page. */
export function refusalIn(text: string, status?: number, headers?: Headers): Refusal {
  const [body] = [parsedJson(text)].flat();
  const error = isJsonObject(body) ? (body.error ?? body) : text.replace(/<[^>]*>/g, ' ');
  const fields = isJsonObject(error) ? error : { message: error };
  const details = JSON.stringify(fields.details ?? '');
  return {
    status: status ?? (Number(fields.code) || (fields.type === 'invalid_request_error' ? 400 : 500)),
    detail: String(fields.message ?? fields.detail ?? text),
    code: [fields.code, fields.type, details].join(' '),
    retryAfter: headers?.get('retry-after') ?? /"retryDelay":"([\d.]+)s"/.exec(details)?.[1],
  };
}

export function httpFailure(vendor: Vendor, { status, detail, code, retryAfter }: Refusal): ModelError {
  const { label, keyName, urlName, modelId } = vendor;
  const said = oneLine(detail, 300).replace(/\.$/, '') || 'no reason given';
  const clues = `${code} ${detail}`;
  const permanent = (message: string) => new ModelError(message, 'permanent');

  if (status === 401 || BAD_KEY.test(clues)) {
    return permanent(`${label} rejected the key: check ${keyName}, or run "vuelta keys set ${keyName}".`);
  }
  // Gemini words a limit for the minute like a spent quota, but then says when to come back.
  if (status === 402 || SPENT.test(clues) || (/exceeded your current quota/.test(detail) && !retryAfter)) {
    return permanent(`${label} says your quota is spent: add credit or raise the limit, or choose another --model.`);
  }
  if (status === 403) return permanent(`${label} denied access (${said}): check what ${keyName} is allowed to use.`);
  if (status === 404) {
    return permanent(`${label} has no model "${modelId}": check the name given to --model, and ${urlName} if set.`);
  }
  if (status === 413 || (status !== 429 && TOO_LONG.test(clues))) return tooLong(modelId);
  if (NO_TOOLS.test(detail)) return permanent(`${label} cannot call tools (${said}): change that, or the --model.`);
  if (status === 408 || status === 409 || status === 429 || status >= 500) {
    const states: Record<number, string> = { 429: 'is limiting requests', 503: 'is overloaded', 529: 'is overloaded' };
    const message = `${label} ${states[status] ?? 'had a fault'} (${status}: ${said}).`;
    return new ModelError(message, 'transient', retryAfterMs(retryAfter));
  }
  return permanent(`${label} refused the request (${status}: ${said}).`);
}

function rootCause(error: unknown): unknown {
  return error instanceof Error && error.cause && !codeOf(error) ? rootCause(error.cause) : error;
}

export function connectionFailure({ label, baseUrl, urlName }: Vendor, error: unknown): ModelError {
  const cause = rootCause(error);
  const code = codeOf(cause) ?? messageOf(cause);
  const { host, origin } = new URL(baseUrl);
  if (/CERT|SELF_SIGNED|UNABLE_TO_VERIFY/.test(code)) {
    const remedy = 'if a proxy of yours signs it, set NODE_EXTRA_CA_CERTS to that authority';
    return new ModelError(`The certificate of ${host} is not trusted (${code}): ${remedy}.`, 'permanent');
  }
  if (/ECONNREFUSED|ENOTFOUND|EAI_AGAIN|UNREACH|ETIMEDOUT|EPROTO/.test(code)) {
    const remedy = `check ${/^(localhost|127\.|\[::1)/.test(host) ? 'that it is running,' : 'your connection'} and ${urlName}`;
    return new ModelError(`Cannot reach ${midSentence(label)} at ${origin} (${code}): ${remedy}.`, 'transient');
  }
  return brokenStream(label);
}

export const brokenStream = (label: string): ModelError =>
  new ModelError(`The connection to ${midSentence(label)} broke before the reply was complete.`, 'transient');

export const unreadableReply = (label: string): ModelError =>
  new ModelError(`${label} sent a reply that is not valid JSON.`, 'transient');

export const unfinishedReply = (label: string, reason: unknown): ModelError =>
  new ModelError(`${label} ended its reply without finishing it (${reason}).`, 'transient');

export const tooLong = (modelId: string): ModelError =>
  new ModelError(`This turn is too long for the window of ${modelId}: send less, or offer fewer --tools.`, 'too_long');

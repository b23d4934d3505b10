/** Every vendor's failures, as one plain sentence with the remedy. */
import { codeOf, messageOf } from '../core/errors.ts';
import { ModelError } from '../core/model.ts';
import { oneLine } from '../core/text.ts';

export interface Vendor {
  /** As the user knows it, such as "Anthropic". */
  label: string;
  keyName: string;
  urlName: string;
  baseUrl: string;
  modelId: string;
}

export interface Refusal {
  status: number;
  /** The vendor's own message. */
  detail: string;
  /** The vendor's error code, if it has one. */
  code?: string | null;
  retryAfter?: string | null;
}

const SPENT = /spend.limit|credit balance|insufficient.quota|billing|usage limits/i;
const TOO_LONG = /prompt is too long|context.(window|length|size)|input token count|too many tokens/i;

function retryAfterMs(header: string | null | undefined): number | undefined {
  const seconds = Number(header || Number.NaN);
  return seconds >= 0 ? seconds * 1000 : undefined;
}

export function httpFailure(vendor: Vendor, { status, detail, code, retryAfter }: Refusal): ModelError {
  const { label, keyName, modelId } = vendor;
  const said = oneLine(detail, 300).replace(/\.$/, '');
  const permanent = (message: string) => new ModelError(message, 'permanent');

  if (status === 401)
    return permanent(`${label} rejected the key: check ${keyName}, or run "vuelta keys set ${keyName}".`);
  if (status === 402 || SPENT.test(`${code} ${detail}`)) {
    return permanent(`Your ${label} quota is spent: add credit or raise the spend limit, or choose another --model.`);
  }
  if (status === 403) return permanent(`${label} denied access (${said}): check what ${keyName} is allowed to use.`);
  if (status === 404) {
    return permanent(
      `${label} has no model "${modelId}": check the name given to --model, and ${vendor.urlName} if you set it.`,
    );
  }
  if (status === 413 || (status !== 429 && TOO_LONG.test(detail))) {
    return new ModelError(`The conversation is too long for ${modelId}: start a new one, or send less.`, 'too_long');
  }
  if (status === 408 || status === 409 || status === 429 || status >= 500) {
    const state =
      status === 429
        ? 'is limiting the rate of requests'
        : status === 529 || status === 503
          ? 'is overloaded'
          : 'had a fault';
    return new ModelError(`${label} ${state} (${status}: ${said}).`, 'transient', retryAfterMs(retryAfter));
  }
  return permanent(`${label} refused the request (${status}: ${said}).`);
}

function rootCause(error: unknown): unknown {
  return error instanceof Error && error.cause && !codeOf(error) ? rootCause(error.cause) : error;
}

export function connectionFailure({ label, baseUrl, urlName }: Vendor, error: unknown): ModelError {
  const cause = rootCause(error);
  const code = codeOf(cause) ?? messageOf(cause);
  if (/CERT|SELF_SIGNED|UNABLE_TO_VERIFY/.test(code)) {
    const remedy = 'if a proxy of yours signs it, set NODE_EXTRA_CA_CERTS to that authority';
    return new ModelError(
      `The certificate of ${new URL(baseUrl).host} is not trusted (${code}): ${remedy}.`,
      'permanent',
    );
  }
  if (/ECONNREFUSED|ENOTFOUND|EAI_AGAIN|UNREACH|ETIMEDOUT/.test(code)) {
    const where = new URL(baseUrl).origin;
    return new ModelError(
      `Cannot reach ${label} at ${where} (${code}): check your connection and ${urlName}.`,
      'transient',
    );
  }
  return brokenStream(label);
}

export const brokenStream = (label: string): ModelError =>
  new ModelError(`The connection to ${label} broke before the reply was complete.`, 'transient');

/** What a probe found. `ok` is only ever the result of really trying the component. */
export interface Finding {
  status: 'ok' | 'not configured' | 'failed';
  detail: string;
  remedy?: string;
}

/** Tries one component. It may throw, which counts as failed, and its signal aborts at the time-out. */
export interface Probe {
  component: string;
  /** The default is 5 s. */
  timeoutMs?: number;
  run(signal: AbortSignal): Promise<Finding>;
}

export interface Check extends Finding {
  component: string;
  ms: number;
}

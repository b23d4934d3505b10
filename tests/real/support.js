/** Where the real tests find what `tests/real/setup/*.sh` installed, and how they say what they lack. */
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';

export const CACHE = process.env.VUELTA_TEST_CACHE ?? join(homedir(), '.cache', 'vuelta-ci');

/** A folder of outside data sets, which are not part of this project. */
export const DATA = process.env.VUELTA_TEST_DATA;

/** What a child process needs to reach the package registries and the model hub from this machine. */
export const NETWORK_ENV = {
  HF_ENDPOINT: process.env.HF_ENDPOINT,
  HOME: homedir(),
  ...Object.fromEntries(
    Object.entries(process.env).filter(([name]) =>
      /^(NODE_EXTRA_CA_CERTS|SSL_CERT_\w+|(https?|no)_proxy|npm_config_registry)$/i.test(name),
    ),
  ),
};

export const onPath = (program) =>
  process.env.PATH.split(delimiter)
    .map((folder) => join(folder, program))
    .find((path) => existsSync(path));

/** Skips a test, naming what it lacks: `needs(context, { 'the Zaragoza data (VUELTA_TEST_DATA)': DATA })`. */
export function needs({ skip }, wanted) {
  const missing = Object.keys(wanted).filter((name) => !wanted[name]);
  if (missing.length > 0) skip(`needs ${missing.join(' and ')}`);
}

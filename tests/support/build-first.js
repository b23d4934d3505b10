import { execFileSync } from 'node:child_process';

/** End-to-end tests run the built command, and the source imports generated modules. */
export default function buildFirst() {
  execFileSync(process.execPath, ['scripts/build.js'], { stdio: 'inherit' });
}

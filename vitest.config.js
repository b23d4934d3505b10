import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['tests/**/*.test.js'],
    exclude: ['tests/real/**'],
    globalSetup: 'tests/support/build-first.js',
    // Most tests wait on a child process, so more files than cores can run at once.
    maxWorkers: 4,
    testTimeout: 60_000,
    hookTimeout: 60_000,
  },
});

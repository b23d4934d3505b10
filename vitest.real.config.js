import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['tests/real/**/*.test.js'],
    globalSetup: 'tests/support/build-first.js',
    // Real models and real-time audio need the processor to themselves.
    fileParallelism: false,
    reporters: 'verbose',
    testTimeout: 900_000,
    hookTimeout: 900_000,
  },
});

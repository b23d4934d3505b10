/** Reads a `test_definition.yaml`, and finds them in a folder. */
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import * as formats from '../config/formats.ts';
import { UsageError } from '../core/errors.ts';
import type { JsonObject } from '../core/messages.ts';
import { besideFile, publishedSchema, readYaml } from '../files/read-yaml.ts';

const TEST_FILE = /^(.+\.)?test_definition\.ya?ml$/;

export interface ToolTest {
  name?: string;
  tool?: string;
  parameters?: JsonObject;
  credentials?: Record<string, string>;
  result?: unknown;
  error?: string;
}

interface Definition extends Pick<ToolTest, 'tool' | 'credentials'> {
  tool_files?: string[];
  now?: string;
  timezone?: string;
  tests: ToolTest[];
}

export function testFilesAt(path: string): string[] {
  if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) return [path];
  const files = readdirSync(path).filter((name) => TEST_FILE.test(name));
  if (files.length > 0) return files.sort().map((name) => join(path, name));
  const folder = path === '.' ? 'this folder' : path;
  throw new UsageError(`There is no test_definition.yaml in ${folder}. Name a file, or run: vuelta tools new NAME`);
}

export function readTestDefinition(file: string) {
  const { value, where } = readYaml<Definition>(file, publishedSchema('test_definition'));

  function setting<Value>(key: 'now' | 'timezone', format: formats.Format<Value>): Value | undefined {
    const text = value[key];
    const parsed = text === undefined ? undefined : format.parse(text);
    if (text === undefined || parsed !== undefined) return parsed;
    throw new UsageError(`${where([key])}: "${key}" must be ${format.expected}.`);
  }

  const tests = value.tests.map((test, index) => {
    const definedAt = where(['tests', index]);
    if ('result' in test && 'error' in test)
      throw new UsageError(`${definedAt}: give a "result" or an "error", not both.`);
    return { tool: value.tool, ...test, credentials: { ...value.credentials, ...test.credentials }, definedAt };
  });
  return {
    toolFiles: (value.tool_files ?? []).map((toolFile) => besideFile(file, toolFile)),
    now: setting('now', formats.instant),
    timezone: setting('timezone', formats.timezone),
    tests,
  };
}

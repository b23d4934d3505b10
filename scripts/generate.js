// Turns schemas/ and the bundled agents into TypeScript, so that input types come from the schemas
// and a start-up reads no folder and parses no YAML.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { parse } from 'yaml';

const EFFECTS = ['none', 'store', 'outside'];

function readSchema(file) {
  let schema;
  try {
    schema = JSON.parse(readFileSync(`schemas/${file}`, 'utf8'));
  } catch (error) {
    throw new Error(`schemas/${file} is not valid JSON: ${error.message}`);
  }
  if (`${schema.name}.json` !== file) throw new Error(`schemas/${file}: "name" must match the file's name.`);
  if (!schema.description || schema.input_schema?.type !== 'object') {
    throw new Error(`schemas/${file} needs a "description" and an "input_schema" of type "object".`);
  }
  const { effect = 'outside' } = schema;
  if (!EFFECTS.includes(effect)) throw new Error(`schemas/${file}: "effect" must be one of ${EFFECTS.join(', ')}.`);
  return { ...schema, effect };
}

export function readSchemas() {
  const files = readdirSync('schemas').filter((file) => file.endsWith('.json'));
  return files.sort().map(readSchema);
}

function writeModule(name, source) {
  writeFileSync(`src/generated/${name}.ts`, `// Written by scripts/generate.js. Do not edit.\n${source}\n`);
}

export function generate() {
  mkdirSync('src/generated', { recursive: true });
  writeModule('schemas', `export const schemas = ${JSON.stringify(readSchemas(), null, 2)} as const;`);

  const agents = readdirSync('src/agents', { withFileTypes: true })
    .filter((entry) => entry.isDirectory())
    .map(({ name }) => parse(readFileSync(`src/agents/${name}/agent_definition.yaml`, 'utf8')));
  writeModule(
    'agents',
    `import type { Agent } from '../agents/agent.ts';\nexport const bundledAgents: Agent[] = ${JSON.stringify(agents, null, 2)};`,
  );
}

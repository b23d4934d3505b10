/** What a model is sent, laid out for the student who plays it. Nothing is added and nothing is cut. */
import type { Block, Message } from '../core/messages.ts';
import type { ToolSchema } from '../core/tool.ts';
import { table } from '../terminal/layout.ts';
import { paint } from '../terminal/paint.ts';

export const heading = (title: string): string => `\n${paint.bold(`── ${title} ──`)}`;

export const HOW_TO_PLAY = table([
  [paint.cyan('NUMBER or NAME'), 'call a tool, and fill in its input field by field'],
  [paint.cyan('NAME key=value …'), 'call it in one line; JSON works too'],
  [paint.cyan('… +'), 'end a line with + to make another call in the same reply'],
  [paint.cyan('answer TEXT'), 'give the final answer; so does any sentence'],
  [paint.cyan('/schema NAME'), "show a tool's JSON; also /tools, /system, /history and /help"],
]);

export function toolList(tools: readonly ToolSchema[]): string {
  const entry = ({ name, description, input_schema }: ToolSchema, index: number) => {
    const required = [input_schema.required].flat();
    const fields = Object.keys(input_schema.properties ?? {}).map((key) => (required.includes(key) ? key : `${key}?`));
    return `${String(index + 1).padStart(2)}. ${paint.cyan(name)}(${fields.join(', ')})\n    ${description}`;
  };
  return tools.map(entry).join('\n') || 'None.';
}

function blockLine(block: Block, role: Message['role']): string[] {
  if (block.type === 'text') return [`${paint.bold(`${role}:`)} ${block.text}`];
  if (block.type === 'opaque') return [];
  if (block.type === 'tool_use') {
    return [`${paint.cyan(`tool_use ${block.id}:`)} ${block.name} ${JSON.stringify(block.input)}`];
  }
  const label = `tool_result ${block.tool_use_id}${block.is_error ? ' (is_error)' : ''}:`;
  return [`${(block.is_error ? paint.red : paint.green)(label)} ${block.content}`];
}

export const messageList = (messages: readonly Message[]): string =>
  messages.flatMap(({ role, content }) => content.flatMap((block) => blockLine(block, role))).join('\n');

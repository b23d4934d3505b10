/** `--model human`: a student writes the replies. They go through the loop unchecked, as any model's do. */
import { type Block, callsIn, isJsonObject, type JsonObject, type Message, textIn } from '../core/messages.ts';
import { type Model, type ModelRequest, NO_USAGE } from '../core/model.ts';
import type { ToolSchema } from '../core/tool.ts';
import { paint } from '../terminal/paint.ts';
import type { Terminal } from '../terminal/terminal.ts';
import { sayWrapped } from '../terminal/wrapping.ts';
import { HOW_TO_PLAY, heading, messageList, toolList } from './human-view.ts';
import { isPairs, typedInput, withSchemaTypes } from './typed-input.ts';

/** The student's place: what they were sent, and the means to talk to them. */
interface Seat extends ModelRequest {
  say(text: string): void;
  ask(prompt: string): Promise<string>;
}

const toolCalled = (word: string, tools: readonly ToolSchema[]) =>
  /^\d+$/.test(word) ? tools[Number(word) - 1] : tools.find(({ name }) => name === word);

async function fillIn(tool: ToolSchema, { say, ask }: Seat): Promise<JsonObject> {
  const { properties, required } = tool.input_schema;
  const fields = Object.entries(properties ?? {});
  const input: JsonObject = {};
  if (fields.length > 0) say(`The input of ${paint.cyan(tool.name)}. An empty line leaves a field out.`);
  for (const [key, field] of fields) {
    const { type = 'any', enum: choices, description } = isJsonObject(field) ? field : ({} as JsonObject);
    const kind = Array.isArray(choices) ? choices.join(' | ') : [type].flat().join(' or ');
    say(`  ${kind}, ${[required].flat().includes(key) ? 'required' : 'optional'}. ${description ?? ''}`.trimEnd());
    const value = await ask(`  ${paint.bold(`${key}:`)} `);
    if (value !== '') input[key] = value;
  }
  return withSchemaTypes(input, tool);
}

function lookUp(command: string, argument: string, { system, tools, messages }: Seat): string {
  if (command === '/tools') return toolList(tools);
  if (command === '/system') return system;
  if (command === '/history') return messageList(messages);
  const tool = command === '/schema' && toolCalled(argument, tools);
  return tool ? JSON.stringify(tool, null, 2) : HOW_TO_PLAY;
}

/** The block that a line stands for. Nothing if it was a question, or a slip. */
async function blockFor(line: string, seat: Seat): Promise<Block | undefined> {
  const [, word = '', rest = ''] = /^([^\s{]*)\s*(.*)$/s.exec(line) ?? [];
  if (line === '' || line === '?' || word.startsWith('/')) return void seat.say(lookUp(word, rest, seat));
  const tool = toolCalled(word, seat.tools);
  if (!tool && /^answer:?$/i.test(word)) return { type: 'text', text: rest || (await seat.ask('Your answer: ')) };
  if (!tool && /^\d+$/.test(line)) return void seat.say(`There is no tool ${line}. To say that, type: answer ${line}`);

  // A name that only looks like a tool's is sent too, so that the student meets the error a model would.
  const hasInput = rest.startsWith('{') || isPairs(rest);
  const isCall = hasInput ? word !== '' : rest === '' && (tool !== undefined || /^[a-z]+(_[a-z]+)+$/.test(word));
  if (!isCall && tool?.name === word) {
    return void seat.say(
      `Name each field, as in key=value, or type ${word} alone. To say that line, start with: answer`,
    );
  }
  if (!isCall) return { type: 'text', text: line };
  const input = tool && !hasInput ? { input: await fillIn(tool, seat) } : typedInput(rest, tool);
  return { type: 'tool_use', id: '', name: tool?.name ?? word, ...input };
}

async function compose(seat: Seat): Promise<Block[]> {
  const content: Block[] = [];
  for (;;) {
    const line = await seat.ask(paint.bold(paint.magenta(content.length > 0 ? 'model, same reply> ' : 'model> ')));
    if (line === '' && content.length > 0) return content;
    const goesOn = /(^|[\s\d}])\+$/.test(line);
    const block = await blockFor(goesOn ? line.slice(0, -1).trim() : line, seat);
    if (block) content.push(block);
    if (block && !goesOn) return content;
  }
}

export function humanModel(terminal: Terminal): Model {
  const seen = new WeakSet<Message>();
  const say = (text: string) => sayWrapped(terminal, text);
  let briefing: string | undefined;

  function showWhatIsNew({ system, tools, messages }: ModelRequest): void {
    const given = [heading('system prompt'), system, heading('tools'), toolList(tools)].join('\n');
    if (given !== briefing) say(`\nYou are the model, and this is all that you are sent.\n${given}`);
    const unseen = messages.filter((message) => !seen.has(message));
    say(`${heading(unseen.length < messages.length ? 'new messages' : 'messages')}\n${messageList(unseen)}`);
    if (briefing === undefined) say(`${heading('your reply')}\n${HOW_TO_PLAY}`);
    for (const message of unseen) seen.add(message);
    briefing = given;
  }

  return {
    name: 'human',
    async reply(request, emit) {
      terminal.status();
      const content = await terminal.dialogue((question) => {
        showWhatIsNew(request);
        async function ask(prompt: string) {
          const line = await question(prompt, { signal: request.signal });
          if (line === undefined)
            throw new Error('The input ended before the human model replied. Give it more lines.');
          return line.trim();
        }
        return compose({ ...request, ask, say });
      });
      if (textIn(content)) await emit({ type: 'text', text: textIn(content) });
      return { content, stop: callsIn(content).length > 0 ? 'tool_use' : 'end_turn', usage: NO_USAGE };
    },
  };
}

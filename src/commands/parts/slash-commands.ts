import { grouped } from '../../core/text.ts';
import { table } from '../../terminal/layout.ts';
import { paint } from '../../terminal/paint.ts';
import type { App } from './app.ts';
import type { Session } from './session.ts';
import { toolsCommand } from './tools-command.ts';

interface SlashCommand {
  help: string;
  run(app: App, session: Session, argument: string): unknown;
}

const KEYS = 'Ctrl-C cancels a turn, Ctrl-D leaves, and the up arrow recalls. A paste is one message, sent with Enter.';

const COMMANDS: Record<string, SlashCommand> = {
  '/help': {
    help: 'Show this list',
    run({ terminal }) {
      terminal.say(table(Object.entries(COMMANDS).map(([name, { help }]) => [paint.cyan(name), help])));
      terminal.say(paint.dim(KEYS));
    },
  },
  '/tools': { help: 'List the tools, or switch some: /tools off get_weather', run: toolsCommand },
  '/model': {
    help: 'Show the model, or switch and keep the conversation: /model gemini',
    async run({ terminal }, session, spec) {
      if (spec) await session.switchModel(spec);
      terminal.say(`Model: ${session.model.name}`);
    },
  },
  '/new': {
    help: 'Start a new conversation',
    async run({ terminal }, session) {
      await session.startOver();
      terminal.say('Started a new conversation.');
    },
  },
  '/usage': {
    help: 'Show the tokens used since this chat opened',
    run({ terminal }, { usage: { input_tokens, output_tokens, cached_tokens = 0 } }) {
      terminal.say(
        `${grouped(input_tokens)} tokens in (${grouped(cached_tokens)} from the cache), ${grouped(output_tokens)} out.`,
      );
    },
  },
  '/exit': { help: 'Leave', run: () => 'exit' },
};

/** Runs a line that `isSlashCommand` accepted, and says whether the chat goes on. */
export async function runSlashCommand(app: App, session: Session, line: string): Promise<boolean> {
  const [name = '', ...words] = line.trim().split(/\s+/);
  const command = COMMANDS[name.toLowerCase().replace('/quit', '/exit')];
  if (!command) app.terminal.warn(`There is no command ${name}. Type /help to see them.`);
  return (await command?.run(app, session, words.join(' '))) !== 'exit';
}

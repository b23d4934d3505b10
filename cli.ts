import { Command } from 'commander';
import {
  commaSeparated,
  oneOf,
  optionsHelp,
  repeatable,
  run,
  wholeNumber,
  withImpliedCommand,
} from './src/commands/parts/command-line.ts';
import { DEFAULT_MAX_STEPS } from './src/core/limits.ts';
import { version } from './src/package-files.ts';

const program = new Command('vuelta')
  .description('A terminal and voice assistant built on one hand-written tool-use loop.')
  .usage('[command | "a prompt with spaces"] [options]')
  .version(version)
  .showHelpAfterError('See "vuelta --help". To ask a question, use: vuelta ask PROMPT')
  .exitOverride(({ exitCode }) => process.exit(exitCode === 0 ? 0 : 2));

const withTools = (command: Command) =>
  command
    .option('--agent <name|file>', 'assistant, services, math, or an agent_definition.yaml')
    .option('--tools <a,b>', 'offer only these tools', commaSeparated)
    .option('--load <file>', 'add the tools of a .ts, .js or .mjs file (repeatable)', repeatable)
    .option('--mcp <file>', 'add the tools of the MCP servers in a file (repeatable)', repeatable)
    .option('--lang <tag>', 'the language, such as es, en or es-DO')
    .option('-y, --yes', 'say yes to approvals and downloads');

const withModel = (command: Command) =>
  withTools(
    command.option(
      '-m, --model <model>',
      'anthropic, gemini, openai or local, each with an optional :ID; human; script:FILE',
    ),
  )
    .option('--system <text>', "replace the agent's instructions")
    .option('--max-steps <n>', `stop a turn after this many replies (default: ${DEFAULT_MAX_STEPS})`, wholeNumber);

const withLab = (command: Command) =>
  command.option('--trace', 'show each step of the loop').option('--step', 'pause before each tool call');

const withConversation = (command: Command) =>
  withLab(withModel(command))
    .option('--trace-wire', "show the vendor's request and reply bodies")
    .option('-c, --continue', 'continue the latest conversation')
    .option('--resume <id>', 'continue a stored conversation')
    .option('--no-history', 'store nothing of this conversation')
    .option('--json', 'print one JSON event a line');

const withJson = (command: Command) => command.option('--json', 'print JSON');

const chat = withConversation(program.command('chat'))
  .description('chat (the default); with piped input, each line is one turn')
  .action(run(async () => (await import('./src/commands/chat.ts')).chat));
program.addHelpText('after', () => `\nOptions of a chat, and wherever else they make sense:\n${optionsHelp(chat)}`);

withConversation(program.command('ask [prompt...]'))
  .description('one turn, then exit; piped input is added to the prompt, and "-" waits for it')
  .action(run(async () => (await import('./src/commands/ask.ts')).ask));

const withSpeech = (command: Command) =>
  command
    .option('--speak <voice>', 'elevenlabs, piper or system, each with an optional :VOICE')
    .option('--speaker <name|number>', 'play through this device')
    .option('--output <file.wav>', 'write the speech to a file instead');

withSpeech(withConversation(program.command('voice')))
  .description('talk, hands free, in Spanish or English')
  .option('--listen <recogniser>', 'deepgram or whisper, each with an optional :MODEL')
  .option('--mic <name|number>', 'record from this device')
  .option('--input <file.wav>', 'listen to a file instead, then exit')
  .option('--list-devices', 'list the microphones and speakers')
  .option('--push-to-talk', 'listen only between two presses of Space')
  .option('--no-barge-in', 'close the microphone while the assistant speaks')
  .action(run(async () => (await import('./src/commands/voice.ts')).voice));

withSpeech(program.command('say [text...]'))
  .description('speak a text, given or piped in')
  .option('--print', 'print what would be spoken, one segment a line')
  .option('--lang <tag>', 'the language, such as es, en or es-DO')
  .option('-y, --yes', 'say yes to downloads')
  .action(run(async () => (await import('./src/commands/say.ts')).say));

withJson(withTools(program.command('tool <name> [input...]')))
  .description('run one tool; the input is JSON or key=value pairs')
  .option('--no-history', 'do not log the call')
  .action(run(async () => (await import('./src/commands/tool.ts')).tool));

const tools = program.command('tools').description('inspect, export, scaffold and test tools');
withJson(withTools(tools.command('list', { isDefault: true })))
  .description('list the tools')
  .action(run(async () => (await import('./src/commands/tools.ts')).list));
withJson(withTools(tools.command('show <name>')))
  .description('show what a tool does and takes; --json gives its schema')
  .action(run(async () => (await import('./src/commands/tools.ts')).show));
withTools(tools.command('export'))
  .description("print the tools' schemas as a vendor or a framework takes them")
  .addOption(oneOf('--format <format>', 'whose shape to use', ['anthropic', 'gemini', 'openai', 'mcp', 'langchain']))
  .action(run(async () => (await import('./src/commands/tools.ts')).exportAs));
tools
  .command('new <name>')
  .description('write a working tool and its test file in this folder')
  .action(run(async () => (await import('./src/commands/tools.ts')).create));
withJson(withTools(tools.command('test [file]')))
  .description('run a test_definition.yaml, or those of a folder, with no model (default: this folder)')
  .action(run(async () => (await import('./src/commands/tool-tests.ts')).test));

withTools(program.command('mcp'))
  .description('serve the tools to an MCP client, on stdin and stdout')
  .option('--no-history', 'do not log the calls')
  .action(run(async () => (await import('./src/commands/mcp.ts')).mcp));

const reminders = program.command('reminders').description('list, cancel, watch and export reminders');
withJson(reminders.command('list', { isDefault: true }))
  .description('list the pending reminders')
  .option('--all', 'add the delivered and cancelled ones')
  .action(run(async () => (await import('./src/commands/reminders.ts')).list));
withJson(reminders.command('cancel <id>'))
  .description('cancel a reminder')
  .action(run(async () => (await import('./src/commands/reminders.ts')).cancel));
reminders
  .command('watch')
  .description('keep running, and deliver each reminder to the desktop and the terminal')
  .option('--no-desktop', 'deliver to the terminal only')
  .option('--json', 'print one JSON object for each reminder')
  .action(run(async () => (await import('./src/commands/reminders-watch.ts')).watch));
reminders
  .command('export [file]')
  .description('write the pending reminders as an iCalendar file (default: to stdout)')
  .action(run(async () => (await import('./src/commands/reminders.ts')).exportCalendar));

const catalog = program
  .command('catalog')
  .description('import, fetch, choose, search and measure catalogues of services');
const withImport = (command: Command) =>
  withJson(command)
    .option('--name <name>', "what to call it (default: the first file's base name, or the publisher's)")
    .option('--embedder <embedder>', 'gemini, openai, local or none, each with an optional :ID')
    .option('--source <text>', 'who publishes it, for the credit in each result')
    .option('--date <date>', 'the date of the data, for the same credit')
    .option('--help-line <text>', 'the phone or address to give when the catalogue has no answer')
    .option('--country <text>', 'the country or town that it serves')
    .option('--lang <tag>', 'its language, such as es-MX (default: detected)')
    .option('-y, --yes', 'say yes to downloads');
withJson(catalog.command('list', { isDefault: true }))
  .description('list the catalogues, and mark the active one')
  .action(run(async () => (await import('./src/commands/catalog.ts')).list));
withImport(catalog.command('import <path...>'))
  .description('import tables, JSON, documents or folders as one catalogue, and make it the active one')
  .option('--map <field=column>', 'say which column holds a field (repeatable)', repeatable)
  .action(run(async () => (await import('./src/commands/catalog-import.ts')).importFiles));
withImport(catalog.command('fetch <source>'))
  .description("import from a publisher's API: gobdo, gobbo or zaragoza")
  .option('--url <url>', "another address for the publisher's API")
  .action(run(async () => (await import('./src/commands/catalog-import.ts')).fetchPublisher));
withJson(catalog.command('use <name>'))
  .description('make a catalogue the active one; "sample" is the bundled one')
  .action(run(async () => (await import('./src/commands/catalog.ts')).use));
withJson(catalog.command('remove <name>'))
  .description('delete a catalogue')
  .action(run(async () => (await import('./src/commands/catalog.ts')).remove));
withJson(catalog.command('search <query...>'))
  .description('find services as list_services does, or passages where there are only documents')
  .option('--institution <name>', "only this institution's services")
  .option('--limit <n>', 'list this many (default: 5)', wholeNumber)
  .action(run(async () => (await import('./src/commands/catalog-search.ts')).search));
withJson(catalog.command('eval <file>'))
  .description('measure the search on queries whose answers are known')
  .action(run(async () => (await import('./src/commands/catalog-search.ts')).evaluate));

const history = program.command('history').description('list, show, export and delete stored conversations');
withJson(history.command('list', { isDefault: true }))
  .description('list the conversations, the latest first')
  .option('--limit <n>', 'list this many (default: 50 on a screen, otherwise all)', wholeNumber)
  .action(run(async () => (await import('./src/commands/history.ts')).list));
withJson(history.command('show [id]'))
  .description('show a conversation (default: the latest)')
  .action(run(async () => (await import('./src/commands/history.ts')).show));
history
  .command('export [id]')
  .description('print a conversation as JSON Lines, or as a page with a diagram (default: the latest)')
  .addOption(oneOf('--format <format>', 'what to print', ['jsonl', 'html']))
  .action(run(async () => (await import('./src/commands/history-export.ts')).exportHistory));
history
  .command('delete <id>')
  .description('delete a conversation')
  .action(run(async () => (await import('./src/commands/history.ts')).remove));

withJson(program.command('stats'))
  .description('show calls, failures and times for each tool, and tokens for each model')
  .option('--calls [n]', 'list the latest calls instead (default: 20)', wholeNumber)
  .option('--clear', 'delete the logged calls and the cached results')
  .action(run(async () => (await import('./src/commands/stats.ts')).stats));

withLab(program.command('demo'))
  .description('watch a scripted model drive the real loop and tools, with no key and no network')
  .option('--export <file>', 'save the conversation: a page if the name ends in .html, otherwise JSON Lines')
  .option('--lang <tag>', 'es or en')
  .option('--json', 'print one JSON event a line')
  .action(run(async () => (await import('./src/commands/demo.ts')).demo));

withJson(withLab(withTools(program.command('replay [id|file]'))))
  .description("run a conversation's calls again and show the results that differ (default: the latest)")
  .option('--live', 'also run the tools that reach outside')
  .action(run(async () => (await import('./src/commands/replay.ts')).replay));

withJson(withModel(program.command('eval [file]')))
  .description('measure how a model routes the cases in a file (default: the bundled ones)')
  .option('--compare <model|file>', 'run again with a second model, or a file of edited descriptions')
  .option('--repeat <n>', 'run each case this many times', wholeNumber)
  .option('--sample <n>', 'run only this many cases, evenly spaced', wholeNumber)
  .option('--answers <file>', "a leaderboard file's answers (default: possible_answer/ beside it)")
  .option('--export <file>', "save the model's replies, for use as script:FILE")
  .action(run(async () => (await import('./src/commands/eval.ts')).evaluate));

withJson(program.command('doctor'))
  .description('try each configured component, and say how to mend what fails')
  .option('-m, --model <model>', 'try this model in place of the default one')
  .option('--live', 'also run one small tool chain on each model, which costs a few tokens')
  .action(run(async () => (await import('./src/commands/doctor.ts')).doctor));

const keys = program.command('keys').description('store keys and credentials');
keys
  .command('list', { isDefault: true })
  .description('list the names of the stored keys')
  .action(run(async () => (await import('./src/commands/keys.ts')).list));
keys
  .command('set <name>')
  .description('store a key, typed at a hidden prompt or piped in')
  .action(run(async () => (await import('./src/commands/keys.ts')).set));
keys
  .command('remove <name>')
  .description('remove a stored key')
  .action(run(async () => (await import('./src/commands/keys.ts')).remove));

program.parseAsync(withImpliedCommand(program, process.argv.slice(2)), { from: 'user' });

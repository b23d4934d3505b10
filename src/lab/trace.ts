import type { Consumer } from '../core/events.ts';
import { type Block, callsIn } from '../core/messages.ts';
import { counted, oneLine } from '../core/text.ts';
import { paint } from '../terminal/paint.ts';
import type { Terminal } from '../terminal/terminal.ts';

function sent(block: Block): string[] {
  if (block.type === 'text') return [`user: ${oneLine(block.text, 200)}`];
  return block.type === 'tool_result' ? [`tool_result for ${block.tool_use_id}`] : [];
}

/** `--trace`: each step of the loop, with what was newly sent and what came back. */
export function traceView(terminal: Terminal): Consumer {
  return (event) => {
    if (event.type === 'request') {
      terminal.say(
        paint.bold(
          `── step ${event.step} ── ${counted(event.messages.length, 'message')}, ${counted(event.tools.length, 'tool')}`,
        ),
      );
      for (const line of event.messages.at(-1)?.content.flatMap(sent) ?? []) terminal.say(`sent    ${line}`);
    }
    if (event.type === 'reply') {
      const { input_tokens, output_tokens } = event.usage;
      const calls = counted(callsIn(event.content).length, 'call');
      terminal.say(`stop    ${event.stop}, ${calls}, ${event.ms} ms, ${input_tokens} tokens in, ${output_tokens} out`);
    }
    if (event.type === 'tool_use') terminal.say(`tool_use ${paint.cyan(event.name)} ${JSON.stringify(event.input)}`);
    if (event.type === 'tool_result') terminal.say(`result  ${event.name}, ${event.ms} ms: ${event.content}`);
  };
}

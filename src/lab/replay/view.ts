import { textIn } from '../../core/messages.ts';
import type { RecordedEvent } from '../../core/record.ts';
import { counted, oneLine } from '../../core/text.ts';
import { paint } from '../../terminal/paint.ts';
import { callLine } from '../../terminal/turn-view.ts';
import type { Difference } from './differences.ts';
import type { RecordedCall, Verdict } from './replay.ts';

export type Tally = Record<Verdict['status'], number>;

const DIFFERENCES_SHOWN = 10;
const VALUE_LENGTH = 160;

function differenceLines({ path, recorded, today }: Difference): string[] {
  const [before, after] = [recorded, today].map((value) => JSON.stringify(value) ?? '(absent)') as [string, string];
  // Long values are shown from just before the place where they part.
  let parting = 0;
  while (parting < before.length && before[parting] === after[parting]) parting++;
  const from = parting > VALUE_LENGTH / 2 ? parting - 30 : 0;
  const excerpt = (text: string) => (from > 0 ? '…' : '') + oneLine(text.slice(from).toWellFormed(), VALUE_LENGTH);
  return [
    `  ${path || 'the result'}`,
    paint.red(`    recorded ${excerpt(before)}`),
    paint.green(`    today    ${excerpt(after)}`),
  ];
}

export function verdictLines({ use, result }: RecordedCall, verdict: Verdict, columns: number): string[] {
  const call = callLine(use, columns);
  if (verdict.status === 'recorded') return [call, `${paint.yellow('· not run:')} ${verdict.reason}`];
  if (verdict.status === 'same')
    return [call, `${paint.green('✓ same:')} ${oneLine(result.content, Math.max(30, columns - 10))}`];
  const unshown = verdict.differences.length - DIFFERENCES_SHOWN;
  return [
    call,
    paint.bold(paint.red(`✗ differs: ${use.name}`)),
    ...verdict.differences.slice(0, DIFFERENCES_SHOWN).flatMap(differenceLines),
    ...(unshown > 0 ? [`  and ${unshown} more, which --json lists`] : []),
  ];
}

/** What was said, as it was recorded. */
export function spokenLine(event: RecordedEvent): string {
  if (event.type === 'user') return `\n${paint.bold(`> ${event.text}`)}`;
  return event.type === 'reply' ? textIn(event.content) : '';
}

export const tallyLine = ({ same, differs, recorded }: Tally): string =>
  `\n${counted(same + differs + recorded, 'call')}: ${same} the same, ${differs} different, ${recorded} not run.`;

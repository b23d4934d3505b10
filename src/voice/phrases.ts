/** All that voice mode says in its own words. */

import { oneLine } from '../core/text.ts';
import type { ToolCall } from '../core/tool.ts';
import { type Language, plainWords } from './text/locale.ts';

// No question holds a word of assent, so its own echo can never answer it.
export const PHRASES = {
  en: {
    listening: 'listening',
    thinking: 'thinking',
    speaking: 'speaking',
    waiting: 'Space to talk',
    deaf: 'typing only',
    holding: 'One moment.',
    failed: 'Sorry, something went wrong.',
    unclear: 'I did not catch that. Shall I proceed?',
    reminder: 'Reminder:',
    missed: 'Missed reminder:',
    confirm: (tool: string, input: string) =>
      `I am about to run ${tool}${input && `, with ${input}`}. Shall I proceed?`,
  },
  es: {
    listening: 'escuchando',
    thinking: 'pensando',
    speaking: 'hablando',
    waiting: 'Espacio para hablar',
    deaf: 'solo teclado',
    holding: 'Un momento.',
    failed: 'Lo siento, algo ha fallado.',
    unclear: 'No lo he entendido. ¿Lo hago?',
    reminder: 'Recordatorio:',
    missed: 'Recordatorio atrasado:',
    confirm: (tool: string, input: string) => `Voy a ejecutar ${tool}${input && `, con ${input}`}. ¿Lo hago?`,
  },
} satisfies Record<Language, unknown>;

export const INSTRUCTIONS =
  'The user is talking to you and hears your answer read aloud. Their words come from speech recognition, and may be ' +
  'misheard. Answer in a few short sentences, with no lists, tables or code. Write numbers, dates and links as usual.';

const LONGEST_INPUT = 200;

/** The screen shows the input in full. */
export function confirmation({ name, input }: ToolCall, language: Language): string {
  const fields = Object.entries(input ?? {}).map(([key, value]) => `${key}: ${JSON.stringify(value)}`);
  return PHRASES[language].confirm(
    name.replaceAll('_', ' '),
    oneLine(fields.join(', ').replace(/[{}[\]"]/g, ''), LONGEST_INPUT),
  );
}

const YES =
  /^(si|s|claro|vale|dale|adelante|hazlo|confirmo|correcto|acuerdo|supuesto|yes|y|yeah|yep|sure|ok|okay|confirm|course)$/;
const NO = /^(no|n|nunca|cancela|cancelar|cancelalo|para|nope|not|never|don|cancel|stop)$/;
const POLITE = /^(por|favor|gracias|de|que|please|thanks|thank|you|of|go|ahead|do|it)$/;

/** Only an answer made of nothing but assent is a yes: "sí, pero mañana" is not. Nothing means that it is unclear. */
export function yesOrNo(answer: string): boolean | undefined {
  const words = plainWords(answer);
  if (words.some((word) => NO.test(word))) return false;
  const assents = words.some((word) => YES.test(word)) || /^(go ahead|do it)/.test(words.join(' '));
  return (assents && words.every((word) => YES.test(word) || POLITE.test(word))) || undefined;
}

import { messageOf, UsageError } from '../core/errors.ts';
import { paint } from '../terminal/paint.ts';
import type { Microphone } from '../voice/audio/ports.ts';
import { INSTRUCTIONS, PHRASES } from '../voice/phrases.ts';
import type { Voice } from '../voice/speaking/voice.ts';
import type { App } from './parts/app.ts';
import { announceOnTerminal, keepAnnouncing } from './parts/reminder-alerts.ts';
import { openSession, type SessionOptions } from './parts/session.ts';
import { chosen, spokenLocale, type VoiceOptions } from './parts/voice-choices.ts';
import { type Talk, takeTyping } from './parts/voice-keyboard.ts';
import { downloadTogether, listeningNeeds, openListener } from './parts/voice-listening.ts';
import { listDevices, openSound } from './parts/voice-sound.ts';
import { openVoice, speakingNeeds } from './parts/voice-speaking.ts';
import { startTalk } from './parts/voice-talk.ts';

const NO_VOICE: Voice = { name: 'none', concurrency: 1, async *speak() {} };

export async function voice(app: App<VoiceOptions>): Promise<number> {
  const { options, terminal } = app;
  if (options.listDevices) return listDevices(app);
  if (options.pushToTalk && (!terminal.interactive || options.input))
    throw new UsageError('--push-to-talk needs a keyboard and a microphone. Run it in a terminal, without --input.');
  const [listening, speaking] = [chosen(app, 'listen', options.listen), chosen(app, 'speak', options.speak)];

  // The devices come first: nobody should wait for a download to learn that there is no microphone.
  const sound = openSound(app);
  const microphone = await sound.microphone();
  const speaker = await sound.speaker();
  // Even a file is written in real time while there is someone to interrupt.
  speaker.isPaced = true;

  const confirm: SessionOptions['confirm'] = (call, signal) => talk.conversation.confirm(call, signal);
  const session = await openSession(app, { fast: true, instructions: INSTRUCTIONS, ...(!options.yes && { confirm }) });
  const locale = spokenLocale(app, session.language);
  const refusal = await downloadTogether(app, listeningNeeds(listening, locale), speakingNeeds(speaking, locale));
  const ownVoice = await openVoice(app, speaking, locale, refusal).catch((error) => {
    if (speaking.isNamed || app.signal.aborted) throw error;
    app.notify(`There is no voice, so answers are only shown. ${messageOf(error)}`);
    return NO_VOICE;
  });

  let status = 0;
  const talk: Talk = startTalk(app, { session, locale, voice: ownVoice, speaker, onFailedTurn: () => (status = 1) });
  const { ears, conversation } = talk;
  const deafness = new AbortController();
  function goDeaf(error: unknown): void {
    if (deafness.signal.aborted) return;
    deafness.abort();
    ears.stopListening();
    status = 1;
    terminal.say(
      paint.red(`${messageOf(error)}${terminal.interactive && !options.input ? ' You can still type.' : ''}`),
    );
  }
  terminal.status('Getting ready to listen');
  [ears.listener] = await Promise.all([
    openListener(app, listening, locale, { ...ears.hearing, onFailure: goDeaf }),
    session.model.warmUp?.(),
  ]);
  terminal.status();
  if (!options.input && !options.output && ears.allowsBargeIn && !options.pushToTalk) {
    sound.devices().onEcho = ears.giveUpBargeIn;
    speaker.isKeptFull = await sound.devices().cancelEcho();
    if (!speaker.isKeptFull) ears.giveUpBargeIn();
  }
  welcome(app, [session.model.name, listening.engine, ownVoice.name], talk);

  const show = announceOnTerminal(app);
  await keepAnnouncing(app, async (reminder) => {
    await show(reminder);
    conversation.announce(
      `${PHRASES[locale.language][reminder.wasMissed ? 'missed' : 'reminder']} ${reminder.content}`,
    );
  });

  const leftWith = await converse(app, talk, async () => {
    await hear(microphone, talk, AbortSignal.any([app.signal, deafness.signal])).catch(goDeaf);
    if (options.output) speaker.isPaced = false;
  });
  const { id } = session.transcript;
  if (terminal.interactive && id)
    terminal.say(paint.dim(`To come back to this conversation: vuelta voice --resume ${id}`));
  return leftWith ?? status;
}

function welcome(
  { terminal, options }: App<VoiceOptions>,
  [model, listener, speaker]: string[],
  { language }: Talk,
): void {
  const [title, dot] = [paint.bold('vuelta voice'), (label: string) => paint.dim(`· ${label}`)];
  terminal.say(
    `${title} ${dot('model')} ${model} ${dot('listening')} ${listener} ${dot('speaking')} ${speaker} ${dot(language)}`,
  );
  const talking = options.pushToTalk ? 'Space starts and ends your turn, or type' : 'Talk, or type';
  if (terminal.interactive) terminal.say(paint.dim(`${talking}. Esc interrupts. Ctrl-D leaves.\n`));
}

async function hear(microphone: Microphone, { ears }: Talk, signal: AbortSignal): Promise<void> {
  await microphone.listen(ears.hear, signal);
  if (!signal.aborted) await ears.listener?.end();
}

/** Goes on until the user leaves, with an exit status, or until there is no way left to hear from them. */
async function converse(app: App<VoiceOptions>, talk: Talk, listen: () => Promise<void>): Promise<number | undefined> {
  const { terminal, options } = app;
  const { conversation, ears } = talk;
  const over = new AbortController();
  const heardAll = listen().then(async () => {
    if (terminal.interactive && !options.input) return new Promise<undefined>(() => {});
    conversation.expectNoMore();
    await conversation.settled();
    if (!ears.hasHeardWords && ears.listener && !app.signal.aborted)
      terminal.warn(`No speech was heard in ${options.input}.`);
    return undefined;
  });
  // The stepper and the human model take their answers from a pipe.
  const takesLines = terminal.interactive || !(options.input || options.step || options.model === 'human');
  const typing = takesLines
    ? takeTyping(app, talk, AbortSignal.any([app.signal, over.signal]))
    : Promise.resolve(undefined);
  const leftWith = await Promise.race([
    heardAll,
    typing.then((status) => status ?? (app.signal.aborted ? 130 : heardAll)),
  ]);
  over.abort();
  ears.stopListening();
  conversation.interrupt();
  await conversation.settled();
  return leftWith;
}

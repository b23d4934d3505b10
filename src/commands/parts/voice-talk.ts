/** Puts the parts of a voice chat together. */
import { messageOf } from '../../core/errors.ts';
import { paint } from '../../terminal/paint.ts';
import { MICROPHONE_REMEDY } from '../../voice/audio/devices.ts';
import type { Speaker } from '../../voice/audio/ports.ts';
import { Conversation } from '../../voice/conversation.ts';
import { Ears } from '../../voice/ears.ts';
import { Speech } from '../../voice/speaking/speech.ts';
import type { Voice } from '../../voice/speaking/voice.ts';
import type { Locale } from '../../voice/text/locale.ts';
import type { App } from './app.ts';
import type { Session } from './session.ts';
import type { VoiceOptions } from './voice-choices.ts';
import type { Talk } from './voice-keyboard.ts';

interface Parts {
  session: Session;
  locale: Locale;
  voice: Voice;
  speaker: Speaker;
  onFailedTurn(): void;
}

const ECHO_NOTICE =
  'The echo of the speakers cannot be cancelled, so the microphone now closes while the assistant speaks. ' +
  'Esc still interrupts.';

export function startTalk(app: App<VoiceOptions>, { session, locale, voice, speaker, onFailedTurn }: Parts): Talk {
  const { terminal, options } = app;
  const speech = new Speech(voice, speaker, (error) => {
    conversation.carryOnInText();
    app.notify(`Speech failed, so the answer is only shown. ${messageOf(error)}`);
  });

  const conversation: Conversation = new Conversation(speech, locale, {
    async turn(prompt, signal, listener) {
      const done = await session.turn(prompt, signal, listener);
      if (done.reason !== 'end_turn' && done.reason !== 'cancelled') onFailedTurn();
      return done;
    },
    onTimes: (times) => options.trace && terminal.say(`${paint.bold('── voice ──')} ${times}`),
    onQuestion(question, call) {
      if (call) terminal.say(`${paint.cyan(call.name)} ${JSON.stringify(call.input)}`);
      terminal.warn(question);
    },
    onFailure(error) {
      terminal.say(paint.red(messageOf(error)));
      onFailedTurn();
    },
  });

  const ears = new Ears(
    speech,
    {
      onWords: () => conversation.yieldFloor(),
      onTurn(text, endedAt) {
        conversation.submit(text, endedAt);
        if (options.json) terminal.printJson({ type: 'transcript', text });
        else terminal.say(`${paint.bold(paint.green('🎤'))} ${text}`);
      },
      onEcho: () => app.notify(ECHO_NOTICE),
      onSilence: () => options.input || app.notify(`The microphone gives only silence. ${MICROPHONE_REMEDY}`),
    },
    options.pushToTalk,
  );
  ears.allowsBargeIn = options.bargeIn !== false;
  app.signal.addEventListener('abort', () => conversation.interrupt());
  return { session, conversation, ears, speech, language: locale.language };
}

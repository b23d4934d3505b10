import type { Needs } from '../../core/downloads.ts';
import { messageOf } from '../../core/errors.ts';
import { startChild } from '../../inference/child.ts';
import type { Hearing, Listener } from '../../voice/listening/listener.ts';
import { utteranceListener } from '../../voice/listening/utterance-listener.ts';
import { defaultWhisper, whisperNeeds } from '../../voice/local/needs.ts';
import type { WhisperApi } from '../../voice/local/whisper.worker.ts';
import type { Language, Locale } from '../../voice/text/locale.ts';
import type { App } from './app.ts';
import { openDownloads } from './downloads.ts';
import { type Choice, endpointOf } from './voice-choices.ts';

export const listeningNeeds = ({ engine, id }: Choice, locale: Locale): Needs | undefined =>
  engine === 'whisper' ? whisperNeeds(id ?? defaultWhisper(locale)) : undefined;

async function openWhisper(app: App, needs: Needs, { language }: Locale, hearing: Hearing): Promise<Listener> {
  const downloaded = await openDownloads(app).ensure(needs);
  const child = startChild<WhisperApi>('whisper', app.config.environment);
  app.onExit(child.close);
  const explain = (error: unknown) => {
    throw new Error(
      `Whisper failed: ${messageOf(error)} Try --listen whisper:tiny, which needs less memory, or Deepgram.`,
    );
  };
  await child.call('load', downloaded).catch(explain);
  // Told the wrong language, Whisper translates. So unless --lang says which, it may pick the other.
  const languages: Language[] = app.options.lang ? [language] : [language, language === 'es' ? 'en' : 'es'];
  const pace = needs.files[0]?.repo.endsWith('small') ? 'slow' : 'quick';
  return utteranceListener((samples) => child.call('transcribe', samples, languages).catch(explain), hearing, pace);
}

export async function openListener(app: App, choice: Choice, locale: Locale, hearing: Hearing): Promise<Listener> {
  const needs = listeningNeeds(choice, locale);
  if (needs) return openWhisper(app, needs, locale, hearing);
  const settings = { ...endpointOf(app, 'deepgram'), model: choice.id, locale };
  const listener = await (await import('../../voice/listening/deepgram.ts')).deepgramListener(settings, hearing);
  app.onExit(listener.close);
  return listener;
}

/**
 * Fetches what listening and speaking both lack, after one question. Resolves with the reason if only the voice
 * could not be had, since another may stand in for that.
 */
export async function downloadTogether(app: App, listening?: Needs, speaking?: Needs): Promise<unknown> {
  const downloads = openDownloads(app);
  if (!listening || !speaking || downloads.has(listening) || downloads.has(speaking)) return undefined;
  try {
    await downloads.ensure({
      ...listening,
      purpose: 'listening and speaking',
      files: [...listening.files, ...speaking.files],
    });
    return undefined;
  } catch (error) {
    if (!speaking.files.some(({ path }) => messageOf(error).includes(path))) throw error;
    await openDownloads({ ...app, options: { ...app.options, yes: true } }).ensure(listening);
    return error;
  }
}

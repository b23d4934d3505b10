import { expect, test } from 'vitest';
import { callTool, testContext } from '../support/context.js';

const base = testContext();
const at = (time, language = 'en') => ({ ...base, language, now: () => new Date(`2027-03-10T${time}:00+01:00`) });

test.each([
  ['00:05', {}, 'en', '00:05'],
  ['00:05', { format: '12h' }, 'en', '12:05 AM'],
  ['12:00', { format: '12h' }, 'en', '12:00 PM'],
  ['21:30', { format: '12h' }, 'es-MX', '9:30 p. m.'],
  ['10:00', { timezone: 'Asia/Kathmandu' }, 'en', '14:45'],
])('get_time at %s with %j in %s is %s', async (time, input, language, expected) => {
  expect((await callTool('get_time', input, at(time, language))).time).toBe(expected);
});

test.each([
  ['00:30', 'es', 'Hoy es miércoles, 10 de marzo de 2027, y son las 12:30 de la noche.'],
  ['13:05', 'es-DO', 'Hoy es miércoles, 10 de marzo de 2027, y es la 1:05 de la tarde.'],
  ['13:05', 'en', 'Today is Wednesday, March 10, 2027, and it is 1:05 PM.'],
  ['13:05', 'pt-BR', 'quarta-feira, 10 de março de 2027'],
])('get_current_date at %s in %s is fit to be spoken', async (time, language, text) => {
  expect((await callTool('get_current_date', {}, at(time, language))).text).toContain(text);
});

test('greeter has three tones in each language, and a formal one follows the time of day', async () => {
  const greet = async (tone, context) => (await callTool('greeter', { name: ' Ana\n', tone }, context)).text;
  for (const language of ['es', 'en']) {
    const texts = await Promise.all(['formal', 'casual', 'friendly'].map((tone) => greet(tone, at('09:00', language))));
    expect(new Set(texts).size).toBe(3);
    for (const text of texts) expect(text).toMatch(/, Ana[.!?]/);
  }
  expect(await greet('formal', at('09:00', 'es'))).toMatch(/^Buenos días/);
  expect(await greet('formal', at('19:00', 'es'))).toMatch(/^Buenas tardes/);
  expect(await greet('formal', at('19:00', 'en'))).toMatch(/^Good evening/);
  expect(await greet(undefined, at('19:00', 'es'))).toMatch(/^¡Hola/);
});

test('greeter refuses a blank name', async () => {
  expect((await callTool('greeter', { name: ' ' }, base)).error).toMatch(/blank/);
});

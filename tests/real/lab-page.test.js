/** The exported page in real Chromium. Screenshots are left in the cache folder, for a person to look at. */
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { chromium } from 'playwright-core';
import { describe, expect, onTestFinished, test } from 'vitest';
import { conversationPage } from '../../src/lab/page/page.ts';
import { fileWith, HOSTILE, hostileRecording } from '../lab/support.js';
import { newUser } from '../support/cli.js';
import { CACHE, needs, onPath } from './support.js';

const PROJECTOR = { width: 1280, height: 720 };
const PHONE = { width: 360, height: 740 };

async function open(context, path, options) {
  const executablePath = onPath('chromium');
  needs(context, { Chromium: executablePath });
  const browser = await chromium.launch({ executablePath });
  onTestFinished(() => browser.close());
  const page = await browser.newPage(options);
  const trouble = [];
  page.on('pageerror', (error) => trouble.push(error.message));
  page.on('console', (message) => trouble.push(message.text()));
  page.on('request', (request) => request.isNavigationRequest() || trouble.push(request.url()));
  await page.goto(pathToFileURL(path).href);
  return { page, trouble };
}

async function demoPage() {
  const user = newUser();
  await user.run(['demo', '--lang', 'es', '--export', 'demo.html']);
  return join(user.cwd, 'demo.html');
}

function contrast(...colours) {
  const linear = (value) => (value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4);
  const luminance = (colour) =>
    [0.2126, 0.7152, 0.0722].reduce((sum, weight, n) => sum + weight * linear(colour.match(/\d+/g)[n] / 255), 0);
  const [darker, lighter] = colours.map(luminance).sort();
  return (lighter + 0.05) / (darker + 0.05);
}

describe('the page of a conversation in Chromium', () => {
  test.for([
    ['projector', 'light', PROJECTOR],
    ['projector', 'dark', PROJECTOR],
    ['phone', 'light', PHONE],
    ['phone', 'dark', PHONE],
  ])('is stepped by keyboard and can be read on a %s in %s', async ([device, colorScheme, viewport], context) => {
    const { page, trouble } = await open(context, await demoPage(), { viewport, colorScheme });
    const json = async () => JSON.parse(await page.locator('pre:visible').innerText());
    for (const key of [...Array(8).fill('ArrowRight'), 'ArrowLeft']) await page.keyboard.press(key);
    expect(await json()).toMatchObject({ name: 'add_duration_to_datetime', input: { duration: 100 } });
    await page.screenshot({ path: join(CACHE, 'screenshots', `page-${device}-${colorScheme}.png`) });

    await page.keyboard.press('End');
    expect(await json()).toMatchObject({ reason: 'end_turn' });
    const { y, height } = await page.locator('.arrow[open] summary').boundingBox();
    expect(y >= 0 && y + height <= viewport.height).toBe(true);
    await page.locator('.timeline a', { hasText: 'get_service_locations' }).click();
    expect(await json()).toMatchObject({ type: 'tool_result', name: 'get_service_locations' });

    const { overflow, background, colours } = await page.evaluate(() => ({
      overflow: document.documentElement.scrollWidth - innerWidth,
      background: getComputedStyle(document.body).backgroundColor,
      colours: [...document.querySelectorAll('.label *')].map((label) => getComputedStyle(label).color),
    }));
    expect(overflow).toBeLessThanOrEqual(0);
    expect(background === 'rgb(255, 255, 255)').toBe(colorScheme === 'light');
    expect(Math.min(...colours.map((colour) => contrast(colour, background)))).toBeGreaterThan(4.5);
    expect(trouble).toEqual([]);
  });

  test('shows markup in a conversation as text', async (context) => {
    const { page, trouble } = await open(context, fileWith(conversationPage(hostileRecording()), 'page.html'));
    for (let arrow = 0; arrow < 9; arrow++) await page.keyboard.press('ArrowRight');
    expect(await page.title()).toContain(HOSTILE);
    expect(await page.locator('img').count()).toBe(0);
    expect(trouble).toEqual([]);
  });

  test('can be read with scripts turned off', async (context) => {
    const { page } = await open(context, await demoPage(), { javaScriptEnabled: false });
    await page.locator('summary').nth(3).click();
    expect(await page.locator('pre:visible').innerText()).toContain('"name": "get_current_datetime"');
  });
});

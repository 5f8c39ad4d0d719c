import { defineChoice, implement } from 'deferred-choice';
import { expect, test } from 'vitest';
import * as z from 'zod';
import { startDev } from '../support/dev-process.ts';
import { inject, isAction, refuse } from '../support/faults.ts';
import { startWorld } from '../support/world.ts';
import { audit, HOSTILE_NOTE, UNBROKEN, useBrowser } from './browser.ts';

const newPage = useBrowser();
const startOffers = () => startDev({ modules: ['examples/offer/steps.ts'] });

test.each([true, false])('a link is opened, confirmed and reopened (JavaScript: %s)', async (isOn) => {
  const dev = await startOffers();
  const { links } = (await dev.start('offer/o-1')).body;
  const page = await newPage({ javaScriptEnabled: isOn });

  await page.goto(links.accept);
  await page.getByLabel('Note').fill('Yes,\nplease');
  await page.getByRole('button', { name: 'Accept' }).click();

  await page.getByRole('heading', { name: 'Answer recorded' }).waitFor();
  for (const link of [links.accept, links.reject]) {
    await page.goto(link);
    expect(await page.innerText('main')).toMatch(/Already answered\s+This was decided .* “Accept”/);
    expect(await page.getByRole('button').count()).toBe(0);
  }
  expect(await dev.result('offer/o-1')).toMatchObject({
    outcome: 'accepted',
    winner: { payload: { note: 'Yes,\nplease' } },
  });
});

test('a scanner that loads both links and runs scripts decides nothing', async () => {
  const dev = await startOffers();
  const summary =
    '<script>document.forms[0].submit()</script><img src=x onerror="document.forms[0].submit()">';
  const { links } = (await dev.start('offer/o-1', { input: { summary } })).body;
  const page = await newPage({ userAgent: 'Mail scanner' });
  const methods = [];
  page.on('request', (request) => methods.push(request.method()));

  for (const link of [links.accept, links.reject]) await page.goto(link, { waitUntil: 'networkidle' });

  expect(methods).toEqual(['GET', 'GET']);
  expect(await dev.read('offer/o-1')).toMatchObject({ status: 'waiting' });
  expect(await dev.history('offer/o-1')).toEqual([]);
});

test('every state of the page is accessible, and fits a small phone', async () => {
  const logo = `data:image/svg+xml,${encodeURIComponent('<svg xmlns="http://www.w3.org/2000/svg" width="900" height="90"/>')}`;
  const poll = defineChoice({
    name: 'poll',
    input: z.object({ topic: z.string() }),
    channels: [
      { name: 'yes', payload: z.object({ note: z.string().max(9).optional() }), steps: [], link: true },
    ],
    timeout: { after: '1 day', steps: [] },
    page: { show: { topic: 'Topic' }, brand: { name: UNBROKEN, color: '#f5c518', logo } },
  });
  const world = await startWorld(implement(poll, {}));
  const input = { topic: HOSTILE_NOTE + UNBROKEN };
  const linkOf = async (id) => (await world.start(`poll/${id}`, { input })).body.links.yes;
  const page = await newPage();
  const link = await linkOf(UNBROKEN);

  await page.goto(link);
  await audit(page, 'Poll');
  expect(await page.innerText('main')).toContain('<script>document.title="run"</script> [U+001B][2J');

  await page.getByLabel('Note').fill(`</textarea>${UNBROKEN}`);
  await page.getByRole('button').click();
  await page.getByRole('alert').waitFor();
  await audit(page, 'Poll');
  expect(await page.getByLabel('Note').inputValue()).toBe(`</textarea>${UNBROKEN}`);

  await page.getByLabel('Note').fill('Fine');
  await page.getByRole('button').click();
  await audit(page, 'Answer recorded');
  await page.goto(link);
  await audit(page, 'Already answered');

  for (const [ending, heading] of Object.entries({ 'skip-timer': 'Expired', cancel: 'Withdrawn' })) {
    const ended = await linkOf(ending);
    await world.post(`poll/${ending}`, ending);
    await page.goto(ended);
    await audit(page, heading);
  }

  await page.goto(link.slice(0, -3));
  await audit(page, 'This link does not work');
  await world.idle();
  inject(world, isAction('GetItem'), refuse);
  await page.goto(link);
  await audit(page, 'Please try again');
});

import axe from 'axe-core';
import { expect, test } from 'vitest';
import { ANN, askApprovers } from '../email/choices.ts';
import { audit, UNBROKEN, useBrowser } from './browser.ts';

const newPage = useBrowser();

const show = {
  purpose: 'Purpose',
  lines: { label: 'Costs', fields: { what: 'For', eur: { label: 'Price', currency: 'EUR' } } },
  filter: 'Filter',
  call: { label: 'Arguments', format: 'json' },
  comment: 'Comment',
};
const input = {
  purpose: 'Conference\nin Lisbon\u202e',
  lines: [
    { what: 'Train', eur: 1234.5 },
    { what: 'Hotel', eur: 7200, nights: '3' },
  ],
  filter: { where: null, a: [[[[UNBROKEN]]]] },
  call: { table: 'users', where: { id: [UNBROKEN] } },
};

test('a mail and a page with every kind of value fit a small phone, in light and dark', async () => {
  const { mailTo } = await askApprovers({ page: { show, brand: { name: 'Example Shop' } }, input });
  const [{ html, links }] = mailTo(ANN);
  const page = await newPage({ viewport: { width: 320, height: 640 } });

  await page.setContent(html);
  await page.evaluate(axe.source);
  const papers = new Set();
  for (const colorScheme of ['light', 'dark']) {
    await page.emulateMedia({ colorScheme });
    const { violations } = await page.evaluate('axe.run({ runOnly: ["wcag2a", "wcag2aa"] })');
    expect([violations, await page.evaluate('document.documentElement.scrollWidth')]).toEqual([[], 320]);
    papers.add(await page.evaluate('getComputedStyle(document.body).backgroundColor'));
  }
  expect(papers.size).toBe(2);

  await page.goto(links[0]);
  await audit(page, 'Expense claim');
});

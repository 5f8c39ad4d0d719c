import { expect, test } from 'vitest';
import * as z from 'zod';
import { DAY, TIMER_LAG } from '../support/world.ts';
import { open, stateOf, submit, waitingOn } from './pages.ts';

async function offering(outcomes = undefined) {
  const { world, recipients } = await waitingOn({
    recipients: ['ann', 'bob', 'cy'],
    channels: [
      { name: 'take', steps: [], link: true },
      { name: 'decline', quorum: 'all', steps: [], link: true },
    ],
    page: { outcomes },
  });
  const [ann, bob, cy] = recipients.map(({ links }) => links);
  return { world, ann, bob, cy };
}

test('a driver who lost or declined reads that somebody else took it', async () => {
  const { ann, bob, cy } = await offering();
  await submit(bob.decline);

  const won = await submit(ann.take);

  expect(won.text).not.toMatch(/somebody else/i);
  for (const page of [await open(bob.take), await open(cy.take), await submit(cy.take)]) {
    expect(page.title).toBe('Decided by somebody else');
    expect(page.text).toMatch(/Somebody else decided this on .*“Take”/);
  }
});

test('a choice words an outcome for its decider, for the others, and while it only counts', async () => {
  const { ann, bob, cy } = await offering({
    take: { title: 'Shift taken', decider: 'It is yours.', others: '{title} went to another driver.' },
    decline: { counted: '“{answer}” noted. We ask the others.' },
  });

  expect((await submit(bob.decline)).text).toContain('“Decline” noted. We ask the others.');
  expect(await submit(ann.take)).toMatchObject({
    title: 'Shift taken',
    text: expect.stringContaining('It is yours.'),
  });

  const views = await Promise.all([ann, bob, cy].map(({ take }) => stateOf(take)));
  expect(views.map(({ messages }) => messages.at(-1))).toEqual([
    'It is yours.',
    'Poll went to another driver.',
    'Poll went to another driver.',
  ]);
});

test('all who made up a quorum are its deciders', async () => {
  const { ann, bob, cy } = await offering({
    decline: { decider: 'You all declined.', others: 'They declined.' },
  });

  for (const { decline } of [ann, bob, cy]) await submit(decline);

  for (const { decline } of [ann, cy]) expect((await open(decline)).text).toContain('You all declined.');
});

test('the timeout has a title and a text', async () => {
  const { world, ann } = await offering({ timeout: { title: 'Unfilled', text: 'Nobody took it.' } });

  await world.pass(DAY + TIMER_LAG);

  expect(await stateOf(ann.take)).toMatchObject({ heading: 'Unfilled', messages: ['Nobody took it.'] });
});

test('a shared link never says who decided, since it cannot tell who holds it', async () => {
  const { link } = await waitingOn({
    page: { outcomes: { yes: { decider: 'Yours.', others: 'Theirs.', text: 'Done.' } } },
  });

  expect((await submit(link)).text).toContain('Yours.');
  expect((await stateOf(link)).messages).toEqual(['Done.']);
});

test.each([
  ['a shared link', undefined],
  ["a recipient's link", ['ann']],
])(
  'the same answer with another note, by %s: the answer stands, and the note is not kept',
  async (_, recipients) => {
    const started = await waitingOn({ recipients }, { payload: z.object({ note: z.string() }) });
    const link = recipients ? started.recipients[0].pageUrl : started.link;
    await submit(link, { note: 'first' });

    const { status, text } = await submit(link, { note: 'second' });

    expect(status).toBe(409);
    expect(text).toMatch(/What you sent this time was not kept\..*“Yes”.* stands\..*second/);
    expect(text).not.toMatch(/too late|not recorded/);
    expect(await started.payload()).toEqual({ note: 'first' });
  },
);

import { expect, test } from 'vitest';
import { HOUR, MINUTE, TIMER_LAG } from '../../support/world.ts';
import { FLOW, startOnCall, writes } from './on-call.ts';

const timelineOf = async (world) => (await world.incidents())[0].postmortem.timeline.map(({ text }) => text);

const pageAt = async (link) => (await fetch(link)).text();

async function press(link, label, note) {
  const body = new URLSearchParams({ note });
  const page = await fetch(`${link}?answer=${label.toLowerCase()}`, { method: 'POST', body });
  expect(await page.text()).toContain('Answer recorded');
}

test.each([
  ['pagerduty', 15, '<!subteam^S01>'],
  ['slack', 60, '<@U200>'],
  ['anomaly', 240, '<@U300>'],
])(
  '%s escalates after %i minutes to %s, and the responder can still answer',
  async (channel, minutes, target) => {
    const world = await startOnCall();
    await world.alert(channel);
    await world.pass((minutes - 1) * MINUTE);
    expect(world.slack.saying('missed its SLA')).toEqual([]);

    await world.pass(MINUTE + TIMER_LAG);

    expect(world.slack.saying('missed its SLA')).toMatchObject([
      { text: expect.stringContaining(target), reply_broadcast: 'true' },
    ]);
    expect((await world.answer('acknowledge')).body.verdict).toBe('won');
    expect((await world.answer('resolve')).body.verdict).toBe('won');
    expect(await timelineOf(world)).toEqual(
      expect.arrayContaining(['Acknowledged', expect.stringContaining('SLA missed')]),
    );
  },
);

test("the message's links acknowledge and resolve, though not when a preview loads them", async () => {
  const world = await startOnCall();
  await world.alert('pagerduty');
  const { links } = world.slack.ways();

  for (const link of links) {
    expect(await (await fetch(link)).text()).toMatch(/Team.*>Incident<.*\d{8}-\d{6}-1”?<.*<form/s);
  }
  await world.idle();
  expect(await world.read(FLOW)).toMatchObject({ round: 1, status: 'running' });

  await press(links[0], 'Acknowledge', 'Done');
  await press(links[1], 'Resolve', 'Done');
  await world.idle();
  expect((await timelineOf(world)).slice(-2)).toEqual(['Acknowledged: Done', 'Closed as resolved: Done']);
});

test('a resolve needs no acknowledgement, and leaves nothing waiting', async () => {
  const world = await startOnCall();
  await world.alert('pagerduty');

  expect((await world.answer('resolve')).body.verdict).toBe('won');

  expect(
    world
      .logs('completed')
      .map(({ choice, outcome }) => `${choice} ${outcome}`)
      .sort(),
  ).toEqual([
    'incident resolved',
    'incident-acknowledgement cancelled',
    'incident-resolution resolved',
    'incident-sla met',
  ]);
  expect((await world.answer('acknowledge')).body).toMatchObject({ verdict: 'lost', winner: 'cancel' });
});

test('an acknowledgement whose step lags behind the resolve is in the postmortem', async () => {
  const world = await startOnCall();
  await world.alert('pagerduty');
  let count = 0;
  const step = world.hold((call) => writes('acknowledgedAt')(call) && ++count === 1);
  const { acknowledge, resolve } = world.slack.ways();

  await world.request('POST', acknowledge, { note: 'On it' });
  await step.reached;
  await world.request('POST', resolve);
  await expect.poll(async () => (await world.read(FLOW)).round).toBe(2);
  step.release();
  await world.idle();

  expect((await timelineOf(world)).slice(-2)).toEqual(['Acknowledged: On it', 'Closed as resolved']);
});

test('of two who resolve at once by the two links, both notes are in the postmortem', async () => {
  const world = await startOnCall();
  await world.alert('pagerduty');
  const { links } = world.slack.ways();
  let count = 0;
  const isPassingOn = (call) => JSON.stringify(call).includes('passed-on') && ++count === 1;
  const step = world.hold(isPassingOn);

  await press(links[0], 'Resolve', 'Restarted it');
  await step.reached;
  await press(links[1], 'Resolve', 'Rolled back');
  step.release();
  await world.idle();

  expect((await timelineOf(world)).slice(-2).sort()).toEqual([
    'Also resolved: Restarted it',
    'Closed as resolved: Rolled back',
  ]);
});

test('an incident that nobody resolves gets reminders, lapses aloud, and frees the flow', async () => {
  const world = await startOnCall();
  await world.alert('pagerduty');
  await world.answer('acknowledge');

  await world.pass(8 * HOUR + MINUTE);

  expect(world.slack.saying('is still open')).toHaveLength(2);
  expect(world.slack.saying('<!subteam^S01>, nobody resolved')).toHaveLength(1);
  expect(await world.incidents()).toMatchObject([{ postmortem: { outcome: 'unresolved' } }]);
  expect(await world.read(FLOW)).toMatchObject({
    round: 2,
    status: 'waiting',
    previousOutcome: 'unresolved',
  });
});

test('the postmortem has all of a 377-character note', async () => {
  const world = await startOnCall();
  const note = `${'Rolled back. '.repeat(28)}\nRestarted it`;
  await world.alert('pagerduty');

  await world.answer('acknowledge', { note });
  await world.answer('resolve', { note });

  expect(note).toHaveLength(377);
  expect((await timelineOf(world)).slice(-2)).toEqual([
    `Acknowledged: ${note}`,
    `Closed as resolved: ${note}`,
  ]);
});

test.each([
  ['lapsed', (world) => world.pass(8 * HOUR + MINUTE)],
  ['was resolved', (world) => world.answer('resolve')],
])('the acknowledge link of an incident that %s says that nobody answered', async (_, end) => {
  const world = await startOnCall();
  await world.alert('pagerduty');

  await end(world);

  const page = await pageAt(world.slack.ways().links[0]);
  expect(page).toContain('Nobody answered here');
  expect(page).not.toMatch(/recorded|<form/);
});

test("a P1's acknowledge page has its priority, alert and due time, and resolves too", async () => {
  const world = await startOnCall();
  await world.alert('pagerduty');
  const [link] = world.slack.ways().links;
  const [{ slaDueAt, openedAt }] = await world.incidents();

  const { details, deadline } = await (await fetch(link, { headers: { accept: 'application/json' } })).json();
  expect(details.slice(2)).toMatchObject([
    { label: 'Opened as', text: 'P1' },
    { label: 'Alert', text: 'Page Q2R7 (high) for checkout' },
    { label: 'Acknowledge by', text: expect.stringContaining(slaDueAt.slice(13, 16)) },
  ]);
  expect((Date.parse(deadline) - Date.parse(openedAt)) / HOUR).toBeCloseTo(8, 1);

  await press(link, 'Resolve', 'False alarm');
  await world.idle();
  expect((await timelineOf(world)).at(-1)).toBe('Closed as resolved: False alarm');
  expect(await world.read(FLOW)).toMatchObject({ round: 2, previousOutcome: 'resolved' });
});

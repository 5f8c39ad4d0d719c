import { createHmac } from 'node:crypto';
import { expect } from 'vitest';
import { gate } from '../support/gate.ts';
import { DAY_MS, type Driver, MINUTE_MS } from './driver.ts';

// These take the options of a choice that the offer does not use.

const linesOf = (stack: Driver, flow: string, event: string) =>
  stack.logOf(flow).filter((line) => line.event === event);

export async function breakATie(stack: Driver) {
  await stack.start('watch/tied');
  const [ready, opened] = [gate(), gate()];
  // The higher event is kept at its first write until the window opens, so that no cold start eats the window.
  const stage = async ({ input: { Item } }, proceed) => {
    if (Item?.sk.S === 'entry/higher') {
      ready.open();
      await opened.opened;
    }
    const reply = await proceed();
    if (Item?.sk.S === 'flow' && JSON.stringify(Item).includes('candidate')) opened.open();
    return reply;
  };
  const send = async (channel: string, key: string) => {
    const headers = { 'idempotency-key': key };
    return (await stack.request('POST', `/flows/watch/tied/events/${channel}`, {}, { headers })).body;
  };

  await stack.withFault(stage, async () => {
    const verdicts = [send('page', 'higher'), ready.opened.then(() => send('report', 'lower'))];
    expect(await Promise.all(verdicts)).toMatchObject([
      { verdict: 'won' },
      { verdict: 'lost', winner: 'page' },
    ]);
  });
  expect(linesOf(stack, 'watch/tied', 'missed')).toMatchObject([{ channel: 'report', verdict: 'lost' }]);
}

export async function repeatAndRearm(stack: Driver) {
  await stack.start('watch/shifts');
  await stack.post('watch/shifts/events/page');
  const second = await stack.get('watch/shifts');
  expect(second).toMatchObject({ status: 'waiting', round: 2, previousOutcome: 'page' });

  await stack.advanceTo(Date.parse(second.deadline) + MINUTE_MS);
  expect(await stack.get('watch/shifts')).toMatchObject({ status: 'completed', outcome: 'disarmed' });

  expect(await stack.post('watch/shifts/rearm')).toMatchObject({ status: 'waiting', round: 3 });
  expect(await stack.post('watch/shifts/events/page')).toMatchObject({ verdict: 'won', round: 3 });
}

export async function holdEarlyEvents(stack: Driver) {
  for (const id of ['early', 'too-early']) {
    expect(await stack.post(`watch/${id}/events/page`)).toMatchObject({ verdict: 'pending' });
  }

  await stack.request('PUT', '/flows/watch/early');
  await stack.advanceTo(stack.nowMs() + 61 * MINUTE_MS);

  expect(await stack.get('watch/early')).toMatchObject({ round: 2, previousOutcome: 'page' });
  expect(linesOf(stack, 'watch/too-early', 'missed')).toMatchObject([{ verdict: 'unmatched' }]);
}

export async function announceAndRemind(stack: Driver) {
  const { deadlineMs, links } = await stack.start('expense/slow');
  const apiUrl = 'https://answers.example.com';
  expect(links.approve).toMatch(`${apiUrl}/links/expense/slow/`);
  expect(linesOf(stack, 'expense/slow', 'announced')).toMatchObject([{ links, apiUrl }]);

  await stack.advanceTo(deadlineMs - DAY_MS - MINUTE_MS);
  expect(linesOf(stack, 'expense/slow', 'reminded')).toEqual([]);
  await stack.advanceTo(deadlineMs + MINUTE_MS);
  expect(linesOf(stack, 'expense/slow', 'reminded')).toMatchObject([{ links }]);
}

export async function waitForAChildThenReachAnotherFlow(stack: Driver) {
  const { deadlineMs } = await stack.start('offer/trip');
  await stack.start('expense/trip');
  await stack.post('expense/trip/events/approve');
  const [{ status, child }] = (await stack.get('expense/trip')).steps;
  expect(status).toBe('waiting');

  await stack.post(`audit/${child.id}/events/pass`);

  expect(await stack.get('expense/trip')).toMatchObject({
    status: 'completed',
    steps: [{ output: { outcome: 'passed' } }, { output: { moved: true, found: 'waiting', verdict: 'won' } }],
  });
  const offer = await stack.get('offer/trip');
  expect(offer.outcome).toBe('accepted');
  expect(Date.parse(offer.deadline)).toBeGreaterThan(deadlineMs + 5 * DAY_MS);
}

async function deliverSigned(stack: Driver, path: string, key: string, id: string, event: object) {
  const [body, seconds] = [JSON.stringify(event), Math.floor(stack.nowMs() / 1000)];
  const signature = createHmac('sha256', key).update(`${id}.${seconds}.${body}`).digest('base64');
  const headers = { 'webhook-id': id, 'webhook-timestamp': seconds, 'webhook-signature': `v1,${signature}` };
  const answer = await stack.request('POST', path, body, { caller: null, headers });
  return answer.body.verdict ?? answer.status;
}

export async function takeWebhooksAcrossARotation(stack: Driver) {
  const setKey = async (key: string) => {
    stack.aws.setSecret('webhook-signing-secret', `whsec_${btoa(key)}`);
    await stack.advanceTo(stack.nowMs() + MINUTE_MS);
  };
  const deliver = async (key: string, id: string, data: unknown = 'Disk full 🔥') => {
    return deliverSigned(stack, '/hooks/watch/paged/page', key, id, { type: 'page', data });
  };
  await stack.start('watch/paged', { timeout: '2 days' });
  expect(await deliver('old', 'before-any-secret')).toBe(401);

  await setKey('old');
  expect([await deliver('old', 'w-1'), await deliver('new', 'w-2')]).toEqual(['won', 401]);
  expect(await deliver('old', 'not-a-text', 17)).toBe('ignored');
  expect(stack.bodiesIn(stack.outputs.TimerDeadLettersUrl)).toContainEqual(
    expect.objectContaining({ delivery: expect.objectContaining({ id: 'paged', channels: ['page'] }) }),
  );

  await setKey('new');
  expect([await deliver('new', 'w-2'), await deliver('old', 'w-3')]).toEqual(['won', 'won']);

  await stack.advanceTo(stack.nowMs() + DAY_MS);
  expect([await deliver('old', 'w-4'), await deliver('new', 'w-4')]).toEqual([401, 'won']);
  expect(await stack.get('watch/paged')).toMatchObject({ round: 5 });
}

export async function openDamagedLinks(stack: Driver) {
  const link = new URL((await stack.start('offer/mangled')).links.accept).pathname;
  const open = (method: string, path: string) => stack.request(method, path, undefined, { caller: null });

  for (const length of [3, 4, 5, 6]) {
    const cut = link.split('/').slice(0, length).join('/');
    expect(await open('GET', cut)).toMatchObject({ status: 404, body: expect.stringContaining('<html') });
  }
  expect((await open('GET', `${link}/tail`)).body).toContain('<form');
  expect((await open('POST', `${link}/tail`)).body.verdict).toBe('won');
}

// This uses the secret that the journey above has set.
export async function takeWebhooksAtTheSharedUrl(stack: Driver) {
  const report = (key: string, watch: string) =>
    deliverSigned(stack, '/hooks/webhook', key, `r-${watch}`, { type: 'report', data: { watch } });
  await stack.start('watch/named');
  await stack.start('watch/unnamed');

  expect([await report('wrong', 'unnamed'), await report('new', 'named')]).toEqual([401, 'won']);

  expect(await stack.get('watch/named')).toMatchObject({ round: 2 });
  expect(await stack.get('watch/unnamed')).toMatchObject({ round: 1, status: 'waiting' });
}

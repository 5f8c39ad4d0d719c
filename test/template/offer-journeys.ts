import { expect } from 'vitest';
import { DAY_MS, type Driver, MINUTE_MS } from './driver.ts';

// Each journey takes flows of its own through a deployed offer, and checks the result from outside.

async function decide(stack: Driver, flow: string, route: string, channel: string, outcome: string) {
  await stack.start(flow);
  expect(stack.aws.schedules()).toHaveLength(1);

  expect(await stack.post(`${flow}/${route}`)).toMatchObject({ verdict: 'won', winner: channel });

  expect(await stack.get(flow)).toMatchObject({ status: 'completed', outcome });
  expect(stack.logOf(flow)).toMatchObject([
    { event: 'decided', round: 1, channel },
    { event: 'completed', round: 1, channel, outcome },
  ]);
  expect(stack.aws.schedules()).toEqual([]);
}

export async function accept(stack: Driver) {
  await decide(stack, 'offer/accepted', 'events/accept', 'accept', 'accepted');

  expect((await stack.get('offer/accepted')).steps).toMatchObject([
    { name: 'fulfillOffer', attempts: 1, output: { orderId: expect.any(String) } },
  ]);
  expect(await stack.post('offer/accepted/events/reject')).toMatchObject({
    verdict: 'lost',
    winner: 'accept',
  });
  expect(stack.logOf('offer/accepted').at(-1)).toMatchObject({
    event: 'rejected',
    level: 'WARN',
    verdict: 'lost',
  });
}

export const reject = (stack: Driver) =>
  decide(stack, 'offer/rejected', 'events/reject', 'reject', 'rejected');

export const cancel = (stack: Driver) => decide(stack, 'offer/cancelled', 'cancel', 'cancel', 'cancelled');

export const skipTimer = (stack: Driver) =>
  decide(stack, 'offer/skipped', 'skip-timer', 'timeout', 'expired');

export async function expire(stack: Driver) {
  const { deadlineMs } = await stack.start('offer/expired');
  expect(deadlineMs - stack.nowMs()).toBeGreaterThan(3 * DAY_MS - MINUTE_MS);
  expect(stack.aws.schedules()).toHaveLength(1);
  // The queue may still hold the checks that follow an earlier cancel or skip by five seconds.
  const timers = stack.bodiesIn(stack.outputs.TimerQueueUrl);
  expect(timers.filter(({ id }) => id === 'expired')).toEqual([]);

  await stack.advanceTo(deadlineMs - MINUTE_MS);
  expect(stack.aws.schedules()).toEqual([]);
  expect(stack.aws.messages(stack.outputs.TimerQueueUrl)).toMatchObject([{ state: 'delayed' }]);
  expect(await stack.get('offer/expired')).toMatchObject({ status: 'waiting' });

  const from = stack.calls.length;
  await stack.advanceTo(deadlineMs + MINUTE_MS);
  const flow = await stack.get('offer/expired');
  expect(flow).toMatchObject({ outcome: 'expired', steps: [{ name: 'expireOffer', status: 'completed' }] });
  expect(Date.parse(flow.winner.decidedAt)).toBeGreaterThanOrEqual(deadlineMs);
  expect(stack.calls.slice(from).filter(({ action }) => action === 'GetQueueAttributes')).toMatchObject(
    [stack.outputs.EventQueueUrl, expect.stringContaining('EventRetryQueue')].map((QueueUrl) => ({
      accessKeyId: stack.functionId('timers'),
      input: { QueueUrl },
    })),
  );
  expect(await stack.post('offer/expired/events/accept')).toMatchObject({ verdict: 'expired' });
}

export async function answerByQueue(stack: Driver) {
  await stack.start('offer/queued');
  const event = (channel: string) => ({ choice: 'offer', id: 'queued', channel, eventId: channel });

  await stack.enqueue(stack.outputs.EventQueueUrl, event('reject'), event('maybe'), event('accept'));

  expect(await stack.get('offer/queued')).toMatchObject({ status: 'completed', outcome: 'accepted' });
  expect((await stack.get('offer/queued/history')).items).toContainEqual(
    expect.objectContaining({ eventId: 'reject', verdict: 'lost' }),
  );
  expect(stack.bodiesIn(stack.outputs.EventDeadLettersUrl)).toEqual([event('maybe')]);
  expect(stack.bodiesIn(stack.outputs.EventQueueUrl)).toEqual([]);
}

export async function answerByLink(stack: Driver) {
  const { links } = await stack.start('offer/team:17@shop');
  const [accept, reject] = [new URL(links.accept), new URL(links.reject)];
  expect([accept.protocol, accept.host]).toEqual(['https:', new URL(stack.outputs.ApiUrl).host]);
  const visit = (method: string, { pathname }: URL, form?: string) =>
    stack.request(method, pathname, form, {
      caller: null,
      headers: form ? { 'content-type': 'application/x-www-form-urlencoded' } : {},
    });

  expect(await visit('HEAD', reject)).toEqual({ status: 200, body: '' });
  expect(await visit('GET', reject)).toEqual({ status: 200, body: expect.stringContaining('<form') });
  expect(await stack.get('offer/team:17@shop')).toMatchObject({ status: 'waiting' });

  expect((await visit('POST', accept, 'note=Tr%C3%A8s+bien')).status).toBe(200);
  expect(await visit('POST', reject)).toMatchObject({ status: 409, body: { verdict: 'lost' } });
  expect(await stack.get('offer/team:17@shop')).toMatchObject({
    outcome: 'accepted',
    winner: { payload: { note: 'Très bien' } },
  });
}

export async function moveDeadline(stack: Driver) {
  const first = await stack.start('offer/moved');
  const [{ Name }] = stack.aws.schedules();

  const deadlineMs = Date.parse((await stack.post('offer/moved/deadline', { timeout: '5 days' })).deadline);
  expect(stack.aws.schedules()).toMatchObject([{ Name: expect.not.stringContaining(Name) }]);

  await stack.advanceTo(first.deadlineMs + DAY_MS);
  expect(await stack.get('offer/moved')).toMatchObject({ status: 'waiting' });
  await stack.advanceTo(deadlineMs + MINUTE_MS);
  expect(await stack.get('offer/moved')).toMatchObject({ outcome: 'expired' });
}

export async function list(stack: Driver) {
  for (const id of ['older', 'newer']) {
    await stack.start(`offer/${id}`);
    await stack.advanceTo(stack.nowMs() + 1000);
  }

  const first = await stack.get('offer?status=waiting&limit=1');
  const second = await stack.get(`offer?status=waiting&limit=1&cursor=${first.cursor}`);

  expect([...first.items, ...second.items].map(({ id }) => id)).toEqual(['newer', 'older']);
  expect((await stack.request('GET', '/flows')).body.items[0]).toMatchObject({ name: 'offer' });
  for (const id of ['older', 'newer']) await stack.post(`offer/${id}/cancel`);
}

export async function answerNobody(stack: Driver) {
  expect(await stack.post('offer/unknown/events/accept')).toMatchObject({ verdict: 'unmatched' });
  expect(stack.logOf('offer/unknown')).toMatchObject([{ event: 'rejected', verdict: 'unmatched' }]);
}

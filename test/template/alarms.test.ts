import { describe, expect, onTestFinished, test } from 'vitest';
import { AwsError } from '../../lib/local/aws/local-aws.ts';
import { type Driver, driverOf, MINUTE_MS } from './driver.ts';
import { alarmsOn } from './harness/alarms.ts';
import { deploy } from './harness/deploy.ts';
import { synthesize } from './harness/synthesize.ts';

const synthesized = await synthesize(() => import('./app/app.ts'));

async function deployed() {
  const stack = driverOf(await deploy(synthesized));
  onTestFinished(stack.close);
  return stack;
}

/** Lets the minutes pass, and gives every alarm whose condition was met at the end of one. */
async function alarmsWithin(stack: Driver, minutes: number, eachMinute = async () => {}) {
  const raised = new Set<string>();
  for (let minute = 0; minute < minutes; minute++) {
    const endMs = stack.nowMs() + MINUTE_MS;
    // The clock also runs by itself, so what happens at the very edge of a period could fall outside it.
    await stack.advanceTo(endMs - MINUTE_MS / 2);
    await eachMinute();
    await stack.advanceTo(endMs);
    stack.meter.sampleQueues(stack.aws);
    for (const name of alarmsOn(stack.template, stack.meter.points, stack.nowMs())) raised.add(name);
  }
  return [...raised].sort();
}

/** A single flow, which needs every function: the least traffic that can stall. */
async function oneFlow(stack: Driver) {
  await stack.request('PUT', '/flows/offer/o-1', { timeout: '1 minute' });
  await stack.enqueue(stack.outputs.EventQueueUrl, {
    choice: 'offer',
    id: 'o-1',
    channel: 'accept',
    eventId: 'e-1',
  });
}

const outage = () => Promise.reject(new AwsError('Outage', 'The service is down.'));

describe.each(['api', 'events', 'timers', 'relay', 'steps'])(
  'within ten minutes, the %s function',
  (name) => {
    test.each([
      ['throttled', 'FunctionThrottles'],
      ['crashing', 'FunctionErrors'],
    ] as const)('that is %s raises %s', async (trouble, alarm) => {
      const stack = await deployed();
      stack.troubles.set(stack.functionId(name), trouble);
      await oneFlow(stack);

      const raised = await alarmsWithin(stack, 10);
      expect(raised.filter((each) => each.startsWith('Function'))).toEqual([alarm]);
      expect(raised.includes('ServerErrors')).toBe(name === 'api');
    });

    test('whose calls to AWS fail raises Faults, though Lambda sees no error', async () => {
      const stack = await deployed();
      await stack.withFault(
        ({ accessKeyId }, proceed) => (accessKeyId === stack.functionId(name) ? outage() : proceed()),
        async () => {
          await oneFlow(stack);
          // The local stream tries again every two seconds, so each further minute is slow.
          expect(await alarmsWithin(stack, 2)).toContain('Faults');
        },
      );
      stack.expectNoFaults();
    });
  },
);

test.each([
  ['events', 'EventBacklog'],
  ['timers', 'TimerBacklog'],
  ['steps', 'StepBacklog'],
])('within ten minutes, a stopped %s function raises %s', async (name, alarm) => {
  const stack = await deployed();
  for (const mapping of stack.mappings.get(stack.functionId(name))) mapping.pause();
  await oneFlow(stack);

  expect(await alarmsWithin(stack, 10)).toEqual([alarm]);
});

test('a stream that is not read raises StreamStopped, but not on one period, whose polls may be late', async () => {
  const stack = await deployed();
  for (const mapping of stack.mappings.get(stack.functionId('relay'))) mapping.pause();
  await oneFlow(stack);
  expect(await alarmsWithin(stack, 10)).toEqual([]);

  await stack.start('offer/o-2');
  expect(await alarmsWithin(stack, 1)).toEqual(['StreamStopped']);
});

test('within ten minutes, a retry queue that is not read raises RetryBacklog', async () => {
  const stack = await deployed();
  const events = stack.functionId('events');
  const [, ofRetries] = stack.mappings.get(events);
  ofRetries.pause();
  stack.troubles.set(events, 'throttled');
  await oneFlow(stack);
  stack.troubles.clear();

  expect(await alarmsWithin(stack, 10)).toEqual(['FunctionThrottles', 'RetryBacklog']);
});

test('delayed timers, a delayed reminder and late senders raise nothing', async () => {
  const stack = await deployed();
  await oneFlow(stack);
  await stack.start('offer/short', { timeout: '15 minutes' });
  await stack.start('expense/reminded', { timeout: `${24 * 60 + 15} minutes` });
  expect(stack.aws.messages(stack.outputs.StepQueueUrl)).toMatchObject([{ state: 'delayed' }]);

  const sendLate = async () => void (await stack.post('offer/o-1/events/reject'));
  expect(await alarmsWithin(stack, 25, sendLate)).toEqual([]);
  expect(await stack.get('offer/short')).toMatchObject({ outcome: 'expired' });
});

test('a secret that is not there raises Faults', async () => {
  const stack = await deployed();

  expect((await stack.request('POST', '/hooks/watch/w-1/page', {}, { caller: '' })).status).toBe(401);
  expect(await alarmsWithin(stack, 1)).toEqual(['Faults']);
});

// The requests go to the meter alone, as thousands of real ones would be slow. The limit here is 40 a second.
test.each([
  ['GET /links/{choice}/{id}/{round}/{channel}/{token}', 40, ['PublicFlood']],
  ['POST /hooks/{choice}/{id}/{channel}', 40, ['PublicFlood']],
  ['POST /hooks/{choice}/{id}/{channel}', 20, []],
  ['GET /flows/{choice}/{id}', 40, []],
  ['GET /flows/{choice}/{id}', 40, ['PublicFlood'], 403],
])('%s, %i times a second, raises %j', async (route, rate, alarms, status = 404) => {
  const stack = await deployed();
  const send = async () => {
    for (let sent = 0; sent < 60 * rate; sent++) stack.meter.request(route, status);
  };

  expect(await alarmsWithin(stack, 4, send)).toEqual(alarms);
});

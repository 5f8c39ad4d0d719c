import { afterAll, afterEach, expect, test } from 'vitest';
import { AwsError } from '../../lib/local/aws/local-aws.ts';
import { driverOf, MINUTE_MS } from './driver.ts';
import { alarmsRaisedBy } from './harness/cloudwatch.ts';
import { deploy } from './harness/deploy.ts';
import { synthesize } from './harness/synthesize.ts';

const stack = driverOf(await deploy(await synthesize(() => import('../../bin/app.ts'))));
afterAll(stack.close);
afterEach(stack.expectNoFaults);

const FAULTS = [expect.stringMatching(/Faults[0-9A-F]{8}$/)];

async function alarmsDuring(work: () => Promise<unknown>) {
  const from = stack.lines.length;
  await work();
  return alarmsRaisedBy(stack.template, stack.lines.slice(from));
}

/** The deployment has no choice but the offer. A flow of any other is an offer's record under that name. */
async function waiting(choice: string, id: string) {
  const { deadlineMs } = await stack.start(`offer/${id}`, { timeout: '5 minutes' });
  if (choice !== 'offer') {
    await stack.overwrite({ ...(await stack.record(`offer/${id}`)), pk: { S: `${choice}/${id}` } });
    await stack.post(`offer/${id}/cancel`);
  }
  return deadlineMs;
}

test('an ordinary timeout and a late event raise no alarm', async () => {
  const deadlineMs = await waiting('offer', 'late');

  const raised = await alarmsDuring(async () => {
    await stack.advanceTo(deadlineMs + MINUTE_MS);
    expect(await stack.post('offer/late/events/accept')).toMatchObject({ reason: 'late' });
  });

  expect(raised).toEqual([]);
});

test.each(['offer', 'removed'])('an overtaken event of the choice "%s" raises the alarm', async (choice) => {
  const id = `overtaken-${choice}`;
  const deadlineMs = await waiting(choice, id);
  const events = stack.functionId('events');
  await stack.withFault(
    ({ accessKeyId }, proceed) =>
      accessKeyId === events ? Promise.reject(new AwsError('Outage', 'The table is down.')) : proceed(),
    async () => {
      await stack.enqueue(stack.outputs.EventQueueUrl, { choice, id, channel: 'accept', eventId: 'timely' });
      await stack.advanceTo(deadlineMs + 17 * MINUTE_MS);
    },
  );
  const from = stack.logOf(`${choice}/${id}`).length;

  expect(await alarmsDuring(() => stack.advanceTo(deadlineMs + 21 * MINUTE_MS))).toEqual(FAULTS);
  expect(stack.logOf(`${choice}/${id}`).slice(from)).toMatchObject([
    { event: 'rejected', verdict: 'expired', reason: 'overtaken' },
    { event: 'overtaken', channel: 'accept', eventId: 'timely' },
  ]);
});

test("a removed choice's event is put off with the alarm, which its timeout raises too", async () => {
  const deadlineMs = await waiting('removed', 'gone');
  const goneChannels = () =>
    stack
      .logOf('removed/gone')
      .flatMap(({ event, channel }) => (event === 'definition-gone' && channel) || []);

  const bySending = await alarmsDuring(async () =>
    expect((await stack.request('POST', '/flows/removed/gone/events/reject')).status).toBe(503),
  );
  const byTimeout = await alarmsDuring(() => stack.advanceTo(deadlineMs + 5 * MINUTE_MS));

  expect(bySending).toEqual(FAULTS);
  // The timeout's step has gone with its choice.
  expect(byTimeout).toEqual([expect.stringMatching(/FailedFlows/), ...FAULTS]);
  expect(goneChannels()).toEqual(['reject', 'accept', 'reject']);
});

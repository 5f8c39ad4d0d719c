import { DynamoDBClient, PutItemCommand } from '@aws-sdk/client-dynamodb';
import { SendMessageCommand, SQSClient } from '@aws-sdk/client-sqs';
import { defineChoice, implement } from 'deferred-choice';
import { describe, expect, test } from 'vitest';
import offerSteps from '../../examples/offer/steps.ts';
import { inject, isAction, isWinningWrite, queued, refuse } from '../support/faults.ts';
import { gate } from '../support/gate.ts';
import { HOUR, startWorld } from '../support/world.ts';
import { cliFor, spawnCli } from './cli.ts';

const ACCEPT = { choice: 'offer', id: 'o-1', channel: 'accept' };

async function start(implemented = offerSteps) {
  const world = await startWorld(implemented);
  const bury = (queue, body, attributes = {}) =>
    new SQSClient(world.aws.clientConfig).send(
      new SendMessageCommand({
        QueueUrl: world.resources.deadLetters[queue].url,
        MessageBody: JSON.stringify(body),
        MessageAttributes: Object.fromEntries(
          Object.entries(attributes).map(([name, StringValue]) => [
            name,
            { DataType: 'String', StringValue },
          ]),
        ),
      }),
    );
  return { world, bury, ...cliFor(world) };
}

const states = (world) => world.deadLetters().map(({ state }) => state);

test('--from takes the events of a retry queue that a rollback left behind', async () => {
  const { world, json, text } = await start();
  await world.start('offer/o-1');
  const left = world.aws.createQueue({ name: 'Offer-OffersEventRetryQueue-abc' });
  const { MessageId } = await new SQSClient(world.aws.clientConfig).send(
    new SendMessageCommand({ QueueUrl: left.url, MessageBody: JSON.stringify(ACCEPT) }),
  );

  expect(await text('redrive', '--from', left.name)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('redrive events --from'),
  });
  const { body } = await json('redrive', 'events', '--from', left.url);
  await world.idle();

  expect(body.queues).toEqual([{ queue: 'events', found: 1, redriven: 1, failures: [] }]);
  expect(await world.history('offer/o-1')).toMatchObject([{ eventId: MessageId, verdict: 'won' }]);
  expect(world.aws.messages(left)).toEqual([]);
});

describe('an event without an id of its own', () => {
  test('that was stored before it was dead-lettered is still one event', async () => {
    const { world, json } = await start();
    await world.start('offer/o-1');
    const outage = inject(world, isWinningWrite, refuse);
    const [{ MessageId }] = (await world.enqueue(ACCEPT)).Successful;
    await world.pass(HOUR);
    outage.end();
    expect(world.aws.messages(world.resources.deadLetters.events)).toHaveLength(1);

    const { code, body } = await json('redrive');
    await world.pass(HOUR);

    expect([code, body.queues[0]]).toEqual([0, { queue: 'events', found: 1, redriven: 1, failures: [] }]);
    expect(await world.history('offer/o-1')).toMatchObject([{ eventId: MessageId, verdict: 'won' }]);
    expect(world.deadLetters()).toEqual([]);
  });

  test('keeps its first id and time through every refusal, and is moved once in a run', async () => {
    const { world, json } = await start();
    const [{ MessageId }] = (await world.enqueue({ ...ACCEPT, choice: 'order' })).Successful;
    await world.idle();

    const { body } = await json('redrive', 'events');
    await world.idle();
    expect(body.queues).toMatchObject([{ found: 1, redriven: 1 }]);
    expect(world.logs('dead-letter')).toHaveLength(2);

    const order = defineChoice({
      name: 'order',
      channels: [{ name: 'accept', steps: [] }],
      timeout: { after: '1 day', steps: [] },
    });
    await world.deploy(implement(order, {}));
    await world.pass(60_000);
    await world.start('order/o-1');
    await cliFor(world).json('redrive', 'events', '--limit', '1');
    await world.idle();
    expect(await world.history('order/o-1')).toMatchObject([
      { eventId: MessageId, verdict: 'unmatched', reason: 'no-flow' },
    ]);
  });
});

test('a list gives the reasons as text, and leaves every letter where it was', async () => {
  const { world, bury, text } = await start();
  await world.enqueue({ ...ACCEPT, payload: { '\u202e<script>': 1 } });
  await bury('relay', { pk: { S: 'offer/o-1' } });
  await world.idle();

  const { code, stdout } = await text('redrive', '--list');

  expect(code).toBe(0);
  expect(stdout).toMatch(/\nevents .*\\u202e<script>.*\nrelay .*It failed on every try/);
  expect(stdout).not.toContain('\u202e');
  expect(states(world)).toEqual(['visible', 'visible']);
});

test('a letter that cannot be sent stays, and one that cannot be deleted is a duplicate next time', async () => {
  const { world, bury, json } = await start();
  await world.start('offer/o-1');
  await world.idle();
  await bury('events', ACCEPT);

  for (const action of ['SendMessage', 'DeleteMessage']) {
    inject(world, isAction(action), refuse, 1);
    expect(await json('redrive', 'events', '--limit', '1')).toMatchObject({
      code: 1,
      body: { queues: [{ redriven: 0, failures: [{ error: 'The service is down.' }] }] },
    });
    expect(states(world)).toEqual(['visible']);
  }
  await json('redrive', 'events', '--limit', '1');
  await world.idle();

  expect(await world.history('offer/o-1')).toMatchObject([{ verdict: 'won' }]);
  expect(world.deadLetters()).toEqual([]);
});

test('Ctrl-C puts back what was not moved', async () => {
  const { world, bury } = await start();
  world.mappings.events.pause();
  await Promise.all(Array.from({ length: 35 }, (_, at) => bury('events', { ...ACCEPT, id: `o-${at}` })));
  const { opened, open } = gate();
  const held = inject(world, isAction('SendMessage'), (proceed) => opened.then(proceed));
  const { child, exited } = spawnCli(['redrive', 'events', '--limit', '35', '--url', world.url]);

  await expect.poll(() => held.hits).toBeGreaterThan(0);
  child.kill('SIGINT');
  open();

  expect(await exited).toMatchObject({ code: 1, stderr: expect.stringContaining('Interrupted') });
  expect(new Set(states(world))).toEqual(new Set(['visible']));
  expect(states(world).length + queued(world, 'events').length).toBe(35);
});

test("timers and steps go back to their own queues, and Scheduler's letter is unwrapped", async () => {
  const { world, bury, json } = await start();
  const timer = JSON.stringify({ kind: 'timer', choice: 'offer', id: 'o-1', round: 1 });
  const step = { kind: 'step', choice: 'offer', id: 'o-1', round: 1, index: 0, turn: 1 };
  for (const name of ['timers', 'steps']) world.mappings[name].pause();
  await bury('timers', { MessageBody: timer, QueueUrl: 'timers' }, { SCHEDULE_ARN: 'one' });
  await bury('timers', JSON.parse(timer), { SCHEDULE_ARN: 'other' });
  await bury('steps', step);
  await bury('relay', {});

  const { stderr } = await json('redrive');

  expect(queued(world, 'timers').map(({ body }) => body)).toEqual([timer, timer]);
  expect(queued(world, 'steps').map(({ body }) => JSON.parse(body))).toEqual([step]);
  expect(stderr).toContain('The relay has 1 dead letter.');
  expect(states(world)).toEqual(['visible']);
});

test("the relay's letters go after a repair, and stay if a record cannot be read", async () => {
  const { world, bury, json } = await start();
  world.mappings.relay.pause();
  await world.start('offer/o-1');
  await world.send('offer/o-1', 'accept');
  await bury('relay', { pk: { S: 'offer/o-1' } });

  expect((await json('redrive', 'relay', '--limit', '1')).code).toBe(0);
  expect((await world.result('offer/o-1')).outcome).toBe('accepted');
  expect(world.deadLetters()).toEqual([]);

  const Item = { pk: { S: 'offer/o-2' }, sk: { S: 'flow' }, format: { N: '99' } };
  await new DynamoDBClient(world.aws.clientConfig).send(
    new PutItemCommand({ TableName: world.resources.table, Item }),
  );
  await bury('relay', { pk: Item.pk });

  const unreadable = [expect.stringContaining('offer/o-2 has format 99')];
  expect(await json('repair')).toMatchObject({ code: 1, body: { unreadable } });
  expect((await json('redrive', 'relay', '--limit', '1')).code).toBe(1);
  expect(states(world)).toEqual(['visible']);
});

import { expect, test } from 'vitest';
import { inject, isAction } from '../support/faults.ts';
import { gate } from '../support/gate.ts';
import { DAY } from '../support/world.ts';
import { ANN, BOB, CY, DEE, FLOW, startClaims, submit } from './claims.ts';

const asked = (world) => world.callsOf('ask').map(({ recipient }) => recipient);

test("an added recipient is asked and can answer, and 'all' then needs them too", async () => {
  const world = await startClaims({ onInvited: 'ask' });
  await world.ask();

  const { body } = await world.invite({ invite: ` ${DEE} ` });
  await world.idle();

  expect(body).toMatchObject({ quorums: { approve: 2, pass: 4 }, recipients: [{ name: DEE }] });
  expect(asked(world).sort()).toEqual([ANN, BOB, CY, DEE]);
  const [{ links, pageUrl }] = body.recipients;
  expect(world.callsOf('ask').at(-1)).toMatchObject({ recipient: DEE, links, pageUrl });
  await submit(links.reject);
  expect(await world.result(FLOW)).toMatchObject({
    winner: { by: DEE },
    actions: [{ action: 'invite', recipient: DEE, via: 'api' }],
  });
});

test.each([DEE, BOB])('%s in place of a recipient gets new links, and the old ones end', async (invite) => {
  const world = await startClaims();
  const [, bob] = (await world.ask()).recipients;

  const [{ links }] = (await world.invite({ invite, replaces: BOB })).body.recipients;

  expect((await submit(bob.links.reject)).status).toBe(404);
  await submit(links.approve);
  expect(await world.answers()).toEqual({ [ANN]: null, [invite]: 'approve', [CY]: null });
  expect((await world.answer(BOB, 'reject')).body.reason).toBe(
    invite === BOB ? 'already-answered' : 'not-invited',
  );
  expect((await world.ask()).recipients.map(({ name }) => name)).toEqual([ANN, CY]);
});

test('a repeat gets its first answer, and a present name gets no links', async () => {
  const world = await startClaims({ onInvited: 'ask' });
  await world.ask();
  const first = await world.invite({ invite: BOB, replaces: BOB }, 'leak');

  expect((await world.invite({ invite: BOB, replaces: BOB }, 'leak')).body).toEqual(first.body);
  expect((await world.invite({ invite: DEE }, 'leak')).body.field).toBe('eventId');
  expect(await world.invite({ invite: ANN.toUpperCase() })).toMatchObject({
    status: 200,
    body: { recipients: [] },
  });
  await world.idle();
  expect(asked(world).sort()).toEqual([ANN, BOB, BOB, CY]);
  expect((await world.read(FLOW)).actions.map(({ unchanged }) => unchanged)).toEqual([undefined, true]);
});

test.each([
  [{ invite: DEE, replaces: ANN }, 409, 'has already answered'],
  [{ invite: DEE, replaces: 'eve' }, 409, 'is not a recipient'],
  [{ invite: CY, replaces: BOB }, 409, 'is a recipient of this round already'],
  [{ replaces: BOB }, 400, 'The invite must be'],
  [{ invite: [DEE] }, 400, 'The invite must be'],
  [{ invite: DEE, replace: BOB }, 400, 'replaces'],
])('%j is refused', async (body, status, cause) => {
  const world = await startClaims();
  await world.ask();
  await world.answer(ANN, 'approve');

  expect(await world.invite(body)).toMatchObject({
    status,
    body: { detail: expect.stringContaining(cause) },
  });
  expect(await world.answers()).toEqual({ [ANN]: 'approve', [BOB]: null, [CY]: null });
});

test('nobody is invited to a round that is decided or overdue, or that asks nobody', async () => {
  const world = await startClaims();
  await world.ask();
  await world.start('relay/r-1');
  world.mappings.timers.pause();
  const refusal = async () => (await world.invite({ invite: DEE })).body.detail;

  expect((await world.request('PATCH', '/flows/relay/r-1', { invite: DEE })).body.detail).toContain(
    'without recipients',
  );
  await world.pass(10 * DAY);
  expect(await refusal()).toContain('overdue');
  await world.post(FLOW, 'skip-timer');
  expect(await refusal()).toContain('decided');
});

test('of invitations that come at once, only those that fit are taken', async () => {
  const world = await startClaims();
  await world.ask({ to: Array.from({ length: 98 }, (_, index) => `n${index}`) });

  const replies = await Promise.all([ANN, BOB, CY].map((invite) => world.invite({ invite })));

  expect(replies.map(({ status }) => status).sort()).toEqual([200, 200, 409]);
  expect((await world.read(FLOW)).recipients).toHaveLength(100);
  expect((await world.invite({ invite: DEE, replaces: 'n0' })).status).toBe(200);
});

/** Runs `between` after `request` has read the record, and before its write to it. */
async function overtaken(world, isWrite, request, between) {
  const [reached, released] = [gate(), gate()];
  const pause = async (proceed) => {
    reached.open();
    await released.opened;
    return proceed();
  };
  inject(world, isWrite, pause, 1);
  const reply = request();
  await reached.opened;
  await between();
  released.open();
  return reply;
}
const savesRecord = ({ input }) => input.Item?.sk.S === 'flow';

test.each([
  ['approve', isAction('UpdateItem')],
  ['reject', savesRecord],
])(
  'an answer on %s does not count if its sender is replaced before it is written',
  async (channel, isWrite) => {
    const world = await startClaims();
    await world.ask();

    const { body } = await overtaken(
      world,
      isWrite,
      () => world.answer(BOB, channel),
      () => world.invite({ invite: DEE, replaces: BOB }),
    );

    expect(body).toMatchObject({ verdict: 'unmatched', reason: 'not-invited', status: 'waiting' });
    expect(await world.answers()).toEqual({ [ANN]: null, [DEE]: null, [CY]: null });
  },
);

test('a replacement is refused if the answer is written first', async () => {
  const world = await startClaims();
  await world.ask();

  const { status } = await overtaken(
    world,
    savesRecord,
    () => world.invite({ invite: DEE, replaces: BOB }),
    () => world.answer(BOB, 'approve'),
  );

  expect(status).toBe(409);
  expect(await world.answers()).toEqual({ [ANN]: null, [BOB]: 'approve', [CY]: null });
});

test("the last of 'all' only counts if someone is added before it is written", async () => {
  const world = await startClaims();
  await world.ask({ to: [ANN, BOB] });
  await world.answer(ANN, 'pass');

  const { body } = await overtaken(
    world,
    savesRecord,
    () => world.answer(BOB, 'pass'),
    () => world.invite({ invite: DEE }),
  );

  expect(body.verdict).toBe('counted');
  expect((await world.answer(DEE, 'pass')).body.verdict).toBe('won');
});

test('a step that runs twice invites each of its names once, and is told when the round is over', async () => {
  const told = [];
  const invite = async ({ id, flows }, options) => told.push(await flows.invite('claim', id, options));
  const escalate = async (context) => {
    await invite(context, { recipient: DEE });
    await invite(context, { recipient: BOB, replaces: BOB });
    if (context.attempt === 1) throw new Error('Cut off.');
  };
  const world = await startClaims(
    { onInvited: 'ask', reminders: [{ after: '3 days', step: 'escalate' }] },
    { steps: { escalate, close: (context) => invite(context, { recipient: 'eve' }) } },
  );
  await world.ask();

  await world.pass(4 * DAY);
  await world.answer(DEE, 'reject');
  await world.idle();

  expect(told).toEqual([true, true, true, true, false]);
  expect(asked(world).sort()).toEqual([ANN, BOB, BOB, CY, DEE]);
});

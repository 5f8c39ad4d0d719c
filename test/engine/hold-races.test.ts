import { setTimeout } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { loseReply } from '../support/faults.ts';
import { gate } from '../support/gate.ts';
import { MINUTE, SECOND } from '../support/world.ts';
import { queuedAlert, startAlerts } from '../webhooks/alerts.ts';
import { numbered } from './offers.ts';

const OPTIONS = { holdEarly: '10 minutes', repeat: true };

/** Runs `second` whole, just before the given table call of `first`. False if `first` makes fewer calls. */
async function interleave(world, position, first, second) {
  const [reached, resumed] = [gate(), gate()];
  let calls = 0;
  world.intercept(async (call, proceed) => {
    if (call.service === 'dynamodb' && ++calls === position) {
      reached.open();
      await resumed.opened;
    }
    return proceed();
  });
  const running = first();
  const wasReached = await Promise.race([reached.opened.then(() => true), running.then(() => false)]);
  if (wasReached) await second();
  else calls = position;
  resumed.open();
  await running;
  if (!wasReached) await second();
  return wasReached;
}

test.each([
  ['a start', 'the event'],
  ['a start', 'the arming'],
  ['a re-arm', 'the event'],
  ['a re-arm', 'the arming'],
])('an event that races %s wins, wherever %s is interrupted', async (arming, interrupted) => {
  const world = await startAlerts(OPTIONS);
  const { steps, timers } = world.mappings;
  const runSteps = () => {
    steps.resume();
    return world.idle();
  };
  timers.pause();
  let position = 0;
  for (let wasReached = true; wasReached; ) {
    const flow = `alerts/a-${++position}`;
    steps.pause();
    if (arming === 'a re-arm') {
      await world.start(flow);
      await world.alert('page', 'first', flow);
      await world.pass(SECOND);
    }
    const arm = arming === 'a start' ? () => world.start(flow) : runSteps;
    const send = () => world.alert('chat', 'racer', flow);
    const [first, second] = interrupted === 'the event' ? [send, arm] : [arm, send];

    wasReached = await interleave(world, position, first, second);
    await runSteps();

    // With the timers stopped, nothing but the two racers can have made this happen.
    expect(
      world.responses.filter(({ id, eventId }) => `alerts/${id}` === flow && eventId === 'racer'),
    ).toMatchObject([{ round: arming === 'a start' ? 1 : 2 }]);
  }
  expect(position).toBeGreaterThan(1);
});

test.each([1, 2, 3])(
  'under delays and lost replies from seed %i, every event ends with one true verdict',
  async (seed) => {
    const world = await startAlerts(OPTIONS);
    const dice = fc.sample(fc.noBias(fc.nat(99)), { seed, numRuns: 1000 });
    let rolls = 0;
    const roll = () => dice[rolls++ % dice.length];
    world.intercept(async (call, proceed) => {
      if (call.service !== 'dynamodb') return proceed();
      world.clock.advance(1);
      await setTimeout(roll() % 10);
      return call.action === 'PutItem' && roll() < 3 ? loseReply(proceed) : proceed();
    });
    const later = (act) => setTimeout(roll() * 5).then(act);
    const ids = numbered('a', 5);
    const told = [];
    const alert = async (id, channel) => {
      const { status, body } = await world.alert(channel, channel, `alerts/${id}`);
      if (status !== 503) told.push({ id, ...body });
    };

    await Promise.all(
      ids.flatMap((id) => [
        later(() => world.start(`alerts/${id}`).then(() => world.start(`alerts/${id}`))),
        ...['page', 'chat', 'chat'].map((channel) =>
          later(() => alert(id, channel).then(() => alert(id, channel))),
        ),
        later(() => world.enqueue(queuedAlert('probe', 'probe', id))),
      ]),
    );
    await world.idle();
    world.intercept((_call, proceed) => proceed());
    await world.pass(30 * MINUTE);

    for (const id of ids) {
      const ofFlow = (notes) => notes.filter((note) => note.id === id);
      const history = await world.history(`alerts/${id}`);
      const winners = history.filter(({ verdict }) => verdict === 'won');
      const others = history.filter(({ verdict }) => verdict !== 'won');
      const lines = (events) =>
        [...new Set(events.map(({ eventId, round }) => `${eventId} ${round}`))].sort();

      expect(history.map(({ eventId }) => eventId).sort()).toEqual(['chat', 'page', 'probe']);
      expect(winners.length).toBeGreaterThan(0);
      expect(await world.read(`alerts/${id}`)).toMatchObject({
        round: winners.length + 1,
        status: 'waiting',
      });
      expect(lines(ofFlow(world.responses))).toEqual(lines(winners));
      expect(lines(ofFlow(world.misses))).toEqual(lines(others));
      for (const { eventId, verdict, round } of ofFlow(told)) {
        // A round was armed well within every hold, so none may run out.
        const last = verdict === 'pending' ? expect.stringMatching(/won|lost/) : verdict;
        expect(history.find((entry) => entry.eventId === eventId)).toMatchObject({ verdict: last, round });
      }
    }
    expect(world.deadLetters()).toEqual([]);
  },
);

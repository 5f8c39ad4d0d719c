import { beforeAll, describe, expect, test } from 'vitest';
import { scratchDirectory } from '../support/scratch.ts';
import { SECOND } from '../support/world.ts';
import { expectEndings, finish } from './finish.ts';
import { restore } from './recording.ts';
import { loadRelease, VERSIONS } from './releases.ts';
import { ACCEPTED, EXPIRED } from './since-0.1.0/endings.ts';
import { yes } from './since-0.1.0/states.ts';
import * as today from './today.ts';

// The timers of 0.1.0 do not wait for the event queue, so while they run this flow may end either way.
const EITHER_WAY = { '0.1.0': 'order/overdue-answered' };

/** Starts a flow for each way to end. Gives their endings. */
async function makeTraffic(stack, label) {
  const flowOf = (way) => `order/${way}-${label}`;
  await stack.start(flowOf('silent'), { timeout: '5 s' });
  for (const way of ['called', 'queued']) await stack.start(flowOf(way));

  expect((await stack.send(flowOf('called'), 'accept', yes)).body.verdict).toBe('won');
  await stack.enqueue({ choice: 'order', id: `queued-${label}`, channel: 'accept', payload: yes });
  await stack.pass(20 * SECOND);
  return {
    [flowOf('silent')]: EXPIRED,
    [flowOf('called')]: ACCEPTED,
    [flowOf('queued')]: ACCEPTED,
  };
}

describe.each(VERSIONS)('after %s,', (version) => {
  let release: unknown;
  beforeAll(async () => {
    release = await loadRelease(version, scratchDirectory());
  });

  const sureEndings = ({ endings: { [EITHER_WAY[version]]: _eitherWay, ...others } }) => others;

  /** The other functions depend on the relay, so it is always updated first. */
  const startWithNewRelay = () =>
    restore(version, (stack) => {
      stack.update(release);
      stack.update(today, ['relay']);
    });

  test("today's relay serves the other four functions, for as long as they stay", async () => {
    const stack = await startWithNewRelay();
    const started = await makeTraffic(stack, 'relay');

    await finish(stack);

    await expectEndings(stack, { ...sureEndings(stack), ...started });
    expect(stack.logs('error')).toEqual([]);
  });

  // Between them, these orders pass through every set of updated functions.
  test.each([
    ['api', 'events', 'timers', 'steps'],
    ['events', 'timers', 'steps', 'api'],
    ['timers', 'steps', 'api', 'events'],
    ['steps', 'api', 'events', 'timers'],
    ['api', 'timers', 'events', 'steps'],
    ['events', 'steps', 'api', 'timers'],
  ])('no flow is lost when the relay is followed by %s, %s, %s and %s', async (...order) => {
    const stack = await startWithNewRelay();
    const started = await makeTraffic(stack, 'relay');

    for (const name of order) {
      stack.update(today, [name]);
      Object.assign(started, await makeTraffic(stack, name));
    }
    await finish(stack);

    await expectEndings(stack, { ...sureEndings(stack), ...started });
    expect(stack.logs('dead-letter')).toEqual([]);
  });
});

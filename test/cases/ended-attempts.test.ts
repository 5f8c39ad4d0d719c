import { defineChoice, implement } from 'deferred-choice';
import { expect, test } from 'vitest';
import { MINUTE, startWorld } from '../support/world.ts';

const chore = defineChoice({
  name: 'chore',
  channels: [{ name: 'done', steps: ['report'] }],
  timeout: { after: '1 day', steps: [] },
});
const REFUSED = 'can no longer use flows';

async function after(run) {
  const world = await startWorld(
    implement(chore, { report: { attempts: 1, timeLimit: '1 s', run: (context) => run(context, world) } }),
  );
  await world.start('chore/other');
  await world.start('chore/c-1');
  await world.send('chore/c-1', 'done');
  await world.idle();
  return world;
}

test.each([
  ['overran', 'failed', () => new Promise(() => {})],
  ['threw', 'failed', () => Promise.reject(new Error('Jammed.'))],
  ['returned', 'completed', () => 'done'],
])('a step that %s is refused every call of flows', async (_, status, end) => {
  let kept: Record<string, (...args) => Promise<unknown>>;
  const world = await after(({ flows }) => {
    kept = flows;
    return end();
  });
  const options = { eventId: 'e-1', recipient: 'ann', timeout: '1 hour' };

  expect(await world.read('chore/c-1')).toMatchObject({ status });
  await expect(kept.start(chore, 'new')).rejects.toThrow(REFUSED);
  for (const [name, call] of Object.entries(kept)) {
    const rest = name === 'send' ? ['done', options] : [options];
    await expect(call(chore, 'other', ...rest)).rejects.toThrow(REFUSED);
  }
  expect((await world.request('GET', '/flows/chore/new')).status).toBe(404);
  expect(await world.read('chore/other')).toMatchObject({ status: 'waiting' });
});

test('a step that kept the process busy past its limit is refused before its signal fires', async () => {
  const world = await after(({ flows }, { clock }) => {
    clock.advance(MINUTE / 2);
    return flows.start(chore, 'new');
  });

  expect(world.logs('step-failed')).toMatchObject([{ error: expect.stringContaining(REFUSED) }]);
  expect((await world.request('GET', '/flows/chore/new')).status).toBe(404);
});

import { defineChoice, implement } from 'deferred-choice';
import { expect, test } from 'vitest';
import { WATCH } from '../support/watch.ts';
import { SECOND, startWorld } from '../support/world.ts';

const watch = defineChoice(WATCH);

test.each([
  ['before', -SECOND, 'unmatched'],
  ['after', SECOND, 'won'],
])(
  'an event from just %s a decision (%i ms), handled in the next round, is %s',
  async (_when, ms, verdict) => {
    const world = await startWorld(implement(watch, {}), { frozen: true });
    await world.start('watch/w-1');
    world.mappings.events.pause();
    world.mappings.steps.pause();
    const decide = () => world.send('watch/w-1', 'alert');
    const enqueue = () => world.enqueue({ choice: 'watch', id: 'w-1', channel: 'alert', eventId: 'slow' });
    for (const act of ms < 0 ? [enqueue, decide] : [decide, enqueue]) {
      await act();
      await world.pass(SECOND);
    }
    world.mappings.steps.resume();
    await world.idle();
    expect(await world.read('watch/w-1')).toMatchObject({ round: 2, status: 'waiting' });

    world.mappings.events.resume();
    await world.idle();

    expect((await world.history('watch/w-1')).find(({ eventId }) => eventId === 'slow')).toMatchObject({
      verdict,
    });
  },
);

import type { RepeatContext } from '../../../lib/choice/definition/choice-definition.ts';
import type { FactOf } from '../checker/history.ts';
import type { World } from '../runtime/world.ts';

// An operator may still arm more.
const MAX_ROUNDS = 4;

export interface Input {
  /** The function is given no id. */
  readonly flow: string;
  readonly level?: number;
}

export type ChainCode = (context: RepeatContext<Input>) => unknown;

/** The user's `repeat` function. It notes what it was asked and what it gave, which may differ each time. */
export function chainCode(world: World): ChainCode {
  const { random, timeline } = world;
  return ({ input, round, winner: { channel }, responses, outcome }) => {
    const { flow, level } = input;
    const give = (gave: FactOf<'chose'>['gave']): void =>
      world.note(flow, { is: 'chose', round, level, channel, responses: responses.length, outcome, gave });

    if (world.strikes('repeat function failed', 0.1, flow)) {
      give('nonsense');
      const wrong = random.pick(['throws', undefined, { input: { ...input, stray: 'private-stray' } }]);
      if (wrong === 'throws') throw new Error('Not now.');
      return wrong;
    }
    if (round >= MAX_ROUNDS || random.chance(channel === 'timeout' ? 0.5 : 0.2)) {
      give('end');
      world.count('chain ended by its function');
      return false;
    }
    const waitMs = random.pick(world.timeoutsMs);
    const next: { level?: number; timeoutMs?: number; deadlineMs?: number } = {
      ...(random.chance(0.6) && { level: random.between(0, 2) }),
      ...random.pick([{}, {}, { timeoutMs: waitMs }, { deadlineMs: timeline.nowMs + 20 + waitMs }]),
    };
    give(next);
    if (Object.keys(next).length === 0) return true;
    return {
      input: next.level === undefined ? undefined : { flow, level: next.level, note: 'private-other' },
      timeout: next.timeoutMs && `${next.timeoutMs} ms`,
      deadline: next.deadlineMs && new Date(next.deadlineMs),
    };
  };
}

import { expect } from 'vitest';
import { redrive } from '../cli/cli.ts';
import { DAY, TIMER_LAG } from '../support/world.ts';

// The longest that a timeout waits after its deadline when no event is queued.
const FIRST_LOOK_MS = 30_000;

/** Does to each flow what its ending needs, puts the dead letters back, and lets every deadline pass. */
export async function finish(stack) {
  for (const [flow, { act }] of Object.entries(stack.endings)) await act?.(stack, flow);
  for (const queue of ['events', 'timers', 'steps']) await redrive(stack, queue);
  await stack.pass(10 * DAY);
}

export async function expectEndings(stack, endings = stack.endings) {
  for (const [flow, ending] of Object.entries(endings)) {
    const { isGone, mayBeOvertaken, outcome, history, steps, deadline, outputs, responses } = ending;
    const ended = await stack.read(flow);
    if (isGone) {
      expect.soft(ended.status, flow).toBe(404);
      continue;
    }
    if (mayBeOvertaken && ended.outcome !== outcome) {
      expect
        .soft(await stack.history(flow), flow)
        .toContainEqual(expect.objectContaining({ reason: 'overtaken' }));
      expect.soft(stack.logs('overtaken'), flow).toMatchObject([{ id: ended.id }]);
      continue;
    }
    const calls = stack.calls.filter(({ id }) => id === ended.id);
    const found = {
      status: ended.status,
      outcome: ended.outcome,
      history: (await stack.history(flow)).map(({ channel, verdict }) => `${channel} ${verdict}`),
      steps: calls.map(({ step, attempt }) => `${step} ${attempt}`).sort(),
    };
    expect.soft(found, flow).toEqual({ status: 'completed', outcome, history, steps });
    if (deadline) {
      const latenessMs = Date.parse(ended.winner?.decidedAt) - Date.parse(deadline);
      expect.soft(latenessMs, flow).toSatisfy((ms) => ms >= 0 && ms < FIRST_LOOK_MS + TIMER_LAG);
    }
    if (outputs) expect.soft(calls.at(-1).outputs, flow).toMatchObject(outputs);
    if (responses)
      expect
        .soft(
          calls.at(-1).responses.map(({ by }) => by),
          flow,
        )
        .toEqual(responses);
    for (const call of calls.filter(({ attempt }) => attempt > 1)) {
      const { id, step, round, key } = call;
      expect.soft(stack.recorded('calls'), flow).toContainEqual({ id, step, round, key });
      if (step === 'ship') expect.soft(call.outputs, flow).toEqual({ reserve: { shelf: 17 } });
    }
  }
  const { queues, deadLetters } = stack.resources;
  const left = [queues, deadLetters].flatMap(Object.values).flatMap(stack.aws.messages);
  expect([...left, ...stack.aws.schedules(), ...stack.errors, ...stack.logs('dual-activation')]).toEqual([]);
}

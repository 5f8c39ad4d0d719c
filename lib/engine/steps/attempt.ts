import type { CommonContext } from '../../choice/implementation/step-context.ts';
import { isFinal } from '../../choice/implementation/step-endings.ts';
import { ORIGIN, type StepOrigin } from '../../choice/implementation/step-origin.ts';
import { definitionGone } from '../../choice/outbox/notices.ts';
import { type FlowRef, refOf } from '../../choice/state/flow.ts';
import { fail, type LeasedRun, MAX_ERROR_LENGTH, type StepRun } from '../../choice/state/step-run.ts';
import { isRefusal } from '../../input/refusal.ts';
import { referenceOf } from '../link-reference.ts';
import { flowsFor } from './flows.ts';
import { retriesOf, stepNamed, timeLeftMs, timeLimitMs, type Worker } from './worker.ts';

const MAX_STACK_LENGTH = 4000;

/** One attempt at one step of one flow, in a branch or as a hook. */
export interface Task extends FlowRef {
  readonly round: number;
  readonly step: string;
  readonly cause: StepOrigin['cause'];
  readonly key: string;
  readonly run: LeasedRun;
}

/** Calls the user's function, within its time limit. */
export async function callStep(worker: Worker, task: Task, context: object): Promise<unknown> {
  const step = stepNamed(worker, task.choice, task.step);
  if (!step) {
    worker.report(definitionGone(task, task.round, { step: task.step }));
    throw new Error(`The deployed code has no step "${task.step}" for the choice "${task.choice}".`);
  }
  const limitMs = Math.max(0, Math.min(timeLimitMs(worker, step), timeLeftMs(worker, worker.clock.nowMs())));

  const controller = new AbortController();
  const { signal } = controller;
  const timeUp = new Promise<never>((_, reject) =>
    signal.addEventListener('abort', () => reject(signal.reason)),
  );
  const timer = setTimeout(
    () => controller.abort(new Error(`The step ran past its limit of ${limitMs} ms.`)),
    limitMs,
  );
  const { choice, id, key, cause, run } = task;
  const { apiUrl } = worker;
  const common: CommonContext = {
    id,
    key,
    attempt: run.attempts,
    signal,
    apiUrl,
    flows: flowsFor(worker, key),
    now: () => new Date(worker.clock.nowMs()),
  };
  const origin: StepOrigin = {
    choice: worker.catalog.get(choice),
    cause,
    reference: () => referenceOf(worker, task),
  };
  try {
    // A copy, so that a step that changes its context does not change the record.
    return await Promise.race([
      timeUp,
      step.run({ ...common, ...structuredClone(context), [ORIGIN]: origin }),
    ]);
  } finally {
    clearTimeout(timer);
  }
}

/** Reports what a step threw, and gives its run's next state. */
export function failAttempt(worker: Worker, task: Task, thrown: unknown): StepRun {
  const { round, step, run } = task;
  // A schema that refuses a child's input, or an event that the step sends, may quote its values.
  const loggable = isRefusal(thrown) ? thrown.loggable : undefined;
  const { stack } = Object(loggable ?? thrown);
  worker.report({
    event: 'step-failed',
    ...refOf(task),
    round: round || null,
    step,
    attempt: run.attempts,
    error: messageOf(loggable ?? thrown).slice(0, MAX_ERROR_LENGTH),
    stack: stack && String(stack).slice(0, MAX_STACK_LENGTH),
  });
  const retries = isFinal(thrown) ? undefined : retriesOf(worker, task.choice, step);
  return fail(run, { error: messageOf(thrown), loggable }, retries, worker.clock.nowMs());
}

function messageOf(thrown: unknown): string {
  if (typeof thrown === 'string') return thrown;
  return String(Object(thrown).message || 'The step threw something without a message.');
}

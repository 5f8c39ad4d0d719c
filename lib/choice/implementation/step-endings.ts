import { checkOutcome } from '../definition/checks.ts';

// Both are known by a mark and not by class, since a program may hold two copies of this package.
const FINAL = Symbol.for('deferred-choice.final');
const END = Symbol.for('deferred-choice.end');

/** Throw this from a step when another attempt cannot help. The flow fails at once. */
export class FinalError extends Error {
  override readonly name: string = 'FinalError';
  readonly [FINAL] = true;
}

/** Makes an error final and keeps its kind, since a refusal knows which of its words may be logged. */
export function asFinal(error: unknown): unknown {
  return Object.assign(Object(error), { [FINAL]: true });
}

export function isFinal(error: unknown): boolean {
  return FINAL in Object(error);
}

export interface BranchEnd<Output = unknown> {
  readonly [END]: true;
  readonly outcome: string;
  readonly output: Output | undefined;
}

/** Return this from a step to complete the branch with this outcome. Later steps do not run. */
export function endBranch<Output = never>(outcome: string, output?: Output): BranchEnd<Output> {
  return { [END]: true, outcome: checkOutcome(outcome), output };
}

export function isBranchEnd(value: unknown): value is BranchEnd {
  return END in Object(value);
}

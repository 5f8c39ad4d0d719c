import type { Choice } from '../definition/choice-definition.ts';
import { branchOf, CANCEL, type Plan, stepName, TIMEOUT } from '../state/plan.ts';

export interface BranchView {
  readonly channel: string;
  readonly steps: readonly string[];
  readonly outcome: string;
}

/** What a round was armed with, which may differ from what is deployed now. */
export interface RoundRules {
  readonly branches: BranchView[];
  readonly repeat?: true;
}

export interface ChoiceView {
  readonly name: string;
  readonly timeout: string;
  readonly repeat: boolean;
  readonly branches: readonly BranchView[];
}

/** The channels in priority order, then the timeout and the cancel. */
export function branchViews(plan: Plan): BranchView[] {
  return [...plan.channels.map(({ name }) => name), TIMEOUT, CANCEL].flatMap((channel) => {
    const branch = branchOf(plan, channel);
    return branch ? [{ channel, steps: branch.steps.map(stepName), outcome: branch.outcome }] : [];
  });
}

export function choiceView({ name, definition, plan }: Choice): ChoiceView {
  return {
    name,
    timeout: definition.timeout.after,
    repeat: plan.repeat ?? false,
    branches: branchViews(plan),
  };
}

import { failureOf } from '../state/branch.ts';
import type { Flow } from '../state/flow.ts';
import { type FlowView, flowView, type WinnerView } from './flow-view.ts';
import type { StepView } from './step-view.ts';

/** Where a flow stands, without what people and steps put into it. */
export interface FlowState
  extends Omit<FlowView, 'input' | 'tags' | 'winner' | 'steps' | 'hooks' | 'actions' | 'recipients'> {
  readonly winner: Pick<WinnerView, 'channel' | 'eventId' | 'receivedAt' | 'decidedAt' | 'skipped'> | null;
  readonly steps: readonly Pick<StepView, 'name' | 'status' | 'attempts' | 'retryAt'>[];
}

/** Rule 10. The answer to a caller whose grant lets it start or steer a flow, but not read one. */
export function flowState(flow: Flow): FlowState {
  const { input: _input, tags: _tags, recipients: _recipients, winner, steps, ...rest } = flowView(flow);
  const { round } = flow;
  return {
    ...rest,
    error: rest.error && round.status === 'failed' ? failureOf(round).error : undefined,
    winner: winner && {
      channel: winner.channel,
      eventId: winner.eventId,
      receivedAt: winner.receivedAt,
      decidedAt: winner.decidedAt,
      skipped: winner.skipped,
    },
    steps: steps.map(({ name, status, attempts, retryAt }) => ({ name, status, attempts, retryAt })),
  };
}

import type { LocalAws } from '../local/aws/local-aws.ts';
import type { LocalClock } from '../local/local-clock.ts';
import { passTime } from '../local/pass-time.ts';
import type { Resources } from '../local/resources.ts';

export async function advance(
  aws: LocalAws,
  clock: LocalClock,
  { queues }: Resources,
  durationMs: number,
): Promise<void> {
  await passTime(aws, clock, durationMs);
  // A timeout is written some seconds after its deadline. Advancing by just the timeout still runs it.
  const reachedMs = clock.nowMs();
  const lastRunAtMs = (): number =>
    [queues.timers, queues.steps]
      .flatMap((queue) => aws.messages(queue))
      .filter(({ body }) => (JSON.parse(body).dueAtMs ?? Infinity) <= reachedMs)
      .reduce((latestMs, { dueAtMs }) => Math.max(latestMs, dueAtMs), 0);
  // A queue delays by 15 minutes at most, so such a timer may come early and be sent once more.
  for (let hop = 0; hop < 2; hop++) await passTime(aws, clock, Math.max(0, lastRunAtMs() - clock.nowMs()));
}

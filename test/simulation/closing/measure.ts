import { bundle } from '../bundle.ts';
import { runInThread } from '../thread.ts';
import type { Ending, Scenario } from './scenario.ts';
import type { Task } from './worker.ts';

const WAITS = { '30 s': 30_000, '3 days': 3 * 86_400_000 };

const TRAFFIC: Record<string, Partial<Scenario>> = {
  None: {},
  'One message with a delay of 900 s': { hasDelayedMessage: true },
  '50 events a second': { strangersPerSecond: 50 },
  '200 events a second': { strangersPerSecond: 200 },
};

export interface Lateness {
  readonly traffic: string;
  readonly wait: string;
  readonly medianS: number;
  readonly p99S: number;
  readonly mostWrites: number;
  readonly alarms: number;
}

/** How late timeouts are while other flows use the event queue. */
export async function measureLateness(flows: number, seed: number): Promise<Lateness[]> {
  const rows = Object.entries(TRAFFIC).flatMap(([traffic, rest]) =>
    Object.entries(WAITS).map(([wait, waitMs]) => ({
      traffic,
      wait,
      scenario: { waitMs, flows: 50, ...rest },
    })),
  );
  const results = await run({ scenarios: rows.map(({ scenario }) => scenario), flows, seed });
  return rows.map(({ traffic, wait }, index) => {
    const endings = results[index] ?? [];
    const sorted = endings.map(({ lateMs }) => lateMs).sort((one, other) => one - other);
    const secondsAt = (share: number): number =>
      Math.round((sorted[Math.ceil(share * sorted.length) - 1] ?? NaN) / 1000);
    return {
      traffic,
      wait,
      medianS: secondsAt(0.5),
      p99S: secondsAt(0.99),
      mostWrites: Math.max(...endings.map(({ writes }) => writes)),
      alarms: endings.filter(({ hasAlarm }) => hasAlarm).length,
    };
  });
}

export interface Losses {
  readonly event: Scenario['event'];
  readonly wait: string;
  readonly maxLagS: number;
  readonly lost: number;
  readonly lostInSilence: number;
}

/** How often a timely event loses to the timeout. It is alone on its queue, where one count can close the round. */
export async function measureLosses(flows: number, seed: number): Promise<Losses[]> {
  const rows = (['healthy', 'throttling', 'backlog'] as const).flatMap((event) =>
    Object.entries(WAITS).flatMap(([wait, waitMs]) =>
      [0, 5, 60].map((maxLagS) => ({ event, wait, waitMs, maxLagS })),
    ),
  );
  const scenarios = rows.map(({ event, waitMs, maxLagS }) => ({
    event,
    waitMs,
    flows: 1,
    maxLagMs: maxLagS * 1000,
  }));
  const results = await run({ scenarios, flows, seed });
  return rows.map(({ event, wait, maxLagS }, index) => {
    const lost = results[index]?.filter(({ isTimeout }) => isTimeout) ?? [];
    return {
      event,
      wait,
      maxLagS,
      lost: lost.length,
      lostInSilence: lost.filter(({ hasAlarm }) => !hasAlarm).length,
    };
  });
}

async function run(task: Task): Promise<Ending[][]> {
  return runInThread(await bundle('closing/worker.ts'), task);
}

import type { Fact, FactOf } from './history.ts';
import { LONGEST_INVOCATION_MS } from './releases.ts';
import { REDELIVERY_MS, type Rule } from './story.ts';

export function isRemoval(fact: Fact): boolean {
  return fact.is === 'record' && !!fact.isRemoval;
}

/** The facts of each use of an id. The rules hold for each apart, as if the id had never been used before. */
export function usesIn(facts: readonly Fact[]): Fact[][] {
  const uses: Fact[][] = [[]];
  const byRun = new Map<string, Fact[] | undefined>();
  // A missed event outlasts its flow until its hook has run.
  const useOf = ({ eventId, missedAtMs }: FactOf<'began'>): Fact[] | undefined =>
    uses.findLast((use) =>
      use.some((fact) => fact.is === 'entry' && fact.eventId === eventId && fact.receivedAtMs === missedAtMs),
    );
  for (const fact of facts) {
    if (fact.is === 'began') byRun.set(fact.key, fact.missedAtMs ? useOf(fact) : undefined);
    const own = fact.is === 'began' || fact.is === 'ended' ? byRun.get(fact.key) : undefined;
    if (isRemoval(fact)) uses.push([]);
    else (own ?? uses.at(-1))?.push(fact);
  }
  return uses;
}

/** Only a retention makes an item expire: a flow that long after it completes, and an event no sooner than 21 days. */
export const recordsAreKept: Rule = ({ history: { retentionMs, skewMs }, all, rounds }, broken) => {
  for (const { round, expiresAtMs } of all.archived)
    if (expiresAtMs && rounds.get(round)?.rules.isChain)
      broken(`Round ${round} expires apart from its chain.`);
  for (const write of [...all.record, ...all.entry]) {
    const status = write.is === 'record' ? write.round?.status : undefined;
    if (write.expiresAtMs === undefined) {
      if (retentionMs && status === 'completed')
        broken('A completed flow is kept for ever, despite the retention.');
      continue;
    }
    if (!retentionMs) return broken('An item expires, with no retention set.');
    if (status && status !== 'completed') broken(`A flow expires while it is ${status}.`);
    // A repair may set a completed flow's expiry again, still counting from its completion.
    const writes = write.is === 'record' ? rounds.get(write.round?.number ?? 0)?.writes : undefined;
    const fromMs = writes?.find(({ round }) => round.status === 'completed')?.atMs ?? write.atMs;
    // The time is worked out before the write, which may land 10 seconds after its invocation has ended.
    const keptMs = write.expiresAtMs - fromMs + skewMs + LONGEST_INVOCATION_MS + 10_000;
    if (keptMs < Math.max(retentionMs, status ? 0 : REDELIVERY_MS)) broken('An item expires too soon.');
  }
};

/** A child's id is its step's, so a second use of it is a second child. */
export const oneChildPerStep: Rule = ({ flow, facts }, broken) => {
  if (!flow.startsWith('child/')) return;
  const started = usesIn(facts).filter((use) => use.some((fact) => fact.is === 'record' && fact.round));
  if (started.length > 1) broken('Its parent started this child a second time.');
};

import { isDeepStrictEqual } from 'node:util';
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
  const useOf = (eventId: string | undefined, receivedAtMs: number): Fact[] | undefined =>
    uses.findLast((use) =>
      use.some(
        (fact) => fact.is === 'entry' && fact.eventId === eventId && fact.receivedAtMs === receivedAtMs,
      ),
    );
  const ownUse = (fact: Fact): Fact[] | undefined => {
    if (fact.is === 'began')
      byRun.set(fact.key, fact.missedAtMs ? useOf(fact.eventId, fact.missedAtMs) : undefined);
    if (fact.is === 'began' || fact.is === 'ended') return byRun.get(fact.key);
    if (fact.is !== 'entry' || uses.length === 1) return undefined;
    // A repair extends such an event's life, and changes nothing else.
    const isExtended = (earlier: Fact): boolean =>
      earlier.is === 'entry' && isDeepStrictEqual(contentOf(earlier), contentOf(fact));
    const isAsked = uses.at(-1)?.some((each) => each.is === 'asked' && each.id === fact.eventId);
    return isAsked ? undefined : uses.findLast((use) => use.some(isExtended));
  };
  for (const fact of facts) {
    if (isRemoval(fact)) uses.push([]);
    else (ownUse(fact) ?? uses.at(-1))?.push(fact);
  }
  return uses;
}

function contentOf({ eventId, channel, receivedAtMs, round, verdict, reason }: FactOf<'entry'>): unknown[] {
  return [eventId, channel, receivedAtMs, round, verdict, reason];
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

import type { Round } from '../checker/history.ts';
import type { Random } from '../runtime/random.ts';
import { TIMEOUTS_MS, type World } from '../runtime/world.ts';
import { PEOPLE } from './choices.ts';
import type { RoundChange } from './observe.ts';
import type { Sendable } from './sendable.ts';

interface Senders {
  answer(flow: string, name: string, channel: string): void;
  later(delayMs: number, flow: string, request: Sendable): void;
}

const SHORTEST_TIMEOUT_MS = Math.min(...TIMEOUTS_MS);

/** A name as senders write it. */
export function spelt(random: Random, name: string): string {
  return random.pick([name, name, name, name.toUpperCase(), ` ${name.toLowerCase()} `]);
}

/** Whom an event says that it is from: most often a recipient, if the round has any. */
export function someSender(random: Random, round: Round | undefined): string | undefined {
  const recipients = round?.panel?.recipients;
  if (!random.chance(recipients ? 0.92 : 0.3)) return undefined;
  return spelt(
    random,
    recipients && random.chance(0.85) ? random.pick(recipients).name : random.pick(PEOPLE),
  );
}

/** Has a round's recipients answer, in races with each other, with invitations and with its deadline. */
export function pressRecipients(world: World, senders: Senders, { flow, was, is }: RoundChange): void {
  const { random, timeline } = world;
  if (!is.panel || is.winner) return;
  const before = was?.number === is.number ? was.panel?.recipients : undefined;
  const newcomers = is.panel.recipients.filter(({ seat }) => !before?.some((each) => each.seat === seat));
  if (newcomers.length === 0) return;

  const leftMs = Math.max(1, Math.min(is.deadlineMs - timeline.nowMs, 2 ** 30));
  const someTimeMs = (): number =>
    random.chance(0.15) ? leftMs - random.anyScale(100) : random.anyScale(leftMs);
  const rushAtMs = someTimeMs();
  // A favourite lets quorums be met.
  const favourite = random.pick(is.rules.channels).name;
  const answer = (delayMs: number, name: string): void => {
    const channel = random.chance(0.75) ? favourite : random.pick(is.rules.channels).name;
    timeline.after(delayMs, () => senders.answer(flow, name, channel));
  };
  const command = (delayMs: number, request: Pick<Sendable, 'kind'> & Partial<Sendable>): void =>
    senders.later(delayMs, flow, { via: 'http', id: `${request.kind}-${world.nextSerial()}`, ...request });

  for (const { name } of newcomers) {
    const atMs = random.chance(0.6) ? rushAtMs + random.between(0, 10) : someTimeMs();
    const nearMs = (): number => atMs + random.between(-12, 12);
    if (random.chance(0.7)) answer(atMs, name);
    if (random.chance(0.2)) answer(nearMs(), name);
    if (random.chance(0.2)) {
      const invite = random.chance(0.4) ? name : random.pick(PEOPLE);
      command(nearMs(), { kind: 'invite', invite: spelt(random, invite), replaces: spelt(random, name) });
      if (random.chance(0.5)) answer(atMs + random.anyScale(5000), name);
    }
    if (random.chance(0.1)) command(nearMs(), { kind: 'invite', invite: spelt(random, random.pick(PEOPLE)) });
    // A slow request that brings the deadline forward, to just before the answer.
    if (random.chance(0.05) && atMs > 2 * SHORTEST_TIMEOUT_MS) {
      const heldUpMs = SHORTEST_TIMEOUT_MS + 5;
      command(atMs - heldUpMs, { kind: 'deadline', timeoutMs: SHORTEST_TIMEOUT_MS, heldUpMs });
    }
  }
  const stranger = PEOPLE.find((name) => !newcomers.some((each) => each.name === name));
  // An answer that came before the invitation, and is handled after it.
  if (!before && random.chance(0.2)) {
    command(0, { kind: 'event', channel: favourite, by: stranger, heldUpMs: 2000 });
    command(random.between(700, 1900), { kind: 'invite', invite: stranger });
  }
  // A last invitation, whose hook may run after the deadline and before a slow request extends that.
  if (!before && is.rules.onInvited && random.chance(0.3)) {
    const lastMs = (): number => is.deadlineMs - timeline.nowMs - random.anyScale(50);
    const timeoutMs = random.pick([20_000, 86_400_000, 86_400_000]);
    command(lastMs(), { kind: 'invite', invite: stranger });
    command(lastMs(), { kind: 'deadline', timeoutMs, heldUpMs: random.between(1, 2000) });
  }
}

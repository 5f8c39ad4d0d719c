import type { Branch, Declared, Shape, Step } from '../checker/history.ts';
import type { Random } from '../runtime/random.ts';

export const TOP_CHOICES = [
  'plain',
  'plain',
  'mixed',
  'mixed',
  'watch',
  'vote',
  'vote',
  'chain',
  'chain',
] as const;
export const PEOPLE = ['Person-1', 'Person-2', 'Person-3', 'Person-4', 'Person-5', 'Person-6'] as const;
export const CHANNELS = ['a', 'b', 'c'] as const;
/** The name that a deploy may give a channel. */
export const RENAMED: Readonly<Record<string, string>> = { a: 'a2', b: 'b2', c: 'c2' };

/** Its first round leaves a child open, which only that past round and the child's pointer lead to. */
export const SPAWNING: Declared = {
  name: 'spawning',
  timeoutMs: 1000,
  rules: {
    channels: [{ name: 'a', steps: [{ name: 'spawn', choice: 'child', wait: false }], outcome: 'spawned' }],
    timeout: { steps: [], outcome: 'over' },
    repeat: true,
    holdEarlyMs: 3_600_000,
  },
};

interface Changes {
  readonly childChance: number;
  readonly timeoutsMs: readonly number[];
  /** The URL that all webhooks share. */
  readonly endpoint?: string;
  /** A choice. */
  readonly removed?: string;
  /** A channel, in every choice that has it. */
  readonly renamed?: string;
  /** A channel that loses its schema, webhook and pattern, or gains them. */
  readonly flipped?: string;
}

/** Whether the channel has a schema, a webhook and a pattern at first. One that does not takes only an empty payload. */
export function isChecked(channel: string): boolean {
  return !channel.startsWith('c');
}

/** A version of each choice, with features drawn at random. `plain` has none that closes the short path. */
export function drawChoices(random: Random, version: number, changes: Changes): Declared[] {
  return ['child', 'plain', 'mixed', 'watch', 'vote', 'chain']
    .filter((name) => name !== changes.removed)
    .map((name) => drawChoice(random, name, version, changes));
}

function drawChoice(
  random: Random,
  name: string,
  version: number,
  { childChance, timeoutsMs, endpoint, removed, renamed, flipped }: Changes,
): Declared {
  const maybe = <Value>(probability: number, value: Value): Value | undefined =>
    random.chance(probability) ? value : undefined;
  const rich = name === 'plain' ? 0 : 1;
  const branch = (channel: string): Branch => ({
    outcome: `${channel}-v${version}`,
    steps: Array.from({ length: random.pick([0, 1, 1, 1, 2, 3]) }, (_, index): Step => {
      const step = `${channel}${index}v${version}`;
      return name !== 'child' && removed !== 'child' && random.chance(childChance)
        ? { name: step, choice: 'child', wait: random.chance(0.6) }
        : step;
    }),
  });
  const names = random
    .shuffled(CHANNELS)
    .slice(0, random.pick([2, 3, 3]))
    .map((channel) => (channel === renamed && RENAMED[channel]) || channel);
  // Drawn for each version, so a deploy may give a choice recipients or take them away.
  const hasRecipients = maybe(name === 'vote' ? 0.9 : name === 'chain' ? 0.5 : 0.08 * rich, true as const);
  const tieWindowMs = maybe(hasRecipients ? 0.2 : 0.5 * rich, random.pick([50, 500, 1500]));
  const open = hasRecipients && maybe(0.4, random.pick(names));
  const hasTags = random.chance(name === 'chain' ? 0.4 : 0.1);
  const someShape = (turn: number): Shape => {
    const recipients = random.shuffled(PEOPLE).slice(0, random.between(1, 5));
    const quorums = names
      .filter((channel) => !tieWindowMs && channel !== open)
      .map((channel) => [channel, random.chance(0.3) ? 'all' : random.between(1, recipients.length)] as const)
      .filter(([, quorum]) => quorum !== 1);
    return {
      ...(hasRecipients && { recipients, quorums: Object.fromEntries(quorums) }),
      tags: hasTags ? { team: 'private-team', release: `private-${version}-${turn}` } : undefined,
    };
  };
  const shapes = maybe(
    name === 'chain' ? 0.8 : 0.1,
    [0, 1, 2].map((turn) => ({ ...someShape(turn), leftOut: maybe(0.5, random.pick(names)) })),
  );
  const isChain = maybe(name === 'chain' ? 0.9 : name === 'watch' ? 0.05 : 0, true as const);
  const someSpanMs = (): number => random.pick([2000, 20_000, 86_400_000]);
  const perRecipient = (): true | undefined => hasRecipients && maybe(0.6, true);
  const reminders = [
    maybe(0.15, { beforeMs: someSpanMs(), step: 'remind', perRecipient: perRecipient() }),
    maybe(hasRecipients ? 0.4 : 0.05, { afterMs: someSpanMs(), step: 'nudge', perRecipient: perRecipient() }),
  ].filter((reminder) => reminder !== undefined);
  const declared: Declared = {
    name,
    timeoutMs: random.pick(timeoutsMs),
    onMissed: maybe(0.2, 'missed'),
    ...(shapes ? { shapes } : someShape(0)),
    rules: {
      channels: names.map((channel) => ({
        name: channel,
        ...branch(channel),
        link: true,
        openToAll: channel === open || undefined,
        ...(isChecked(channel) !== (channel === flipped) && {
          schema: true,
          webhook: true,
          endpoint,
          eventBridge: true,
        }),
      })),
      timeout: branch('t'),
      graceMs: maybe(0.6, random.pick([0, 5000, 5000, 60_000, 60_000, 1_200_000])),
      onCancel: maybe(0.5, branch('x').steps),
      tieWindowMs,
      isChain,
      repeat:
        isChain ?? maybe(name === 'watch' ? 0.9 : name === 'vote' ? 0.3 : name === 'mixed' ? 0.15 : 0, true),
      holdEarlyMs: maybe(hasRecipients ? 0 : 0.55 * rich, random.pick([1000, 5000, 60_000, 3_600_000])),
      onArmed: maybe(0.2, 'armed'),
      hasRecipients,
      onCounted: hasRecipients && maybe(0.4, 'counted'),
      onInvited: hasRecipients && maybe(0.5, 'invited'),
      reminders: reminders.length > 0 ? reminders : undefined,
    },
  };
  // As it is stored, without the fields that are undefined.
  return JSON.parse(JSON.stringify(declared));
}

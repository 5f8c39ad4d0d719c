import { isDeepStrictEqual } from 'node:util';
import type { Channel, Declared, Deployed, Rules, Shape } from './history.ts';
import { channelIn, isArmedCancelled, type Placed, type RoundStory, type Story } from './story.ts';

/** An invocation keeps the release that it began with, for at most this long. */
export const LONGEST_INVOCATION_MS = 65_000;

/** Each version of the flow's choice that was deployed in this time, with `undefined` for a release without it. */
export function releasesDuring({ versions }: Story, fromMs: number, toMs: number): (Deployed | undefined)[] {
  return versions.flatMap((version, index) => {
    const backAtMs = versions[index + 1]?.deployedAtMs ?? Infinity;
    const { deployedAtMs, replacedAtMs } = version;
    const wasThere = deployedAtMs <= toMs && fromMs <= replacedAtMs;
    const wasGone = replacedAtMs < backAtMs && replacedAtMs <= toMs && fromMs <= backAtMs;
    return [...(wasThere ? [version] : []), ...(wasGone ? [undefined] : [])];
  });
}

export function shapeOf(declared: Declared, round: number, level: number = 0): Shape {
  return declared.shapes?.[(round - 1 + level) % declared.shapes.length] ?? declared;
}

/** Whether this version gives that round the rules that it has. */
function givesRulesOf(declared: Declared, round: RoundStory): boolean {
  const { leftOut } = shapeOf(declared, round.number, round.armed.round.level);
  const { onArmed, channels, ...rest } = declared.rules;
  return isDeepStrictEqual(round.rules, {
    ...rest,
    channels: channels.filter(({ name }) => name !== leftOut),
    // Nobody is asked in a round that is cancelled as it is armed.
    ...(onArmed && !isArmedCancelled(round) && { onArmed }),
  });
}

/** The versions that have the round's rules, and may have armed it. */
export function releasesOfArming(story: Story, round: RoundStory): Deployed[] {
  const { armed } = round;
  // A write may land 10 seconds after its invocation has ended.
  return releasesDuring(story, armed.atMs - LONGEST_INVOCATION_MS - 10_000, armed.atMs).filter(
    (each): each is Deployed => !!each && givesRulesOf(each, round),
  );
}

/** The versions that may have handled a request by this time. */
export function releasesFor(story: Story, ask: Placed<'asked'>, byMs: number): (Deployed | undefined)[] {
  return releasesDuring(story, ask.atMs - (ask.via === 'step' ? LONGEST_INVOCATION_MS : 0), byMs);
}

type Holder = Pick<Declared, 'rules' | 'retired'> | undefined;

/** The channel of a round or a release that has this name, or had it. It may be retired. */
export function channelOf(holder: Holder, name: string): Channel | undefined {
  return (
    holder &&
    channelIn({ ...holder.rules, channels: [...holder.rules.channels, ...(holder.retired ?? [])] }, name)
  );
}

/** Whether the channel has a schema and a webhook there. */
export function checks(holder: Holder, channel: string): boolean {
  return !!channelOf(holder, channel)?.schema;
}

/** Whether the deploy's check did not have to protect the round: it was told not to, or the round came after it. */
export function isUnprotected({ history, flow, versions }: Story, round: RoundStory): boolean {
  return (
    !!history.abandoned?.some((choice) => flow.startsWith(`${choice}/`)) ||
    versions.some((each) => each.replacedAtMs <= round.armed.atMs && givesRulesOf(each, round))
  );
}

/** Whether a request may have met a release that lacked a schema and a webhook which another release has. */
export function mayLackDefinition(story: Story, ask: Placed<'asked'>, byMs: number): boolean {
  const { channel = '' } = ask;
  // An invocation from before a rename may meet a round from after it, whose channel it does not know.
  const armedAs = [...story.rounds.values()]
    .filter(({ armed }) => armed.atMs <= byMs)
    .flatMap(({ rules }) => channelIn(rules, channel)?.name ?? []);
  return [channel, ...armedAs].some(
    (name) =>
      story.versions.some((each) => checks(each, name)) &&
      releasesFor(story, ask, byMs).some((each) => !checks(each, name)),
  );
}

/** Whether an event's payload was stored as it was sent, since its schema had left the deployment. */
export function lackedItsSchema(story: Story, ask: Placed<'asked'>, entry: Placed<'entry'>): boolean {
  return !entry.checked && mayLackDefinition(story, ask, entry.atMs);
}

/** Whether the round cannot take this event, which was held before its channel had a schema. */
export function needsSchema(
  { all }: Story,
  round: { readonly rules: Rules },
  eventId: string | undefined,
): boolean {
  return all.entry.some(
    (entry) =>
      entry.eventId === eventId &&
      entry.verdict === 'pending' &&
      !entry.checked &&
      checks(round, entry.channel),
  );
}

/** Whether two names are the same, or one of these versions says that they mean the same channel. */
export function isSameChannel(
  versions: readonly ({ rules: Rules } | undefined)[],
  one = '',
  other = '',
): boolean {
  return (
    one === other ||
    versions.some(
      (each) =>
        each && channelIn(each.rules, one) && channelIn(each.rules, one) === channelIn(each.rules, other),
    )
  );
}

import { isDeepStrictEqual } from 'node:util';
import { roundsBetween } from './arrival.ts';
import type { Declared, Round } from './history.ts';
import { standingOf } from './refusals.ts';
import {
  channelOf,
  checks,
  isUnprotected,
  LONGEST_INVOCATION_MS,
  mayLackDefinition,
  releasesDuring,
  releasesOfArming,
  shapeOf,
} from './releases.ts';
import { branchFor, channelIn, type Rule, type Story } from './story.ts';

const ofRules: Rule = (story, broken) => {
  for (const round of story.rounds.values()) {
    const { number, rules, armed, writes, winner } = round;
    if (!releasesOfArming(story, round).some((each) => asksAlike(each, armed.round))) {
      broken(`Round ${number} was armed with rules that were not deployed.`);
    }
    if (writes.some(({ round }) => round.rules !== rules && !isDeepStrictEqual(round.rules, rules))) {
      broken(`The rules of round ${number} were rewritten.`);
    }
    if (writes.some(({ round }) => !isDeepStrictEqual(round.panel?.quorums, armed.round.panel?.quorums)))
      broken(`The quorums of round ${number} were rewritten.`);
    if (!winner) continue;
    const branch = branchFor(rules, winner.channel);
    if (!branch) broken(`${winner.channel} won round ${number}, which was armed without it.`);
    if (channelIn(rules, winner.channel)?.schema && !winner.checked)
      broken(`${winner.eventId} won round ${number} with a payload that no schema had checked.`);
    const names = branch?.steps.map((step) => (typeof step === 'string' ? step : step.name));
    const stranger = story.all.began.find(
      (run) => !run.isHook && run.round === number && !names?.includes(run.step),
    );
    if (stranger) broken(`${stranger.step} ran in round ${number}, whose branch has no such step.`);
  }
};

function asksAlike(declared: Declared, { number, level, rules, panel, tags, winner }: Round): boolean {
  const shape = shapeOf(declared, number, level);
  const quorums =
    shape.quorums &&
    Object.fromEntries(Object.entries(shape.quorums).filter(([name]) => channelIn(rules, name)));
  const names = panel?.recipients.map(({ name }) => name);
  // A round that a cancel wins as it is armed asks nobody.
  const expected = winner?.channel === 'cancel' ? [undefined, undefined] : [shape.recipients, quorums];
  return isDeepStrictEqual([...expected, shape.tags], [names, panel?.quorums, tags]);
}

const ofGoneDefinitions: Rule = (story, broken) => {
  for (const exchange of story.exchanges) {
    const { ask, answer } = exchange;
    if (!answer.refused || ask.kind !== 'event' || standingOf(story, exchange) !== 'expected') continue;
    if (ask.via === 'link' && answer.refused === 'no proof') broken(`The link of ${ask.id} stopped working.`);
    const met = roundsBetween(story, ask.place, answer.place);
    const isAwaited =
      met.every((round) => checks(round, ask.channel ?? '')) &&
      met.some(({ decided }) => (decided?.place ?? Infinity) > answer.place);
    if (!isAwaited || !mayLackDefinition(story, ask, answer.atMs)) continue;
    if (answer.refused !== (ask.via === 'queue' ? 'dead letter' : 'put-off'))
      broken(`${ask.id} was refused for good (${answer.refused}), though only its definition was missing.`);
    const names = met.map(({ rules }) => channelIn(rules, ask.channel ?? '')?.name);
    // Only a deployed pattern tells which flow a bus event is for. Without one, its dead letter is the alarm.
    const hasNoPattern = releasesDuring(story, ask.atMs, answer.atMs).some(
      (each) => !channelOf(each, ask.channel ?? '')?.eventBridge,
    );
    if (!(ask.isByBus && hasNoPattern) && ![ask.channel, ...names].some((name) => hasAlarm(story, name)))
      broken(`${ask.id} met a definition that was gone, without an alarm.`);
  }

  for (const { number, rules, decided, winner } of story.rounds.values()) {
    if (!decided || winner?.eventId !== undefined || decided.unrelayed) continue;
    const releases = releasesDuring(story, decided.atMs - LONGEST_INVOCATION_MS, story.history.restedAtMs);
    const silent = rules.channels.find(
      ({ name, schema }) => schema && !releases.some((each) => checks(each, name)) && !hasAlarm(story, name),
    );
    if (silent && decided.atMs <= story.history.restedAtMs)
      broken(`Round ${number} timed out while ${silent.name} could not be answered, without an alarm.`);
  }
};

const ofTheCheck: Rule = (story, broken) => {
  for (const round of story.rounds.values()) {
    if (isUnprotected(story, round)) continue;
    const { number, rules, armed, decided } = round;
    for (const { replacedAtMs } of story.versions) {
      if (replacedAtMs <= armed.atMs || replacedAtMs >= (decided?.atMs ?? Infinity)) continue;
      const next = story.versions.find(({ deployedAtMs }) => deployedAtMs === replacedAtMs);
      const lost = rules.channels.find(({ name, schema }) => !(schema ? checks : channelOf)(next, name));
      if (lost) broken(`A deploy was not stopped, though round ${number} waited on ${lost.name}.`);
      if (rules.isChain && !next?.rules.isChain)
        broken(`A deploy was not stopped, though round ${number} needed its function.`);
    }
  }
};

function hasAlarm({ all }: Story, channel: string | undefined): boolean {
  return all.logged.some((log) => log.event === 'definition-gone' && log.channel === channel);
}

export const deploysLeaveWaits: Rule = (story, broken) => {
  for (const part of [ofRules, ofGoneDefinitions, ofTheCheck]) part(story, broken);
};

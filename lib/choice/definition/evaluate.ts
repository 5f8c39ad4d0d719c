import { isObject, type Json } from '../../input/json.ts';
import { parseRecipient, recipientKey } from '../../input/recipient.ts';
import { isRefusal, Refusal } from '../../input/refusal.ts';
import { parseTag } from '../../input/tag.ts';
import { isoTime, parseTime } from '../../input/time.ts';
import { MAX_RECIPIENTS, type Panel, type Quorum } from '../state/panel.ts';
import type { Evaluated } from '../state/round.ts';
import type { ChannelDefinition, ChoiceDefinition } from './choice-definition.ts';

// The parts of a definition that are functions of the input. They run once, when a round is armed.

const MAX_TAGS = 5;

export function evaluate(definition: ChoiceDefinition, input: Json, armedAtMs: number): Evaluated | Refusal {
  try {
    return {
      tags: tagsOf(definition, input),
      panel: panelOf(definition, input),
      remindAtMs: reminderTimes(definition, input, armedAtMs),
    };
  } catch (error) {
    if (isRefusal(error)) return new Refusal('invalid', error.message, { field: 'input' });
    throw error;
  }
}

export function tagsOf({ tags }: ChoiceDefinition, input: Json): Evaluated['tags'] {
  const given = call('tags', tags, { input }) ?? {};
  // A promise, a Map or a Set would pass for an object with no tags.
  if (!isObject(given) || Symbol.toStringTag in given)
    refuse('The tags must be a plain object of keys and values.');
  // An optional field of the input may be missing or blank, and then gives no tag.
  const present = Object.entries(given).filter(([, value]) =>
    typeof value === 'string' ? value.trim() : value !== undefined && value !== null,
  );
  if (present.length > MAX_TAGS)
    refuse(`There are ${present.length} tags, and a flow has at most ${MAX_TAGS}.`);
  const parsed = present.map(([key, value]) => [key, parseTag(key, value).value]);
  return parsed.length > 0 ? Object.fromEntries(parsed) : undefined;
}

function panelOf({ recipients, channels }: ChoiceDefinition, input: Json): Panel | undefined {
  if (!recipients) return undefined;
  const names = namesIn(call('recipients', recipients, { input }));
  const quorums = channels
    .filter(({ retired }) => !retired)
    .map((channel) => [channel.name, quorumOf(channel, input, names)] as const);
  return {
    recipients: names.map((name, index) => ({ name, seat: index + 1 })),
    quorums: quorums.filter(([, quorum]) => quorum !== 1),
    responses: [],
  };
}

export function namesIn(given: unknown): string[] {
  if (!Array.isArray(given)) refuse('The recipients must be a list of names.');
  if (given.length === 0) refuse('The list of recipients is empty, so nobody could answer.');
  if (given.length > MAX_RECIPIENTS)
    refuse(`There are ${given.length} recipients, and a round has at most ${MAX_RECIPIENTS}.`);
  const names = Array.from(given, (name, index) =>
    parseRecipient(name, `recipient at position ${index + 1}`),
  );
  const keys = names.map(recipientKey);
  for (const [index, key] of keys.entries()) {
    const first = keys.indexOf(key);
    if (first < index)
      refuse(`Recipients ${first + 1} and ${index + 1} are the same. Names are compared without case.`);
  }
  return names;
}

function quorumOf({ name, quorum = 1 }: ChannelDefinition, input: Json, recipients: string[]): Quorum {
  const needed = call(`quorum of "${name}"`, quorum, { input, recipients });
  if (!isQuorum(needed)) refuse(`The quorum of "${name}" must be a whole number from 1, or 'all'.`);
  if (needed !== 'all' && needed > recipients.length) {
    refuse(`The quorum of "${name}" is ${needed}, and the list of recipients has only ${recipients.length}.`);
  }
  return needed;
}

export function isQuorum(value: unknown): value is Quorum {
  return value === 'all' || (Number.isInteger(value) && (value as number) >= 1);
}

function reminderTimes(
  { reminders = [] }: ChoiceDefinition,
  input: Json,
  armedAtMs: number,
): Evaluated['remindAtMs'] {
  if (!reminders.some(({ at }) => at)) return undefined;
  return reminders.map(({ at, step }) => {
    const what = `time of the reminder "${step}"`;
    const time = call(what, at, { input, armedAt: new Date(armedAtMs) });
    if (time === undefined || time === null) return null;
    return parseTime(
      time instanceof Date && !Number.isNaN(time.getTime()) ? isoTime(time.getTime()) : time,
      what,
    );
  });
}

/** An option's value, or what its function gives. The function's own words are dropped, since they may quote the input. */
function call(what: string, option: unknown, context: object): unknown {
  try {
    return typeof option === 'function' ? option(structuredClone(context)) : option;
  } catch (thrown) {
    return refuse(`The function for the ${what} threw a ${thrown instanceof Error ? thrown.name : 'value'}.`);
  }
}

function refuse(message: string): never {
  throw new Refusal('invalid', message);
}

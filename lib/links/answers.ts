import type { StandardSchemaV1 } from '@standard-schema/spec';
import type { Choice } from '../choice/definition/choice-definition.ts';
import { deployedChannel, isGone } from '../choice/definition/deployed.ts';
import type { FieldWording } from '../choice/definition/page.ts';
import type { OpenLink } from '../engine/open-link.ts';
import type { Fault, Field, Option } from '../forms/field.ts';
import { formOf, NOTE } from '../forms/form-of.ts';
import type { JsonObject } from '../input/json.ts';
import { asPhrase } from './formats.ts';
import type { Row } from './shown.ts';
import { own, type Wording } from './wording.ts';

export interface WordedField extends Field {
  readonly label: string;
  readonly options?: readonly Required<Option>[];
}

/** An answer that a link can give, and what it asks for. */
export interface Answer {
  readonly channel: string;
  readonly label: string;
  readonly fields: readonly WordedField[];
  readonly schema?: StandardSchemaV1;
  /** Its schema has left the deployment, so the engine puts off whatever is sent. */
  readonly isGone: boolean;
}

export async function answerOn(
  channel: string,
  { round }: OpenLink,
  choice: Choice | undefined,
  wording: Wording,
): Promise<Answer> {
  const schema = deployedChannel(choice, channel)?.payload;
  const armed = round.plan.channels.find(({ name }) => name === channel);
  const gone = armed !== undefined && isGone('schema', armed, choice);
  const fields = gone ? [NOTE] : (await formOf(schema)).fields;
  return {
    channel,
    label: wording.answer(channel),
    fields: fields.map((field) => worded(field, wording)),
    schema,
    isGone: gone,
  };
}

/** What a payload says, under its fields' labels. */
export function rowsOf(fields: readonly WordedField[], payload: JsonObject, wording: Wording): Row[] {
  return fields.flatMap(({ name, label, options, default: fallback }) => {
    const value = Object.hasOwn(payload, name) ? payload[name] : fallback;
    const labels = options && Object.fromEntries(options.map((option) => [option.value, option.label]));
    return value === undefined ? [] : wording.row(label, value, { options: labels });
  });
}

export function faultText(fault: Fault, wording: Wording): string {
  if ('message' in fault) return fault.message;
  return wording.say(fault.word, { min: wording.value(fault.min), max: wording.value(fault.max) });
}

export function labelOf({ name, label }: Pick<Field, 'name' | 'label'>, wording: Wording): string {
  return wordsFor(name, wording).label ?? label ?? (name === 'note' ? wording.words.note : asPhrase(name));
}

function wordsFor(name: string, { fields }: Wording): FieldWording {
  const given = own(fields, name) ?? {};
  return typeof given === 'string' ? { label: given } : given;
}

export function worded(field: Field, wording: Wording): WordedField {
  const { name, control } = field;
  const { hint = field.hint, options, multiline } = wordsFor(name, wording);
  const limits = Object.entries(field.limits).map(([word, bound]) =>
    bound === undefined
      ? ''
      : faultText({ word: word as keyof Field['limits'], min: bound, max: bound }, wording),
  );
  return {
    ...field,
    ...(multiline !== undefined && control.endsWith('text') && { control: multiline ? 'long-text' : 'text' }),
    label: labelOf(field, wording),
    hint: [hint, ...limits, control === 'time' && wording.timeZone].filter(Boolean).join(' ') || undefined,
    options: field.options?.map(({ value, label }) => ({
      value,
      label: own(options, String(value)) ?? label ?? wording.value(value),
    })),
  };
}

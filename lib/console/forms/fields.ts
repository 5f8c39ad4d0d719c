import type { Field } from '../../forms/field.ts';
import { fieldsOf } from '../../forms/field-of.ts';
import { alternativesOf, type JsonSchema, objectIn } from '../../forms/json-schema.ts';
import { parseBody } from '../../input/body.ts';
import type { Json } from '../../input/json.ts';
import { isRefusal, Refusal } from '../../input/refusal.ts';
import { type WordedField, worded } from '../../links/worded-fields.ts';
import { type Wording, wordingOf } from '../../links/wording.ts';

/** It is named as the API names it in a refusal, such as `timeout` or `payload.note`. */
export interface FormField extends WordedField {
  /** How its text is read, where no control gives the value itself. */
  readonly notation?: keyof typeof NOTATIONS;
}

const NOTATIONS = { json: 'As JSON.', lines: 'One on each line.' } as const;

const DEFAULTS = wordingOf(undefined);
export const WORDING: Wording = { ...DEFAULTS, words: { ...DEFAULTS.words, noValue: 'None' } };

export function textField(name: string, label: string, hint?: string, required: boolean = false): FormField {
  return { name, label, hint, required, control: 'text', limits: {} };
}

/** One box for a whole input or payload. */
export function jsonField(name: string): FormField {
  const hint = `${NOTATIONS.json} Empty means {}.`;
  return {
    ...worded({ name, hint, control: 'long-text', required: false, limits: {} }, WORDING),
    notation: 'json',
  };
}

/** A field for each property. Nothing unless the schema takes one kind of object. */
export function schemaFields(whole: string, schema: JsonSchema): FormField[] | undefined {
  const root = objectIn(schema);
  if (!root) return undefined;
  return fieldsOf(root, { root, depth: 0 }).map((field) => {
    const { name, control } = field;
    const isNotated = control === 'json' || control === 'group';
    return { ...(isNotated ? notated(name, root) : worded(field, WORDING)), name: `${whole}.${name}` };
  });
}

/** What a field gives the API, from what its control gave. */
export function decoded({ name, notation }: FormField, value: Json): Json {
  if (!notation || typeof value !== 'string') return value;
  if (notation === 'lines') return value.split('\n').flatMap((line) => line.trim() || []);
  try {
    return parseBody(Buffer.from(value));
  } catch (error) {
    throw isRefusal(error) ? new Refusal(error.code, error.message, { field: name }) : error;
  }
}

function notated(name: string, root: JsonSchema): FormField {
  const [first = {}, ...others] = alternativesOf(root.properties?.[name] ?? {}, root);
  const isTexts = others.length === 0 && first.type === 'array' && first.items?.type === 'string';
  const notation = isTexts ? 'lines' : 'json';
  const isNeeded = root.required?.includes(name) === true;
  const empty = isNeeded && isTexts && !first.minItems ? [] : undefined;
  const field: Field = {
    name,
    label: first.title,
    hint: [first.description, NOTATIONS[notation]].filter(Boolean).join(' '),
    control: 'long-text',
    required: isNeeded && !empty,
    empty,
    limits: {},
  };
  return { ...worded(field, WORDING), notation };
}

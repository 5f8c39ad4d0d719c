import { isObject, type Json } from '../input/json.ts';
import type { Control, Field, Limits, Option } from './field.ts';
import { canShow } from './first-texts.ts';
import { alternativesOf, type JsonSchema } from './json-schema.ts';
import { withDecimals } from './wall-time.ts';

const MAX_LINE_LENGTH = 200;
const MAX_DECIMALS = 9;
// A phone has no room for more, and a schema may refer to itself.
const MAX_GROUP_DEPTH = 3;

/** Where an object stands in a form. */
interface Place {
  /** The whole schema, which has the definitions. */
  readonly root: JsonSchema;
  readonly depth: number;
  /** The object's first value. */
  readonly initial?: Json;
  /** It is absent at first. A default that filled one of its controls would make it present. */
  readonly isAbsent?: boolean;
}

/** A field for each property of an object, and for each further one that it takes and has at first. */
export function fieldsOf(object: JsonSchema, place: Place): Field[] {
  const { properties = {}, additionalProperties } = object;
  const first = new Map(Object.entries(isObject(place.initial) ? place.initial : {}));
  const further = additionalProperties
    ? [...first.keys()].filter((name) => !Object.hasOwn(properties, name))
    : [];
  const furtherSchema = typeof additionalProperties === 'object' ? additionalProperties : {};
  const all = [...Object.entries(properties), ...further.map((name) => [name, furtherSchema] as const)];
  return all.map(([name, property]) => {
    const field = plainField(name, property, object.required?.includes(name) === true, place.root);
    const fallback = place.isAbsent ? undefined : field.default;
    const filled = withInitial(
      field,
      first.has(name) ? first.get(name) : fallback,
      alternativesOf(property, place.root),
    );
    if (filled.control !== 'group') return filled;
    // The controls of `a` could not be told from a property that is named `a.b`.
    const isClashing = all.some(([other]) => other.startsWith(`${name}.`));
    if (isClashing || place.depth >= MAX_GROUP_DEPTH) return asJson(filled);
    const { initial, required } = filled;
    const isAbsent = !isObject(initial) && (place.isAbsent || !required);
    const inner = alternativesOf(property, place.root).find((each) => each.properties) ?? {};
    return {
      ...filled,
      fields: fieldsOf(inner, { root: place.root, depth: place.depth + 1, initial, isAbsent }),
    };
  });
}

function plainField(name: string, property: JsonSchema, isRequired: boolean, root: JsonSchema): Field {
  const all = alternativesOf(property, root);
  const blank = all.find(isBlank);
  const filled = all.filter((each) => !isBlank(each));
  // A form gives text, so of a text and anything else it asks for the text.
  const main =
    filled.find((each) => each.type === 'string' && each.const === undefined) ??
    filled.find((each) => each.const === undefined) ??
    filled[0] ??
    {};
  const isList = main.type === 'array';
  const options = optionsOf(isList ? alternativesOf(main.items ?? {}, root) : filled);
  const isMixed = filled.length > 1 && filled.some((each) => each.type === 'object');
  const control = isMixed ? 'json' : options ? (isList ? 'any-of' : 'one-of') : controlOf(main);

  const shared = (keyword: 'title' | 'description'): string | undefined =>
    property[keyword] ??
    (filled.every((each) => each[keyword] === main[keyword]) ? main[keyword] : undefined);
  const hasDefault = main.default !== undefined;
  const isNeeded = isRequired && !hasDefault;
  // What a person has cleared must not fall back to its default, if the schema takes it empty.
  const emptyList = isList && (hasDefault || (isNeeded && !main.minItems));
  const empty = emptyList ? [] : blank && (isNeeded || hasDefault) ? (blank.const ?? null) : undefined;
  const label = shared('title');
  const field: Field = {
    name,
    control,
    label,
    hint: shared('description'),
    required: isNeeded && empty === undefined,
    default: main.default,
    empty,
    options: options?.map((option) => (option.label === label ? { value: option.value } : option)),
    limits: limitsOf(main),
    decimals: control === 'time' ? decimalsOf(main) : undefined,
  };
  return control === 'json' ? asJson(field) : field;
}

/** A person must see the value that they will send, so a control that would alter it gives way to one that does not. */
function withInitial(field: Field, initial: Json | undefined, alternatives: readonly JsonSchema[]): Field {
  if (initial === undefined) return field;
  // Left out, a value that somebody has cleared would look as if it were unchanged.
  const blank = alternatives.find(isBlank);
  const empty = field.empty === undefined && blank ? (blank.const ?? null) : field.empty;
  const filled = { ...field, initial, empty };
  if (canShow(field, initial)) return filled;
  if (initial === null || initial === '')
    return alternatives.some((each) => isBlank(each) && (each.const ?? null) === initial) ? filled : field;
  const asLines = { ...filled, control: 'long-text' } as const;
  const takesText = !field.options && alternatives.some(({ type }) => type === 'string');
  return takesText && canShow(asLines, initial) ? asLines : asJson(filled);
}

function asJson(field: Field): Field {
  return { ...field, control: 'json', options: undefined, limits: {} };
}

function isBlank(schema: JsonSchema): boolean {
  return schema.type === 'null' || schema.const === null || schema.const === '';
}

function optionsOf(alternatives: readonly JsonSchema[]): Option[] | undefined {
  const options = alternatives.flatMap(({ type, const: value, title }): (Option | undefined)[] => {
    if (value === undefined) return type === 'boolean' ? [{ value: true }, { value: false }] : [undefined];
    return [typeof value === 'object' ? undefined : { value, label: title }];
  });
  return options.length > 0 && options.every((option) => option !== undefined) ? options : undefined;
}

function controlOf({ type, format, pattern, maxLength = Infinity, properties = {} }: JsonSchema): Control {
  if (type === 'number') return 'number';
  if (type === 'integer') return 'whole-number';
  if (Object.keys(properties).length > 0) return 'group';
  if (type !== 'string') return 'json';
  if (format === 'email' || format === 'date') return format;
  if (format === 'date-time') return 'time';
  return !format && !pattern && maxLength > MAX_LINE_LENGTH ? 'long-text' : 'text';
}

/** The fewest that the pattern takes. JSON Schema has no keyword for them. */
function decimalsOf({ pattern = '' }: JsonSchema): number | undefined {
  const takes = (count: number): boolean =>
    new RegExp(pattern).test(withDecimals('2027-01-31T09:00:00Z', count));
  return Array.from({ length: MAX_DECIMALS + 1 }, (_, count) => count).find(takes) || undefined;
}

function limitsOf(schema: JsonSchema): Limits {
  // Zod gives every whole number the bounds of a safe one.
  const chosen = (bound?: number): number | undefined =>
    Math.abs(bound ?? 0) < Number.MAX_SAFE_INTEGER ? bound : undefined;
  return {
    atLeast: chosen(schema.minimum),
    above: schema.exclusiveMinimum,
    atMost: chosen(schema.maximum),
    below: schema.exclusiveMaximum,
    minLength: (schema.minLength ?? 0) > 1 ? schema.minLength : undefined,
    maxLength: schema.maxLength,
  };
}

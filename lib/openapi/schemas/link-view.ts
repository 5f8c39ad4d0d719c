import type { Control, Limits, Option } from '../../forms/field.ts';
import type { LinkView } from '../../links/link-view.ts';
import type { Entry, Row } from '../../links/shown.ts';
import {
  ANY,
  anyOf,
  BOOLEAN,
  enumOf,
  listOf,
  NUMBER,
  objectOf,
  optional,
  orNull,
  type Schema,
  TEXT,
  TIME,
  unionOf,
} from '../schema.ts';

type Answer = LinkView['answers'][number];
type OwnResponse = NonNullable<LinkView['response']>;

const LIMIT = optional(NUMBER);

export function fieldSchema(field: Schema): Schema {
  return objectOf<Answer['fields'][number]>({
    name: TEXT,
    control: unionOf<Control>({
      text: true,
      'long-text': true,
      email: true,
      number: true,
      'whole-number': true,
      date: true,
      time: true,
      'one-of': true,
      'any-of': true,
      group: true,
      json: true,
    }),
    label: TEXT,
    hint: optional(TEXT),
    required: BOOLEAN,
    default: optional(ANY),
    initial: optional(ANY),
    empty: optional(ANY),
    options: optional(
      listOf(objectOf<Required<Option>>({ value: { type: ['string', 'number', 'boolean'] }, label: TEXT })),
    ),
    limits: objectOf<Limits>({
      atLeast: LIMIT,
      above: LIMIT,
      atMost: LIMIT,
      below: LIMIT,
      minLength: LIMIT,
      maxLength: LIMIT,
    }),
    decimals: optional(NUMBER),
    fields: optional(listOf(field)),
    isWhole: optional(BOOLEAN),
  });
}

export function shownSchema(shown: Schema): Schema {
  return anyOf(
    objectOf({ kind: enumOf(['text', 'absent', 'json']), text: TEXT }),
    objectOf({ kind: enumOf(['list']), items: listOf(shown) }),
    objectOf({ kind: enumOf(['group']), entries: listOf(objectOf<Entry>({ label: TEXT, value: shown })) }),
  );
}

export function linkViewSchema(shown: Schema, field: Schema): Schema {
  const rows = listOf(objectOf<Row>({ label: TEXT, text: TEXT, value: shown }));
  return objectOf<LinkView>({
    state: unionOf<LinkView['state']>({
      open: true,
      counted: true,
      answered: true,
      expired: true,
      withdrawn: true,
    }),
    title: TEXT,
    heading: TEXT,
    messages: listOf(TEXT),
    alert: optional(TEXT),
    reference: orNull(TEXT),
    deadline: TIME,
    details: rows,
    winner: orNull(TEXT),
    response: orNull(
      objectOf<OwnResponse>({
        channel: TEXT,
        label: TEXT,
        verdict: unionOf<OwnResponse['verdict']>({ won: true, counted: true, lost: true, expired: true }),
        receivedAt: TIME,
        details: rows,
      }),
    ),
    answers: listOf(
      objectOf<Answer>({
        channel: TEXT,
        label: TEXT,
        weight: unionOf<Answer['weight']>({ primary: true, secondary: true, danger: true }),
        fields: listOf(field),
      }),
    ),
    language: TEXT,
    direction: unionOf<LinkView['direction']>({ ltr: true, rtl: true }),
    timeZone: TEXT,
    brand: objectOf<LinkView['brand']>({
      name: optional(TEXT),
      color: TEXT,
      ink: TEXT,
      logo: optional(TEXT),
    }),
    returnUrl: optional(TEXT),
  });
}

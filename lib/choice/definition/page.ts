import { check, checkFlag, checkOptions } from './checks.ts';
import { DEFAULT_WORDS, type Words } from './page-words.ts';

/** How a field of a payload reads on the form. */
export interface FieldWording {
  /** @default the schema's `title`, or the field's name */
  readonly label?: string;
  /** @default the schema's `description` */
  readonly hint?: string;
  /** What each of its values is called. @default the value */
  readonly options?: Readonly<Record<string, string>>;
  /** Whether a text gets a box of several lines. @default unless it has a format, or at most 200 characters */
  readonly multiline?: boolean;
  /** How the fields of a nested object read. */
  readonly fields?: Readonly<Record<string, string | FieldWording>>;
}

const WEIGHTS = ['primary', 'secondary', 'danger'] as const;

/** How much an answer's button stands out. */
export type Weight = (typeof WEIGHTS)[number];

/** How a shown value reads. Of a list, it is how each item reads. */
export interface ValueWording {
  /** An ISO 4217 code such as `EUR`, for a number of whole units: 12.5 is twelve euros fifty. */
  readonly currency?: string;
  /** Shows the value as indented JSON. */
  readonly format?: 'json';
  /** What each coded value is called. */
  readonly options?: Readonly<Record<string, string>>;
  /** How an object's fields read. Its other fields follow under their own names. */
  readonly fields?: Readonly<Record<string, string | ShownField>>;
}

export interface ShownField extends ValueWording {
  readonly label: string;
}

/** What people are told of one way to end. Each sentence may hold `{title}`, `{answer}` and `{time}`. */
export interface OutcomeWording {
  /** In a word or two, as the page's heading and in a mail's subject. */
  readonly title?: string;
  /** For any reader who has no sentence of their own. */
  readonly text?: string;
  /** For those who gave the answer that won. */
  readonly decider?: string;
  /** For the recipients who did not. */
  readonly others?: string;
  /** For one who gave this answer, while its quorum is not met. */
  readonly counted?: string;
}

/** How the pages of a choice's links look and read. */
export interface PageDefinition {
  /** @default the choice's name */
  readonly title?: string;
  /** The fields of the input to show, each with its label, or more. @default none */
  readonly show?: Readonly<Record<string, string | ShownField>>;
  /** What each channel's answer is called. @default the channel's name */
  readonly answers?: Readonly<Record<string, string>>;
  /** The channels whose answers come first on the page. It has no bearing on their priority. @default as declared */
  readonly order?: readonly string[];
  /** By channel. One that is left out is `secondary`. @default every answer is `primary` */
  readonly weights?: Readonly<Record<string, Weight>>;
  /** By a channel's name, `timeout` or `cancel`: its title, or more. @default the page's words */
  readonly outcomes?: Readonly<Record<string, string | OutcomeWording>>;
  /** By the name of a payload's field: its label, or more. @default what the schema says */
  readonly fields?: Readonly<Record<string, string | FieldWording>>;
  readonly brand?: {
    readonly name?: string;
    /** Of the button, as `#rrggbb`. */
    readonly color?: string;
    /** An image, as a `data:` or `https:` URL. */
    readonly logo?: string;
  };
  /** A language tag, for the page's direction, numbers and dates. English and German have their words built in. @default 'en' */
  readonly language?: string;
  /** @default 'UTC' */
  readonly timeZone?: string;
  readonly words?: Partial<Words>;
  /** Where the page offers to go once it is answered. @default nowhere */
  readonly returnUrl?: string;
}

const OPTIONS: readonly (keyof PageDefinition)[] = [
  'title',
  'show',
  'answers',
  'order',
  'weights',
  'outcomes',
  'fields',
  'brand',
  'language',
  'timeZone',
  'words',
  'returnUrl',
];

export function checkPage(page: PageDefinition | undefined): void {
  if (page === undefined) return;
  checkOptions(page, OPTIONS, 'the page');
  const {
    title = '',
    show = {},
    answers = {},
    outcomes = {},
    brand = {},
    words = {},
    fields = {},
    language,
    timeZone,
    returnUrl,
  } = page;
  checkOptions(brand, ['name', 'color', 'logo'], "the page's brand");
  checkOptions(words, Object.keys(DEFAULT_WORDS), "the page's words");
  const texts = [
    title,
    ...[answers, brand, words].flatMap((labels) => Object.values(labels)),
    ...Object.entries(outcomes).flatMap(textsOfOutcome),
    ...Object.entries(show).flatMap(textsOfShown),
    ...Object.entries(fields).flatMap(textsOfField),
  ];
  check(
    texts.every((text) => typeof text === 'string'),
    'Every title, label and word of the page must be a string.',
  );
  check(/^#[0-9a-f]{6}$/i.test(brand.color ?? '#000000'), "The brand's color must be written as #rrggbb.");
  check(
    /^(data:image\/|https:\/\/[a-z0-9.-]+(:\d+)?\/)/i.test(brand.logo ?? 'data:image/'),
    "The brand's logo must be an image's data: or https: URL.",
  );
  check(
    returnUrl === undefined || (/^https?:\/\//i.test(returnUrl) && URL.canParse(returnUrl)),
    "The page's returnUrl must be a whole https: or http: URL.",
  );
  // Throws on a bad tag or zone. Skipped when it can be, since loading Intl slows a cold start.
  if (language || timeZone) new Intl.DateTimeFormat(language, { timeZone });
}

export function checkButtons(
  { order = [], weights = {} }: PageDefinition,
  channels: readonly string[],
): void {
  check(Array.isArray(order), "Give the page's order as a list of channels, such as ['approve', 'reject'].");
  const stranger = order.find((name) => !channels.includes(name));
  check(stranger === undefined, `The page's order names "${stranger}", which is no channel.`);
  checkOptions(weights, channels, "the page's weights");
  check(
    Object.values(weights).every((weight) => WEIGHTS.includes(weight)),
    `Each of the page's weights must be one of: ${WEIGHTS.join(', ')}.`,
  );
}

function textsOfOutcome([name, outcome]: [string, string | OutcomeWording]): string[] {
  if (typeof outcome !== 'object') return [outcome];
  checkOptions(outcome, ['title', 'text', 'decider', 'others', 'counted'], `the page's outcome "${name}"`);
  return Object.values(outcome).filter((text) => text !== undefined);
}

function textsOfShown([name, field]: [string, string | ShownField]): string[] {
  if (typeof field !== 'object') return [field];
  const what = `the shown field "${name}"`;
  checkOptions(field, ['label', 'currency', 'format', 'options', 'fields'], what);
  const { label, currency, format, options, fields } = field;
  check(typeof label === 'string', `Give ${what} a label.`);
  check(
    currency === undefined || /^[A-Z]{3}$/.test(currency),
    `The currency of ${what} must be a code of three capitals, such as EUR.`,
  );
  check(format === undefined || format === 'json', `The format of ${what} can only be 'json'.`);
  check(
    !format || !(currency || options || fields),
    `JSON is shown as it is, so ${what} can have no currency, options or fields.`,
  );
  const names = Object.values(options ?? {});
  const labels = Object.values(fields ?? {}).map((part) => (typeof part === 'string' ? part : part?.label));
  check(
    [names, labels].every((texts) => new Set(texts).size === texts.length),
    `Two options or fields of ${what} have the same label, so a reader could not tell them apart.`,
  );
  return [...names, ...Object.entries(fields ?? {}).flatMap(textsOfShown)];
}

function textsOfField([name, field]: [string, string | FieldWording]): string[] {
  if (typeof field === 'string') return [field];
  checkOptions(field, ['label', 'hint', 'options', 'multiline', 'fields'], `the page's field "${name}"`);
  checkFlag(field.multiline, `multiline of the page's field "${name}"`);
  const inner = Object.entries(field.fields ?? {}).flatMap(textsOfField);
  return [field.label ?? '', field.hint ?? '', ...Object.values(field.options ?? {}), ...inner];
}

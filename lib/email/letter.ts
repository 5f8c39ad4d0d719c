import type { CommonContext } from '../choice/implementation/step-context.ts';
import { ORIGIN, type StepOrigin } from '../choice/implementation/step-origin.ts';
import { CANCEL, TIMEOUT } from '../choice/state/plan.ts';
import type { Json } from '../input/json.ts';
import { type Row, type Wording, wordingOf } from '../links/wording.ts';

interface Winner {
  readonly channel: string;
  readonly receivedAt: string;
  readonly by?: string;
}

interface Waiting {
  readonly deadline: string;
  readonly pageUrl?: string;
  readonly recipient?: string;
  readonly winner?: undefined;
}

/** What a mail reads of its step's context, whatever the choice. */
export type LetterContext = CommonContext & { readonly [ORIGIN]?: StepOrigin; readonly input: Json } & (
    | Waiting
    | { readonly winner: Winner; readonly recipient?: undefined }
  );

interface Message {
  readonly subject: string;
  readonly sentence: string;
  readonly rows: readonly Row[];
  readonly link?: { readonly url: string; readonly label: string; readonly caution: string };
}

/** All that a mail says, as plain text. Like a page, it names no recipient and shows no payload. */
export type Letter = Message & Pick<Wording, 'title' | 'brand' | 'language' | 'direction'>;

export function letterFor(
  { choice, cause }: StepOrigin,
  context: LetterContext,
  id: string | undefined,
): Letter {
  const wording = wordingOf(choice);
  const { title, brand, language, direction, words } = wording;
  const message = context.winner
    ? result(wording, context.winner)
    : question(wording, context, cause === 'reminder');
  const reference = id ? [{ label: words.reference, text: id }] : [];
  const rows = [...wording.shown(context.input), ...reference, ...message.rows];
  return { ...message, title, brand, language, direction, rows };
}

function question({ title, words, say, time }: Wording, waiting: Waiting, isReminder: boolean): Message {
  const { deadline, pageUrl: url } = waiting;
  const blanks = { title, time: time(Date.parse(deadline)) };
  return {
    subject: isReminder ? say('mailReminder', blanks) : title,
    sentence: say(url ? 'mailQuestion' : 'mailWaiting', blanks),
    rows: [{ label: words.deadline, text: blanks.time }],
    link: url ? { url, label: say('mailButton', blanks), caution: say('mailCaution', blanks) } : undefined,
  };
}

function result(wording: Wording, { channel, receivedAt }: Winner): Message {
  const { title, words, say } = wording;
  const ending = channel === TIMEOUT ? 'expired' : channel === CANCEL ? 'withdrawn' : 'answered';
  const answer = ending === 'answered' ? wording.answer(channel) : words[`${ending}Title`];
  return {
    subject: say('mailResult', { title, answer }),
    sentence: say(ending, { answer, time: wording.time(Date.parse(receivedAt)) }),
    rows: [],
  };
}

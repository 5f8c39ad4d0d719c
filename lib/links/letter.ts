import type { CommonContext } from '../choice/implementation/step-context.ts';
import { ORIGIN, type StepOrigin } from '../choice/implementation/step-origin.ts';
import { CANCEL, TIMEOUT } from '../choice/state/plan.ts';
import type { Json } from '../input/json.ts';
import { fitRows, type Room, type Row, textRow } from './shown.ts';
import { type Wording, wordingOf } from './wording.ts';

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

/** What a letter reads of its step's context, whatever the choice. */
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

/** All that a mail or a chat message says, as plain text. Like a page, it names no recipient. */
export interface Letter extends Message, Pick<Wording, 'title' | 'brand' | 'language' | 'direction'> {
  /** If not, a row says that its value is left out, and the letter must be answered on the page. */
  readonly isWhole: boolean;
}

export async function letterFor(origin: StepOrigin, context: LetterContext, room: Room): Promise<Letter> {
  const wording = wordingOf(origin.choice);
  const { title, brand, language, direction, words } = wording;
  const message = context.winner
    ? result(wording, context.winner)
    : question(wording, context, origin.cause === 'reminder');
  const id = await origin.reference();
  const shown = fitRows(wording.shown(context.input), room, words.notShown);
  const { isWhole } = shown;
  const rows = [...shown.rows, ...(id ? [textRow(words.reference, id)] : []), ...message.rows];
  const sentence = isWhole || !message.link ? message.sentence : `${message.sentence} ${words.mailPartial}`;
  return { ...message, title, brand, language, direction, sentence, rows, isWhole };
}

function question({ title, words, say, time }: Wording, waiting: Waiting, isReminder: boolean): Message {
  const { deadline, pageUrl: url } = waiting;
  const blanks = { title, time: time(Date.parse(deadline)) };
  return {
    subject: isReminder ? say('mailReminder', blanks) : title,
    sentence: say(url ? 'mailQuestion' : 'mailWaiting', blanks),
    rows: [textRow(words.deadline, blanks.time)],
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

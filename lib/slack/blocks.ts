import { plainText, type Room, type Row } from '../links/shown.ts';

export interface Button {
  readonly label: string;
  readonly actionId: string;
  readonly style?: 'primary' | 'danger';
  /** One that answers has a value, and one that opens the page a URL. */
  readonly value?: string;
  readonly url?: string;
}

interface Content {
  /** What a notification shows. */
  readonly subject: string;
  readonly sentences: readonly string[];
  readonly rows?: readonly Row[];
  readonly buttons?: readonly Button[];
}

export interface Message {
  readonly text: string;
  readonly blocks: readonly object[];
}

// Slack states 3,000 characters for a text, and no limit for rich text, though it refuses some longer messages.
export const ROOM: Room = { perRow: 3000, inAll: 3000 };
export const MAX_BUTTONS = 25;
export const MAX_LABEL_LENGTH = 75;

/** All in rich text, whose texts Slack shows as they are: it looks for no mention, link, emoji or markup in them. */
export function messageOf({ subject, sentences, rows = [], buttons = [] }: Content): Message {
  const richText = (elements: object[]): object[] =>
    elements.length > 0 ? [{ type: 'rich_text', elements }] : [];
  return {
    text: subject.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;'),
    blocks: [
      ...richText([part('section', subject, { bold: true })]),
      ...richText([part('section', sentences.join(' '))]),
      ...richText(rows.flatMap(rowParts)),
      ...(buttons.length > 0 ? [{ type: 'actions', elements: buttons.map(buttonElement) }] : []),
    ],
  };
}

/** A value stands in a box or beside a bar, so that none of its lines can pass for another row. */
function rowParts({ label, value }: Row): object[] {
  const isOneText = value.kind === 'text' || value.kind === 'absent';
  return [
    part('section', label, { bold: true }),
    part(
      isOneText ? 'quote' : 'preformatted',
      plainText(value),
      value.kind === 'absent' ? { italic: true } : undefined,
    ),
  ];
}

function part(kind: 'section' | 'quote' | 'preformatted', text: string, style?: object): object {
  // Slack refuses an empty text, and a choice may leave a label or a sentence empty.
  return { type: `rich_text_${kind}`, elements: [{ type: 'text', text: text || ' ', style }] };
}

function buttonElement({ label, actionId, style, value, url }: Button): object {
  const text =
    label.length > MAX_LABEL_LENGTH
      ? `${label.slice(0, MAX_LABEL_LENGTH - 1).replace(/\p{Cs}$/u, '')}…`
      : label;
  return {
    type: 'button',
    text: { type: 'plain_text', text, emoji: false },
    action_id: actionId,
    style,
    value,
    url,
  };
}

import { escapeCharacters } from '../input/escape.ts';
import type { Letter } from '../links/letter.ts';
import { plainEntry } from '../links/shown.ts';

export function textBody({ title, sentence, rows, link, brand }: Letter): string {
  const paragraphs = [
    title,
    sentence,
    rows.map(plainEntry).join('\n'),
    link && `${link.label}:\n${link.url}`,
    link?.caution,
    brand.name,
  ];
  return escapeCharacters(
    `${paragraphs.filter(Boolean).join('\n\n')}\n`,
    /(?![\t\n])[\p{Cc}\u202a-\u202e]/gu,
  );
}

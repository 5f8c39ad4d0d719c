import type { Fault } from './field.ts';

// The whole part may be grouped in threes. The decimal mark is not the group's.
const NUMBER = /^([+-]?)(\d*|[1-9]\d{0,2}([., '])(?:\d{3}\3)*\d{3})(?:(?!\3(?<=[.,]))[.,](\d*))?$/;
// Groups of two are written with commas alone. With another mark, they are a slip or two numbers.
const INDIAN_NUMBER = /^([+-]?)([1-9]\d?(,)(?:\d\d,)+\d{3})(?:\.(\d*))?$/;
const COULD_BE_GROUPED = /^[+-]?[1-9]\d{0,2}([.,])\d{3}$/;
const MAX_EXACT_DIGITS = 15;
const MAX_LENGTH = 64;

/** Reads a number as people write it anywhere, whatever the page's language. `1,250` could be two, so it is asked again. */
export function readNumber(typed: string, isWhole: boolean, language: string): number | Fault {
  if (typed.trim().length > MAX_LENGTH) return { word: 'notNumber' };
  const text = inAscii(typed);
  const mark = COULD_BE_GROUPED.exec(text)?.[1];
  if (mark) {
    const grouped = text.replace(mark, '');
    if (!isWhole) return { word: 'unclearNumber', min: `${text}0`, max: grouped };
    return mark === decimalMark(language) ? { word: 'notWhole' } : Number(grouped);
  }
  const [, sign, whole = '', group, fraction = ''] = NUMBER.exec(text) ?? INDIAN_NUMBER.exec(text) ?? [];
  const digits = group ? whole.replaceAll(group, '') : whole;
  if (digits + fraction === '') return { word: 'notNumber' };
  const value = Number(`${sign}${digits}.${fraction}`);
  const isExact = (digits + fraction.replace(/0+$/, '')).replace(/^0+/, '').length <= MAX_EXACT_DIGITS;
  if (!isExact) return { word: 'notValid' };
  return isWhole && !Number.isInteger(value) ? { word: 'notWhole' } : value;
}

/** The text that `readNumber` reads as this number. */
export function writeNumber(value: number, language: string): string {
  const plain = value.toLocaleString('en', {
    useGrouping: false,
    maximumSignificantDigits: MAX_EXACT_DIGITS,
  });
  const text = plain.replace('.', decimalMark(language));
  return COULD_BE_GROUPED.test(text) ? `${text}0` : text;
}

function decimalMark(language: string): string {
  return (0.5).toLocaleString(language).includes(',') ? ',' : '.';
}

function inAscii(text: string): string {
  return (
    text
      .replace(/\p{Cf}/gu, '')
      .replace(/\s+/g, ' ')
      .replace(/[’٬]/g, "'")
      .replace(/[−–－]/g, '-')
      .replace(/[٫．]/g, '.')
      .replace(/(?![0-9])\p{Nd}/gu, (digit) => String(digitValue(digit.codePointAt(0) ?? 0)))
      .trim()
      // A dash stands for no cents, as in `1.234,-`.
      .replace(/(?<=\d[.,])[-—]{1,2}$/, '0')
  );
}

/** Unicode keeps each script's digits together, from 0 to 9. One such row may follow another. */
function digitValue(codePoint: number): number {
  let zero = codePoint;
  while (/\p{Nd}/u.test(String.fromCodePoint(zero - 1))) zero--;
  return (codePoint - zero) % 10;
}

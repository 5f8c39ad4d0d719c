import type { CaughtEmail } from '../local/caught-email.ts';
import type { CaughtSlackMessage } from '../local/caught-slack.ts';
import { logRow } from './readable-log.ts';
import { plain, styled } from './terminal.ts';

/** A caught mail for a person to read: a line like the log's, and then its text. */
export function readableEmail({ sentAt, to, subject, text }: CaughtEmail): string {
  return under(logRow(sentAt, 'cyan', 'email', `to ${to.join(', ')}: ${subject}`), text);
}

export function readableSlackMessage({ sentAt, to, text, buttons }: CaughtSlackMessage): string {
  const lines = buttons.map(({ label, url = 'Press it in the console.' }) => `[${label}] ${url}`);
  return under(logRow(sentAt, 'cyan', 'slack', `to ${to}`), [text, ...lines].join('\n'));
}

function under(heading: string, text: string): string {
  const lines = text.split(/\r?\n/).filter(Boolean);
  return [heading, ...lines.map((line) => `          ${styled('dim', '│')} ${plain(line)}`)].join('\n');
}

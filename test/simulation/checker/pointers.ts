import { hash } from 'node:crypto';
import type { Round } from './history.ts';
import { isOverdue, isStranded, type Placed, type Rule, type Story } from './story.ts';

const keys = new Map<string, string>();

export function pointerKey(term: string): string {
  if (!keys.has(term)) keys.set(term, hash('sha256', JSON.stringify(term)).slice(0, 32));
  return keys.get(term) as string;
}

/** A record that has stood for a while has a pointer for each tag and ancestor, for its mark of a failed hook and, while it waits, for each recipient. */
export const pointersFollow: Rule = (story, broken) => {
  const { history, facts, all } = story;
  const [choice] = story.flow.split('/');
  for (const [index, { round, ancestors = [], hookFailed, atMs }] of all.record.entries()) {
    const next = all.record[index + 1];
    if (next && (!isOverdue(history, atMs, next.atMs) || isStranded(facts))) continue;
    const changes = lastChanges(story, next?.place ?? Infinity);
    const terms = [
      ...termsOf(choice, round),
      ...(round && hookFailed ? [`hook-failed:${choice}`] : []),
      ...ancestors.map((mark) => `ancestor:${mark}`),
    ];
    for (const term of terms) {
      const own = changes.filter(({ key }) => key === pointerKey(term));
      if (!own.some(({ isSet }) => isSet)) broken(`No pointer leads to round ${round?.number} from ${term}.`);
    }
    const isStale = ({ key, isSet }: Placed<'pointer'>): boolean =>
      isSet && !terms.some((term) => pointerKey(term) === key);
    if (changes.some(isStale)) broken('A pointer outlived its cause.');
  }
};

function termsOf(choice: string | undefined, round: Round | undefined): string[] {
  const asked = round?.status === 'waiting' ? (round.panel?.recipients ?? []) : [];
  return [
    ...Object.entries(round?.tags ?? {}).map(([key, value]) => `tag:${choice}:${key}:${value}`),
    ...asked.map(({ name }) => `recipient:${choice}:${name.toLowerCase()}`),
  ];
}

function lastChanges({ all }: Story, beforePlace: number): Placed<'pointer'>[] {
  const changes = all.pointer.filter(({ place }) => place < beforePlace);
  return [...new Map(changes.map((change) => [change.key + change.slot, change])).values()];
}

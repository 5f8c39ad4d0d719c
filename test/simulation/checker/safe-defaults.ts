import { askOf } from './arrival.ts';
import { lackedItsSchema } from './releases.ts';
import type { Rule } from './story.ts';

export const safeByDefault: Rule = (story, broken) => {
  const { history, all, rounds, exchanges } = story;
  for (const { ask, answer } of exchanges) {
    if (ask.flaw === 'forged' && !answer.refused) broken(`The forged ${ask.id} was let in.`);
  }
  for (const ask of all.asked) {
    const { id, flaw } = ask;
    if (!flaw || flaw === 'overrun' || all.asked.some((other) => other.id === id && !other.flaw)) continue;
    const hasWon = [...rounds.values()].some(({ winner }) => winner?.eventId === id);
    const isKept = all.entry.some(
      (entry) =>
        entry.eventId === id &&
        !(flaw === 'invalid' && lackedItsSchema(story, askOf(story, entry) ?? ask, entry)),
    );
    if (hasWon || isKept) broken(`The ${flaw} ${id} was stored.`);
  }
  const leak = all.logged.find(({ line }) => history.secrets.test(line));
  if (leak) broken(`A log line holds a payload or a secret: ${leak.line}`);
};

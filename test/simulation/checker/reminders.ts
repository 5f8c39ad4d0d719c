import type { Recipient, Reminder } from './history.ts';
import { isSamePerson, responseOf } from './panel.ts';
import { isUnprotected, releasesDuring } from './releases.ts';
import { isOverdue, isStranded, type Placed, type RoundStory, type Rule, type Story } from './story.ts';

/** The hooks that run only while a round is open: its reminders, and the one for each who is invited. */
export const remindersRun: Rule = (story, broken) => {
  for (const round of story.rounds.values()) {
    const { rules, armed, writes, last } = round;
    for (const reminder of rules.reminders ?? []) {
      const { step, perRecipient } = reminder;
      const runs = checkRuns(story, round, step, !!perRecipient, broken);
      if (
        runs.some(
          ({ atMs, deadlineMs = 0 }) => atMs < dueAt(round, reminder, deadlineMs) - story.history.skewMs,
        )
      )
        broken(`${step} ran early in round ${round.number}.`);

      if (runs.some(({ deadlineMs = 0 }) => hadPassed(story, round, reminder, deadlineMs)))
        broken(`${step} ran in round ${round.number}, though its time had passed when it was set.`);

      const dueAtMs = dueAt(round, reminder, last.round.deadlineMs);
      const setAtMs = writes.find((write) => write.round.moves === last.round.moves)?.atMs ?? Infinity;
      if (dueAtMs <= setAtMs + story.history.skewMs) continue;
      // It is owed to those who were on the list when it was due. It may also reach one who joined before it ran.
      const { panel } = (writes.findLast(({ atMs }) => atMs < dueAtMs - story.history.skewMs) ?? armed).round;
      for (const recipient of perRecipient ? (panel?.recipients ?? []) : [undefined])
        checkOwed(story, round, { step, dueAtMs, recipient }, runs, broken);
    }
    const step = rules.onInvited;
    if (!step) continue;
    const runs = checkRuns(story, round, step, true, broken);
    for (const { recipient, atMs } of seatings(round))
      checkOwed(story, round, { step, dueAtMs: atMs, recipient }, runs, broken);
    for (const { recipient } of runs) {
      const keys = new Set(
        runs.filter((run) => isSamePerson(run.recipient, recipient)).map(({ key }) => key),
      );
      if (keys.size > seatings(round).filter((each) => isSamePerson(each.recipient.name, recipient)).length)
        broken(`${step} ran for one invitation under two keys.`);
    }
  }
};

function dueAt({ armed }: RoundStory, { beforeMs, afterMs = 0 }: Reminder, deadlineMs: number): number {
  return beforeMs ? deadlineMs - beforeMs : armed.round.armedAtMs + afterMs;
}

/** Whether the reminder's time lay in the past whenever the round was given this deadline. */
function hadPassed({ all }: Story, round: RoundStory, reminder: Reminder, deadlineMs: number): boolean {
  if (!reminder.beforeMs) return false;
  const settings = round.writes.filter(
    ({ round: is }, index) =>
      is.deadlineMs === deadlineMs && (index === 0 || is.moves !== round.writes[index - 1]?.round.moves),
  );
  return settings.every(({ round: is, call }) => {
    const move = is.moves ? all.asked.find((ask) => ask.call === call) : undefined;
    return dueAt(round, reminder, deadlineMs) <= (move?.receivedAtMs ?? is.armedAtMs);
  });
}

/** Everyone whom the round ever asked, and from when. */
function seatings({ writes }: RoundStory): { recipient: Recipient; atMs: number }[] {
  return writes
    .flatMap(({ round, atMs }) => round.panel?.recipients.map((recipient) => ({ recipient, atMs })) ?? [])
    .filter(
      (one, index, all) => all.findIndex(({ recipient }) => recipient.seat === one.recipient.seat) === index,
    );
}

/** When the recipient answered or was replaced. */
function leftAtMs({ writes }: RoundStory, recipient: Recipient): number {
  const isAwaited = ({ round }: (typeof writes)[number]): boolean =>
    !!round.panel?.recipients.some(({ seat }) => seat === recipient.seat) && !responseOf(round, recipient);
  return writes[writes.findLastIndex(isAwaited) + 1]?.atMs ?? Infinity;
}

function checkRuns(
  { history, all }: Story,
  round: RoundStory,
  step: string,
  isPersonal: boolean,
  broken: (how: string) => void,
): Placed<'began'>[] {
  const { number, decided } = round;
  const runs = all.began.filter((run) => run.step === step && run.round === number);
  for (const run of runs) {
    const { sinceMs, deadlineMs = 0 } = run;
    if (sinceMs > Math.min(decided?.atMs ?? Infinity, deadlineMs + history.skewMs))
      broken(`${step} ran after round ${number} was over.`);
    const isAwaited = seatings(round).some(
      ({ recipient, atMs }) =>
        isFor(run, recipient) && atMs <= run.atMs && sinceMs <= leftAtMs(round, recipient),
    );
    if (isPersonal ? !isAwaited : run.recipient || run.seat)
      broken(`${step} ran for someone whom round ${number} did not wait for.`);
  }
  return runs;
}

/** A hook whose round has only open channels gets no link that could show a seat. */
function isFor(run: Placed<'began'>, { name, seat }: Recipient): boolean {
  return run.recipient === name && (run.seat ?? seat) === seat;
}

function checkOwed(
  story: Story,
  round: RoundStory,
  { step, dueAtMs, recipient }: { step: string; dueAtMs: number; recipient?: Recipient },
  runs: readonly Placed<'began'>[],
  broken: (how: string) => void,
): void {
  const { history, facts, all } = story;
  const { number, decided, last } = round;
  if (!decided || runs.some((run) => !recipient || isFor(run, recipient))) return;
  const closedAtMs = Math.min(
    decided.atMs,
    last.round.deadlineMs + history.skewMs,
    recipient ? leftAtMs(round, recipient) : Infinity,
  );
  const isMissing =
    isUnprotected(story, round) &&
    releasesDuring(story, dueAtMs, closedAtMs).some(
      (version) =>
        version?.rules.onInvited !== step && !version?.rules.reminders?.some((each) => each.step === step),
    );
  const awaitsRepair = all.stranded.some(
    (hook) => hook.step === step && hook.round === number && (!hook.seat || hook.seat === recipient?.seat),
  );
  if (isOverdue(history, dueAtMs, closedAtMs) && !isStranded(facts) && !awaitsRepair && !isMissing)
    broken(`${step} never ran in round ${number}${recipient ? ` for seat ${recipient.seat}` : ''}.`);
}

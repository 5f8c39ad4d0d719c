import { endBranch } from 'deferred-choice';
import { acknowledgement, resolution } from '../child-choices.ts';
import type { Context } from '../choices.ts';
import { type Incident, incidentOf, titleOf, updateIncident } from '../incidents.ts';
import { tryPost } from '../services/slack.ts';
import { mention, quote } from '../text.ts';
import { addStatus, readTimeline } from '../timeline.ts';
import { acknowledge, PASSED_ON, withNote } from './responder.ts';
import { stopSlaClock } from './sla.ts';

// The rest stay in the table, since a round's outputs hold 64 KiB.
const MAX_LISTED_ALERTS = 20;

export async function closeIncident(context: Context<'closeIncident'>): Promise<unknown> {
  const { outputs, key, flows } = context;
  const answer = (await flows.get(resolution, outputs.awaitResolution?.id ?? ''))?.winner;
  if (!answer) throw new Error("The incident's resolution has no winner.");
  const outcome = answer.channel === 'resolve' ? 'resolved' : 'unresolved';
  const incident = await updateIncident(incidentOf(context), { closedAt: answer.receivedAt });
  const closed =
    answer.channel === 'resolve' ? withNote('Closed as resolved', answer) : 'Closed as unresolved';
  await addStatus(incident, key, closed, answer.receivedAt);

  // An acknowledgement that came just before the resolve belongs in the postmortem, though its step may lag.
  const asked = outputs.askToAcknowledge?.id ?? '';
  if (!(await flows.get(acknowledgement, asked))?.winner) await flows.cancel(acknowledgement, asked);
  const winner = (await flows.get(acknowledgement, asked))?.winner;
  if (winner?.channel === 'acknowledge') await acknowledge(flows, incident, winner);
  // Both pages can resolve. If two people did at once, each was told that their note was recorded.
  if (winner?.channel === 'resolve' && answer.eventId !== PASSED_ON)
    await addStatus(incident, 'also-resolved', withNote('Also resolved', winner), winner.receivedAt);
  await stopSlaClock(flows, incident);

  const postmortem = await postmortemOf(incident, outcome);
  await updateIncident(incident, { postmortem });
  const text = {
    resolved: `${titleOf(incident)} is resolved, and its postmortem stub is ready.`,
    unresolved: `${mention(incident.escalation[incident.priority])}, nobody resolved ${titleOf(incident)}. It is closed.`,
  }[outcome];
  await tryPost(key, incident, text, { broadcast: true });
  return endBranch(outcome, { postmortem });
}

export async function disarm({ id, input, key }: Context<'disarm'>): Promise<void> {
  const text = `No alert came in time, so ${quote(id)} is disarmed. Alerts open no incident until you re-arm it.`;
  await tryPost(key, { team: id, slackChannel: input.slackChannel }, text);
}

async function postmortemOf(
  { team, id, priority, summary, responder }: Incident,
  outcome: string,
): Promise<object> {
  const entries = await readTimeline({ team, id });
  const alerts = entries.filter(({ kind }) => kind === 'alert');
  const unlisted = new Set(alerts.slice(MAX_LISTED_ALERTS));
  const timeline = entries.filter((entry) => entry.kind !== 'runbook' && !unlisted.has(entry));
  const runbook = entries.filter(({ kind }) => kind === 'runbook').map(({ text }) => text);
  const facts = { team, id, priority, summary, responder, outcome, attachedAlerts: alerts.length };
  return { ...facts, timeline, runbook, rootCause: null, followUps: [] };
}

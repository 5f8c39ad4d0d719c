import { type Flows, implement } from 'deferred-choice';
import { acknowledgement, resolution } from '../child-choices.ts';
import { type Incident, type IncidentRef, readIncident, titleOf, updateIncident } from '../incidents.ts';
import { post, tryPost } from '../services/slack.ts';
import { mention, quote } from '../text.ts';
import { addStatus } from '../timeline.ts';
import { stopSlaClock } from './sla.ts';

type Answer = { readonly receivedAt: string; readonly payload: { readonly note?: string } };

// A hook holds up no branch, so these wait out a Slack outage: about five hours of attempts.
export const PATIENT = { attempts: 30 } as const;

/** The event id of a resolve that was given on the acknowledgement's page. */
export const PASSED_ON = 'passed-on';

export const withNote = (text: string, { payload: { note } }: Answer): string =>
  note ? `${text}: ${note}` : text;

/** The acknowledgement's branch and the incident's close may both record it. */
export async function acknowledge(flows: Flows, ref: IncidentRef, answer: Answer): Promise<Incident> {
  const incident = await updateIncident(ref, { acknowledgedAt: answer.receivedAt });
  await addStatus(ref, 'acknowledged', withNote('Acknowledged', answer), answer.receivedAt);
  await stopSlaClock(flows, incident);
  return incident;
}

export const acknowledgementSteps = implement(acknowledgement, {
  async recordAcknowledgement({ input, winner, key, flows }): Promise<void> {
    const incident = await acknowledge(flows, input, winner);
    await tryPost(key, incident, `${titleOf(incident)} is acknowledged.`);
  },
  async passOnResolve({ input, winner, flows }): Promise<void> {
    const { resolutionFlowId } = await readIncident(input);
    if (!resolutionFlowId) throw new Error('The incident does not wait for its resolve yet.');
    await flows.send(resolution, resolutionFlowId, 'resolve', {
      eventId: PASSED_ON,
      payload: winner.payload,
    });
  },
});

export const resolutionSteps = implement(resolution, {
  // This is the last child to start, so all that the message names is ready for an answer.
  notifyResponder: {
    ...PATIENT,
    async run({ id, input, links, deadline, apiUrl, key, flows }): Promise<void> {
      const incident = await updateIncident(input, { resolutionFlowId: id });
      if (incident.closedAt) return;
      const other = input.acknowledgementFlowId;
      await flows.setDeadline(acknowledgement, other, { eventId: deadline, deadline });
      const page = await flows.pageUrl(acknowledgement, other);
      const text = [
        `${mention(incident.responder ?? '')}, ${titleOf(incident)} is yours: ${quote(incident.summary)}`,
        `Please acknowledge by ${incident.slaDueAt}, and resolve when it is over.`,
        `<${page}|Acknowledge>, or \`POST ${apiUrl}/flows/${acknowledgement.name}/${other}/events/acknowledge\``,
        `<${links.resolve}|Resolve>, or \`POST ${apiUrl}/flows/${resolution.name}/${id}/events/resolve\``,
      ].join('\n');
      await post(key, incident, text);
    },
  },
  remindResponder: {
    ...PATIENT,
    async run({ input, links, deadline, key }): Promise<void> {
      const incident = await readIncident(input);
      const { responder = '', escalation, priority } = incident;
      const call = `${mention(responder)} ${mention(escalation[priority])}, ${titleOf(incident)} is still open.`;
      const why = `New alerts are attached to it until you <${links.resolve}|resolve it>, or it lapses at ${deadline}.`;
      await post(key, incident, `${call}\n${why}`, { broadcast: true });
    },
  },
});

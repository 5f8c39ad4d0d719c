import type { Verdict } from '../choice/race/verdict.ts';
import { refOf } from '../choice/state/flow.ts';
import { answerLink, linkEventId } from '../engine/answer-link.ts';
import { type OpenLink, openScope } from '../engine/open-link.ts';
import type { Engine } from '../engine/ports.ts';
import { sendEvent } from '../engine/send-event.ts';
import { isRefusal, orRefusal } from '../input/refusal.ts';
import { readTicket } from './ticket.ts';

/** A press of one of our buttons, as Slack has vouched for it. */
export interface Click {
  readonly value: string;
  readonly user: string;
  readonly receivedAtMs: number;
}

/** How a click fared. One that is `void` had no round or seat to count in. */
export type Fate = Verdict['verdict'] | 'void' | 'not-yours' | 'refused' | 'put-off';

/** Puts a click into the race, if it was made by the one whom its button is for. */
export async function takeClick(engine: Engine, click: Click): Promise<Fate> {
  const signed = await readTicket(engine, click.value);
  if (!signed) return 'void';
  const { flow, ticket } = signed;
  if (ticket.user && ticket.user !== click.user) return 'not-yours';
  const link = await openScope(engine, flow, ticket);
  if (typeof link === 'string') return 'void';

  const verdict = await orRefusal(() => answer(engine, link, ticket.channel, click));
  if (!isRefusal(verdict)) return verdict.verdict;
  if (verdict.code === 'conflict') return 'lost';
  return verdict.code === 'put-off' ? 'put-off' : 'refused';
}

/** A recipient's button is their link. Any other has an event id for each person, so that each learns their own verdict. */
function answer(
  engine: Engine,
  link: OpenLink,
  channel: string,
  { user, receivedAtMs }: Click,
): Promise<Verdict> {
  const given = { channel, payload: {}, receivedAtMs };
  if (link.seat) return answerLink(engine, link, given);
  const eventId = `${linkEventId(link, channel, 1)}:${user}`;
  return sendEvent(engine, {
    ...refOf(link),
    ...given,
    round: link.round.number,
    eventId,
    by: user,
    via: 'link',
  });
}

import { linkState } from '../choice/views/link-state.ts';
import { linkReference } from '../engine/link-reference.ts';
import { loadOwnAnswer, type OwnAnswer } from '../engine/own-answer.ts';
import { isoTime } from '../input/time.ts';
import { type Answer, answersOf, type Visit } from './answers.ts';
import type { Row } from './shown.ts';
import { storedRows } from './stored-rows.ts';
import { counts, type Situation, type Story, storyOf } from './story.ts';
import type { Wording } from './wording.ts';

/** All that a link's page shows. It is also served as JSON, so it holds nothing of any other recipient. */
export interface LinkView
  extends Story,
    Pick<Wording, 'title' | 'language' | 'direction' | 'timeZone' | 'brand' | 'returnUrl'> {
  readonly state: 'open' | 'counted' | 'answered' | 'expired' | 'withdrawn';
  readonly reference: string | null;
  readonly deadline: string;
  readonly details: readonly Row[];
  /** The channel that won, if an answer did. */
  readonly winner: string | null;
  readonly response: OwnResponse | null;
  /** Those that can be given now. */
  readonly answers: readonly Pick<Answer, 'channel' | 'label' | 'weight' | 'fields'>[];
}

interface OwnResponse extends Pick<OwnAnswer, 'channel' | 'verdict'> {
  readonly label: string;
  readonly receivedAt: string;
  readonly details: readonly Row[];
}

/** What a request has just learned by answering, which the link's round may not show yet. */
export type News = Partial<Pick<Situation, 'state' | 'own' | 'press'>> & {
  readonly given?: readonly Row[];
  /** The answer that the person has picked, and has yet to confirm. */
  readonly picked?: string;
};

export async function linkView(visit: Visit, news: News = {}): Promise<LinkView> {
  const { engine, link, wording, atMs } = visit;
  const { round, seat } = link;
  const channels = news.picked ? [news.picked] : link.channels;
  const { state = linkState(round, atMs), own = await loadOwnAnswer(engine, link), press } = news;
  const isAsking = state.is === 'open' && !counts(own);
  const answers = isAsking ? answersOf(visit) : [];
  const { title, language, direction, timeZone, brand, returnUrl } = wording;
  return {
    state: state.is === 'open' && !isAsking ? 'counted' : state.is,
    title,
    ...storyOf({ state, chain: link.chain, channels, isRecipient: seat !== undefined, own, press }, wording),
    reference: (await linkReference(engine, link)) ?? null,
    deadline: isoTime(round.deadlineMs),
    details: wording.shown(round.input),
    winner: state.is === 'answered' ? state.channel : null,
    response: own
      ? {
          channel: own.channel,
          label: wording.answer(own.channel),
          verdict: own.verdict,
          receivedAt: isoTime(own.atMs),
          details: news.given ?? (await storedRows(engine.catalog.get(link.choice), own, wording)),
        }
      : null,
    answers: answers.map(({ channel, label, weight, fields }) => ({ channel, label, weight, fields })),
    language,
    direction,
    timeZone,
    brand,
    returnUrl,
  };
}

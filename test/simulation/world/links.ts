import type { GivenLinks } from '../checker/history.ts';
import type { Random } from '../runtime/random.ts';
import type { Sendable } from './sendable.ts';

interface Link {
  readonly url: string;
  readonly channel: string;
  /** Whom it was given to. */
  readonly by?: string;
  /** It was made for an earlier use of the id. */
  readonly isOutdated?: true;
}

/** Every link that was ever handed out. People keep theirs after a round has ended, or they were replaced. */
export class Links {
  readonly #random: Random;
  readonly #byFlow = new Map<string, Link[]>();

  constructor(random: Random) {
    this.#random = random;
  }

  learn(flow: string, { name: by, pageUrl, links = {} }: GivenLinks): void {
    const given = Object.entries(links).map(([channel, url]) => ({
      url: (this.#random.chance(0.3) && pageUrl) || url,
      channel,
      by,
    }));
    if (given.length > 0) this.#byFlow.set(flow, [...(this.#byFlow.get(flow) ?? []), ...given]);
  }

  outdate(flow: string): void {
    this.#byFlow.set(flow, this.#byFlow.get(flow)?.map((link) => ({ ...link, isOutdated: true })) ?? []);
  }

  /** A press on one of the flow's links: the latest that suits, if something is asked for, or else any. */
  press(flow: string, wanted?: { readonly by?: string; readonly channel: string }): Sendable | undefined {
    const random = this.#random;
    const known = this.#byFlow.get(flow) ?? [];
    const link = wanted
      ? known.findLast(({ by, channel }) => by === wanted.by && channel === wanted.channel)
      : random.pick<Link | undefined>(known);
    if (!link) return undefined;
    const { channel, by } = link;
    const [place = '', scope, token] = link.url.split('/').slice(-3);
    const [round, seat] = place.split('-').map(Number);
    const through = (seat: number | undefined): Sendable => {
      const at = seat ? `${round}-${seat}` : `${round}`;
      const path = { round: at, channel: scope, token };
      return { kind: 'event', via: 'link', id: `link:${at}:${channel}`, round, seat, channel, by, path };
    };
    const honest = through(seat);
    if (link.isOutdated) return { ...honest, flaw: 'forged' };
    if (!random.chance(0.08)) return honest;
    // Either another's seat with one's own token, or a guess at the token.
    return seat && random.chance(0.6)
      ? { ...through(seat === 1 ? 2 : seat - 1), flaw: 'forged' }
      : { ...honest, flaw: 'forged', path: { ...honest.path, token: random.hex(16) } };
  }
}

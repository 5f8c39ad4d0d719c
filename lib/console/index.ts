import type { ConnectOptions } from '../client/transport.ts';
import { type Clock, systemClock } from '../engine/clock.ts';
import type { CaughtEmail } from '../local/caught-email.ts';
import type { LocalSlack } from '../local/local-slack.ts';
import { redirect } from './pages/layout.ts';
import { troublePage } from './pages/trouble.ts';
import { ROOT } from './paths.ts';
import { PATIENCE_MS } from './patience.ts';
import { Recent } from './recent.ts';
import { route } from './routes.ts';
import type { Site } from './site.ts';

export interface ConsoleOptions {
  /** What local mode has caught. */
  readonly emails?: readonly CaughtEmail[];
  readonly slack?: Pick<LocalSlack, 'messages' | 'press'>;
  readonly clock?: Pick<Clock, 'nowMs'>;
  /** How long all of a page's calls may take together. */
  readonly patienceMs?: number;
}

// A person is waiting for the page, and can try again.
const DEFAULT_ATTEMPTS = 2;

/** Answers `/` and the paths under `/console`. Its server must refuse a foreign Host or Origin. */
export function consoleHandler(
  api: ConnectOptions,
  { emails, slack, clock = systemClock, patienceMs = PATIENCE_MS }: ConsoleOptions = {},
): (request: Request) => Promise<Response | undefined> {
  const kept: Pick<Site, 'notices' | 'bases' | 'summaries'> = {
    notices: new Recent(),
    bases: new Recent(),
    summaries: { counts: new Recent(), rates: new Recent() },
  };
  return async (request) => {
    const { pathname } = new URL(request.url);
    if (pathname === '/') return redirect(ROOT);
    if (pathname !== ROOT && !pathname.startsWith(`${ROOT}/`)) return undefined;
    const site = { ...kept, emails, slack, nowMs: clock.nowMs(), connection: within(patienceMs, api) };
    return route(site, request).catch((error) => troublePage(error, request.method));
  };
}

function within(limitMs: number, api: ConnectOptions): ConnectOptions {
  const { attempts = DEFAULT_ATTEMPTS, fetch: send = fetch } = api;
  const signal = AbortSignal.timeout(limitMs);
  return { ...api, attempts, fetch: (url, init) => send(url, { ...init, signal }) };
}

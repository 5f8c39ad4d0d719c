import type { ClientConfig } from './runtime.ts';

/** The SDK's own tries and pauses can add up to more than a function or a sender has. */
export interface Patience {
  /** For one try. Every write of ours is safe to repeat, so a stalled call is tried again. */
  readonly tryMs: number;
  /** For a call with all its tries and pauses. */
  readonly callMs: number;
}

/** A try is this long because a small function may have many TLS connections to open at once. */
export const PATIENT: Patience = { tryMs: 3000, callMs: 6500 };

/** For a webhook, whose sender waits as little as 3 s, and for a read that has waited most of the gateway's time. */
export const HURRIED: Patience = { tryMs: 1000, callMs: 3500 };

const MAX_TRIES = 6;
const FIRST_PAUSE_MS = 50;

export interface ClientSettings extends ClientConfig {
  readonly cacheMiddleware: true;
  readonly requestHandler: { requestTimeout: number; socketTimeout: number; throwOnRequestTimeout: true };
  readonly retryStrategy: RetryStrategy;
}

export function clientSettings(config: ClientConfig, patience: Patience = PATIENT): ClientSettings {
  const { tryMs } = patience;
  return {
    // Otherwise the SDK builds and sorts its middleware again for every call. So it does for a call with options.
    cacheMiddleware: true,
    // The first limit ends with the answer's headers, and the second is for a body that stops.
    requestHandler: { requestTimeout: tryMs, socketTimeout: tryMs, throwOnRequestTimeout: true },
    retryStrategy: retriesWithin(patience),
    ...config,
  };
}

/** The SDK's `RetryToken`, which it hands back after each failed try. */
interface Try {
  readonly calledAtMs: number;
  getRetryCount(): number;
  getRetryDelay(): number;
}

interface RetryStrategy {
  acquireInitialRetryToken(): Promise<Try>;
  refreshRetryTokenForRetry(failed: Try, error: { errorType: string }): Promise<Try>;
  recordSuccess(): void;
}

/** The SDK's strategies count tries and not time, so they cannot allow many quick failures but few slow ones. */
function retriesWithin({ tryMs, callMs }: Patience): RetryStrategy {
  const tryOf = (calledAtMs: number, retries: number, pauseMs: number): Try => ({
    calledAtMs,
    getRetryCount: () => retries,
    getRetryDelay: () => pauseMs,
  });
  return {
    acquireInitialRetryToken: async () => tryOf(performance.now(), 0, 0),
    async refreshRetryTokenForRetry(failed, { errorType }): Promise<Try> {
      const tries = failed.getRetryCount() + 1;
      const pauseMs = (FIRST_PAUSE_MS * 2 ** (tries - 1) * (1 + Math.random())) / 2;
      const isPassing = errorType === 'THROTTLING' || errorType === 'TRANSIENT';
      const fits = performance.now() + pauseMs + tryMs <= failed.calledAtMs + callMs;
      // The SDK then throws the last try's error.
      if (!isPassing || !fits || tries >= MAX_TRIES) throw new Error('No further try.');
      return tryOf(failed.calledAtMs, tries, pauseMs);
    },
    recordSuccess(): void {},
  };
}

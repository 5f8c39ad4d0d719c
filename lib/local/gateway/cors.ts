import type { IncomingMessage } from 'node:http';
import { CORS, isAllowed } from '../../http/cors.ts';
import { parseTarget } from './event.ts';

function isLinkRequest({ url = '' }: IncomingMessage): boolean {
  return url.startsWith('/') && parseTarget(url)?.segments[1] === 'links';
}

/** Nothing unless the origin may call this path. Only links are opened, since no IAM guards the other routes here. */
export function corsHeaders(
  request: IncomingMessage,
  origins: readonly string[],
): Record<string, string> | undefined {
  const { origin } = request.headers;
  const allowed = origin && origins.find((each) => isAllowed(origin, each));
  if (!allowed || !isLinkRequest(request)) return undefined;
  return {
    'access-control-allow-origin': allowed === '*' ? allowed : origin,
    'access-control-allow-methods': CORS.methods.join(','),
    'access-control-allow-headers': CORS.headers.join(','),
    'access-control-max-age': String(CORS.maxAgeSeconds),
    vary: 'origin',
  };
}

import { onTestFinished, vi } from 'vitest';
import { implementationsOf } from '../../lib/choice/implementation/implement.ts';
import { openApiOf } from '../../lib/openapi/document.ts';
import { openApiCheck } from '../support/openapi-check.ts';
import { startWorld as startPlainWorld } from '../support/world.ts';

const checks = new WeakMap();

async function checkFor(implemented) {
  if (!checks.has(implemented)) {
    const { document } = await openApiOf(implementationsOf(implemented).catalog, 'http://127.0.0.1');
    checks.set(implemented, openApiCheck(document));
  }
  return checks.get(implemented);
}

/**
 * A world whose test fails if an answer differs from the OpenAPI document of its choices. It watches `fetch`, so
 * links and the typed client are checked too.
 */
export async function startWorld(implemented, options?) {
  const world = await startPlainWorld(implemented, options);
  const check = await checkFor(implemented);
  const mismatches = [];
  const succeeded = new Set();
  const realFetch = globalThis.fetch;

  vi.stubGlobal('fetch', async (url, init) => {
    const response = await realFetch(url, init);
    const { origin, pathname: path } = new URL(url);
    if (origin !== world.url) return response;
    const request = { method: init?.method ?? 'GET', path };
    const type = response.headers.get('content-type')?.split(';')[0];
    const text = await response.clone().text();
    const answer = {
      status: response.status,
      type,
      body: text && type?.endsWith('json') ? JSON.parse(text) : text,
    };
    mismatches.push(...check.ofAnswer(request, answer).map((each) => `${request.method} ${path}: ${each}`));
    if (response.ok) succeeded.add(check.operationOf(request)?.operationId);
    return response;
  });
  onTestFinished(() => {
    vi.stubGlobal('fetch', realFetch);
    // Not by `expect`, which would count as the test's own assertion.
    if (mismatches.length > 0)
      throw new Error(`Answers differ from the OpenAPI document:\n${mismatches.join('\n')}`);
  });
  return Object.assign(world, { check, mismatches, succeeded });
}

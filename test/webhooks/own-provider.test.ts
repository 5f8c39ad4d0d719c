import { timingSafeEqual } from 'node:crypto';
import { defineChoice, defineProvider, hasSignature, hmac, implement } from 'deferred-choice';
import { expect, test } from 'vitest';
import * as z from 'zod';
import { startWorld } from '../support/world.ts';
import { deliver, hexHmac } from './deliveries.ts';

interface Build {
  readonly id: number;
  readonly state: string;
}

const checksSignature = ({ headers, body }, secret) =>
  hasSignature([headers['x-signature']], hmac(secret, body).toString('hex'));

async function startReleases(isAuthentic) {
  const builds = defineProvider<Build>({
    secret: 'BUILD_SECRET',
    isAuthentic,
    unwrap: (body) => ({ eventId: String(Object(body).id), event: Object(body) }),
  });
  const webhook = builds({
    secret: 'STAGING_SECRET',
    filter: ({ state }) => state === 'passed',
    payload: ({ id }) => ({ build: id }),
  });
  const release = defineChoice({
    name: 'release',
    channels: [{ name: 'built', payload: z.strictObject({ build: z.number() }), steps: [], webhook }],
    timeout: { after: '1 hour', steps: [] },
  });
  const environment = { BUILD_SECRET: 'default', STAGING_SECRET: 'staging' };
  const world = await startWorld(implement(release, {}), { environment });
  await world.start('release/r-1');
  const report = (state, secret?) => {
    const body = JSON.stringify({ id: 17, state });
    const headers = secret ? { 'x-signature': hexHmac(secret, body) } : {};
    return deliver(world, 'release/r-1', { channel: 'built', body, headers });
  };
  return Object.assign(world, { report });
}

test("a user's provider verifies, filters and maps, under the channel's own secret", async () => {
  const world = await startReleases(checksSignature);

  expect((await world.report('passed', 'default')).status).toBe(401);
  expect((await world.report('running', 'staging')).body).toEqual({ verdict: 'ignored' });
  expect((await world.report('passed', 'staging')).body).toMatchObject({ verdict: 'won', eventId: '17' });
  expect((await world.read('release/r-1')).winner.payload).toEqual({ build: 17 });
});

test.each([
  ['is async', async (delivery, secret) => checksSignature(delivery, secret)],
  [
    'throws',
    ({ headers, body }, secret) => timingSafeEqual(Buffer.from(headers['x-signature']), hmac(secret, body)),
  ],
])('an unsigned delivery gets 401 from a check that %s', async (_how, isAuthentic) => {
  const world = await startReleases(isAuthentic);

  expect((await world.report('passed')).status).toBe(401);
});

test("a user's provider routes a body that is not JSON, and reads none that is unsigned", async () => {
  const parsed = [];
  const texts = defineProvider<Record<string, string>>({
    secret: 'TEXT_SECRET',
    endpoint: 'texts',
    isAuthentic: checksSignature,
    parse({ body }) {
      parsed.push(body.toString());
      return Object.fromEntries(new URLSearchParams(body.toString()));
    },
    unwrap: (body) => ({ eventId: Object(body).sid, event: Object(body), by: Object(body).from }),
  });
  const webhook = texts({ filter: () => true, flowId: ({ text }) => text, payload: () => ({}) });
  const visit = defineChoice({
    name: 'visit',
    channels: [{ name: 'confirm', steps: [], webhook }],
    timeout: { after: '1 hour', steps: [] },
  });
  const world = await startWorld(implement(visit, {}), { environment: { TEXT_SECRET: 'key' } });
  await world.start('visit/v-1');
  const send = (body, secret) =>
    world.request('POST', '/hooks/texts', body, { 'x-signature': hexHmac(secret, body) });

  expect((await send('sid=S1&text=v-1', 'other')).status).toBe(401);
  expect(parsed).toEqual([]);
  await send('sid=S1&from=%2B100&text=v-1', 'key');
  expect((await world.read('visit/v-1')).winner).toMatchObject({ eventId: 'S1', by: '+100' });
});

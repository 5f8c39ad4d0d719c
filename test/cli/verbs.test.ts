import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { defineChoice, implement } from 'deferred-choice';
import { expect, test } from 'vitest';
import * as z from 'zod';
import offerSteps from '../../examples/offer/steps.ts';
import manifest from '../../package.json' with { type: 'json' };
import { scratchDirectory } from '../support/scratch.ts';
import { WATCH } from '../support/watch.ts';
import { startWorld } from '../support/world.ts';
import { cli, cliFor, serveMock } from './cli.ts';

const NASTY = '<script>alert(1)</script>\u001b[2J\u009b31m\u202e\u200f\r\nforged';
const OBEYED = /[^\P{Cc}\n]|\p{Bidi_Control}/u;

async function start(implemented = offerSteps) {
  const world = await startWorld(implemented);
  return { world, ...cliFor(world) };
}

test('an id that starts with a dash gets a message that shows --, and is then taken', async () => {
  const { url } = await startWorld(offerSteps);

  expect((await cli(['start', '--url', url, 'offer', '-Xk3_a9'])).stderr).toContain('get -- offer');
  expect((await cli(['start', '--url', url, '--', 'offer', '-Xk3_a9'])).stdout).toContain('offer/-Xk3_a9');
});

test('an offer goes from start to outcome, and the loser is told and listed', async () => {
  const { text } = await start();

  const started = await text('start', 'offer', 'o-1', '--input', '{"customer":"customer-17"}');
  const won = await text('send', 'offer', 'o-1', 'accept', '{"note":"Yes"}', '--event-id', 'e-1');
  const again = await text('send', 'offer', 'o-1', 'accept', '{"note":"Yes"}', '--event-id', 'e-1');
  const lost = await text('send', 'offer', 'o-1', 'reject', '--event-id', 'e-2');
  const ended = await text('wait', 'offer', 'o-1');

  expect([started, won, again, lost, ended].map(({ code }) => code)).toEqual([0, 0, 0, 3, 0]);
  expect(started.stdout).toMatch(
    /Input +{"customer":"customer-17"}\nPage +http:\S+\nLink: accept +http:\S+\/links\//,
  );
  expect(won.stdout).toBe('won: accept decided round 1. (event id e-1)\n');
  expect(again.stdout).toContain('It was sent before');
  expect(lost.stdout).toBe('lost: accept had already decided round 1. (event id e-2)\n');
  expect(ended.stdout).toMatch(/Outcome +accepted.*fulfillOffer +completed +1 +{"orderId"/s);
  expect((await text('history', 'offer', 'o-1')).stdout).toMatch(
    /^RECEIVED.*\n.* accept +won +e-1 +api +{"note":"Yes"}\n.* reject +lost \(decided\) +e-2 +api +-\n$/,
  );
  expect((await text('history', 'offer', 'o-1', '--order', 'newest', '--limit', '1')).stdout).toMatch(
    /^RECEIVED.*\n.* reject +lost \(decided\) +e-2 +api +-\n$/,
  );
  expect((await text('list', 'offer')).stdout).toMatch(/\no-1 +completed .* accept +accepted\n$/);
  expect((await text('choices')).stdout).toMatch(/timeout \(3 days\) +expired +expireOffer/);
});

test('cancel, skip-timer and deadline reach the flow', async () => {
  const { json } = await start();
  for (const id of ['o-1', 'o-2']) await json('start', 'offer', id, '--timeout', '1h');
  const deadline = new Date(Date.now() + 86_400_000).toISOString();

  expect((await json('deadline', 'offer', 'o-1', '--deadline', deadline)).body.deadline).toBe(deadline);
  expect(await json('cancel', 'offer', 'o-1', '--reason', 'Sold out')).toMatchObject({ code: 0 });
  expect((await json('get', 'offer', 'o-1')).body.winner.payload).toEqual({ reason: 'Sold out' });
  expect(await json('skip-timer', 'offer', 'o-2')).toMatchObject({ code: 0, body: { winner: 'timeout' } });
  expect(await json('cancel', 'offer', 'o-2')).toMatchObject({ code: 3, body: { verdict: 'expired' } });
  expect(await json('send', 'offer', 'o-3', 'accept')).toMatchObject({
    code: 3,
    body: { verdict: 'unmatched' },
  });
});

test('a held event has its own exit code, and an ended flow is armed again', async () => {
  const watch = defineChoice(WATCH);
  const { json } = await start(implement(watch, {}));

  expect(await json('send', 'watch', 'w-1', 'alert')).toMatchObject({
    code: 8,
    body: { verdict: 'pending' },
  });
  await json('start', 'watch', 'w-2');
  await json('cancel', 'watch', 'w-2');
  await json('wait', 'watch', 'w-2');
  expect(await json('rearm', 'watch', 'w-2')).toMatchObject({
    code: 0,
    body: { round: 2, status: 'waiting' },
  });
});

test("a failed flow is retried, and its users' text stays text in both modes", async () => {
  const job = defineChoice({
    name: 'job',
    channels: [{ name: 'go', payload: z.strictObject({ note: z.string() }), steps: ['work'] }],
    timeout: { after: '1 day', steps: [] },
  });
  let isBroken = true;
  const run = () => {
    if (isBroken) throw new Error(NASTY);
    return NASTY;
  };
  const { text, json } = await start(implement(job, { work: { attempts: 1, run } }));
  await text('start', 'job', 'j-1');
  const refused = await text('send', 'job', 'j-1', 'go', JSON.stringify({ [NASTY]: 1 }));
  await text('send', 'job', 'j-1', 'go', JSON.stringify({ note: NASTY }));

  const failed = await text('wait', 'job', 'j-1');
  const asJson = await text('wait', 'job', 'j-1', '--json');
  const history = await text('history', 'job', 'j-1');
  const mistyped = await text('get', 'job', 'j-1', `--${NASTY}`);

  expect([refused, failed, asJson, mistyped].map(({ code }) => code)).toEqual([6, 4, 4, 2]);
  for (const { stdout, stderr } of [refused, failed, asJson, history, mistyped]) {
    expect(stdout + stderr).toContain('<script>alert(1)</script>\\u001b[2J');
    expect(stdout + stderr).not.toMatch(OBEYED);
    expect(stdout + stderr).not.toContain('\nforged');
  }
  expect(JSON.parse(asJson.stdout).winner.payload.note).toBe(NASTY);

  isBroken = false;
  expect((await json('retry', 'job', 'j-1')).code).toBe(0);
  expect(await json('wait', 'job', 'j-1')).toMatchObject({ code: 0, body: { steps: [{ output: NASTY }] } });
});

test('a wait that runs out says what it waited for, and still prints the flow', async () => {
  const { json } = await start();
  await json('start', 'offer', 'o-1');

  const { code, body, stderr } = await json('wait', 'offer', 'o-1', '--timeout', '1.5s');

  expect([code, body.status]).toEqual([5, 'waiting']);
  expect(stderr).toContain(`Round 1 waits for an event until ${body.deadline}\nThe wait ran out`);
});

test('JSON is read inline, from a file and from standard input, with a byte-order mark and CRLF', async () => {
  const { world } = await start();
  const dirty = '\ufeff{\r\n  "note": "はい"\r\n}\r\n';
  const file = join(scratchDirectory(), 'answer.json');
  writeFileSync(file, dirty);
  const byteByByte = [...Buffer.from(dirty)].map((byte) => Buffer.of(byte));

  for (const [id, argument] of Object.entries({ inline: dirty, file: `@${file}`, piped: '-' })) {
    await world.start(`offer/${id}`);
    await cli(['send', 'offer', id, 'accept', argument, '--url', world.url], { stdin: byteByByte });
    expect((await world.read(`offer/${id}`)).winner.payload).toEqual({ note: 'はい' });
  }
});

test('mistakes and refusals have their codes, name the cause, and change nothing', async () => {
  const { world, text, json } = await start();
  await world.start('offer/o-1');
  const cases = [
    ['usage', 'send offer o-1 accept {note}', 'payload cannot be read. It is not valid JSON'],
    ['usage', 'send offer o-1 accept -', 'on standard input cannot be read. It is empty'],
    ['usage', 'send offer o-1 accept @gone.json', 'in gone.json cannot be read'],
    ['usage', 'send offer o-1', "missing required argument 'channel'"],
    ['usage', 'sned offer o-1', 'did you mean send?'],
    ['usage', 'deadline offer o-1', 'Give --timeout or --deadline'],
    ['usage', 'wait offer o-1 --timeout 5', 'a duration with a unit'],
    ['usage', 'list offer --limit 0', 'whole number'],
    ['usage', 'cancel offer o-1 --stack Offer', 'cannot be used with'],
    ['usage', 'cancel offer o-1 --stack=', 'It is empty'],
    ['refused', 'send offer o-1 accept {"nose":1}', 'nose'],
    ['refused', 'send offer o-1 maybe', 'The channels are: accept, reject'],
    ['refused', 'get offer o-2', 'has no flow "o-2"'],
    ['refused', 'retry offer o-1', 'waiting'],
  ];

  for (const [kind, words, cause] of cases) {
    const [code, message] = [kind === 'usage' ? 2 : 6, expect.stringContaining(cause)];
    expect(await text(...words.split(' '))).toEqual({ code, stdout: '', stderr: message });
    expect(await json(...words.split(' '))).toMatchObject({ code, body: { error: { code: kind, message } } });
  }
  expect((await world.read('offer/o-1')).status).toBe('waiting');
});

test('a long list shows progress, and a cut one tells how to go on', async () => {
  const { world, json } = await start();
  world.mappings.relay.pause();
  await Promise.all(Array.from({ length: 105 }, (_, at) => world.start(`offer/o-${at}`)));

  const all = await json('list', 'offer', '--all');
  const first = await json('list', 'offer', '--limit', '3');
  const next = await json('list', 'offer', '--limit', '2', '--cursor', first.body.cursor);
  const onTerminal = await cli(['list', 'offer', '--all', '--url', world.url], { isTTY: true });

  expect([all.body.items.length, all.stderr]).toEqual([105, 'Read 100 flows\n']);
  expect([...first.body.items, ...next.body.items]).toEqual(all.body.items.slice(0, 5));
  expect(first.stderr).toContain(`--cursor ${first.body.cursor}`);
  expect(onTerminal.stderr).toBe('\r\u001b[KRead 100 flows\r\u001b[K');
});

test('where nothing listens, the way out is named; after a server error, the id to repeat with', async () => {
  const eventIds = [];
  const server = await serveMock(async (request, response) => {
    eventIds.push(request.headers['idempotency-key']);
    response.writeHead(503).end();
  });
  const closed = await serveMock(async () => {});
  await closed.close();

  const failing = await cliFor(server).json('send', 'offer', 'o-1', 'accept');
  const absent = await cliFor(closed).text('get', 'offer', 'o-1');

  expect(failing).toMatchObject({ code: 7, body: { error: { code: 'unreachable', eventId: eventIds[0] } } });
  expect(eventIds).toEqual([eventIds[0], eventIds[0]]);
  expect(absent.code).toBe(7);
  expect(absent.stderr).toContain(`Nothing listens at ${closed.url}. Start local mode`);
});

test('every verb has help with examples, and a profile without a target is a mistake', async () => {
  const { code, stdout } = await cli(['--help']);
  const verbs = [...stdout.matchAll(/^ {2}([a-z-]+) \[options\]/gm)].map(([, verb]) => verb);

  expect([code, verbs.length]).toEqual([0, 19]);
  for (const verb of verbs) {
    expect((await cli([verb, '--help'])).stdout).toContain(`Examples:\n  deferred-choice ${verb} `);
  }
  expect((await cli([])).code).toBe(2);
  expect((await cli(['choices', '--profile', 'production'])).stderr).toContain('Add --stack or --url');
});

test("--version prints the package's", async () => {
  expect(await cli(['--version'])).toEqual({ code: 0, stdout: `${manifest.version}\n`, stderr: '' });
});

test("a step names its child's choice, id and outcome", async () => {
  const timeout = { after: '1 day', steps: [] } as const;
  const review = defineChoice({ name: 'review', channels: [{ name: 'pass', steps: [] }], timeout });
  const channels = [{ name: 'submit', steps: [{ name: 'ask', choice: review }] }] as const;
  const draft = defineChoice({ name: 'draft', channels, timeout });
  const { world, text } = await start([implement(draft, { ask: () => ({}) }), implement(review, {})]);
  await world.start('draft/d-1');
  await world.send('draft/d-1', 'submit');
  await world.idle();

  const [, id] = /ask +waiting +1 +review\/(\S+)\n/.exec((await text('get', 'draft', 'd-1')).stdout);
  await text('send', 'review', id, 'pass');

  expect((await text('wait', 'draft', 'd-1')).stdout).toContain(`review/${id}: pass\n`);
});

import { expect, test } from 'vitest';
import { FORMAT } from '../../lib/aws/table/attributes.ts';
import { isClaim } from '../../lib/aws/table/dynamo-claims.ts';
import { decodeItem } from '../../lib/aws/table/item-format.ts';
import { jobsFor } from '../../lib/choice/outbox/jobs.ts';
import { consoleHandler } from '../../lib/console/index.ts';
import { ROUTES } from '../../lib/http/routes.ts';
import { storedItems } from '../aws/table.ts';
import { cliFor } from '../cli/cli.ts';
import { DELIVERIES, startTarget } from '../hostile/target.ts';
import { sendTo } from '../support/faults.ts';
import { DAY } from '../support/world.ts';
import { deliver } from '../webhooks/deliveries.ts';
import { fixtureOf, putItems, STATES, startOn } from './fixtures.ts';

const LATER = FORMAT + 1;
const CAUSE = new RegExp(
  `has format ${LATER}, and this version of deferred-choice reads up to format ${FORMAT}\\. Deploy`,
);

// All else is as today's code wrote it, so only the check of the format stands in the way.
const fromTheFuture = (item) => ({ ...item, format: { N: String(LATER) } });

test('every route refuses a flow of a later format by name, and leaves it as it is', async () => {
  const world = await startTarget();
  const { id, flow, links } = await world.fresh();
  await putItems(world, (await world.table()).map(fromTheFuture));
  const before = await world.table();
  const { sign, bodyWith } = DELIVERIES.page;
  const values = { choice: 'target', id, round: 1, channel: 'open', token: links.open.slice(-32) };

  for (const [name, { method, path }] of Object.entries(ROUTES).filter(
    ([, { path, isStray }]) => path.includes('{id}') && !isStray,
  )) {
    const url = path.replace(/{(\w+)}/g, (_, key) => values[key]);
    const answer = await (name === 'webhook'
      ? deliver(world, flow, sign(bodyWith('Yes')))
      : world.request(method, url, { deadline: { timeout: '1h' }, invite: { invite: 'deputy' } }[name]));

    expect(answer.status, name).toBe(503);
    expect(world.logs('error').at(-1).error, name).toMatch(CAUSE);
    // The reader of a link's page can do nothing about it, and is only asked to try again.
    if (!['showLink', 'peekLink'].includes(name)) expect(answer.body.detail, name).toMatch(CAUSE);
  }

  expect((await world.table()).filter((item) => !isClaim(item))).toEqual(before);
});

test('start-up, repair and the queues leave every state of a later format as it is', async () => {
  const items = STATES.flatMap((state) => fixtureOf(state).items);
  const world = await startOn({ takenAt: '2027-02-01T00:00:00Z', items: items.map(fromTheFuture) });
  const byKey = (list) => Object.fromEntries(list.map((item) => [`${item.pk.S} ${item.sk.S}`, item]));
  expect(world.errors.map(({ message }) => message)).toEqual(items.map(() => expect.stringMatching(CAUSE)));

  const jobs = items.flatMap((item) => jobsFor(decodeItem(item)));
  for (const job of jobs) {
    await sendTo(world, ['step', 'hook'].includes(job.kind) ? 'steps' : 'timers', JSON.stringify(job));
  }
  await world.enqueue(
    { choice: 'order', id: 'waiting', channel: 'accept' },
    { choice: 'watch', id: 'stub', channel: 'page' },
  );
  await world.idle();

  expect(new Set(jobs.map(({ kind }) => kind))).toEqual(new Set(['timer', 'settle', 'step', 'hook']));
  // The messages stay, so the work is done once the later version is deployed again.
  const left = Object.values(world.resources.queues).flatMap((queue) => world.aws.messages(queue));
  expect(left).toHaveLength(jobs.length + 2);
  expect(world.logs('error').map(({ error }) => error)).toEqual(left.map(() => expect.stringMatching(CAUSE)));
  expect(world.calls).toEqual([]);
  expect(byKey(await storedItems(world))).toEqual(byKey(items.map(fromTheFuture)));
});

test('a change is not saved over a record that took a later format since it was read', async () => {
  const fixture = fixtureOf('waiting');
  const world = await startOn(fixture);
  const later = fixture.items.map(fromTheFuture);
  world.intercept(async ({ action, input }, proceed) => {
    if (action === 'PutItem' && input.ConditionExpression) await putItems(world, later);
    return proceed();
  });

  expect((await world.post('order/waiting', 'deadline', { timeout: '1h' })).body.detail).toMatch(CAUSE);
  expect(await storedItems(world)).toEqual(later);
});

test('other flows are repaired and listed beside one of a later format, which the list names', async () => {
  const { takenAt, items } = fixtureOf('running');
  const others = [...items, ...fixtureOf('moved-deadline').items];
  const world = await startOn({
    takenAt,
    items: [...fixtureOf('waiting').items.map(fromTheFuture), ...others],
  });
  await world.pass(10 * DAY);

  const { status, body } = await world.request('GET', '/flows/order');

  expect(status).toBe(200);
  expect(body.items.map(({ id, outcome }) => `${id} ${outcome}`).sort()).toEqual([
    'moved-deadline expired',
    'running accepted',
  ]);
  expect(body.unreadable).toEqual(['waiting']);
  expect(world.logs('error')).toMatchObject([{ id: 'waiting', error: expect.stringMatching(CAUSE) }]);

  const leftOut = expect.stringContaining('cannot be read: waiting');
  const page = await consoleHandler(world)(new Request(`${world.url}/console/order`));
  expect(await page.text()).toEqual(leftOut);
  expect(await cliFor(world).text('list', 'order')).toMatchObject({ code: 1, stderr: leftOut });
});

import { DynamoDBClient, ScanCommand } from '@aws-sdk/client-dynamodb';
import { github } from 'deferred-choice';
import { expect, test } from 'vitest';
import { cliFor, redrive } from '../cli/cli.ts';
import { DAY, startWorld } from '../support/world.ts';
import { choiceOf } from './orders.ts';
import { fromGitHub, post, VENDOR_SECRETS } from './vendors.ts';

const releases = (payload = () => ({})) =>
  choiceOf('release', [{ name: 'merged', steps: [], webhook: github({ filter: () => true, payload }) }]);

async function start(implemented = releases()) {
  const world = await startWorld(implemented, { environment: VENDOR_SECRETS, retention: '1 day' });
  const delivery = await fromGitHub('{"action":"closed"}');
  const postTo = async (id) => {
    await world.start(`release/${id}`);
    return (await post(world, `/hooks/release/${id}/merged`, delivery)).body;
  };
  return Object.assign(world, { postTo });
}

test("a delivery to one flow's URL counts for that flow alone, also after its erasure and 100 days", async () => {
  const world = await start();
  const refused = { verdict: 'ignored', reason: expect.stringContaining("another flow's URL") };

  expect(await world.postTo('first')).toMatchObject({ verdict: 'won', duplicate: false });
  expect(await world.postTo('first')).toMatchObject({ verdict: 'won', duplicate: true });
  expect(await world.postTo('second')).toEqual(refused);
  await world.idle();
  expect((await world.request('DELETE', '/flows/release/first')).status).toBe(202);
  await world.pass(100 * DAY);
  const client = new DynamoDBClient(world.aws.clientConfig);
  const { Items } = await client.send(new ScanCommand({ TableName: world.resources.table }));

  expect(await world.postTo('third')).toEqual(refused);
  expect(world.metric('RefusedDeliveries')).toEqual([1, 1]);
  expect(Items.filter(({ sk }) => sk.S === 'claim')).toEqual([
    {
      pk: { S: expect.stringMatching(/^![0-9a-f]{32}$/) },
      sk: { S: 'claim' },
      holder: { S: expect.stringMatching(/^[0-9a-f]{32}$/) },
      format: expect.anything(),
    },
  ]);
  expect(await cliFor(world).json('repair')).toMatchObject({ code: 0, body: { unreadable: [] } });
});

test('a delivery whose mapping throws is claimed all the same', async () => {
  const world = await start(releases(() => JSON.parse('')));
  await world.postTo('first');
  expect((await world.postTo('second')).reason).toContain("another flow's URL");

  await world.deploy(releases());
  await redrive(world, 'timers');

  expect((await world.read('release/first')).winner.channel).toBe('merged');
  expect((await world.read('release/second')).winner).toBe(null);
});

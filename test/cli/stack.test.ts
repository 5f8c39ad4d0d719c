import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { afterEach, expect, test, vi } from 'vitest';
import offerSteps from '../../examples/offer/steps.ts';
import { describeOutput } from '../../lib/cdk/stack-outputs.ts';
import { scratchDirectory } from '../support/scratch.ts';
import { DAY, startWorld, TIMER_LAG } from '../support/world.ts';
import { cli, serveMock } from './cli.ts';

afterEach(() => vi.unstubAllEnvs());

/** DescribeStacks for stacks given as outputs by construct. Gives the signature of each call. */
async function serveStacks(stacks) {
  const signatures = [];
  const { url } = await serveMock(async (request, response) => {
    signatures.push(request.headers.authorization);
    const name = new URLSearchParams(await text(request)).get('StackName');
    if (!stacks[name]) {
      const [code, message] =
        name === 'Secret'
          ? ['AccessDenied', 'Not authorized']
          : ['ValidationError', `Stack with id ${name} does not exist`];
      response
        .writeHead(400)
        .end(
          `<ErrorResponse><Error><Code>${code}</Code><Message>${message}</Message></Error></ErrorResponse>`,
        );
      return;
    }
    const members = Object.entries(stacks[name]).flatMap(([path, outputs]) =>
      Object.entries(outputs).map(
        ([key, value]) =>
          `<member><Description>${describeOutput(path, key)}</Description><OutputValue>${value}</OutputValue></member>`,
      ),
    );
    const result = `<Stacks><member><Outputs>${members.join('')}</Outputs></member></Stacks>`;
    response.end(
      `<DescribeStacksResponse><DescribeStacksResult>${result}</DescribeStacksResult></DescribeStacksResponse>`,
    );
  });
  vi.stubEnv('AWS_ENDPOINT_URL_CLOUDFORMATION', url);
  return signatures;
}

test("a stack's outputs lead to its API, and a profile signs both calls for its region", async () => {
  const file = join(scratchDirectory(), 'config');
  writeFileSync(file, '[profile ops]\nregion=eu-west-2\naws_access_key_id=ops\naws_secret_access_key=ops\n');
  vi.stubEnv('AWS_CONFIG_FILE', file);
  for (const name of ['AWS_REGION', 'AWS_ACCESS_KEY_ID']) vi.stubEnv(name, undefined);
  const api = await serveMock(async (request, response) => {
    signatures.push(request.headers.authorization);
    response.writeHead(200, { 'content-type': 'application/json' }).end('{"items":[]}');
  });
  const signatures = await serveStacks({ Offer: { Offers: { ApiUrl: api.url } } });

  expect((await cli(['choices', '--stack', 'Offer', '--profile', 'ops'])).code).toBe(0);
  await cli(['choices', '--stack', 'Offer', '--profile', 'ops', '--region', 'eu-north-1']);

  expect(
    signatures.map((signature) => /=(\w+)\/\d+\/([^/]+\/[^/]+)/.exec(signature).slice(1).join()),
  ).toEqual([
    'ops,eu-west-2/cloudformation',
    'ops,eu-west-2/execute-api',
    'ops,eu-north-1/cloudformation',
    'ops,eu-north-1/execute-api',
  ]);
  expect(await cli(['choices', '--stack', 'Offer'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('--region'),
  });
});

test('a stack that is missing, closed, foreign or ambiguous is named', async () => {
  const world = await startWorld(offerSteps);
  await serveStacks({
    Plain: {},
    Two: { Offers: { ApiUrl: world.url }, 'Team/Other': { ApiUrl: 'http://127.0.0.1:9' } },
  });
  const cases = [
    [6, ['Gone'], 'There is no stack "Gone" in us-east-1'],
    [6, ['Secret'], 'AccessDenied'],
    [6, ['Plain'], 'has no outputs of a DeferredChoice'],
    [2, ['Two'], 'Give --construct one of: Offers, Team/Other'],
    [2, ['Two', '--construct', 'Third'], 'has no construct "Third"'],
    [0, ['Two', '--construct', 'Offers'], ''],
  ];

  for (const [code, words, cause] of cases) {
    const ended = await cli(['start', 'offer', 'o-1', '--stack', ...words]);
    expect(ended).toMatchObject({ code, stderr: expect.stringContaining(cause) });
  }
  expect((await world.read('offer/o-1')).status).toBe('waiting');
});

test('repair needs only Scan and SendMessage to the timer queue, and brings back timers and steps', async () => {
  const world = await startWorld(offerSteps);
  world.mappings.relay.pause();
  await world.start('offer/waits');
  await world.start('offer/accepted');
  await world.send('offer/accepted', 'accept');
  const { outputs } = (await world.request('GET', '/local/outputs')).body;
  await serveStacks({ Offer: { Offers: { ApiUrl: world.url, ...outputs } } });
  vi.stubEnv('AWS_ENDPOINT_URL', world.aws.endpoint);
  vi.stubEnv('AWS_ACCESS_KEY_ID', 'operator');
  const calls = new Set();
  world.intercept(({ accessKeyId, action, input }, proceed) => {
    if (accessKeyId === 'operator') calls.add(`${action} ${input.TableName ?? input.QueueUrl}`);
    return proceed();
  });

  const { code, stdout, stderr } = await cli(['repair', '--stack', 'Offer', '--json']);
  await world.idle();

  expect([code, JSON.parse(stdout)]).toEqual([0, { items: 2, jobs: 4, unreadable: [] }]);
  expect(stderr).toContain('Read 2 items and queued 4 jobs so far');
  expect([...calls]).toEqual([`Scan ${outputs.Table}`, `SendMessage ${outputs.TimerQueueUrl}`]);
  expect((await world.read('offer/accepted')).outcome).toBe('accepted');
  await world.pass(3 * DAY + TIMER_LAG);
  expect((await world.read('offer/waits')).winner.channel).toBe('timeout');
});

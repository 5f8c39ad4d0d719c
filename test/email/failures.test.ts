import { json } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { listenOnLoopback } from '../../lib/local/loopback.ts';
import { ANN, askApprovers, BOB } from './choices.ts';

const UNVERIFIED = `Email address is not verified. The following identities failed the check in region US-EAST-1: ${BOB}`;

/** SES as its API reference has it. While `fault` is set, a mail to Bob gets that error. */
function mockSes(status, name, message = UNVERIFIED) {
  const ses = { fault: true, sent: [], refused: 0, setup };
  async function setup({ onClose }) {
    const server = await listenOnLoopback(0, async (request, response) => {
      const [to] = (await json(request)).Destination.ToAddresses;
      if (ses.fault && to === BOB) {
        ses.refused++;
        response.writeHead(status, { 'x-amzn-errortype': name }).end(JSON.stringify({ message }));
      } else {
        response.end(JSON.stringify({ MessageId: `m-${ses.sent.push(to)}` }));
      }
    });
    onClose(server.close);
    // The SDK's own retries pause in real time.
    return { AWS_ENDPOINT_URL_SESV2: server.url, AWS_MAX_ATTEMPTS: '1' };
  }
  return ses;
}

function expectNobodyLogged(kit) {
  expect(kit.logs).toContainEqual(expect.objectContaining({ event: 'step-failed' }));
  expect(JSON.stringify(kit.logs)).not.toMatch(/bob|eve@/i);
}

test.each([
  [400, 'MessageRejected', 'in the sandbox the receiver too'],
  [400, 'BadRequestException', 'Check the addresses'],
  [403, 'AccessDeniedException', 'grantSendEmail'],
])("a %i %s fails that recipient's hook alone and at once, until a retry", async (status, name, advice) => {
  const ses = mockSes(status, name);
  const { kit, expenses } = await askApprovers({ setup: ses.setup });
  await kit.advance('1 hour');

  const flow = await expenses.get('e-1');
  expect(flow).toMatchObject({
    status: 'waiting',
    hooks: [{ recipient: BOB, status: 'failed', attempts: 1 }],
  });
  for (const part of [name, advice, UNVERIFIED]) expect(flow.hooks[0].error).toContain(part);
  expect(ses).toMatchObject({ sent: [ANN], refused: 1 });
  expectNobodyLogged(kit);

  ses.fault = false;
  await expenses.retry('e-1');
  await kit.settle();
  expect(ses.sent).toEqual([ANN, BOB]);
});

test.each([[503, 'ServiceUnavailable']])(
  'a %i %s is tried again, even after an hour of it',
  async (status, name) => {
    const ses = mockSes(status, name);
    const { kit, expenses } = await askApprovers({ setup: ses.setup });
    await kit.advance('1 hour');
    expect((await expenses.get('e-1')).hooks).toMatchObject([{ recipient: BOB, status: 'pending' }]);

    ses.fault = false;
    await kit.advance('15 minutes');

    expect(ses.sent).toEqual([ANN, BOB]);
    expect((await expenses.get('e-1')).hooks ?? []).toEqual([]);
    expectNobodyLogged(kit);
  },
);

test.each([
  [429, 'TooManyRequestsException', 'Maximum sending rate exceeded.', 'sending rate', '4 hours'],
  [429, 'TooManyRequestsException', 'Daily message quota exceeded.', 'daily quota', '1 day'],
  [400, 'LimitExceededException', 'Daily message quota exceeded.', 'daily quota', '1 day'],
])(
  'a %i %s, "%s", uses no attempt, and the mail goes once it can',
  async (status, name, message, why, wait) => {
    const ses = mockSes(status, name, message);
    const { kit, expenses } = await askApprovers({ setup: ses.setup });
    await kit.advance(wait);
    expect(ses.refused).toBeGreaterThan(20);
    expect((await expenses.get('e-1')).hooks).toMatchObject([
      { recipient: BOB, status: 'pending', attempts: 0, error: expect.stringContaining(why) },
    ]);

    ses.fault = false;
    await kit.advance('1 hour');

    expect(ses.sent).toEqual([ANN, BOB]);
    expect(kit.logs.filter(({ level }) => level !== 'INFO')).toEqual([]);
  },
);

test('a mail that still waits for the quota when its round times out has failed', async () => {
  const { setup } = mockSes(429, 'TooManyRequestsException', 'Daily message quota exceeded.');
  const { kit, expenses } = await askApprovers({ setup });
  await expenses.setDeadline('e-1', { timeout: '3 hours' });
  await kit.advance('4 hours');

  expect(await expenses.get('e-1')).toMatchObject({
    winner: { channel: 'timeout' },
    hooks: [{ recipient: BOB, status: 'failed', error: expect.stringMatching(/timed out.*daily quota/) }],
  });
});

test('a recipient who is no address fails alone, and is not logged', async () => {
  const { kit, expenses } = await askApprovers({ input: { approvers: [ANN, 'Bob Stone'] } });

  expect(kit.emails).toMatchObject([{ to: [ANN] }]);
  expect((await expenses.get('e-1')).hooks).toMatchObject([
    { status: 'failed', attempts: 1, error: expect.stringContaining('"Bob Stone" is not an address') },
  ]);
  expectNobodyLogged(kit);
});

test('a refusal in a branch fails the flow, and its address is neither logged nor published', async () => {
  const { setup } = mockSes(400, 'MessageRejected');
  const { kit, expenses } = await askApprovers({ setup, input: { approvers: [ANN], employee: BOB } });

  await expenses.skipTimer('e-1');
  await kit.settle();

  expect(await expenses.get('e-1')).toMatchObject({ status: 'failed', steps: [{ attempts: 1 }] });
  expectNobodyLogged(kit);
  expect(JSON.stringify(kit.published())).not.toContain('not verified');
});

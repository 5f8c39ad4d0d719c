// Runs a release until it has flows in every state, and writes down all that it has stored and set:
//   node --import tsx test/upgrade/record.ts VERSION
// A recording stands for deployed stacks, so this never replaces one.
import '../support/no-real-aws.ts';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { storedItems } from '../aws/table.ts';
import { arrange, BEGINS_AT_MS } from './arrange.ts';
import { choicesOf, loadRelease, RELEASES, upTo } from './releases.ts';
import { startStack } from './stack.ts';

const version = process.argv[2];
Date.now = () => BEGINS_AT_MS;
const directory = mkdtempSync(join(tmpdir(), 'release-'));
const release = await loadRelease(version, directory);

const calls = [];
const troubles = new Map();
const choices = await choicesOf(version, (step, { id, round, key }) => {
  calls.push({ id, step, round, key });
  return troubles.get(`${id} ${step}`)?.() ?? (step === 'reserve' ? { shelf: 17 } : undefined);
});
const stack = await startStack(choices, {
  ...RELEASES[version].settings,
  createResources: release.createResources,
});
stack.update(release);
stack.connect();
const { links, unrelayed } = await arrange(
  stack,
  await upTo(version, 'states', 'states'),
  troubles,
  release.library,
);
for (const mapping of Object.values(stack.mappings)) mapping.pause();

const recording = {
  takenAtMs: stack.clock.nowMs(),
  links,
  calls,
  items: await storedItems(stack),
  schedules: stack.aws
    .schedules()
    .map(({ Arn: _arn, dueAtMs: _due, ClientToken: _token, ...input }) => input),
  unrelayed,
  messages: takeMessages(stack),
};
const lines = Object.entries(recording).flatMap(([kind, values]) =>
  [values].flat().map((value) => `${JSON.stringify({ [kind]: value })}\n`),
);
writeFileSync(new URL(`release-${version}.jsonl`, import.meta.url), lines.join(''), { flag: 'wx' });
await stack.close();
rmSync(directory, { recursive: true });

/** A queue does not tell how long it hides a message that is in flight, so this moves the clock on until it is back. */
function takeMessages({ aws, clock, resources }) {
  const list = () =>
    ['queues', 'deadLetters'].flatMap((group) =>
      Object.keys(resources[group]).flatMap((queue) =>
        aws.messages(resources[group][queue]).map((message) => ({ group, queue, ...message })),
      ),
    );
  const messages = list().sort((one, other) => one.sentAtMs - other.sentAtMs);
  const inFlight = (some) => some.filter(({ state }) => state === 'inFlight');
  for (let hidden = inFlight(messages); hidden.length > 0; ) {
    clock.advance(clock.nextDueAtMs() - clock.nowMs());
    for (const message of hidden) message.hiddenUntilMs = clock.nowMs();
    const ids = inFlight(list()).map(({ messageId }) => messageId);
    hidden = hidden.filter(({ messageId }) => ids.includes(messageId));
  }
  return messages.map(
    ({
      group,
      queue,
      state,
      messageId,
      receiveCount,
      sentAtMs,
      dueAtMs,
      hiddenUntilMs,
      body,
      attributes,
    }) => ({
      group,
      queue,
      state,
      messageId,
      receiveCount,
      sentAtMs,
      delaySeconds: (dueAtMs - sentAtMs) / 1000,
      hiddenUntilMs,
      body,
      attributes,
    }),
  );
}

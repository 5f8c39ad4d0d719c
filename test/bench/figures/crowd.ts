import { defineChoice, implement } from 'deferred-choice';
import { VARIABLES } from '../../../lib/aws/environment.ts';
import { implementationsOf } from '../../../lib/choice/implementation/implement.ts';
import { type OnCall, startLocalAws } from '../../../lib/local/aws/local-aws.ts';
import { createLocalClock } from '../../../lib/local/local-clock.ts';
import { passTime } from '../../../lib/local/pass-time.ts';
import { createResources } from '../../../lib/local/resources.ts';
import { serve } from '../../../lib/local/serve.ts';
import { demandEqual, type Measured } from '../figure.ts';
import { shown } from '../report.ts';

const NAMES = Array.from({ length: 100 }, (_, index) => `driver-${index}@example.com`.padStart(30, 'x'));
const QUORUMS = [1, 50, 100];

export async function measure(): Promise<Measured> {
  const writes = [];
  for (const quorum of QUORUMS) writes.push(await writesAnAnswer(quorum));
  const from = `${writes.map((value) => shown(value)).join(', ')} for quorums of ${QUORUMS.join(', ')}`;
  const name = 'Writes an answer, from 100 recipients at once';
  return { figures: [{ name, value: Math.max(...writes), unit: '', target: { atMost: 8 }, from }] };
}

/** Counts the failed writes too, and all that the answers set off until the flow is at rest. */
async function writesAnAnswer(quorum: number): Promise<number> {
  const shift = defineChoice({
    name: 'shift',
    recipients: NAMES,
    channels: [{ name: 'take', quorum, steps: ['book'], link: true }],
    timeout: { after: '1 day', steps: [] },
  });
  let writes = 0;
  const onCall: OnCall = ({ action }, proceed) => {
    if (action === 'PutItem' || action === 'UpdateItem') writes++;
    return proceed();
  };
  const errors: string[] = [];
  const onError = (error: unknown): void => void errors.push(String(error));
  const clock = createLocalClock();
  const aws = await startLocalAws({ clock, onCall, onError });
  const served = await serve({
    aws,
    clock,
    resources: await createResources(aws),
    implementations: implementationsOf(implement(shift, { book: () => null })),
    environment: { [VARIABLES.retentionSeconds]: '86400' },
    // As in local mode. Over HTTP, a busy machine would time calls out, and the SDK would write again.
    clientConfig: { ...aws.clientConfig, ...aws.inProcess },
    port: 0,
    writeLine: () => {},
    onError,
  });
  const json = async (url: string, init?: RequestInit) => (await fetch(url, init)).json();
  const flowUrl = `${served.url}/flows/shift/s-1`;
  const { recipients } = await json(flowUrl, { method: 'PUT' });
  await aws.idle();

  writes = 0;
  const answers = await Promise.all(
    recipients.map(({ links }) => json(links.take, { method: 'POST', body: '{}' })),
  );
  await passTime(aws, clock, 60_000);

  const count = (name: string): number => answers.filter(({ verdict }) => verdict === name).length;
  demandEqual('Verdicts', ['won', 'counted', 'lost'].map(count), [1, quorum - 1, NAMES.length - quorum]);
  demandEqual('The outcome', (await json(flowUrl)).outcome, 'take');
  demandEqual('Errors in the handlers', errors, []);
  for (const each of [served, aws, clock]) await each.close();
  return writes / NAMES.length;
}

import { AwsError } from '../../lib/local/aws/local-aws.ts';

export const BEGINS_AT_MS = Date.parse('2026-12-05T09:00:00Z');

export const outage = () => Promise.reject(new AwsError('Outage', 'The service is down.'));

/**
 * Takes a release through a month that ends with its functions falling behind. At each stage, the `states.ts` of
 * that release and of the earlier ones do their part. `troubles` holds what a flow's step does instead of its work.
 */
export async function arrange(stack, states, troubles, { FinalError }) {
  const links = {};
  const unrelayed = [];
  const unreachable = new Set();
  const faults = [];
  stack.intercept((call, proceed) => {
    const flow = (call.input.Key ?? call.input.Item)?.pk.S;
    if (unreachable.has(flow)) return outage();
    const { fault = proceed } = faults.find(({ matches }) => matches(call, flow)) ?? {};
    return fault(proceed);
  });
  const keepLinks = (flow, answer) => {
    for (const { name, links: urls = {} } of [answer, ...(answer.recipients ?? [])])
      for (const [channel, url] of Object.entries(urls))
        links[[flow, name, channel].filter(Boolean).join(' ')] = new URL(url).pathname;
  };
  const start = async (flow, body?) => {
    keepLinks(flow, (await stack.start(flow, body)).body);
    await stack.idle();
  };
  const tools = {
    stack,
    links,
    keepLinks,
    unreachable,
    start,
    FinalError,
    async answer(flow, channel, payload?) {
      await start(flow);
      await stack.send(flow, channel, payload, 'e-1');
      await stack.idle();
    },
    breakCalls: (matches, fault = outage) => faults.push({ matches, fault }),
    fails: (idAndStep, Kind = Error) => troubles.set(idAndStep, () => Promise.reject(new Kind('Down.'))),
    dies: (flow, step) => troubles.set(`${flow.split('/')[1]} ${step}`, () => unreachable.add(flow)),
  };
  const stagesOfEach = states.map((stagesWith) => stagesWith(tools));
  const reach = async (stage) => {
    for (const stages of stagesOfEach) await stages[stage]?.();
    await stack.idle();
  };
  const passUntil = (time) => stack.pass(Date.parse(`2027-01-04T${time}Z`) - stack.clock.nowMs());

  await reach('monthAgo');
  await passUntil('09:00:00');
  await reach('sixHoursAgo');
  await passUntil('14:50:00');
  await reach('tenMinutesAgo');
  await passUntil('15:00:00');
  await reach('lately');

  stack.mappings.timers.pause();
  stack.mappings.events.pause();
  await reach('queuesStopped');
  await passUntil('15:00:15');
  await reach('secondsLater');
  stack.mappings.steps.pause();
  await reach('stepsStopped');
  stack.handlers.relay = async ({ Records }) => void unrelayed.push(...Records);
  await reach('relayStopped');
  return { links, unrelayed };
}

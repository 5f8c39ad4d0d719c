import {
  connect,
  type Duration,
  defineChoice,
  endBranch,
  type Flows,
  type FlowView,
  implement,
  type Json,
  returns,
  type StepContext,
} from 'deferred-choice';
import * as z from 'zod';
import type { Webhook } from '../../../lib/choice/definition/webhook.ts';
import { is } from './is.ts';

// @ts-expect-error: the assertion itself can fail
is<string>()(JSON.parse('1'));

const Note = z.strictObject({ note: z.string().optional() });
const offer = defineChoice({
  name: 'offer',
  input: z.strictObject({ customer: z.string().optional(), summary: z.string().optional() }),
  channels: [
    { name: 'accept', payload: Note, steps: ['fulfillOffer'], outcome: 'accepted', link: true },
    { name: 'reject', payload: Note, steps: ['closeRejectedOffer'], outcome: 'rejected', link: true },
  ],
  timeout: { after: '3 days', steps: ['expireOffer'], outcome: 'expired' },
});
const run = () => null;
const offerSteps = { fulfillOffer: run, closeRejectedOffer: run, expireOffer: run };

implement(offer, {
  ...offerSteps,
  fulfillOffer: async ({ id, round, input, winner, outputs, key, attempt }) => {
    is<string | undefined>()(input.customer);
    is<'accept'>()(winner.channel);
    is<string | undefined>()(winner.payload.note);
    // @ts-expect-error: a wrong payload
    winner.payload.amount;
    // @ts-expect-error: a wrong input
    input.amount;
    return { id, round, outputs, key, attempt };
  },
});
// @ts-expect-error: a missing step
implement(offer, { fulfillOffer: run, expireOffer: run });
// @ts-expect-error: an unknown step
implement(offer, { ...offerSteps, refund: run });
// @ts-expect-error: an unknown step option
implement(offer, { ...offerSteps, expireOffer: { run, retries: 3 } });

const timeout = { after: '1h', steps: [] } as const;
const channels = [{ name: 'go', steps: [] }] as const;
// @ts-expect-error: no timeout
defineChoice({ name: 'c', channels });
// @ts-expect-error: no channel
defineChoice({ name: 'c', channels: [], timeout });
// @ts-expect-error: a reserved name
defineChoice({ name: 'c', channels: [{ name: 'timeout', steps: [] }], timeout });
// @ts-expect-error: a reserved name
defineChoice({ name: 'c', channels: [...channels, { name: 'cancel', steps: [] }], timeout });
// @ts-expect-error: an unknown option of the timeout
defineChoice({ name: 'c', channels, timeout: { ...timeout, outcom: 'late' } });
// @ts-expect-error: an unknown option of a reminder
defineChoice({ name: 'c', channels, timeout, reminders: [{ before: '1m', step: 'nag', times: 2 }] });
// @ts-expect-error: an unknown option of a child entry
defineChoice({ name: 'c', channels, timeout, onCancel: [{ name: 'ask', choice: offer, waits: true }] });
// @ts-expect-error: a step where the definition names none
implement(defineChoice({ name: 'c', channels, timeout }), { refund: run });

declare const pager: Webhook<{ amount: string }>;
defineChoice({
  name: 'c',
  // @ts-expect-error: the webhook gives another payload than the schema takes
  channels: [{ name: 'go', payload: z.object({ amount: z.number() }), webhook: pager, steps: [] }],
  timeout,
});

const listening = { pattern: { source: ['shop'] }, flowId: () => 'a', payload: () => ({ amount: '1' }) };
defineChoice({
  name: 'c',
  // @ts-expect-error: the listener gives another payload than the schema takes
  channels: [{ name: 'go', payload: z.object({ amount: z.number() }), eventBridge: listening, steps: [] }],
  timeout,
});

const order = defineChoice({
  name: 'order',
  input: z.object({ due: z.coerce.date(), count: z.number().default(1) }),
  channels: [
    {
      name: 'pay',
      payload: z.object({ amount: z.string().transform(Number) }),
      webhook: pager,
      steps: ['charge', { name: 'ask', choice: offer }, 'notify'],
    },
    { name: 'drop', payload: Note, steps: ['notify'], link: true },
  ],
  timeout: { after: 'P3D', steps: ['notify', 'retry'] },
  tieWindow: '250 ms',
  repeat: true,
  holdEarly: '5 min',
  onArmed: 'invite',
  onMissed: 'record',
  onCancel: 'release',
  reminders: [{ before: '1 day', step: 'invite' }],
});

implement(order, {
  charge: {
    attempts: 3,
    backoff: '2 s',
    timeLimit: '1m',
    run: ({ winner, input, outputs }) => {
      is<number>()(winner.payload.amount);
      is<string>()(input.due);
      is<number>()(input.count);
      // @ts-expect-error: a later step has no output yet
      outputs.notify;
      return endBranch('declined');
    },
  },
  ask: ({ outputs }) => {
    is<Json | undefined>()(outputs.charge);
    return { input: { customer: 'customer-17' }, timeout: '1h' };
  },
  notify: ({ winner, outputs }) => {
    is<'pay' | 'drop' | 'timeout'>()(winner.channel);
    is<string | undefined>()(outputs.ask?.outcome);
    if (winner.channel === 'pay') is<number>()(winner.payload.amount);
    if (winner.channel === 'timeout') is<string | null>()(winner.eventId);
  },
  // @ts-expect-error: that step is in another branch
  retry: ({ outputs }) => outputs.charge,
  release: ({ winner }) => is<string | undefined>()(winner.payload.reason),
  invite: ({ links, deadline }) => {
    is<string>()(links.drop);
    // @ts-expect-error: that channel has no link
    links.pay;
    return deadline;
  },
  record: ({ event }) => event.channel === 'pay' && is<number>()(event.payload.amount),
});

const parent = defineChoice({
  name: 'p',
  channels,
  timeout,
  onCancel: [{ name: 'ask', choice: offer, wait: false }],
});
// @ts-expect-error: a wrong input for the child
implement(parent, { ask: () => ({ input: { customer: 17 } }) });

implement(offer, offerSteps, {
  retired: {
    plain: ({ id, winner }) => [id, winner.payload],
    withOptions: { attempts: 2, run: ({ key }) => is<string>()(key) },
    typedAsBefore: ({ winner }: StepContext<typeof order.definition, 'charge'>) => winner.payload.amount,
  },
});

class Money {
  cents = 0;
  format() {
    return `${this.cents}`;
  }
}
interface Receipt {
  at: Date;
  url: URL;
  total: Money;
  lines: (Date | undefined)[];
  pair: [Date, 1];
  extra: Json;
  note?: string;
}
const sale = defineChoice({
  name: 'sale',
  input: z.object({ sku: z.string() }),
  channels: [
    {
      name: 'buy',
      payload: z.object({ count: z.number() }),
      steps: ['place', 'bill', 'log', { name: 'ask', choice: offer }, 'ship'],
      link: true,
    },
    { name: 'pass', steps: [] },
  ],
  timeout,
  onArmed: 'invite',
  outputs: {
    place: z.object({ orderId: z.string(), count: z.string().transform(Number) }),
    bill: returns<Receipt>(),
    log: returns<void>(),
  },
});
declare const receipt: Receipt;
const saleSteps = {
  place: () => ({ orderId: 'o-1', count: '2' }),
  bill: async () => receipt,
  log: () => {},
  ask: () => ({}),
  ship: run,
  invite: run,
};
implement(sale, {
  ...saleSteps,
  place: async ({ key, input }) => (input.sku ? { orderId: key, count: '2' } : endBranch('sold-out')),
  bill: { attempts: 2, run: ({ outputs }) => (outputs.place ? receipt : endBranch('free', receipt)) },
  ship: async ({ outputs, flows, now }) => {
    is<Date>()(now());
    is<string | undefined>()(outputs.place?.orderId);
    is<number | undefined>()(outputs.place?.count);
    is<null | undefined>()(outputs.log);
    // @ts-expect-error: the step returns no such field
    outputs.place?.orderID;
    if (!outputs.bill || !outputs.ask) return;
    is<string>()(outputs.bill.at);
    is<string>()(outputs.bill.url);
    is<{ cents: number }>()(outputs.bill.total);
    is<(string | null)[]>()(outputs.bill.lines);
    is<[string, 1]>()(outputs.bill.pair);
    is<string | undefined>()(outputs.bill.note);
    outputs.bill.extra satisfies Json;

    const winner = (await flows.get(offer, outputs.ask.id))?.winner;
    if (winner?.channel === 'accept') is<string | undefined>()(winner.payload.note);
    is<string | undefined>()((await flows.links(offer, outputs.ask.id))?.accept);
  },
});
// @ts-expect-error: not the declared output
implement(sale, { ...saleSteps, place: () => ({ orderId: 17, count: '2' }) });
// @ts-expect-error: no output
implement(sale, { ...saleSteps, place: async () => {} });
// @ts-expect-error: readers take the output of an early end for the declared one too
implement(sale, { ...saleSteps, place: () => endBranch('sold-out', { why: 'none left' }) });
// @ts-expect-error: a hook has no output
defineChoice({ name: 'c', channels, timeout, onArmed: 'invite', outputs: { invite: Note } });
defineChoice({
  name: 'c',
  channels,
  timeout,
  onCancel: [{ name: 'ask', choice: offer }],
  // @ts-expect-error: a child's step has an output of its own
  outputs: { ask: Note },
});

const sold = await connect(sale, { url: '' }).result('s-1');
sold satisfies Pick<FlowView, 'steps'>;
is<string | undefined>()(sold.steps.find((step) => step.name === 'place')?.output?.orderId);
is<string | undefined>()(sold.steps.find((step) => step.name === 'ask')?.output?.outcome);
is<FlowView['steps']>()((await connect(offer, { url: '' }).result('o-1')).steps);

declare const flows: Flows;
const eventId = 'e-1';
flows.send(sale, 's-1', 'buy', { eventId, payload: { count: 1 } });
flows.send(sale, 's-1', 'pass', { eventId });
flows.start(sale, 's-1', { input: { sku: 'a' }, deadline: new Date() });
flows.cancel(sale, 's-1');
flows.setDeadline(sale, 's-1', { eventId, timeout: '1h' });
// @ts-expect-error: a misspelt channel
flows.send(sale, 's-1', 'by', { eventId, payload: { count: 1 } });
// @ts-expect-error: a wrong payload
flows.send(sale, 's-1', 'buy', { eventId, payload: { count: '1' } });
// @ts-expect-error: no payload
flows.send(sale, 's-1', 'buy', { eventId });
// @ts-expect-error: another channel's payload
flows.send(sale, 's-1', 'pass', { eventId, payload: { count: 1 } });
// @ts-expect-error: a wrong input
flows.start(sale, 's-1', { input: { sku: 1 } });
// @ts-expect-error: a wrong input
flows.rearm(sale, 's-1', { eventId, input: { sku: 1 } });
// @ts-expect-error: that channel has no link
(await flows.links(sale, 's-1'))?.pass;
// @ts-expect-error: a start gives no links, so that a step can return it
(await flows.start(offer, 'o-1')).links;

// By name, anything goes.
is<FlowView | undefined>()(await flows.get('sale', 's-1'));
flows.send(sale.name, 's-1', String('any'), { eventId, payload: JSON.parse('1') as unknown });
flows.send('sale', 's-1', 'any', { eventId });
flows.start('sale', 's-1', { input: [1] });

declare function takes(...durations: Duration[]): void;
takes(
  '3 days',
  '72h',
  '250 ms',
  'P3D',
  'PT1H30M',
  'P1DT0.5S',
  '1.5 s',
  '1h 30m',
  '1h30m',
  '1 day and 2 hours',
);
takes(`${Math.random()} days`);
// @ts-expect-error: no unit
takes('3');
// @ts-expect-error: months vary in length
takes('3 months');
// @ts-expect-error: months vary in length
takes('P1M');
// @ts-expect-error: a misspelt unit
takes('3 dyas');

const retiring = defineChoice({
  name: 'retiring',
  channels: [
    { name: 'kept', steps: [], link: true },
    { name: 'old', retired: true, payload: Note, steps: ['finish'], link: true },
  ],
  timeout,
  onArmed: 'invite',
});
implement(retiring, {
  finish: ({ winner }) => is<string | undefined>()(winner.payload.note),
  invite: ({ links }) => is<Readonly<Record<'kept', string>>>()(links),
});

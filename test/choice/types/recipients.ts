import { type Choice, connect, defineChoice, type Flows, type FlowView, implement } from 'deferred-choice';
import * as z from 'zod';
import { is } from './is.ts';

const Claim = z.object({
  eur: z.number(),
  approvers: z.array(z.string()),
  manager: z.string(),
  due: z.coerce.date(),
});
const Reason = z.object({ reason: z.string() });

const expense = defineChoice({
  name: 'expense',
  input: Claim,
  recipients: ({ input }) => input.approvers,
  channels: [
    { name: 'reject', payload: Reason, steps: ['tellEmployee'], outcome: 'rejected', link: true },
    {
      name: 'approve',
      quorum: ({ input }) => (input.eur > 5000 ? 2 : 1),
      steps: ['pay'],
      outcome: 'approved',
      link: true,
    },
    { name: 'withdraw', recipientsOnly: false, steps: [] },
  ],
  timeout: { after: '2 weeks', steps: [] },
  onInvited: 'ask',
  reminders: [
    { after: '2 days', step: 'ask', perRecipient: true },
    { after: '4 days', step: 'escalate' },
  ],
});

implement(expense, {
  ask: ({ recipient, recipients, pageUrl, links }) => {
    is<string>()(recipient);
    is<string>()(pageUrl);
    is<Readonly<Record<'reject' | 'approve', string>>>()(links);
    is<('reject' | 'approve' | null)[]>()(recipients.map(({ channel }) => channel));
  },
  escalate: ({ id, input, flows, recipient, pageUrl, links }) => {
    is<undefined>()(recipient);
    is<undefined>()(pageUrl);
    // @ts-expect-error: only a recipient has that link
    links.approve;
    return flows.invite(expense, id, { recipient: input.manager });
  },
  pay: ({ responses }) => {
    for (const response of responses) {
      if (response.channel === 'reject') is<string>()(response.payload.reason);
      if (response.channel === 'withdraw') is<string | undefined>()(response.by);
      else is<string>()(response.by);
    }
    return { approvedBy: responses.map(({ by }) => by) };
  },
  tellEmployee: ({ winner }) => {
    is<string>()(winner.by);
    return { why: winner.payload.reason, who: winner.by };
  },
});

const vote = defineChoice({
  name: 'vote',
  // The functions may come before the schema that types them.
  recipients: ({ input }) => {
    is<string[]>()(input.approvers);
    return input.approvers;
  },
  channels: [
    { name: 'yes', quorum: ({ recipients }) => recipients.length - 1, steps: ['close'], link: true },
    { name: 'no', quorum: ({ input }) => (input.eur > 0 ? 'all' : 1), steps: [] },
    { name: 'drop', recipientsOnly: false, steps: ['close'], link: true },
  ],
  input: Claim,
  timeout: { after: '1 day', steps: ['close'] },
  onArmed: 'tell',
  onInvited: 'tell',
  onMissed: 'note',
  reminders: [
    {
      at: ({ input, armedAt }) => {
        is<string>()(input.due);
        is<Date>()(armedAt);
        return input.due;
      },
      step: 'tell',
    },
  ],
  page: { show: { eur: 'Amount' }, answers: { yes: 'Yes' } },
});

implement(vote, {
  tell: (context) => {
    is<string>()(context.pageUrl);
    is<string>()(context.recipient === undefined ? context.links.drop : context.links.yes);
  },
  close: ({ winner }) => {
    is<string | undefined>()(winner.by);
    if (winner.channel === 'yes') is<string>()(winner.by);
  },
  note: ({ event }) => event.channel === 'yes' && is<string | undefined>()(event.by),
});
vote satisfies Choice;

const timeout = { after: '1h', steps: [] } as const;
const channels = [{ name: 'go', steps: [], link: true }] as const;
const plain = { name: 'c', input: Claim, channels, timeout } as const;
// @ts-expect-error: no such field
defineChoice({ ...plain, recipients: ({ input }) => input.aprovers });
// @ts-expect-error: not a list
defineChoice({ ...plain, recipients: ({ input }) => input.manager });
// @ts-expect-error: a choice without an input has no field to read
defineChoice({ name: 'c', channels, timeout, recipients: ({ input }) => input.approvers.slice(1) });
defineChoice({
  ...plain,
  recipients: ['a'],
  // @ts-expect-error: not a quorum
  channels: [{ name: 'go', steps: [], quorum: ({ input }) => input.manager }],
});
// @ts-expect-error: not a time
defineChoice({ ...plain, reminders: [{ at: ({ input }) => input.eur, step: 'nag' }] });
// @ts-expect-error: an unknown option, beside a function
defineChoice({ ...plain, recipients: ({ input }) => input.approvers, oninvited: 'ask' });
// @ts-expect-error: a misspelt field
defineChoice({ ...plain, page: { show: { eur: 'Amount', manger: 'Manager' } } });
// @ts-expect-error: a misspelt field, beside a function
defineChoice({ ...plain, recipients: ({ input }) => input.approvers, page: { show: { euro: 'Amount' } } });
// @ts-expect-error: a choice without an input has no field to show
defineChoice({ name: 'c', channels, timeout, page: { show: { eur: 'Amount' } } });
// @ts-expect-error: a misspelt channel
defineChoice({ ...plain, page: { answers: { og: 'Go' } } });
const page = { title: 'Shared', show: { euro: 'Amount' } };
// @ts-expect-error: a misspelt field, in a page that is declared apart
defineChoice({ ...plain, page });
const asking = [...channels, { name: 'no', payload: Reason, steps: [] }] as const;
defineChoice({
  ...plain,
  channels: asking,
  page: { fields: { reason: { label: 'Why?', multiline: true } } },
});
// @ts-expect-error: a misspelt field of a payload
defineChoice({ ...plain, channels: asking, page: { fields: { reson: 'Why?' } } });
defineChoice({ ...plain, input: z.unknown(), page: { show: { any: 'Any' } } });
const either = z.union([z.object({ eur: z.number() }), z.object({ usd: z.number() })]);
defineChoice({ ...plain, input: either, page: { show: { eur: 'Euros', usd: 'Dollars' } } });
const Line = z.object({ eur: z.number(), kind: z.enum(['rail', 'air']), level: z.literal([1, 2]) });
const itemised = {
  ...plain,
  input: z.object({ lines: z.array(Line).optional(), call: z.json(), any: z.unknown() }),
};
defineChoice({
  ...itemised,
  page: {
    show: {
      lines: {
        label: 'Lines',
        fields: {
          eur: { label: 'Price', currency: 'EUR' },
          kind: { label: 'Kind', options: { rail: 'Train' } },
          level: { label: 'Class', options: { 1: 'First' } },
        },
      },
      call: { label: 'Call', format: 'json' },
      any: { label: 'Any', fields: { sum: { label: 'Sum', currency: 'EUR' } } },
    },
    outcomes: { go: { decider: 'Yours' }, timeout: 'Too late' },
  },
});
// @ts-expect-error: a misspelt field of a line
defineChoice({ ...itemised, page: { show: { lines: { label: 'L', fields: { euro: 'Price' } } } } });
// @ts-expect-error: only a number has a currency
defineChoice({ ...plain, page: { show: { manager: { label: 'M', currency: 'EUR' } } } });
// @ts-expect-error: a misspelt option
defineChoice({ ...plain, page: { show: { eur: { label: 'Amount', curency: 'EUR' } } } });
const kind = { label: 'Kind', options: { rial: 'Train' } };
// @ts-expect-error: a misspelt code
defineChoice({ ...itemised, page: { show: { lines: { label: 'L', fields: { kind } } } } });
// @ts-expect-error: an outcome of no channel
defineChoice({ ...plain, page: { outcomes: { og: 'Gone' } } });
// @ts-expect-error: a misspelt reader
defineChoice({ ...plain, page: { outcomes: { go: { title: 'Gone', other: 'Theirs' } } } });

const expenses = connect(expense, { url: '' });
const started = await expenses.start('e-1');
is<string[]>()(started.recipients.flatMap(({ name, pageUrl, links }) => [name, pageUrl, links.approve]));
// @ts-expect-error: only a recipient has that link
started.links.approve;
expenses.send('e-1', 'approve', {}, { by: 'a' });
is<string | undefined>()(
  (await expenses.invite('e-1', { recipient: 'b', replaces: 'a' })).recipients[0]?.pageUrl,
);
// @ts-expect-error: nobody to invite
expenses.invite('e-1', { replaces: 'a' });
const read = await expenses.result('e-1');
read satisfies Pick<FlowView, 'recipients'>;
is<('reject' | 'approve' | null)[]>()(read.recipients.map(({ channel }) => channel));
// @ts-expect-error: a read gives no links
read.recipients[0]?.pageUrl;
is<string>()((await connect(defineChoice(plain), { url: '' }).start('c-1')).pageUrl);
is<string | undefined>()((await connect('expense', { url: '' }).start('e-1')).recipients?.[0]?.links.any);

declare const flows: Flows;
is<string | undefined>()((await flows.links(vote, 'v-1', { recipient: 'a' }))?.yes);
is<string | undefined>()((await flows.links(vote, 'v-1'))?.drop);
// @ts-expect-error: the flow's own link is not a recipient's
(await flows.links(vote, 'v-1', { recipient: 'a' }))?.drop;
// @ts-expect-error: only a recipient has that link
(await flows.links(vote, 'v-1'))?.yes;

const hasLevels = ({ input }: { input: { level: number } }): boolean => input.level > 0;

export const chain = defineChoice({
  name: 'chain',
  input: z.object({ level: z.number() }),
  recipients: ({ input, round }) => [`${input.level + round}`],
  channels: [
    { name: 'up', steps: [], link: true },
    { name: 'down', when: hasLevels, steps: [], link: true },
  ],
  timeout: { after: '1 day', steps: [] },
  onInvited: 'ask',
  onCounted: 'confirm',
  repeat: ({ input, winner }) => winner.channel === 'up' && { input: { level: input.level + 1 } },
});

implement(chain, {
  // @ts-expect-error A round may lack a channel that has a when.
  ask: ({ links }) => [links.up.length, links.down.length],
  confirm: ({ recipient, response }) => [recipient.length, response.channel satisfies 'up' | 'down'],
});

defineChoice({
  name: 'chain',
  input: z.object({ level: z.number() }),
  channels: [{ name: 'up', steps: [] }],
  timeout: { after: '1 day', steps: [] },
  // @ts-expect-error The next input must suit the schema.
  repeat: () => ({ input: { level: 'two' } }),
});

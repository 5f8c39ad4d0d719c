import { deliver } from '../../webhooks/own-url.ts';
import { gets, post, submit, succeeds, wins } from '../acts.ts';
import { yes } from './states.ts';

const accept = (stack, flow) => stack.send(flow, 'accept', yes, 'e-1');
const pay = (id) => (stack, flow) => deliver(stack, flow, 'paid', yes, id);

export const ACCEPTED = { outcome: 'accepted', history: ['accept won'], steps: ['reserve 1', 'ship 1'] };
export const EXPIRED = { outcome: 'expired', history: ['timeout won'], steps: ['expire 1'] };
const REFERRED = { outcome: 'referred', history: ['refer won'], steps: ['ship 1'] };
const CANCELLED = { outcome: 'cancelled', history: ['cancel won'], steps: [] };
const DISARMED = { outcome: 'disarmed', history: ['timeout won'], steps: ['remind 1'] };
const ANSWERED = { ...DISARMED, history: ['page won', 'timeout won'] };
const ANNOUNCED_AGAIN = { ...DISARMED, steps: ['announce 2', 'remind 1'] };

/**
 * Each recorded flow: what is done to it after the upgrade, and how it then ends. `steps` are those that run after
 * the upgrade, with their attempts. `deadline` is the one that times it out. Dead letters are put back.
 */
export const ENDINGS = {
  'order/waiting': { ...ACCEPTED, act: wins(accept) },
  'order/link-with-note': { ...ACCEPTED, act: wins(submit('accept', yes)) },
  'order/link-plain': {
    outcome: 'rejected',
    history: ['reject won'],
    steps: [],
    act: wins(submit('reject', {})),
  },
  'order/webhook': { outcome: 'paid', history: ['paid won'], steps: ['ship 1'], act: wins(pay('msg/2')) },
  'order/to-cancel': { ...CANCELLED, act: wins(post('cancel')) },

  'order/scheduled': { ...EXPIRED, deadline: '2027-01-07T15:00:00.000Z' },
  'order/delayed': { ...EXPIRED, deadline: '2027-01-04T15:10:00.000Z' },
  'order/overdue': EXPIRED,
  'order/overdue-answered': ACCEPTED,
  'order/to-move': {
    ...EXPIRED,
    deadline: '2027-01-10T00:00:00.000Z',
    act: succeeds(post('deadline', { deadline: '2027-01-10T00:00:00Z' })),
  },
  'order/moved': {
    ...EXPIRED,
    deadline: '2027-01-09T15:00:00.000Z',
    async act(stack, flow) {
      await succeeds(post('deadline', { timeout: '5 days' }, 'c-2'))(stack, flow);
      await succeeds(post('deadline', { timeout: '1 day' }, 'c-1'))(stack, flow);
    },
  },

  'order/event-queued': ACCEPTED,
  'order/step-queued': ACCEPTED,
  'order/backing-off': { ...ACCEPTED, steps: ['ship 2'] },
  'order/leased': { ...ACCEPTED, steps: ['ship 2'] },
  'order/failed': { ...ACCEPTED, steps: ['ship 2'], act: succeeds(post('retry')) },
  'order/parent': {
    ...REFERRED,
    outputs: { ask: { outcome: 'approved' } },
    act: wins(async (stack, flow) =>
      stack.send(`review/${(await stack.read(flow)).steps[0].child.id}`, 'approve'),
    ),
  },
  'order/parent-of-silent': { ...REFERRED, outputs: { ask: { outcome: 'timeout' } } },

  'order/completed': {
    ...ACCEPTED,
    history: ['accept won', 'reject lost'],
    steps: [],
    async act(stack, flow) {
      await gets('won', true, accept)(stack, flow);
      await gets('lost', true, () => stack.send(flow, 'reject', {}, 'e-2'))(stack, flow);
    },
  },
  'order/delivered': {
    outcome: 'paid',
    history: ['paid won'],
    steps: [],
    act: gets('won', true, pay('msg/1')),
  },
  'order/link-used': { ...ACCEPTED, steps: [], act: gets('won', true, submit('accept', yes)) },
  'order/link-expired': {
    ...EXPIRED,
    history: ['timeout won', 'accept expired'],
    steps: [],
    act: gets('expired', false, submit('accept', yes)),
  },
  'order/cancelled': { ...CANCELLED, act: gets('won', true, post('cancel', {}, 'c-1')) },

  'order/dead-event': ACCEPTED,
  'order/dead-step': ACCEPTED,
  'order/dead-timer': EXPIRED,
  'order/unrelayed-start': { ...EXPIRED, deadline: '2027-01-07T15:00:15.000Z' },
  'order/unrelayed-move': { ...EXPIRED, deadline: '2027-01-09T15:00:15.000Z' },
  'order/unrelayed-win': ACCEPTED,

  'watch/not-started': {
    ...ANSWERED,
    steps: ['announce 1', 'announce 1', 'remind 1', 'respond 1'],
    act: succeeds((stack, flow) => stack.start(flow)),
  },
  'watch/candidate': {
    ...DISARMED,
    history: ['chat won', 'timeout won'],
    steps: ['announce 1', 'remind 1', 'respond 1'],
  },
  'watch/holding': {
    ...DISARMED,
    history: ['page won', 'page won', 'chat lost', 'timeout won'],
    steps: ['announce 1', 'announce 1', 'noteMiss 1', 'remind 1', 'respond 1', 'respond 2'],
  },
  'watch/round-2': {
    ...ANSWERED,
    act: gets('won', true, (stack, flow) => stack.send(flow, 'page', yes, 'e-1')),
  },
  'watch/ending': { outcome: 'page', history: ['page won', 'cancel lost'], steps: ['respond 2'] },
  'watch/ended': {
    ...DISARMED,
    history: ['cancel won', 'timeout won'],
    steps: ['announce 1', 'remind 1'],
    act: succeeds(post('rearm')),
  },
  'watch/reminder-set': { ...DISARMED, deadline: '2027-01-04T16:10:00.000Z' },
  'watch/reminded': { ...DISARMED, steps: [] },
  'watch/hook-backing-off': ANNOUNCED_AGAIN,
  'watch/hook-leased': ANNOUNCED_AGAIN,
  'watch/hook-to-redrive': ANNOUNCED_AGAIN,
  'watch/hook-to-retry': ANNOUNCED_AGAIN,
};

import { expect } from 'vitest';
import { fails, gets, inTurn, submit, succeeds, wins } from '../acts.ts';
import { ACCEPTED, EXPIRED } from '../since-0.1.0/endings.ts';
import { yes } from '../since-0.1.0/states.ts';

const approve = (by) => (stack, flow) => stack.send(flow, `approve?by=${by}`, yes, `e-${by}`);
const invite = (body) => (stack, flow) =>
  stack.request('PATCH', `/flows/${flow}`, body, { 'idempotency-key': 'c-1' });
const startAgain = (stack, flow) => stack.start(flow, { input: { customer: 'again' } });

const PAID = { outcome: 'approve', history: ['approve counted', 'approve won'], steps: ['pay 1'] };
const PAID_BY_ANN_AND_BOB = { ...PAID, responses: ['ann', 'bob'] };
const NUDGES = ['nudge 1', 'nudge 1', 'nudge 1'];
const LAPSED = { outcome: 'timeout', history: ['timeout won'], steps: ['lapse 1', ...NUDGES] };
const ERASED = { isGone: true, act: fails(409, startAgain) };

/** As in since-0.1.0. `responses` names those that the last step was given. A flow that `isGone` can no longer be read. */
export const ENDINGS = {
  'order/closing': EXPIRED,
  'order/closing-answered': ACCEPTED,
  // Its event was received just before the upgrade, and stays hidden for longer than today's timers allow for.
  'order/closing-hidden': { ...ACCEPTED, mayBeOvertaken: true },
  'order/failing-event': ACCEPTED,
  'order/failing-timer': EXPIRED,
  'order/open-entry': ACCEPTED,
  'order/unpublished': {
    outcome: 'rejected',
    history: ['reject won'],
    steps: [],
    act({ aws, resources }) {
      const events = aws
        .publishedEvents(resources.eventBus)
        .filter(({ detail }) => detail.id === 'unpublished');
      expect(events.map((event) => event['detail-type']).sort()).toEqual(['Round Closed', 'Round Decided']);
    },
  },

  'claim/counted': {
    ...PAID_BY_ANN_AND_BOB,
    act: inTurn(gets('counted', true, approve('ann')), wins(submit('bob approve', yes))),
  },
  'claim/counted-by-link': {
    ...PAID_BY_ANN_AND_BOB,
    act: inTurn(gets('counted', true, submit('ann approve', yes)), wins(approve('bob'))),
  },
  'claim/count-queued': PAID_BY_ANN_AND_BOB,
  'claim/completed': {
    ...PAID,
    steps: [],
    act: inTurn(gets('counted', true, approve('ann')), gets('won', true, approve('bob'))),
  },
  'claim/replaced': {
    ...PAID,
    responses: ['dee', 'cy'],
    act: inTurn(
      succeeds(invite({ invite: 'dee', replaces: 'bob' })),
      fails(404, submit('bob approve', yes)),
      gets('counted', false, submit('dee approve', yes)),
      wins(submit('cy approve', yes)),
    ),
  },
  'claim/joined': {
    outcome: 'waive',
    history: ['waive counted', 'waive counted', 'waive counted', 'waive won'],
    steps: [],
    act: inTurn(gets('counted', false, submit('cy waive', {})), wins(submit('dee waive', {}))),
  },
  'claim/nudged': {
    ...LAPSED,
    history: ['approve counted', 'timeout won'],
    steps: ['lapse 1', 'nudge 1', 'nudge 1'],
    responses: ['ann'],
    deadline: '2027-01-08T15:00:00.000Z',
  },
  'claim/invite-backing-off': { ...LAPSED, steps: ['invite 2', 'invite 2', 'invite 2', ...LAPSED.steps] },
  'claim/unrelayed': { ...LAPSED, steps: ['invite 1', 'invite 1', 'invite 1', ...LAPSED.steps] },
  'claim/pointers-queued': LAPSED,

  'claim/verifying': {
    outcome: 'verify',
    history: ['verify won'],
    steps: [],
    act: wins(async (stack, flow) =>
      stack.send(`audit/${(await stack.read(flow)).steps[0].child.id}`, 'pass'),
    ),
  },
  'claim/reporter': {
    outcome: 'report',
    history: ['report won'],
    steps: [],
    // Its child is still open.
    act: fails(409, (stack, flow) => stack.request('DELETE', `/flows/${flow}`)),
  },

  'claim/erased': ERASED,
  'claim/mid-sweep': ERASED,
  'claim/unswept': ERASED,
  'claim/removed': { isGone: true },
  // Both event ids were used by the flow that had this id before.
  'claim/reused': {
    ...PAID_BY_ANN_AND_BOB,
    act: inTurn(gets('counted', false, approve('ann')), wins(approve('bob'))),
  },
};

import { expect, test } from 'vitest';
import { ARMED, ask, DEADLINE, given } from './given.ts';

test.each(['high', 'top'])(
  'an answer on %s is overtaken, though its channel was renamed for the next round',
  (channel) => {
    const flow = given(ask({ repeat: true }));
    flow.timer(DEADLINE + 5000, 'empty');
    flow.deployed = ask({ repeat: true, channels: [{ name: 'top', formerly: 'high', steps: [] }] });
    flow.command({ action: 'rearm', wait: {} }, DEADLINE + 6000);

    expect(flow.send(channel, ARMED + 1, { handledAtMs: DEADLINE + 4000 })).toMatchObject({
      verdict: 'expired',
      reason: 'overtaken',
      round: 1,
    });
  },
);

import { expect } from 'vitest';

// An act is what is done to a recorded flow after the upgrade, with the answer that it must get.

export const gets = (verdict, duplicate, request) => async (stack, flow) =>
  expect((await request(stack, flow)).body, flow).toMatchObject({ verdict, duplicate });

export const wins = (request) => gets('won', false, request);

export const succeeds = (request) => async (stack, flow) =>
  expect((await request(stack, flow)).status, flow).toBeLessThan(300);

export const fails = (status, request) => async (stack, flow) =>
  expect((await request(stack, flow)).status, flow).toBe(status);

export const inTurn =
  (...acts) =>
  async (stack, flow) => {
    for (const act of acts) {
      await act(stack, flow);
      // Events of one millisecond have no order in a history.
      stack.clock.advance(1);
    }
  };

export const post = (action, body?, key?) => (stack, flow) => stack.post(flow, action, body, key);

/** Answers by a link that the release gave out. */
export const submit = (link, payload) => (stack, flow) =>
  stack.request('POST', stack.recorded('links')[0][`${flow} ${link}`], payload);

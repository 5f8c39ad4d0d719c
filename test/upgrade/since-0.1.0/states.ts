import { deliver } from '../../webhooks/own-url.ts';
import { outage } from '../arrange.ts';

export const yes = { note: 'Yes' };

/** Brings flows into the states that endings.ts lists, stage by stage. */
export function states({ stack, links, unreachable, start, answer, breakCalls, fails, dies, FinalError }) {
  const accept = (flow) => answer(flow, 'accept', yes);
  const enqueue = (id) =>
    stack.enqueue({ choice: 'order', id, channel: 'accept', eventId: 'e-1', payload: yes });

  return {
    async sixHoursAgo() {
      // An outage for three flows uses up their messages' receives.
      await start('order/dead-event');
      await start('order/dead-timer', { timeout: '1 minute' });
      stack.mappings.steps.pause();
      await accept('order/dead-step');
      for (const id of ['dead-event', 'dead-timer', 'dead-step']) unreachable.add(`order/${id}`);
      stack.mappings.steps.resume();
      await enqueue('dead-event');
      await start('order/link-expired', { timeout: '1 minute' });
      await start('watch/reminder-set', { timeout: '7 hours 10 minutes' });
      await start('watch/reminded', { timeout: '6 hours 50 minutes' });
    },

    async lately() {
      for (const id of [
        'waiting',
        'link-plain',
        'link-with-note',
        'webhook',
        'scheduled',
        'to-move',
        'to-cancel',
      ]) {
        await start(`order/${id}`, { input: { note: 'Zoë, 東京' } });
      }
      await start('order/delayed', { timeout: '10 minutes' });
      await start('order/moved');
      await stack.post('order/moved', 'deadline', { timeout: '1 day' }, 'c-1');
      await stack.post('order/moved', 'deadline', { timeout: '5 days' }, 'c-2');
      await accept('order/completed');
      await stack.send('order/completed', 'reject', {}, 'e-2');
      await start('order/delivered');
      await deliver(stack, 'order/delivered', 'paid', yes, 'msg/1');
      await start('order/link-used');
      await stack.request('POST', links['order/link-used accept'], yes);
      await start('order/cancelled');
      await stack.post('order/cancelled', 'cancel', {}, 'c-1');
      fails('backing-off ship');
      fails('failed ship', FinalError);
      dies('order/leased', 'ship');
      for (const id of ['backing-off', 'failed', 'leased']) await accept(`order/${id}`);
      for (const id of ['parent', 'parent-of-silent']) await answer(`order/${id}`, 'refer');

      await stack.send('watch/not-started', 'page', yes, 'e-1');
      await answer('watch/round-2', 'page', yes);
      for (const id of ['holding', 'ending']) {
        fails(`${id} respond`);
        await answer(`watch/${id}`, 'page', yes);
      }
      await stack.send('watch/holding', 'chat', {}, 'e-2');
      await stack.send('watch/holding', 'page', yes, 'e-3');
      await stack.post('watch/ending', 'cancel', {}, 'c-1');
      await start('watch/ended');
      await stack.post('watch/ended', 'cancel', {}, 'c-1');
      fails('hook-to-redrive announce', FinalError);
      fails('hook-to-retry announce', FinalError);
      fails('hook-backing-off announce');
      dies('watch/hook-leased', 'announce');
      for (const id of ['to-redrive', 'to-retry', 'backing-off', 'leased']) await start(`watch/hook-${id}`);
    },

    async queuesStopped() {
      for (const id of ['overdue', 'overdue-answered']) await start(`order/${id}`, { timeout: '10 s' });
      await start('order/event-queued');
      for (const id of ['overdue-answered', 'event-queued']) await enqueue(id);
    },

    async secondsLater() {
      // This sender dies inside its tie window.
      breakCalls(
        ({ input }, flow) => flow === 'watch/candidate' && input.Item?.state.S.includes('"candidate"'),
        (proceed) => proceed().then(outage),
      );
      await answer('watch/candidate', 'chat');
    },

    async stepsStopped() {
      await accept('order/step-queued');
      for (const id of ['unrelayed-win', 'unrelayed-move']) await start(`order/${id}`);
    },

    async relayStopped() {
      await start('order/unrelayed-start');
      await stack.send('order/unrelayed-win', 'accept', yes, 'e-1');
      await stack.post('order/unrelayed-move', 'deadline', { timeout: '5 days' });
    },
  };
}

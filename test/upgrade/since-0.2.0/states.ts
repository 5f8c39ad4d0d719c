import { yes } from '../since-0.1.0/states.ts';

/** Brings flows into the states that endings.ts lists, stage by stage. Each claim's tag is its id. */
export function states({ stack, links, keepLinks, unreachable, start, answer, breakCalls, fails }) {
  const open = (id) => start(`claim/${id}`, { input: { customer: id } });
  const settled = async (request) => {
    await request;
    await stack.idle();
  };
  const approve = (id, by) => settled(stack.send(`claim/${id}`, `approve?by=${by}`, yes, `e-${by}`));
  const complete = async (id) => {
    await open(id);
    for (const by of ['ann', 'bob']) await approve(id, by);
  };
  const askChild = async (id, channel) => {
    await open(id);
    await settled(stack.send(`claim/${id}`, channel));
    return `audit/${(await stack.read(`claim/${id}`)).steps[0].child.id}`;
  };
  const erase = (id) => settled(stack.request('DELETE', `/flows/claim/${id}`));
  const enqueue = (id) => stack.enqueue({ choice: 'order', id, channel: 'accept', payload: yes });

  return {
    async monthAgo() {
      await complete('reused');
      await stack.pass(60_000);
      await complete('removed');
    },

    async sixHoursAgo() {
      // From now on the table lags, so that what expires next is still there.
      stack.mappings.expiry.pause();
      await open('reused');
      await complete('erased');
      await erase('erased');
    },

    async tenMinutesAgo() {
      await open('completed');
      await approve('completed', 'ann');

      // These messages fail at each receive. The events among them keep the three rounds from closing.
      for (const id of ['closing', 'closing-answered', 'closing-hidden'])
        await start(`order/${id}`, { timeout: '9 minutes' });
      await start('order/failing-timer', { timeout: '1 minute' });
      await start('order/failing-event');
      unreachable.add('order/failing-timer').add('order/failing-event');
      await enqueue('failing-event');
      breakCalls(
        ({ input }, flow) => flow?.startsWith('order/closing-') && input.Item?.sk.S.startsWith('entry/'),
      );
      await enqueue('closing-hidden');
      // The event queue hides a message for 3 minutes, so this one is back when the recording is made.
      await stack.pass(70_000);
      await enqueue('closing-answered');
    },

    async lately() {
      for (const id of ['counted', 'counted-by-link', 'replaced', 'joined', 'nudged', 'count-queued'])
        await open(id);
      for (const id of ['counted', 'nudged', 'count-queued']) await approve(id, 'ann');
      await settled(stack.request('POST', links['claim/counted-by-link ann approve'], yes));
      for (const by of ['ann', 'bob']) await settled(stack.send('claim/joined', `waive?by=${by}`));
      for (const [id, replaces] of [['replaced', 'bob'], ['joined']]) {
        const headers = { 'idempotency-key': 'c-1' };
        const { body } = await stack.request(
          'PATCH',
          `/flows/claim/${id}`,
          { invite: 'dee', replaces },
          headers,
        );
        keepLinks(`claim/${id}`, body);
      }
      await approve('completed', 'bob');
      fails('invite-backing-off invite');
      await open('invite-backing-off');

      await askChild('verifying', 'verify');
      await askChild('reporter', 'report');
      await settled(stack.send(await askChild('mid-sweep', 'report'), 'pass'));
      // The sweep erases the child and deletes the entry, and then fails on the hooks.
      breakCalls(
        ({ action, input }, flow) =>
          flow === 'claim/mid-sweep' && action === 'DeleteItem' && input.Key.sk.S.startsWith('hook/'),
      );
      await erase('mid-sweep');
      await settled(stack.send(await askChild('unswept', 'verify'), 'pass'));

      for (const id of ['open-entry', 'unpublished']) await start(`order/${id}`);
      // The event is stored, and its handler then fails to write the record. Its id is that of its message.
      breakCalls(
        ({ action, input }, flow) =>
          flow === 'order/open-entry' && action !== 'GetItem' && (input.Key ?? input.Item).sk.S === 'flow',
      );
      await enqueue('open-entry');
    },

    async queuesStopped() {
      await open('pointers-queued');
      breakCalls(({ action }) => action === 'PutEvents');
      await answer('order/unpublished', 'reject');
    },

    async secondsLater() {
      await stack.enqueue({
        choice: 'claim',
        id: 'count-queued',
        channel: 'approve',
        by: 'bob',
        payload: yes,
      });
    },

    async stepsStopped() {
      await erase('unswept');
    },

    async relayStopped() {
      await open('unrelayed');
      stack.mappings.expiry.resume();
    },
  };
}

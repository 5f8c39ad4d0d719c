import * as z from 'zod';

// The recordings were made under these definitions.

const Note = z.strictObject({ note: z.string().optional() });

/** Every step calls `run` with its name and its context. The channels in `without` are left out of `order`. */
export const implementedBy =
  (run, without = []) =>
  ({ defineChoice, implement, standardWebhooks }) => {
    const review = defineChoice({
      name: 'review',
      channels: [{ name: 'approve', steps: [], outcome: 'approved' }],
      timeout: { after: '1 day', steps: [] },
    });
    const webhook = standardWebhooks({ filter: () => true, payload: ({ data }) => data });
    const order = defineChoice({
      name: 'order',
      input: Note,
      channels: [
        { name: 'accept', payload: Note, steps: ['reserve', 'ship'], outcome: 'accepted', link: true },
        { name: 'reject', steps: [], outcome: 'rejected', link: true },
        { name: 'refer', steps: [{ name: 'ask', choice: review }, 'ship'], outcome: 'referred' },
        { name: 'paid', payload: Note, steps: ['ship'], webhook },
      ].filter(({ name }) => !without.includes(name)),
      timeout: { after: '3 days', steps: ['expire'], outcome: 'expired' },
    });
    const watch = defineChoice({
      name: 'watch',
      channels: [
        { name: 'page', payload: Note, steps: ['respond'] },
        { name: 'chat', steps: ['respond'] },
      ],
      timeout: { after: '8 hours', steps: [], outcome: 'disarmed' },
      repeat: true,
      tieWindow: '1 s',
      holdEarly: '2 hours',
      onArmed: 'announce',
      onMissed: 'noteMiss',
      reminders: [{ before: '1 hour', step: 'remind' }],
    });
    const steps = (...names) =>
      Object.fromEntries(
        names.map((name) => [name, { run: (context) => run(name, context), backoff: '5 minutes' }]),
      );
    return [
      implement(review, {}),
      implement(order, steps('reserve', 'ship', 'ask', 'expire')),
      implement(watch, steps('respond', 'announce', 'noteMiss', 'remind')),
    ];
  };

import * as z from 'zod';

// The recordings were made under these definitions.

/** Every step calls `run` with its name and its context. */
export const implementedBy =
  (run) =>
  ({ defineChoice, implement }) => {
    const audit = defineChoice({
      name: 'audit',
      channels: [{ name: 'pass', steps: [] }],
      timeout: { after: '1 day', steps: [] },
    });
    const claim = defineChoice({
      name: 'claim',
      input: z.strictObject({ customer: z.string() }),
      tags: ({ input }) => ({ customer: input.customer }),
      recipients: ['ann', 'bob', 'cy'],
      channels: [
        { name: 'approve', payload: z.any(), quorum: 2, steps: ['pay'], link: true },
        { name: 'waive', quorum: 'all', steps: [], link: true },
        { name: 'verify', recipientsOnly: false, steps: [{ name: 'verify', choice: audit }] },
        { name: 'report', recipientsOnly: false, steps: [{ name: 'report', choice: audit, wait: false }] },
      ],
      timeout: { after: '4 days', steps: ['lapse'] },
      onInvited: 'invite',
      reminders: [{ after: '1 day', step: 'nudge', perRecipient: true }],
    });
    const steps = ['pay', 'verify', 'report', 'lapse', 'invite', 'nudge'].map((name) => [
      name,
      { run: (context) => run(name, context), backoff: '5 minutes' },
    ]);
    return [implement(audit, {}), implement(claim, Object.fromEntries(steps))];
  };

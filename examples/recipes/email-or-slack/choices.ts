import { defineChoice } from 'deferred-choice';
import * as z from 'zod';

export default defineChoice({
  name: 'release',
  input: z.strictObject({ version: z.string() }),
  recipients: ['lead@example.com', 'ops@example.com'],
  channels: [
    {
      name: 'stop',
      payload: z.strictObject({ reason: z.string() }),
      steps: [],
      outcome: 'stopped',
      link: true,
    },
    { name: 'go', quorum: 'all', steps: [], outcome: 'approved', link: true },
  ],
  timeout: { after: '1 day', steps: [] },
  slack: true,
  onInvited: 'ask',
  reminders: [{ after: '1 hour', step: 'remind', perRecipient: true }],
  page: { title: 'Release', show: { version: 'Version' } },
});

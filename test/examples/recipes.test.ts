import { DynamoDBClient, ScanCommand } from '@aws-sdk/client-dynamodb';
import { expect, test } from 'vitest';
import presence from '../../examples/recipes/inactivity-tracker/choices.ts';
import { recordActivity } from '../../examples/recipes/inactivity-tracker/record-activity.ts';
import presenceSteps from '../../examples/recipes/inactivity-tracker/steps.ts';
import invitation from '../../examples/recipes/table-and-secret/choices.ts';
import setup from '../../examples/recipes/table-and-secret/setup.ts';
import invitationSteps from '../../examples/recipes/table-and-secret/steps.ts';
import { kitFor } from '../support/kit.ts';

// Twice, since the steps' clients outlive the first kit.
test.each(['guest-1', 'guest-2'])("a step reaches its setup's table and secret, for %s", async (guest) => {
  const kit = await kitFor(invitationSteps, { setup });
  const invitations = kit.connect(invitation);
  await invitations.start(guest);
  await invitations.send(guest, 'join');
  await kit.settle();

  const { Items } = await new DynamoDBClient().send(new ScanCommand({ TableName: 'tickets' }));

  expect(await invitations.get(guest)).toMatchObject({ outcome: 'joined' });
  expect(Items).toMatchObject([{ guest: { S: guest }, signature: { S: expect.stringMatching(/^\w{64}$/) } }]);
});

test('an inactivity tracker fires 30 days after the last activity, and takes a user back', async () => {
  const kit = await kitFor(presenceSteps);
  const users = kit.connect(presence);
  const burst = () => Promise.all([1, 2, 3].map(() => recordActivity(users, 'u-1')));
  for (let visit = 0; visit < 3; visit++) {
    await burst();
    await kit.advance('29 days');
  }
  expect(await users.get('u-1')).toMatchObject({ status: 'waiting' });

  await kit.advance('1 day');
  expect(await users.get('u-1')).toMatchObject({ outcome: 'dormant' });

  await burst();
  await kit.advance('29 days');
  expect(await users.get('u-1')).toMatchObject({ status: 'waiting', previousOutcome: expect.any(String) });
});

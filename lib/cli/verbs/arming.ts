import { type Command, Option } from 'commander';
import { NOBODY_INVITED } from '../../client/wording/recipients.ts';
import { Failure } from '../failure.ts';
import { JSON_FORMS, readJsonArgument } from '../json-argument.ts';
import { addFlowVerb, eventIdOption } from '../options.ts';
import type { Screen } from '../screen.ts';
import { clientFor } from '../target.ts';
import type { TargetOptions } from '../target-types.ts';
import { flowLines, type ShownFlow } from '../views.ts';

type Options = TargetOptions &
  Partial<Record<'input' | 'timeout' | 'deadline' | 'replaces' | 'eventId', string>>;

/** The verbs that answer with the flow that they changed. */
export function addArmingVerbs(program: Command, screen: Screen): void {
  const show = (flow: ShownFlow): void => screen.answer(flow, flowLines(flow));

  withWait(
    addFlowVerb(program, 'start', {
      summary: 'start a flow, and print its links',
      more: 'Starting the same flow again changes nothing.',
      examples: ['offer o-17', `offer o-18 --input '{"customer": "customer-17"}' --timeout '2 days'`],
    }),
  )
    .option('--input <json>', JSON_FORMS)
    .action(async (choice: string, id: string, { timeout, deadline, ...options }: Options) => {
      const input = await readJsonArgument('input', options.input, screen.stdin);
      show(await (await clientFor(choice, options)).start(id, { input, timeout, deadline }));
    });

  addFlowVerb(program, 'invite', {
    summary: 'add a recipient or replace one, and print their links',
    more: 'A name that replaces itself gets new links, and its old ones end.',
    examples: ['expense e-4 dee@example.com', 'expense e-4 dee@example.com --replaces bob@example.com'],
  })
    .argument('<recipient>', 'their name, such as an email address')
    .option('--replaces <name>', 'a recipient who has not answered')
    .addOption(eventIdOption())
    .action(
      async (choice: string, id: string, recipient: string, { replaces, eventId, ...target }: Options) => {
        const flow = await (await clientFor(choice, target)).invite(id, { recipient, replaces, eventId });
        screen.answer(flow, [
          ...flowLines(flow),
          ...(flow.recipients.length === 0 ? ['', NOBODY_INVITED] : []),
        ]);
      },
    );

  withWait(
    addFlowVerb(program, 'deadline', {
      summary: 'extend or shorten a wait',
      examples: [`offer o-17 --timeout '5 days'`, 'offer o-17 --deadline 2027-03-01T17:00:00+01:00'],
    }),
  )
    .addOption(eventIdOption())
    .action(async (choice: string, id: string, { timeout, deadline, eventId, ...target }: Options) => {
      if ((timeout ?? deadline) === undefined) throw new Failure('usage', 'Give --timeout or --deadline.');
      show(await (await clientFor(choice, target)).setDeadline(id, { timeout, deadline, eventId }));
    });

  withWait(
    addFlowVerb(program, 'rearm', {
      summary: 'give a repeating flow that has ended its next round',
      examples: ['incident on-call --timeout 12h'],
    }),
  )
    .option('--input <json>', `${JSON_FORMS} (default: the last round's)`)
    .addOption(eventIdOption())
    .action(async (choice: string, id: string, { timeout, deadline, eventId, ...options }: Options) => {
      const input = await readJsonArgument('input', options.input, screen.stdin);
      show(await (await clientFor(choice, options)).rearm(id, { input, timeout, deadline, eventId }));
    });

  addFlowVerb(program, 'retry', {
    summary: 'run a failed flow on from the step that failed, and its failed hooks again',
    examples: ['offer o-17 --stack Offer'],
  })
    .addOption(eventIdOption())
    .action(async (choice: string, id: string, { eventId, ...target }: Options) =>
      show(await (await clientFor(choice, target)).retry(id, { eventId })),
    );
}

function withWait(command: Command): Command {
  return command
    .addOption(
      new Option('--timeout <duration>', "how long from now, such as '3 days'").conflicts('deadline'),
    )
    .option('--deadline <time>', 'until when, as ISO 8601 with an offset');
}

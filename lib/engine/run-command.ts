import type { Command, CommandArrival } from '../choice/commands/command.ts';
import { type Commanded, runOnce } from '../choice/commands/run-once.ts';
import { Known } from '../choice/moves/known.ts';
import type { Sender } from '../choice/state/event.ts';
import type { Flow, FlowRef } from '../choice/state/flow.ts';
import { type Recipient, recipientAt } from '../choice/state/panel.ts';
import { readFields } from '../input/body.ts';
import { fingerprint } from '../input/digest.ts';
import type { Json } from '../input/json.ts';
import { parseRecipient, spellingKey } from '../input/recipient.ts';
import { orRefusal, Refusal } from '../input/refusal.ts';
import { validate } from '../input/validate.ts';
import { parseWait } from '../input/wait.ts';
import { drive } from './drive.ts';
import type { Engine } from './ports.ts';
import { failedHooks, reviveHooks } from './revive-hooks.ts';
import { readArming } from './start-flow.ts';

export interface CommandRequest extends FlowRef, Pick<CommandArrival, 'round'> {
  readonly commandId: string;
  readonly body: Json;
  readonly receivedAtMs: number;
  readonly sender: Sender;
}

/** Runs a failed branch on, and gives each hook that has failed a fresh set of attempts. */
export async function retryFlow(engine: Engine, request: CommandRequest): Promise<Flow> {
  readFields(request.body, []);
  const hooks = await failedHooks(engine, request);
  const { flow, isRepeat, did } = await run(
    engine,
    request,
    { action: 'retry', hasFailedHooks: hooks.length > 0 },
    [],
  );
  // A repeat finishes what the first request may have left, and leaves later failures alone.
  await reviveHooks(engine, hooks, isRepeat ? (did?.atMs ?? 0) : Infinity);
  return flow;
}

export async function setDeadline(engine: Engine, request: CommandRequest): Promise<Flow> {
  const wait = parseWait(readFields(request.body, ['timeout', 'deadline']));
  if (Object.keys(wait).length === 0) {
    throw new Refusal('malformed', 'Give a timeout, which counts from now, or a deadline.', {
      field: 'timeout',
    });
  }
  return (await run(engine, request, { action: 'deadline', wait }, [wait])).flow;
}

export async function rearmFlow(engine: Engine, request: CommandRequest): Promise<Flow> {
  const { input: sent, wait } = readArming(request.body);
  const schema = engine.catalog.get(request.choice)?.definition.input;
  const input = sent === undefined ? undefined : await orRefusal(() => validate(schema, sent, 'input'));
  return (await run(engine, request, { action: 'rearm', input, wait }, [sent, wait])).flow;
}

/** Gives the recipient only if this request gave them their seat, so that inviting a present name yields no links. */
export async function inviteRecipient(
  engine: Engine,
  request: CommandRequest,
): Promise<{ flow: Flow; invited?: Recipient }> {
  const fields = readFields(request.body, ['invite', 'replaces']);
  const recipient = parseRecipient(fields.invite, 'invite');
  const replaces = fields.replaces === undefined ? undefined : parseRecipient(fields.replaces, 'replaces');
  const asSent = [recipient, replaces ?? ''].map(spellingKey);
  const { flow, did } = await run(engine, request, { action: 'invite', recipient, replaces }, asSent);
  return {
    flow,
    invited: did?.round === flow.round.number ? recipientAt(flow.round.panel, did.seat) : undefined,
  };
}

function run(
  engine: Engine,
  request: CommandRequest,
  command: Command,
  asSent: unknown[],
): Promise<Commanded> {
  const { commandId, sender, receivedAtMs, round } = request;
  const mark = { fingerprint: fingerprint([command.action, ...asSent]), token: engine.randomHex(6) };
  const arrival: CommandArrival = {
    commandId,
    command,
    sender,
    receivedAtMs,
    round,
    catalog: engine.catalog,
    ...mark,
  };
  return drive(engine, 'sender', new Known(request), () => runOnce(arrival));
}

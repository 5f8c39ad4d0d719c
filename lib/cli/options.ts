import { type Command, InvalidArgumentError, Option } from 'commander';
import { tagOf } from '../http/query.ts';
import { parseDuration } from '../input/duration.ts';
import { type ExitName, exitCodesHelp } from './exit-codes.ts';
import { LOCAL_URL } from './target.ts';

export interface Verb {
  readonly summary: string;
  /** Said after the summary in the verb's own help. */
  readonly more?: string;
  /** The words that follow the verb. */
  readonly examples: readonly string[];
  /** Beyond those that every verb has. */
  readonly exits?: readonly ExitName[];
}

export const ID_HELP = "the flow's id; one that starts with a dash needs -- before it";

/** A verb that works on a deployment. */
export function addVerb(
  program: Command,
  name: string,
  { summary, more, examples, exits = [] }: Verb,
): Command {
  const lines = examples.map((words) => `  ${program.name()} ${name} ${words}`.trimEnd());
  const sentence = `${summary.charAt(0).toUpperCase()}${summary.slice(1)}.`;
  const command = program
    .command(name)
    .summary(summary)
    .description(more ? `${sentence} ${more}` : sentence)
    .option('--json', 'print the answer, or the error, as one line of JSON')
    .addHelpText('after', ['', 'Examples:', ...lines].join('\n'))
    .addHelpText('after', exitCodesHelp(['ok', 'error', 'usage', 'refused', 'unreachable', ...exits]));
  return addTargetOptions(command);
}

export function addFlowVerb(program: Command, name: string, verb: Verb): Command {
  return addVerb(program, name, verb).argument('<choice>', "the choice's name").argument('<id>', ID_HELP);
}

export function addTargetOptions(command: Command): Command {
  const options = [
    new Option('--url <url>', `the API's address (default: local mode, ${LOCAL_URL})`).conflicts('stack'),
    new Option('--stack <name>', 'a deployed CloudFormation stack'),
    new Option('--construct <path>', 'which construct, if the stack has several'),
    new Option('--region <region>', "the AWS region (default: the SDK's)"),
    new Option('--profile <name>', "the AWS profile (default: the SDK's credentials)"),
  ];
  for (const option of options) command.addOption(option.argParser(parseNotEmpty).helpGroup('Target:'));
  return command;
}

export function eventIdOption(): Option {
  return new Option('--event-id <id>', 'a repeat with the same id changes nothing (default: a new id)');
}

export function tagOption(description: string): Option {
  return new Option('--tag <key:value>', description).argParser((text, earlier) => {
    // The last would win, and find more flows than both together.
    if (earlier) throw new InvalidArgumentError('A search takes one tag.');
    return asOption(tagOf)(text) && text;
  });
}

export function parsePort(text: string): number {
  if (/^\d{1,5}$/.test(text) && Number(text) <= 65_535) return Number(text);
  throw new InvalidArgumentError('A port is a whole number from 0 to 65535.');
}

export function parseQueueName(text: string): string {
  const name = text.replace(/^.*[/:]/, '');
  if (/^[\w-]{1,80}$/.test(name)) return name;
  throw new InvalidArgumentError("Give a queue's name, URL or ARN.");
}

export function countUpTo(most: number): (text: string) => number {
  return (text) => {
    if (/^[1-9]\d*$/.test(text) && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`Give a whole number from 1${most < Infinity ? ` to ${most}` : ''}.`);
  };
}

/** Has what `parse` refuses count as a usage error. */
export function asOption<Value>(parse: (text: string) => Value): (text: string) => Value {
  return (text) => {
    try {
      return parse(text);
    } catch (error) {
      throw new InvalidArgumentError((error as Error).message);
    }
  };
}

export const parseDurationMs = asOption((text) => parseDuration(text, 'value'));

// An unset shell variable must not turn a command into one for another deployment, or for every flow.
export function parseNotEmpty(text: string): string {
  if (text.trim()) return text;
  throw new InvalidArgumentError('It is empty.');
}

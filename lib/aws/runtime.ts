import { type Clock, systemClock } from '../engine/clock.ts';
import type { Environment } from './environment.ts';

/** Settings for every SDK client. On Lambda there are none: the SDK reads its environment. */
export interface ClientConfig {
  readonly endpoint?: string;
  readonly region?: string;
  readonly credentials?: { readonly accessKeyId: string; readonly secretAccessKey: string };
}

/** All that a handler takes from the place where it runs. */
export interface Runtime {
  readonly environment: Environment;
  readonly clock: Clock;
  readonly clientConfig: ClientConfig;
  /** Takes one line of JSON: a log line or a set of metrics. */
  writeLine(line: string): void;
  /** Absent where the process is not the handler's alone, as in local mode. */
  endProcess?(): void;
}

export const lambdaRuntime: Runtime = {
  environment: process.env,
  clock: systemClock,
  clientConfig: {},
  // Lambda wraps what goes through `console`, and CloudWatch would then find no metrics in it.
  writeLine: (line) => process.stdout.write(`${line}\n`),
  endProcess: () => process.exit(1),
};

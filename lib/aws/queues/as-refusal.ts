import { inspect } from 'node:util';
import { isRefusal, Refusal } from '../../input/refusal.ts';

const MAX_CAUSE_LENGTH = 500;

/** What was thrown may quote the message, so the dead letter gets its words and the log does not. */
export function asRefusal(thrown: unknown, loggable: string): Refusal {
  if (isRefusal(thrown)) return thrown;
  // Not every value can be made a string.
  const cause = thrown instanceof Error ? `${thrown.name}: ${thrown.message}` : inspect(thrown);
  return new Refusal('invalid', `${loggable}: ${cause.slice(0, MAX_CAUSE_LENGTH)}`, { loggable });
}

export function orRefuse<Value>(loggable: string, read: () => Value): Value {
  try {
    return read();
  } catch (thrown) {
    throw asRefusal(thrown, loggable);
  }
}

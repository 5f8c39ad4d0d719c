import { Invocation } from './invocation.ts';
import type { Appointment } from './timeline.ts';

// The bundle has these in place of the globals, so that time limits and the SDK's pauses follow the virtual clock and the seed.

export function setTimeout(action: () => void, delayMs: number): Appointment {
  return Invocation.current.after(delayMs, action);
}

export function clearTimeout(appointment: Appointment): void {
  appointment.action = undefined;
}

const now = (): number => Invocation.current.clock.nowMs();
const random = (): number => Invocation.current.world.random.fraction();
// No simulated call reads its abort signal: silence is a fault of its own.
const noSignal = (): undefined => undefined;

export { noSignal as 'AbortSignal.timeout', now as 'performance.now', random as 'Math.random' };

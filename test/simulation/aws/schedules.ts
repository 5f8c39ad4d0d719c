import { serviceError } from '../runtime/invocation.ts';
import type { Appointment } from '../runtime/timeline.ts';
import type { World } from '../runtime/world.ts';

const PRECISION_MS = 60_000;

export interface ScheduleRequest {
  readonly Name: string;
  readonly ScheduleExpression: string;
  readonly Target: { readonly Input: string };
}

/** EventBridge Scheduler's one-time schedules. */
export class Schedules {
  readonly #pending = new Map<string, Appointment | undefined>();
  readonly #world: World;

  constructor(world: World) {
    this.#world = world;
  }

  create({ Name, ScheduleExpression }: ScheduleRequest, flow: string, fire: () => void): void {
    const world = this.#world;
    const { timeline, random } = world;
    if (this.#pending.has(Name)) throw serviceError('ConflictException');
    world.count('timer by schedule');

    const waitMs = Date.parse(`${ScheduleExpression.slice('at('.length, -1)}Z`) - timeline.nowMs;
    // AWS does not say what becomes of a time in the past, so here it never fires.
    if (waitMs < 0) return void this.#pending.set(Name, undefined);
    const offMs =
      random.between(0, PRECISION_MS) * (world.strikes('timer early', 0.1, flow, 'schedule') ? -1 : 1);
    const appointment = timeline.after(waitMs + offMs, () => {
      this.#pending.delete(Name);
      fire();
      if (world.strikes('timer doubled', 0.1, flow, 'schedule'))
        timeline.after(random.anyScale(PRECISION_MS), fire);
    });
    this.#pending.set(Name, appointment);
  }

  get({ Name }: ScheduleRequest): void {
    if (!this.#pending.has(Name)) throw serviceError('ResourceNotFoundException');
  }

  delete(request: ScheduleRequest): void {
    this.get(request);
    Object.assign(this.#pending.get(request.Name) ?? {}, { action: undefined });
    this.#pending.delete(request.Name);
    this.#world.count('schedule deleted');
  }
}

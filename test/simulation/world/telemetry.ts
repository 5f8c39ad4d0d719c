import type { Telemetry } from '../../../lib/aws/telemetry/telemetry.ts';
import type { Invocation } from '../runtime/invocation.ts';
import type { World } from '../runtime/world.ts';

/** Puts into the history all that the handlers give their logger. */
export function recordingTelemetry(world: World, invocation: Invocation): Telemetry {
  return {
    report(notice) {
      const { event, choice, id, round } = notice;
      const eventId = 'eventId' in notice ? notice.eventId : undefined;
      const channel = 'channel' in notice ? notice.channel : undefined;
      const line = JSON.stringify(notice);
      if (event === 'step-failed' && line.includes('has no step')) world.count('step missing after a deploy');
      if (event === 'definition-gone' && channel) world.count('channel found gone');
      world.note(`${choice}/${id}`, { is: 'logged', event, eventId, channel, round, line });
    },
    log(_level, event, message, fields) {
      if (message.includes('queued for another try')) world.count('job deferred');
      world.note(invocation.flow, { is: 'logged', event, line: JSON.stringify({ message, ...fields }) });
    },
  };
}

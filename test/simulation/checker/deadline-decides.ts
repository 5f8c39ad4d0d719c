import { askOf } from './arrival.ts';
import { isArmedCancelled, pairs, type Rule } from './story.ts';

export const deadlineDecides: Rule = (story, broken) => {
  for (const round of story.rounds.values()) {
    const { number, decided, winner, writes } = round;
    if (!decided || !winner) continue;
    const { deadlineMs } = decided.round;
    const { eventId, channel, receivedAtMs } = winner;

    if (eventId === undefined) {
      if (channel !== 'timeout') broken(`No event stands behind the winner of round ${number}.`);
      if (decided.atMs < deadlineMs - story.history.skewMs) broken(`Round ${number} timed out early.`);
      if (pairs(writes).some(([was, is]) => is === decided && was.round.candidate)) {
        broken(`Round ${number} timed out while a timely candidate stood.`);
      }
      continue;
    }
    if ((askOf(story, winner)?.place ?? Infinity) > decided.place)
      broken(`${eventId} won round ${number}, but AWS never received it so.`);
    // A skip of the timer closes the round at once, even while its timeout waits for the queue.
    if (receivedAtMs >= deadlineMs && channel !== 'timeout' && !isArmedCancelled(round))
      broken(`${eventId} won round ${number} at or past the deadline.`);
  }
};

import { digest } from '../../input/digest.ts';
import type { ChoiceDefinition } from '../definition/choice-definition.ts';
import * as load from '../moves/load.ts';
import { type Moves, save } from '../moves/move.ts';
import { todaysTags } from '../search/judge-tag.ts';

/** Gives the present round today's tags, and its pointers follow. If the function fails for its input, it keeps its own. */
export function* retag(definition: ChoiceDefinition): Moves<void> {
  const flow = yield* load.record();
  if (!flow.round) return;
  const tags = todaysTags(definition, flow.round);
  if (!tags || digest(tags) === digest(flow.round.tags ?? {})) return;
  yield* save({ ...flow, round: { ...flow.round, tags: Object.keys(tags).length > 0 ? tags : undefined } });
}

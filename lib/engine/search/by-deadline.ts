import { chunksOf } from '../../input/chunks.ts';
import { type FlowIndex, type Listed, take } from './flow-index.ts';
import { sortableTime } from './list-positions.ts';

export const MAX_POINTERS_READ = 10_000;
const RECORDS_AT_ONCE = 100;

export interface DeadlineSearch {
  readonly choice: string;
  /** The only flows that can pass the search's filter, if pointers tell. */
  readonly pointed: AsyncGenerator<Listed> | undefined;
  /** The position of the last flow of the page before. */
  readonly after: string | undefined;
  /** Reads the record, for a flow whose deadline the index does not give. */
  deadlineOf(id: string): Promise<number | undefined>;
  hasTime(): boolean;
}

interface Found {
  readonly flows: readonly Listed[];
  readonly isCut: boolean;
}

/** The open flows, soonest first. Their positions here start with the deadline. */
export async function byDeadline(index: FlowIndex, search: DeadlineSearch): Promise<Found> {
  const { choice, pointed, after = '', deadlineOf, hasTime } = search;
  const [open, pointers] = await Promise.all([
    index.open(choice),
    pointed && take(pointed, MAX_POINTERS_READ),
  ]);
  // With more pointers than are worth reading, any flow may pass, and its record tells.
  const { flows, isCut } = pointers && pointers.length < MAX_POINTERS_READ ? narrowed(open, pointers) : open;
  const dated = flows.filter(({ deadlineMs }) => deadlineMs !== undefined);
  const undated = chunksOf(
    flows.filter(({ deadlineMs }) => deadlineMs === undefined),
    RECORDS_AT_ONCE,
  );
  while (undated.length > 0 && hasTime()) {
    const read = (undated.pop() ?? []).map(async (flow) => ({
      ...flow,
      deadlineMs: await deadlineOf(flow.id),
    }));
    dated.push(...(await Promise.all(read)));
  }
  const sorted = dated
    .flatMap(({ deadlineMs, ...flow }) =>
      deadlineMs === undefined ? [] : { ...flow, position: sortableTime(deadlineMs) + flow.position },
    )
    .filter(({ position }) => position > after)
    .sort((one, other) => (one.position < other.position ? -1 : 1));
  return { flows: sorted, isCut: isCut || undated.length > 0 };
}

/** A flow that is not among the open ones has closed, unless those were cut short. */
function narrowed({ flows, isCut }: Found, pointers: readonly Listed[]): Found {
  const open = new Map(flows.map((flow) => [flow.id, flow]));
  return { flows: pointers.flatMap((flow) => open.get(flow.id) ?? (isCut ? flow : [])), isCut: false };
}

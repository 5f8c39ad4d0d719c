import type { AttributeValue } from '@aws-sdk/client-dynamodb';
import type { Pointer, PointerKey } from '../../choice/search/pointers.ts';
import { startPosition } from '../../engine/search/list-positions.ts';
import { digest } from '../../input/digest.ts';
import { type Attributes, numberValue, PLAIN_FORMAT } from './attributes.ts';
import { partitionOf } from './item-keys.ts';
import { listedAt } from './list-keys.ts';

// No choice's name starts with it.
const MARK = '#';
// DynamoDB cannot split a partition whose sort key only rises, so each takes at most 1,000 writes a second.
const SHARDS = 8;

/** Every partition that may hold a pointer with this key. Release 0.2.0 spread none. */
export function pointerPartitions({ key, isSpread }: PointerKey): AttributeValue[] {
  const shards = isSpread ? Array.from({ length: SHARDS }, (_, shard) => partitionFor(key, shard)) : [];
  return [partitionFor(key), ...shards];
}

/** Every place where this pointer may be. */
export function placesOfPointer(pointer: Pointer): Attributes[] {
  return [placeOf(pointer), ...(pointer.isSpread ? [placeOf({ ...pointer, isSpread: false })] : [])];
}

export function encodePointer(pointer: Pointer): Attributes {
  return { ...placeOf(pointer), format: numberValue(PLAIN_FORMAT), flow: partitionOf(pointer) };
}

/** Nothing for any other item. */
export function decodePointer({ pk, sk, flow }: Attributes): Pointer | undefined {
  if (!pk?.S?.startsWith(MARK)) return undefined;
  const { choice, id, startedAtMs } = listedAt(flow?.S, sk?.S);
  const [key = '', shard] = pk.S.slice(MARK.length).split('.');
  return { kind: 'pointer', choice, id, startedAtMs, key, isSpread: shard !== undefined };
}

function placeOf(pointer: Pointer): Attributes {
  const shard = pointer.isSpread ? Number.parseInt(digest(pointer.id).slice(0, 2), 16) % SHARDS : undefined;
  return { pk: partitionFor(pointer.key, shard), sk: { S: startPosition(pointer) } };
}

function partitionFor(key: string, shard?: number): AttributeValue {
  return { S: shard === undefined ? MARK + key : `${MARK}${key}.${shard}` };
}

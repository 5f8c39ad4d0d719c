import type { StandardSchemaV1 } from '@standard-schema/spec';
import { digest } from '../input/digest.ts';
import type { Json } from '../input/json.ts';
import { isRefusal, orRefusal } from '../input/refusal.ts';
import { validate } from '../input/validate.ts';

// Each try runs the schema once more.
const MAX_TRIES = 20;
const STAND_IN: Json = [[['stand-in']]];

/**
 * The path of a property that the schema would take and then drop, such as a misspelt one in a box for JSON.
 * One that is missing from the output may only have been renamed, so it counts if another value there changes nothing.
 */
export async function droppedKey(schema: StandardSchemaV1, sent: Json): Promise<string[] | undefined> {
  const outputOf = (value: Json): Promise<unknown> => orRefusal(() => validate(schema, value, 'payload'));
  const kept = await outputOf(sent);
  if (isRefusal(kept)) return undefined;
  for (const path of missingPaths(sent, kept).slice(0, MAX_TRIES)) {
    const other = await outputOf(replaced(sent, path));
    if (!isRefusal(other) && digest(other) === digest(kept)) return path;
  }
  return undefined;
}

function missingPaths(sent: Json, kept: unknown): string[][] {
  if (typeof sent !== 'object' || sent === null || typeof kept !== 'object' || kept === null) return [];
  return Object.entries(sent).flatMap(([key, value]) =>
    Object.hasOwn(kept, key)
      ? missingPaths(value as Json, Reflect.get(kept, key)).map((path) => [key, ...path])
      : [[key]],
  );
}

function replaced(value: Json, [key, ...rest]: readonly string[]): Json {
  if (key === undefined) return STAND_IN;
  const change = (part: Json, at: string | number): Json =>
    String(at) === key ? replaced(part, rest) : part;
  if (Array.isArray(value)) return value.map(change);
  return Object.fromEntries(
    Object.entries(Object(value)).map(([at, part]) => [at, change(part as Json, at)]),
  );
}

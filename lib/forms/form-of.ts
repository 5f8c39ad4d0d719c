import type { StandardSchemaV1 } from '@standard-schema/spec';
import type { Json } from '../input/json.ts';
import type { Field } from './field.ts';
import { fieldsOf } from './field-of.ts';
import { describe, objectIn } from './json-schema.ts';

/** The fields that ask for what a schema takes. Unless that is one kind of object, it is one box for JSON. */
export function formOf(schema: StandardSchemaV1 | undefined, initial?: Json): Field[] {
  if (!schema) return [];
  const root = objectIn(describe(schema) ?? {});
  if (root) return fieldsOf(root, { root, depth: 0, initial });
  return [
    { name: 'payload', label: 'JSON', control: 'json', required: false, initial, limits: {}, isWhole: true },
  ];
}

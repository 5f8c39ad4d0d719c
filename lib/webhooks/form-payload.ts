import type { Delivery } from '../choice/definition/webhook.ts';
import { parseBody } from '../input/body.ts';
import type { Json } from '../input/json.ts';

const FIELD = 'payload';

/** Reads JSON that is the body, or the form `payload={JSON}`. The body tells which, since its type is not signed. */
export function parseJsonOrForm({ body }: Delivery): Json {
  const isForm = body.toString('latin1', 0, FIELD.length + 1) === `${FIELD}=`;
  const json = isForm ? Buffer.from(new URLSearchParams(body.toString()).get(FIELD) ?? '') : body;
  return parseBody(json, Infinity);
}

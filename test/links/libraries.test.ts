import { toStandardJsonSchema } from '@valibot/to-json-schema';
import { type } from 'arktype';
import * as v from 'valibot';
import { expect, test } from 'vitest';
import { formOf } from '../../lib/forms/form-of.ts';
import { readForm } from '../../lib/forms/read-form.ts';

const BERLIN = { language: 'de', timeZone: 'Europe/Berlin' };

test('Valibot with trim() and ArkType with a check keep their forms, and their English stays off them', async () => {
  const schemas = [
    toStandardJsonSchema(v.object({ x: v.pipe(v.string(), v.trim(), v.hexColor()) })),
    type({ x: type('string').narrow((text) => text.startsWith('#')) }),
  ];

  for (const schema of schemas) {
    const sent = (x) => readForm(schema, formOf(schema), new Map([['x', [x]]]), BERLIN);
    expect(await sent(' #ffffff')).toMatchObject({ payload: { x: '#ffffff' }, faults: new Map() });
    expect((await sent('rot')).faults).toEqual(new Map([['x', { word: 'notValid' }]]));
  }
});

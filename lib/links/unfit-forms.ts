import type { ChannelDefinition, Choice } from '../choice/definition/choice-definition.ts';
import { byControlName } from '../forms/field.ts';
import { formOf } from '../forms/form-of.ts';
import { describe } from '../forms/json-schema.ts';

/** A warning for each linked channel whose form few people could fill in. It can still be answered, so it is no error. */
export function unfitForms({ name: choice, definition }: Choice): string[] {
  return definition.channels.flatMap((channel) => {
    const flaw = channel.link && flawOf(channel);
    return flaw ? `The channel "${channel.name}" of "${choice}" ${flaw}` : [];
  });
}

function flawOf({ payload, prefill }: ChannelDefinition): string | undefined {
  if (payload && !describe(payload))
    return (
      'has a schema that cannot describe itself, so its form is one box for JSON. Use a schema that supports Standard JSON Schema: ' +
      "Zod from 4.2 (from 'zod', not 'zod/mini'), ArkType, or Valibot within toStandardJsonSchema() of @valibot/to-json-schema."
    );
  const boxes = [...byControlName(formOf(payload))].filter(([, { control }]) => control === 'json');
  if (prefill || boxes.length === 0) return undefined;
  return (
    `has no control for ${boxes.map(([name]) => `"${name}"`).join(', ')}, so its form asks for JSON in an empty box. ` +
    'Give the channel a prefill for people to edit, or use what has a control: text, numbers, dates, yes or no, listed values, and objects of these.'
  );
}

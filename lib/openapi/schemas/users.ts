import type { ChannelDefinition, Choice } from '../../choice/definition/choice-definition.ts';
import { CANCEL, TIMEOUT } from '../../choice/state/plan.ts';
import type { Components, Side } from '../components.ts';
import { EMPTY, enumOf, objectOf, optional, type Schema, TEXT } from '../schema.ts';

/** One choice, and where its schemas go. */
export interface Scope {
  readonly components: Components;
  readonly choice: Choice;
}

export const CANCEL_PAYLOAD: Schema = objectOf({ reason: optional(TEXT) });

export function inputOf({ components, choice: { name, definition } }: Scope, side: Side): Schema {
  const source = { schema: definition.input, words: [name, 'input'], label: `the input of "${name}"` };
  return components.addUsers(source, side);
}

export function payloadOf({ components, choice }: Scope, channel: ChannelDefinition, side: Side): Schema {
  const label = `the payload of "${channel.name}" in "${choice.name}"`;
  const words = [choice.name, channel.name, 'payload'];
  return components.addUsers({ schema: channel.payload, words, label }, side);
}

export function outputsOf({ components, choice }: Scope): { step: string; output: Schema }[] {
  return Object.entries(choice.definition.outputs ?? {}).map(([step, schema]) => {
    const label = `the output of "${step}" in "${choice.name}"`;
    const words = [choice.name, step, 'output'];
    return { step, output: components.addUsers({ schema, words, label }, 'output') };
  });
}

/** A round that was armed before a rename still shows the earlier name. */
export function namesOf({ name, formerly = [] }: ChannelDefinition): string[] {
  return [name, formerly].flat();
}

/** Everything that can enter the choice's race, with its payload as it is stored. */
export function eventsOf(scope: Scope): { name: string; channel: Schema; payload: Schema }[] {
  return [
    ...scope.choice.definition.channels.map((each) => ({
      name: each.name,
      channel: enumOf(namesOf(each)),
      payload: payloadOf(scope, each, 'output'),
    })),
    { name: TIMEOUT, channel: enumOf([TIMEOUT]), payload: EMPTY },
    { name: CANCEL, channel: enumOf([CANCEL]), payload: CANCEL_PAYLOAD },
  ];
}

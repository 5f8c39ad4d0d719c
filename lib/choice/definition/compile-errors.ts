import type {
  ChannelDefinition,
  ChildEntry,
  ChoiceDefinition,
  NextRound,
  ReminderDefinition,
  TimeoutDefinition,
} from './choice-definition.ts';
import type { EventBridgeSource } from './event-bridge.ts';
import type { ChannelOf, Entries, Read, Sent } from './inferred.ts';
import type { PageDefinition } from './page.ts';
import type { RESERVED_CHANNELS } from './plan-of.ts';
import type { Webhook } from './webhook.ts';

// Each mistake is replaced by a sentence, which the compiler then shows as the type that it expected.

/** The definition itself where it is sound, and otherwise a type that it fails at the mistake. */
export type Checked<Definition> = ChoiceDefinition extends Definition
  ? Definition
  : Definition extends Expected<Definition>
    ? Definition
    : NoInfer<Expected<Definition>>;

type Expected<Definition> = Options<Definition, ChoiceDefinition>;

type Options<Given, Known> = {
  [Key in keyof Given]: Key extends keyof Known
    ? Option<Given, Key>
    : `There is no option ${Key & string} here. Check its spelling.`;
};

type Option<Given, Key extends keyof Given> = Key extends 'channels'
  ? Each<Given[Key], ChannelDefinition>
  : Key extends 'reminders'
    ? Each<Given[Key], ReminderDefinition>
    : Key extends 'steps' | 'onCancel'
      ? Each<Given[Key], ChildEntry>
      : Key extends 'timeout'
        ? Options<Given[Key], TimeoutDefinition>
        : Key extends 'webhook'
          ? Webhook<Sent<Given, 'payload'>> | undefined
          : Key extends 'eventBridge'
            ? (Options<Given[Key], EventBridgeSource> & EventBridgeSource<Sent<Given, 'payload'>>) | undefined
            : Key extends 'page'
              ? Page<Given, Given[Key]>
              : Key extends 'outputs'
                ? Labels<Given[Key], PlainStep<Given>, 'plain step of a branch'>
                : Key extends 'repeat'
                  ? Repeat<Given>
                  : Given[Key];

type Repeat<Definition> =
  boolean | undefined | ((context: never) => NextRound<Sent<Definition, 'input'>> | boolean);

type PlainStep<Definition> = Definition extends ChoiceDefinition ? Entries<Definition> : never;

type Channel<Definition> = Definition extends ChoiceDefinition ? ChannelOf<Definition> : never;

type Page<Definition, Given> = {
  [Key in keyof Given]: Key extends 'show'
    ? Labels<Given[Key], FieldOf<Read<Definition, 'input'>>, 'field of the input'>
    : Key extends 'answers'
      ? Labels<Given[Key], Channel<Definition>['name'], 'channel'>
      : Key extends 'fields'
        ? Labels<Given[Key], FieldOf<Sent<Channel<Definition>, 'payload'>>, 'field of a payload'>
        : Options<Given, PageDefinition>[Key];
};

/** Of any member of a union. A schema that takes anything may have any field, and an empty record has none. */
type FieldOf<Value> = unknown extends Value
  ? string
  : Value extends unknown
    ? Value[keyof Value] extends never
      ? never
      : keyof Value
    : never;

type Labels<Given, Known, What extends string> = {
  [Key in keyof Given]: Key extends Known ? Given[Key] : `${Key & string} is not a ${What}.`;
};

type Each<List, Known> = { [Index in keyof List]: Element<List[Index], Known> };

type Element<Given, Known> = [Known, Given] extends [ChannelDefinition, { name: infer Name extends Reserved }]
  ? Omit<Given, 'name'> & { name: `A channel cannot be named ${Name}. Rename it.` }
  : Options<Given, Known>;

type Reserved = (typeof RESERVED_CHANNELS)[number];

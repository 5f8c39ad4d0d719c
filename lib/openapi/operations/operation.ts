import type { Choice } from '../../choice/definition/choice-definition.ts';
import type { Components } from '../components.ts';
import type { Schema } from '../schema.ts';
import type { Scope } from '../schemas/users.ts';

/** Schemas by media type. */
export type Content = Readonly<Record<string, Schema>>;

export interface Parameter {
  readonly name: string;
  readonly in: 'path' | 'query' | 'header';
  readonly description: string;
  readonly schema: Schema;
}

export interface Answer {
  readonly status: number | '5XX';
  readonly description: string;
  readonly content: Content;
}

/** One use of a route. */
export interface Operation {
  readonly summary: string;
  /** Its channel is retired. */
  readonly deprecated?: boolean;
  /** These two are written into the route's path, so that each has types of its own. */
  readonly choice?: string;
  readonly channel?: string;
  /** @default the route's */
  readonly path?: string;
  readonly parameters?: readonly Parameter[];
  readonly body?: { readonly required: boolean; readonly content: Content };
  /** Several may have one status, if their media types differ. */
  readonly answers: readonly Answer[];
}

export interface Deployment {
  readonly components: Components;
  readonly choices: readonly Choice[];
  /** Those whose schema refuses a start without an input. */
  readonly needInput: ReadonlySet<Choice>;
}

export type Describe = (deployment: Deployment) => Operation[];

export function perChoice(describe: (scope: Scope & Deployment) => Operation | Operation[]): Describe {
  return (deployment) =>
    deployment.choices.flatMap((choice) =>
      [describe({ ...deployment, choice })]
        .flat()
        .map((operation) => ({ ...operation, choice: choice.name })),
    );
}

export function jsonBody(schema: Schema, required: boolean): NonNullable<Operation['body']> {
  return { required, content: { 'application/json': schema } };
}

export function query(name: string, schema: Schema, description: string): Parameter {
  return { name, in: 'query', description, schema };
}

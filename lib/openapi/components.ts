import type { StandardJSONSchemaV1, StandardSchemaV1 } from '@standard-schema/spec';
import { namer } from './names.ts';
import { relocate, SCHEMAS } from './relocate.ts';
import { ANY, EMPTY, type Schema } from './schema.ts';

/** What a schema takes from a caller, or what it gives to be stored and read. */
export type Side = 'input' | 'output';

/** A user's schema, and where it stands. */
export interface Source {
  readonly schema: StandardSchemaV1 | undefined;
  readonly words: readonly string[];
  /** As a warning names it. */
  readonly label: string;
}

/** The document's named schemas, which become a generated client's types. */
export class Components {
  readonly schemas: Record<string, Schema> = {};
  readonly warnings = new Set<string>();
  readonly #nameOf = namer();

  /** Gives a reference to the schema. One that holds itself is a function of that reference. */
  add(words: readonly string[], schema: Schema | ((self: Schema) => Schema)): Schema {
    const name = this.#nameOf(words);
    const reference = { $ref: SCHEMAS + name };
    this.schemas[name] = typeof schema === 'function' ? schema(reference) : schema;
    return reference;
  }

  addUsers(source: Source, side: Side): Schema {
    if (!source.schema) return EMPTY;
    const words = side === 'input' ? source.words : [...source.words, 'stored'];
    const { jsonSchema } = source.schema['~standard'] as Partial<StandardJSONSchemaV1.Props>;
    const nameOf = (definition?: string): string =>
      this.#nameOf(definition === undefined ? words : [...words, `$${definition}`]);
    const describe = (libraryOptions?: Record<string, unknown>): Record<string, Schema> | undefined => {
      try {
        const described = jsonSchema?.[side]({ target: 'draft-2020-12', libraryOptions });
        return described && relocate(described, nameOf);
      } catch {
        return undefined;
      }
    };
    const whole = describe();
    // With this option, Zod gives up only the parts that it cannot describe.
    const schemas = whole ?? describe({ unrepresentable: 'any' });
    const part = `Part of what ${side === 'input' ? 'is sent' : 'is stored'} as ${source.label}`;
    if (!schemas)
      this.warnings.add(
        `The schema for ${source.label} cannot describe itself by Standard JSON Schema, so it is shown as any JSON.`,
      );
    else if (!whole) this.warnings.add(`${part} cannot be described, and is shown as any JSON.`);
    Object.assign(this.schemas, schemas);
    return this.add(words, schemas?.[nameOf()] ?? ANY);
  }
}

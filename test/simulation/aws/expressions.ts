// The part of DynamoDB's expression language that the store uses. Anything else throws.

export interface Value {
  readonly S?: string;
  readonly N?: string;
  readonly BOOL?: boolean;
}

export type Attributes = Readonly<Record<string, Value | undefined>>;

export interface Expressions {
  readonly ConditionExpression?: string;
  readonly UpdateExpression?: string;
  readonly ExpressionAttributeNames?: Readonly<Record<string, string>>;
  readonly ExpressionAttributeValues?: Attributes;
}

type Scalar = string | number | boolean;

const COMPARISONS: Record<string, (left: Scalar, right: Scalar) => boolean> = {
  '=': (left, right) => left === right,
  '<': (left, right) => left < right,
  '<=': (left, right) => left <= right,
  '>': (left, right) => left > right,
  '>=': (left, right) => left >= right,
};

const TERM = /^(?:attribute_not_exists\((#?\w+)\)|([#:]?\w+) (=|<=?|>=?) ([#:]?\w+))$/;
const ASSIGNMENT = /^(#?\w+) = ([#:]?\w+)(?: \+ ([#:]?\w+))?$/;

export function meetsCondition(item: Attributes, request: Expressions): boolean {
  if (request.ConditionExpression === undefined) return true;
  return clausesOf(request.ConditionExpression, ' AND ', TERM).every(
    ([absent, left = '', comparison = '', right = '']) => {
      if (absent) return item[nameIn(request, absent)] === undefined;
      const one = scalarOf(operand(item, request, left));
      const other = scalarOf(operand(item, request, right));
      if (one === undefined || other === undefined || typeof one !== typeof other) return false;
      return COMPARISONS[comparison]?.(one, other);
    },
  );
}

export function updated(item: Attributes, request: Expressions): Attributes {
  const result = { ...item };
  const [set, remove] = request.UpdateExpression?.replace(/^SET /, '').split(/ ?REMOVE /) ?? [];
  for (const name of remove?.split(', ') ?? []) delete result[nameIn(request, name)];
  for (const [target = '', first = '', added] of set ? clausesOf(set, ', ', ASSIGNMENT) : []) {
    const value = operand(item, request, first);
    result[nameIn(request, target)] = added
      ? { N: String(Number(value?.N) + Number(operand(item, request, added)?.N)) }
      : value;
  }
  return result;
}

const parsed = new Map<string, (string | undefined)[][]>();

function clausesOf(expression: string, separator: string, form: RegExp): (string | undefined)[][] {
  const clauses =
    parsed.get(expression) ??
    expression.split(separator).map((clause) => form.exec(clause)?.slice(1) ?? unreadable(clause));
  parsed.set(expression, clauses);
  return clauses;
}

function operand(item: Attributes, request: Expressions, word: string): Value | undefined {
  if (!word.startsWith(':')) return item[nameIn(request, word)];
  return request.ExpressionAttributeValues?.[word] ?? unreadable(word);
}

function nameIn(request: Expressions, word: string): string {
  return word.startsWith('#') ? (request.ExpressionAttributeNames?.[word] ?? unreadable(word)) : word;
}

function scalarOf(value: Value | undefined): Scalar | undefined {
  return value?.N === undefined ? (value?.S ?? value?.BOOL) : Number(value.N);
}

function unreadable(part: string): never {
  throw new Error(`The simulated table cannot read "${part}" in an expression.`);
}

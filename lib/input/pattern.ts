import { isObject } from './json.ts';
import { compileCondition, type Matcher } from './pattern-condition.ts';

// PutRule and Lambda's filters take no more, whatever the account's quota.
const MAX_PATTERN_LENGTH = 4096;
const MAX_COMBINATIONS = 1000;

/** What a pattern asks of the leaves at one path, in which a dot stands for nesting. */
interface Test {
  readonly path: string;
  readonly matches: Matcher;
  readonly mayBeAbsent: boolean;
}

/** One way through a pattern's `$or`s. As on AWS, the later of two tests of a path replaces the earlier. */
type Combination = ReadonlyMap<string, Test>;

/**
 * Compiles an EventBridge event pattern or a Lambda filter. It throws on what AWS would refuse, and on what it does
 * not know, because a pattern that silently matched nothing would look like a fault in the handler.
 */
export function compilePattern(pattern: unknown): Matcher {
  const length = JSON.stringify(pattern)?.length ?? 0;
  if (length > MAX_PATTERN_LENGTH)
    throw new Error(`The pattern has ${length} characters as JSON, and AWS takes ${MAX_PATTERN_LENGTH}.`);
  return anyOf(
    extend([new Map()], pattern, '$').map((combination): Matcher => {
      const tests = [...combination.values()].sort((one, other) => (one.path < other.path ? -1 : 1));
      return (event) => passes(event, tests);
    }),
  );
}

export function anyOf(matchers: readonly Matcher[]): Matcher {
  return (event) => matchers.some((matches) => matches(event));
}

function extend(
  combinations: readonly Combination[],
  pattern: unknown,
  path: string,
): readonly Combination[] {
  if (!isObject(pattern) || Object.keys(pattern).length === 0)
    throw new Error(`The pattern needs an object or a list with something in it at ${path}.`);
  return Object.entries(pattern).reduce((before, [name, rule]) => {
    if (!Array.isArray(rule) || rule.length === 0) return extend(before, rule, `${path}.${name}`);
    if (name !== '$or') {
      const test = testOf(rule, `${path}.${name}`);
      return before.map((combination) => new Map(combination).set(test.path, test));
    }
    if (rule.length < 2) throw new Error(`The pattern needs two or more alternatives at ${path}.$or.`);
    const after = rule.flatMap((alternative) => extend(before, alternative, path));
    if (after.length <= MAX_COMBINATIONS) return after;
    throw new Error(`The pattern's alternatives make over ${MAX_COMBINATIONS} combinations at ${path}.$or.`);
  }, combinations);
}

function testOf(conditions: readonly unknown[], path: string): Test {
  const matchers = conditions.map((condition): Matcher => {
    const exists = existenceIn(condition);
    const matches = exists === undefined ? compileCondition(condition) : () => exists;
    if (matches) return matches;
    throw new Error(
      `The pattern has a condition that EventBridge does not take at ${path}: ${JSON.stringify(condition)}.`,
    );
  });
  const mayBeAbsent = conditions.some((condition) => existenceIn(condition) === false);
  return { path: path.slice('$.'.length), matches: anyOf(matchers), mayBeAbsent };
}

function existenceIn(condition: unknown): boolean | undefined {
  if (!isObject(condition) || Object.keys(condition).length !== 1) return undefined;
  return typeof condition.exists === 'boolean' ? condition.exists : undefined;
}

/** As on AWS, only leaves are matched, and the tests that reach into a list must all pass in one of its members. */
function passes(value: unknown, tests: readonly Test[]): boolean {
  const present = tests.filter(({ path }) => hasLeafAt(value, path));
  if (tests.some((test) => !test.mayBeAbsent && !present.includes(test))) return false;
  const [first, ...later] = present;
  if (!first) return true;
  // AWS tries the paths in sorted order, so the first picks the member and cannot pass by being absent from it.
  if (Array.isArray(value))
    return value.some((member) => passes(member, [{ ...first, mayBeAbsent: false }, ...later]));
  if (!isObject(value)) return first.matches(value);
  const names = present.map(({ path }) => fieldLeadingTo(value, path) ?? '');
  return [...new Set(names)].every((name) => {
    const inside = present.filter((_test, at) => names[at] === name);
    return passes(
      value[name],
      inside.map((test) => ({ ...test, path: test.path.slice(name.length + 1) })),
    );
  });
}

function hasLeafAt(value: unknown, path: string): boolean {
  if (Array.isArray(value)) return value.some((member) => hasLeafAt(member, path));
  return isObject(value) ? fieldLeadingTo(value, path) !== undefined : path === '' && value !== undefined;
}

/** A field's own name may hold a dot. */
function fieldLeadingTo(fields: Readonly<Record<string, unknown>>, path: string): string | undefined {
  return Object.keys(fields).find(
    (name) =>
      (path === name || path.startsWith(`${name}.`)) && hasLeafAt(fields[name], path.slice(name.length + 1)),
  );
}

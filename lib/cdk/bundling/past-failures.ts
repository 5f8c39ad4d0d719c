import type { AnyNode, Program } from 'acorn';
import { simple } from 'acorn-walk';

const HOISTED = /^(Import|Export|Function|Class)\w*Declaration$/;

/**
 * Rewrites a bundle so that it loads to its end: a statement that throws adds to `__failures`, and the next runs.
 * esbuild has turned each top-level binding into a `var`, which a `try` leaves in scope.
 * A call of `implement` evaluates its choice alone, since steps are often made from what failed to load.
 * It keeps the names of the retired steps, or says `hidesSteps`. `__unreached` keeps the calls that never ran.
 */
export function pastFailures(code: string, program: Program): string {
  const insertions: [at: number, text: string][] = [];
  for (const statement of program.body) {
    const isScoped = statement.type === 'VariableDeclaration' && statement.kind !== 'var';
    if (isScoped || HOISTED.test(statement.type)) continue;
    insertions.push([statement.start, 'try{'], [statement.end, '}catch(error){__failures.push(error)}']);
  }
  const implement = localNameOf(program, 'implement');
  const calls: number[] = [];
  simple(program, {
    CallExpression({ callee, arguments: [, steps, options], end }): void {
      if (callee.type !== 'Identifier' || callee.name !== implement || !steps) return;
      calls.push(end);
      insertions.push(
        [callee.start, '__skip_'],
        [steps.start, `__unreached.delete(${end})&&0&&[`],
        [end - 1, `],${retiredIn(options)}`],
      );
    },
  });

  insertions.sort(([one], [other]) => one - other);
  const parts = insertions.map(([at, text], index) => text + code.slice(at, insertions[index + 1]?.[0]));
  const prelude = `const __failures = [], __unreached = new Set([${calls}]),
    __skip_${implement} = (choice, _, retired) => ({ choice, steps: new Map(Object.entries(retired ?? {})), hidesSteps: !retired });`;
  return prelude + code.slice(0, insertions[0]?.[0]) + parts.join('');
}

/** Code for an object with the names of the retired steps, where it takes no call to learn them. */
function retiredIn(options: AnyNode | undefined): string {
  const fields = options ? fieldsOf(options) : new Map<string, AnyNode>();
  if (!fields) return 'undefined';
  const retired = fields.get('retired');
  if (!retired) return '{}';
  if (retired.type === 'Identifier') return retired.name;
  const steps = fieldsOf(retired);
  return steps ? JSON.stringify(Object.fromEntries([...steps.keys()].map((name) => [name, 0]))) : 'undefined';
}

/** Of an object that is written out, with no spread and no computed name. */
function fieldsOf(node: AnyNode): Map<string, AnyNode> | undefined {
  if (node.type !== 'ObjectExpression') return undefined;
  const fields = new Map<string, AnyNode>();
  for (const field of node.properties) {
    if (field.type !== 'Property' || field.computed) return undefined;
    fields.set('name' in field.key ? field.key.name : String(Object(field.key).value), field.value);
  }
  return fields;
}

/** The bundler may have renamed what the entry exports. */
function localNameOf(program: Program, name: string): string | undefined {
  return program.body
    .flatMap((statement) => (statement.type === 'ExportNamedDeclaration' ? statement.specifiers : []))
    .flatMap(({ local, exported }) =>
      'name' in exported && exported.name === name && 'name' in local ? local.name : [],
    )[0];
}

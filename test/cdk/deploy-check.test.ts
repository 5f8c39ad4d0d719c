import { join } from 'node:path';
import { Template } from 'aws-cdk-lib/assertions';
import { Vpc } from 'aws-cdk-lib/aws-ec2';
import { Key } from 'aws-cdk-lib/aws-kms';
import { DeferredChoice } from 'deferred-choice/cdk';
import { describe, expect, test } from 'vitest';
import { emptyStack, offerStack } from './offer-stack.ts';
import { IMPORTS, projectOf } from './user-project.ts';

// Twelve choices, whose retired steps are written in each way that synthesis meets.
const RETIRED = {
  none: '',
  written: ", { retired: { gone: run, 'long-gone': make() } }",
  named: ', { retired }',
  spread: ', { retired: { ...retired } }',
  computed: ', { retired: make() }',
};
const names = [...Object.keys(RETIRED), ...Array.from({ length: 7 }, (_, at) => `more-${at}`)];
const root = projectOf({
  'choices.ts': `${IMPORTS}
  const eventBridge = { pattern: { source: ['shop'] }, flowId: () => 'f' };
  export default ${JSON.stringify(names)}.map((name) => defineChoice({
    name,
    channels: [
      { name: 'accept', formerly: 'agree', steps: ['fulfill'] },
      { name: 'paid', retired: true, eventBridge, steps: ['book'] },
    ],
    timeout: { after: '1 day', steps: [] },
  }));`,
  'steps.ts': `${IMPORTS}
  import choices from './choices.ts';
  const run = () => null;
  const make = () => { throw new Error('Only on Lambda.'); };
  const retired = { gone: run };
  export default [${names.map((name, at) => `implement(choices[${at}], { fulfill: run, book: make() }${RETIRED[name] ?? ''})`)}];`,
});

const { stack } = emptyStack();
const shop = new DeferredChoice(stack, 'Shop', {
  choices: join(root, 'choices.ts'),
  steps: join(root, 'steps.ts'),
  abandon: ['removed'],
  encryptionKey: new Key(stack, 'Key'),
  stepsFunction: { vpc: new Vpc(stack, 'Vpc') },
});
// This also refuses a cycle of dependencies.
const template = Template.fromStack(stack);
const { Resources } = template.toJSON();
const [[checkId, { Properties }]] = Object.entries(template.findResources('Custom::DeferredChoiceCheck'));

describe("the check's properties", () => {
  const outlines = JSON.parse(Properties.Choices);

  test('hold every channel, retired or not, and the choices to abandon', () => {
    expect(outlines[0].channels).toEqual([
      { name: 'accept', formerly: ['agree'] },
      { name: 'paid', eventBridge: true },
    ]);
    expect(Properties.Abandon).toEqual(['removed']);
  });

  test('hold the steps, unless the retired ones would take a call to learn', () => {
    const defined = ['fulfill', 'book'];
    expect(outlines.slice(0, 5).map(({ steps }) => steps)).toEqual([
      defined,
      [...defined, 'gone', 'long-gone'],
      [...defined, 'gone'],
      undefined,
      undefined,
    ]);
  });

  test('take little room for twelve choices, and bound the wait for an answer', () => {
    expect(outlines).toHaveLength(12);
    expect(JSON.stringify(Properties).length).toBeLessThan(4096);
    expect(Number(Properties.ServiceTimeout)).toBe(600);
  });
});

test("every function, its policy and every rule wait for the check, and a retired channel's rule stays", () => {
  const waitsForCheck = (id) => id === checkId || (Resources[id].DependsOn ?? []).some(waitsForCheck);
  const idsOf = (type) =>
    Object.keys(template.findResources(type)).filter(
      (id) => !/^Shop(Check|Rules(?=Role)|Schedules)/.test(id),
    );
  const [functions, policies, rules] = ['Lambda::Function', 'IAM::Policy', 'Events::Rule'].map((type) =>
    idsOf(`AWS::${type}`),
  );

  expect([functions.length, policies.length, rules.length]).toEqual([5, 5, 12]);
  expect([...functions, ...policies, ...rules].filter((id) => !waitsForCheck(id))).toEqual([]);
});

test("its function stays out of the steps' VPC, from which it might not reach CloudFormation", () => {
  expect(shop.stepsFunction.isBoundToVpc).toBe(true);
  expect(Resources[Properties.ServiceToken['Fn::GetAtt'][0]].Properties).not.toHaveProperty('VpcConfig');
});

test.each(['offer', [{ name: 'offer' }]])('abandon: %j is refused', (abandon) => {
  expect(() => offerStack(() => ({ abandon }))).toThrow('abandon must be a list of the names of choices');
});

test('choices that an update could not carry to the check are refused at synthesis', () => {
  const huge = projectOf({
    'choices.ts': `${IMPORTS}
      const channels = Array.from({ length: 150 }, (_, at) => ({ name: String(at).padEnd(64, 'x'), steps: [] }));
      export default ${JSON.stringify(names)}.map((name) => defineChoice({ name, channels, timeout: { after: '1 day', steps: [] } }));`,
    'steps.ts': `${IMPORTS}
      import choices from './choices.ts';
      export default choices.map((choice) => implement(choice, {}));`,
  });
  const modules = { choices: join(huge, 'choices.ts'), steps: join(huge, 'steps.ts') };

  expect(() => offerStack(() => modules)).toThrow('take more than 120 KB');
});

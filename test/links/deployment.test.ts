import { join } from 'node:path';
import { Template } from 'aws-cdk-lib/assertions';
import { expect, test, vi } from 'vitest';
import { checkOrigin, isAllowed } from '../../lib/http/cors.ts';
import { offerStack } from '../cdk/offer-stack.ts';
import { IMPORTS, projectOf } from '../cdk/user-project.ts';
import { startDev } from '../support/dev-process.ts';

const ORIGIN = 'https://app.example.com';
const UNFIT = /The channel "order" of "poll" has no control for "lines", so its form asks for JSON/;

function unfitModules() {
  const root = projectOf({
    'choices.ts': `${IMPORTS}
      const described = { type: 'object', properties: { lines: { type: 'array' } }, required: ['lines'] };
      const payload = { '~standard': { validate: (value) => ({ value }), jsonSchema: { input: () => described } } };
      export default defineChoice({
        name: 'poll',
        channels: [{ name: 'order', payload, steps: [], link: true }, { name: 'import', payload, steps: [] }],
        timeout: { after: '1 day', steps: [] },
      });`,
    'steps.ts': `${IMPORTS} import poll from './choices.ts'; export default implement(poll, {});`,
  });
  return { choices: join(root, 'choices.ts'), steps: join(root, 'steps.ts') };
}

test('synthesis names a field that no control can give, and cors reaches the API', () => {
  const { stack, offers } = offerStack(() => ({ ...unfitModules(), cors: { allowOrigins: [ORIGIN] } }));

  const notes = offers.node.metadata.map(({ data }) => String(data)).filter((note) => note.includes('form'));

  expect(notes).toEqual([expect.stringMatching(UNFIT)]);
  Template.fromStack(stack).hasResourceProperties('AWS::ApiGatewayV2::Api', {
    CorsConfiguration: {
      AllowOrigins: [ORIGIN],
      AllowMethods: ['GET', 'HEAD', 'POST'],
      AllowHeaders: ['content-type'],
    },
  });
});

test('dev names that field too, and --cors opens links, and only links, to that origin', async () => {
  const dev = await startDev({ modules: [unfitModules().steps], flags: ['--cors', ORIGIN, '--no-watch'] });
  const link = new URL((await dev.start('poll/p-1')).body.links.order).pathname;
  const from = async (origin, method, path) => {
    const { status, headers } = await dev.request(method, path, undefined, {
      origin,
      accept: 'application/json',
    });
    return [status, headers.get('access-control-allow-origin')];
  };

  await vi.waitFor(() =>
    expect(dev.lines().find(({ event }) => event === 'unfit-form')?.message).toMatch(UNFIT),
  );
  expect(await from('https://other.example.com', 'POST', link)).toEqual([403, null]);
  expect(await from(ORIGIN, 'GET', '/flows/poll/p-1')).toEqual([403, null]);
  expect(await from(ORIGIN, 'OPTIONS', link)).toEqual([204, ORIGIN]);
  expect(await from(ORIGIN, 'GET', link)).toEqual([200, ORIGIN]);
  expect(await from(ORIGIN, 'POST', link)).toEqual([200, ORIGIN]);
});

test('a wildcard stands for a whole host, and never for a part of one', () => {
  expect(() => checkOrigin('https://*.example.com')).toThrow(/no wildcard inside an origin/);
  expect(() => checkOrigin('https://*')).not.toThrow();
  expect([ORIGIN, 'http://example.com'].map((origin) => isAllowed(origin, 'https://*'))).toEqual([
    true,
    false,
  ]);
});

test.each([`${ORIGIN}/`, 'app.example.com', 'null'])('%s is refused as an origin', (origin) => {
  expect(() => checkOrigin(origin)).toThrow(/no path or closing slash/);
});
